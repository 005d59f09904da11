import { fold } from './text.js';

const LANGUAGES = 'en en-GB de de-AT fr nl es it pt sv da nb fi pl cs sk sl hr hu ro tr el'.split(' ');
const monthNames = new Map<number, string>();

/** Whether a `YYYY-MM-DD` date stands in folded text, in figures or in words. */
export function dateStands(date: string, folded: string): boolean {
  const [year = 0, month = 0, day = 0] = date.split('-').map(Number);
  const [d, m, y] = [`0?${day}`, `0?${month}`, `(?:${year}|'?${date.slice(2, 4)})`];
  const name = `(?<![a-z])(?:${namesOf(month)})(?![a-z])`;
  const nth = `${d}(?: ?(?:st|nd|rd|th|er|o|°))?`;
  const gap = String.raw`(?:[-./,\s]{0,3}|\.? (?:de|del|of|day of) )`;
  const mark = ' ?[-./] ?';
  const spellings = [
    `${d}${mark}${m}${mark}${y}`,
    `${d} ${m} ${year}`,
    `${m}${mark}${d}${mark}${y}`,
    `${year}${mark}${m}${mark}${d}`,
    `${date.slice(2)}|${date.replaceAll('-', '')}`,
    `${year} ?年 ?${m} ?月 ?${d}`,
    `${nth}${gap}${name}${gap}${y}`,
    `${name}${gap}${nth}(?!\\d)${gap}${y}`,
    `${year}${gap}${name}${gap}${d}`,
  ];
  return new RegExp(`(?<!\\d|\\d[./])(?:${spellings.join('|')})(?!\\d)`).test(folded);
}

function namesOf(month: number): string {
  const known = monthNames.get(month);
  if (known) return known;
  const names = LANGUAGES.flatMap((language) =>
    (['long', 'short'] as const).flatMap((style) =>
      new Intl.DateTimeFormat(language, { day: 'numeric', month: style, timeZone: 'UTC' })
        .formatToParts(Date.UTC(2000, month - 1, 15))
        .filter((part) => part.type === 'month')
        .map((part) => fold(part.value).replace(/\P{L}/gu, '')),
    ),
  );
  const pattern = [...new Set([...names, ...(month === 3 ? ['maerz', 'mrz'] : [])])].filter(Boolean).join('|');
  monthNames.set(month, pattern);
  return pattern;
}
