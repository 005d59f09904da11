/** How a run's history grows. Strands keeps none. */

import { range } from '../../src/core/parallel.js';
import { eventsOf, type HistoryEvent } from '../../test/chaos/rig/observe.js';
import { atMost, exactly, type Figure, progress } from '../figures.js';
import { resultFor } from '../jobs.js';
import { type Side, withLoop } from '../loops.js';
import { AI_SDK } from '../sides.js';
import type { Sizes } from '../sizes.js';

const CHARS = 2000;
const KB_A_STEP = 620 / 50;

interface Size {
  kb: number;
  /** How many tool results an activity's own event holds whole. */
  results: number;
}

function outputOf({ activityTaskCompletedEventAttributes: completed }: HistoryEvent): string {
  return Buffer.from(completed?.result?.payloads?.[0]?.data ?? []).toString();
}

function sizesFor(side: Side, short: number, long: number): Promise<{ short: Size; long: Size }> {
  return withLoop(side, async (loop, { curfew }) => {
    async function measure(calls: number): Promise<Size> {
      const [workflowId = ''] = (await loop([{ calls, chars: CHARS }], { steps: calls + 1 })).ids;
      const { historySize = Number.NaN } = await curfew.temporal.workflow.getHandle(workflowId).describe();
      const outputs = (await eventsOf(curfew, { workflowId })).map(outputOf).join();
      const results = range(calls).filter((at) => outputs.includes(resultFor({ piece: at + 1, chars: CHARS }))).length;
      progress(`${side}, ${calls} steps: ${historySize} bytes`);
      return { kb: historySize / 1000, results };
    }
    return { short: await measure(short), long: await measure(long) };
  });
}

export async function history({ steps }: Sizes): Promise<Figure[]> {
  const few = Math.ceil(steps / 5);
  const curfew = await sizesFor('Curfew', few, steps);
  const peer = await sizesFor(AI_SDK, few, steps);
  const growth = ({ short, long }: typeof curfew): number => long.kb / short.kb;
  const both = (read: (sizes: typeof curfew) => number): Figure['values'] => ({
    Curfew: read(curfew),
    [AI_SDK]: read(peer),
  });
  return [
    {
      what: `KB of history, ${steps} steps`,
      values: both(({ long }) => long.kb),
      target: atMost(curfew.long.kb, KB_A_STEP * steps),
      note: `Each step has a result of ${CHARS} characters. The size is the server's, and a KB is 1,000 bytes.`,
    },
    { what: `times that of ${few} steps`, values: both(growth), target: atMost(growth(curfew), (1.1 * steps) / few) },
    {
      what: 'whole results in history',
      values: both(({ long }) => long.results),
      target: exactly(curfew.long.results, steps),
    },
  ];
}
