import type { HistoryEvent } from '../../test/chaos/rig/observe.js';
import { type Figure, ofCurfew, progress, sum } from '../figures.js';

const EVERY_MS = 10_000;
const MOST_EVENTS = 10_000;
/** From this length on, the server suggests continuing as new. */
const SUGGESTED_AT_EVENTS = 4096;

/** Prints a line of progress now and then, until the work has ended. */
export async function watching<Result>(work: Promise<Result>, line: () => string | Promise<string>): Promise<Result> {
  const timer = setInterval(async () => progress(await line()), EVERY_MS);
  return work.finally(() => clearInterval(timer));
}

export function longestHistory(events: number): Figure {
  return ofCurfew('events in the longest history', events, { text: 'at most 10,000', met: events <= MOST_EVENTS });
}

/** At a size too small to need a second execution, there is no target. */
export function continuedAsNew(chain: HistoryEvent[][]): Figure[] {
  const lengths = chain.map((events) => events.length);
  const isLong = sum(lengths) > 1.1 * SUGGESTED_AT_EVENTS;
  const target = isLong ? { text: 'more than 1', met: chain.length > 1 } : undefined;
  return [ofCurfew('executions', chain.length, target), longestHistory(Math.max(...lengths))];
}
