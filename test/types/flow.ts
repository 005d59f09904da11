/** Compiled against the built package, and never run. `Same` tells `any` and `unknown` from the type that is meant. */
import { type Curfew, defineAgent, defineTool, type Json, type ToolContext } from 'curfew';
import { z } from 'zod';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function is<Wanted>(): <Actual>(
  value: Actual,
  ...mismatch: Same<Actual, Wanted> extends true ? [] : [never]
) => void;
declare const curfew: Curfew;
declare const untyped: any;

// @ts-expect-error The check itself can fail.
is<string>()(untyped);

const common = { name: 'a', instructions: 'a', model: 'a' };
const input = z.object({ order: z.string(), copies: z.int().default(1) });

const tool = defineTool({
  name: 'a',
  description: 'a',
  input: z.object({ id: z.string(), day: z.iso.date().transform((day) => new Date(day)) }),
  run(args, ctx: ToolContext<z.output<typeof input>>) {
    is<{ id: string; day: Date }>()(args);
    is<number>()(ctx.input.copies);
    // @ts-expect-error The schema has no such field.
    return args.missing;
  },
});

const agent = defineAgent({
  ...common,
  input,
  output: z.object({ arrived: z.boolean() }),
  tools: [tool],
  prompt(parsed) {
    is<{ order: string; copies: number }>()(parsed);
    return parsed.order;
  },
});

is<{ arrived: boolean } | null>()((await curfew.run(agent, { order: '1' })).output);
is<{ arrived: boolean } | null>()((await (await curfew.start(agent, { order: '1' })).result()).output);
is<{ arrived: boolean } | null>()((await curfew.batchResults<typeof agent>('id'))[0]!.output);
await curfew.batch(agent, [{ order: '1' }, { order: '2', copies: 2 }]);
// @ts-expect-error An order is a string.
await curfew.run(agent, { order: 1 });
// @ts-expect-error Each input of a batch is checked.
await curfew.batch(agent, [{ order: '1' }, {}]);
// @ts-expect-error There is no such limit.
await curfew.run(agent, { order: '1' }, { limits: { step: 1 } });

is<string | null>()((await curfew.run(defineAgent(common), { any: 'input' })).output);
is<Json>()((await curfew.run('by-name', 'input')).output);
