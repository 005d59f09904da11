import { InputError } from '../core/errors.js';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

export interface TimeOfDay {
  hour: number;
  minute: number;
}

/** How far the zone's clocks are ahead of UTC at an instant. */
function offsetsOf(timeZone: string): (instant: number) => number {
  try {
    const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
    return (instant) =>
      Date.parse(`${format.format(instant).replace(' ', 'T')}Z`) - Math.floor(instant / MINUTE_MS) * MINUTE_MS;
  } catch {
    throw new InputError(`"${timeZone}" is not a time zone. Use a name such as Europe/London or UTC.`);
  }
}

/** The days of the coming year on which the clocks skip this time, or show it twice. */
export function clockChanges(
  { hour, minute }: TimeOfDay,
  timeZone: string,
  from: number,
): { date: string; kind: 'skipped' | 'repeated' }[] {
  const offsetAt = offsetsOf(timeZone);
  return Array.from(
    { length: 366 },
    (_, day) => (Math.floor(from / DAY_MS) + day) * DAY_MS + (hour * 60 + minute) * MINUTE_MS,
  ).flatMap((wall) => {
    const offsets = new Set([offsetAt(wall - DAY_MS), offsetAt(wall + DAY_MS)]);
    const showings = [...offsets].filter((offset) => offsetAt(wall - offset) === offset).length;
    const date = new Date(wall).toISOString().slice(0, 10);
    return showings === 1 ? [] : [{ date, kind: showings === 0 ? 'skipped' : 'repeated' }];
  });
}
