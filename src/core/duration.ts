import { InputError } from './errors.js';

const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;
const PART = /(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)\s*/g;
const LONGEST_MS = 365 * UNIT_MS.d;

/** `'5s'` or `'1h30m'` in milliseconds. A bare number is not a duration, because its unit would be a guess. */
export function durationMs(value: unknown): number | undefined {
  if (typeof value !== 'string' || value.length > 40 || value.replace(PART, '') !== '') return undefined;
  const parts = [...value.matchAll(PART)];
  const ms = Math.round(parts.reduce((sum, [, n, unit]) => sum + Number(n) * UNIT_MS[unit as keyof typeof UNIT_MS], 0));
  return ms > 0 && ms <= LONGEST_MS ? ms : undefined;
}

export const DURATION_RULE = `a duration of up to a year, such as '5s', '10m' or '6h'`;

export function parseDuration(value: unknown, field: string): number {
  const ms = durationMs(value);
  if (ms === undefined) throw new InputError(`${field} must be ${DURATION_RULE}, not ${JSON.stringify(value)}.`);
  return ms;
}

export function formatDuration(ms: number): string {
  const [unit, size] = Object.entries(UNIT_MS).find(([, size]) => ms >= size) ?? ['ms', 1];
  return `${Number((ms / size).toFixed(1))}${unit}`;
}
