/** A tool that always asks to be called again, so that only a limit ends the run. */
import { setTimeout as sleep } from 'node:timers/promises';
import { defineAgent, defineTool, type ToolContext } from 'curfew';
import { z } from 'zod';

const input = z.object({ pauseMs: z.int().nonnegative().default(0) });

const tick = defineTool({
  name: 'tick',
  description: 'Count one tick.',
  input: z.object({ n: z.int() }),
  effect: 'read',
  units: 1,
  async run({ n }, ctx: ToolContext<z.output<typeof input>>) {
    // It ignores ctx.signal on purpose: the deadline holds all the same.
    await sleep(ctx.input.pauseMs);
    return `Tick ${n}. Call tick again with ${n + 1}.`;
  },
});

export const ticks = defineAgent({
  name: 'ticks',
  model: 'us.amazon.nova-pro-v1:0',
  instructions: 'Call tick with 1, and then do as it says. If it is refused, finish with the number of ticks.',
  input,
  prompt: () => 'Start.',
  tools: [tick],
  output: z.object({ ticks: z.int() }),
});

export default [ticks];
