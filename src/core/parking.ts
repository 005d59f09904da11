/** What a batch does with runs that a dependency has stopped: tell an outage from a bad input, and choose the trials. */
import { type BreakerStatus, DEFAULT_COOL_OFF_MS } from './breaker.js';

export interface Parking {
  dependency: string;
  /** When its last execution began and ended. */
  startedAt: number;
  endedAt: number;
  /** How often it has stopped while its dependency's breaker stayed closed. */
  strikes: number;
  /** `new` until the breaker has been asked about this stop. A `suspect` waits for a sign that the dependency works. */
  standing: 'new' | 'outage' | 'suspect';
  /** It has just failed a trial, and leaves the next one to others. */
  notTrialBefore?: number;
}

/** A run's three tries span about this long, so a success within it came while the run was failing. */
const TRIES_SPAN_MS = 3000;

const time = (iso: string | undefined): number => (iso ? Date.parse(iso) : Number.NEGATIVE_INFINITY);

/** Judges a new stop. It returns false when the input, and not the dependency, is taken to be at fault. */
export function keepsItsPlace(parked: Parking, breaker: BreakerStatus | undefined, batchStartedAt: number): boolean {
  if (breaker?.outages.some(({ closedAt }) => closedAt === undefined || time(closedAt) >= parked.startedAt)) {
    parked.standing = 'outage';
  }
  if (parked.standing !== 'new') return true;
  parked.standing = 'suspect';
  parked.strikes += 1;
  // One run cannot open a breaker. With no success to compare against, it may be all that there is of an outage.
  return parked.strikes < (time(breaker?.lastSuccessAt) >= batchStartedAt ? 2 : 5);
}

/** When a parked run may go on, given that every breaker is closed. */
export function readyAt(parked: Parking, breaker: BreakerStatus | undefined): number {
  const worksForOthers = time(breaker?.lastSuccessAt) >= parked.endedAt - TRIES_SPAN_MS;
  if (parked.standing === 'outage' || worksForOthers) return 0;
  return parked.endedAt + (breaker?.coolOffMs ?? DEFAULT_COOL_OFF_MS);
}

/**
 * Parked runs take the trials in turn, because they have already paid for their model calls. In case all of them are
 * bad inputs, a new input takes trials 3, 9, 27 and so on.
 */
export function trialIsForNewInput(trial: number): boolean {
  let n = 3;
  while (n < trial) n *= 3;
  return n === trial;
}
