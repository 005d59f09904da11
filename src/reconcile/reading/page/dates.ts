/** Dates in figures, or in the words of some twenty languages. */
import { DAY_MS } from '../../days.js';
import { plain } from '../languages/phrases.js';
import type { Found, Span } from './layout.js';

/** `03/02/2026` has two readings, which are both `YYYY-MM-DD`. Most dates have one, and then both are that one. */
export interface PrintedDate {
  dayFirst: string;
  monthFirst: string;
  /** Which of the two ways a date in figures can only be read in, as 13/02/2026 is day first. */
  shows?: 'dayFirst' | 'monthFirst';
  /** It is written as 03.02.2026, which outside the United States is always day first. */
  dotted?: boolean;
  /** `26-03-02` with its year first, where that is a recent date and the usual reading is not. */
  yearFirst?: string;
}

const RECENT_DAYS = { before: 365, after: 90 };

const LOCALES = 'en en-GB de de-AT fr nl es it pt sv da nb fi pl cs sk sl hu ro tr'.split(' ');
const MONTHS = new Map([
  ['maerz', 3],
  ['mrz', 3],
]);
for (const locale of LOCALES) {
  for (const style of ['long', 'short'] as const) {
    const format = new Intl.DateTimeFormat(locale, { day: 'numeric', month: style, timeZone: 'UTC' });
    for (let month = 1; month <= 12; month++) {
      const name = format.formatToParts(Date.UTC(2000, month - 1, 15)).find((part) => part.type === 'month')?.value;
      const key = plain(name ?? '').replace(/\P{L}/gu, '');
      if (key && !MONTHS.has(key)) MONTHS.set(key, month);
    }
  }
}

const GAP = String.raw`(?:\.? (?:de|del|of|day of) |[-./, ]{0,3})`;
const DAY = String.raw`(?<day>\d\d?)(?: ?(?:st|nd|rd|th|er|o))?`;
const YEAR = String.raw`'?(?<year>(?:19|20)\d\d|\d\d)`;
const NAME = String.raw`(?<![a-z])(?<name>\p{L}{3,12})`;
const SPELLINGS = [
  String.raw`(?<year>(?:19|20)\d\d) ?[-./年] ?(?<month>\d\d?) ?[-./月] ?(?<day>\d\d?)`,
  String.raw`(?<one>\d\d?) ?(?<mark>[-./]) ?(?<two>\d\d?) ?\k<mark> ?${YEAR}`,
  `${DAY}${GAP}${NAME}${GAP}${YEAR}`,
  `${NAME}${GAP}${DAY}(?!\\d)${GAP}${YEAR}`,
  String.raw`(?<year>(?:19|20)\d\d)${GAP}${NAME}${GAP}${DAY}`,
  String.raw`${NAME} ${DAY} \d\d:\d\d:\d\d (?:[a-z]{3,4} )?${YEAR}`,
].map((spelling) => new RegExp(String.raw`(?<![\da-z]|\d[./-])${spelling}(?!\d|[./:]\d|,(?!\d\d?:)\d)`, 'gu'));

function iso(year: string, month: number, day: number): string | null {
  const date = new Date(Date.UTC(Number(year.padStart(4, '20')), month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.toISOString().slice(0, 10) : null;
}

function dateOf({
  year = '',
  month,
  day,
  name,
  one,
  two,
  mark,
}: Record<string, string | undefined>): PrintedDate | null {
  if (one === undefined) {
    const date = iso(year, Number(month ?? MONTHS.get(name ?? '')), Number(day));
    return date === null ? null : { dayFirst: date, monthFirst: date };
  }
  const [dayFirst, monthFirst] = [iso(year, Number(two), Number(one)), iso(year, Number(one), Number(two))];
  if (dayFirst && monthFirst) return { dayFirst, monthFirst, dotted: mark === '.' };
  const only = dayFirst ?? monthFirst;
  if (only === null) return null;
  const yearFirst = mark !== '.' && year.length === 2 ? iso(one, Number(two), Number(year)) : null;
  if (yearFirst && isRecent(yearFirst) && !isRecent(only)) return { dayFirst: only, monthFirst: only, yearFirst };
  return { dayFirst: only, monthFirst: only, shows: dayFirst ? 'dayFirst' : 'monthFirst' };
}

function isRecent(date: string): boolean {
  const days = (Date.parse(date) - Date.now()) / DAY_MS;
  return days >= -RECENT_DAYS.before && days <= RECENT_DAYS.after;
}

/** From left to right. */
export function datesIn({ cell, start, end }: Span): Found<PrintedDate>[] {
  const text = cell.plain.slice(start, end);
  if (!/\d\d/.test(text)) return [];
  const found = SPELLINGS.flatMap((spelling) => [...text.matchAll(spelling)]).flatMap((match) => {
    const value = dateOf(match.groups ?? {});
    return value ? [{ cell, start: start + match.index, end: start + match.index + match[0].length, value }] : [];
  });
  return found.sort((a, b) => a.start - b.start).filter((date, at) => date.start >= (found[at - 1]?.end ?? 0));
}

/** `20260302` and `02 03 2026` are dates only where a label says so. */
function unpunctuated(span: Span): Found<PrintedDate> | null {
  const text = span.cell.plain.slice(span.start, span.end);
  const match =
    /^(?<year>20\d\d)(?<month>\d\d)(?<day>\d\d)$/.exec(text) ??
    /^(?<one>\d\d?) (?<two>\d\d?) (?<year>20\d\d)$/.exec(text);
  const value = match?.groups && dateOf(match.groups);
  return value ? { ...span, value } : null;
}

/** The date that a span begins with, after at most a word such as the weekday. */
export function leadingDate(span: Span): Found<PrintedDate> | null {
  const [date = unpunctuated(span)] = datesIn(span);
  return date && /^(?:[a-z]{2,10}[., ]{1,2})?$/.test(span.cell.plain.slice(span.start, date.start)) ? date : null;
}
