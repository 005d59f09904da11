/** A deadline of 5 s against a tool that takes 20 s, from the client's start to its result. */
import assert from 'node:assert/strict';
import { range } from '../../src/core/parallel.js';
import type { RunResult } from '../../src/index.js';
import { atMost, type Figure, median, ofCurfew, progress, shown, timed } from '../figures.js';
import type { Task } from '../jobs.js';
import { looper } from '../models.js';
import { withCurfew } from '../sides.js';
import type { Sizes } from '../sizes.js';

/** Each round has a new worker, as the last one's tool is still running. */
function secondsAgainst(how: string): Promise<number> {
  return withCurfew({}, async ({ curfew, sandbox }) => {
    sandbox.model.respond = looper;
    const run = (ms: number, duration: string): Promise<RunResult> => {
      const task: Task = { calls: 1, chars: 0, tool: 'stall', input: { ms, how } };
      return curfew.run('staller', JSON.stringify(task), { limits: { duration } });
    };
    await run(1, '1m');
    const { ms, result } = await timed(() => run(20_000, '5s'));
    assert.deepEqual([result.stop.reason, result.usage.toolCalls], ['DEADLINE', 1]);
    progress(`${how}: ${shown(ms / 1000)} s`);
    return ms / 1000;
  });
}

export async function deadline({ rounds = 3 }: Sizes): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const how of ['sleeping', 'blocking']) {
    const times: number[] = [];
    for (const _ of range(rounds)) times.push(await secondsAgainst(how));
    figures.push(ofCurfew(`seconds for a 5 s deadline, ${how} tool`, median(times), atMost(median(times), 6)));
  }
  return figures;
}
