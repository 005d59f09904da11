/** Which of a page's dates is the invoice's, and whether its figures put the day or the month first. */
import { DAY_MS } from '../../days.js';
import { datesIn, leadingDate, type PrintedDate } from '../page/dates.js';
import type { Labelled } from '../page/labels.js';
import { type Found, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { type Home, US_ADDRESS } from './countries.js';
import type { Heading } from './heading.js';
import type { Body } from './items.js';
import { isAddress } from './names.js';

type Order = 'dayFirst' | 'monthFirst';

interface Origin {
  currency: string | null;
  home: Home;
}

export interface Dates {
  /** Those with the plainest label that the page has. */
  issued: Found<PrintedDate>[];
  due: Found<PrintedDate>[];
  /** Those that no label gives to something else. */
  free: Found<PrintedDate>[];
  /** `null` when the page does not tell. */
  order: Order | null;
}

const USUAL_TERMS_DAYS = [7, 10, 14, 15, 20, 21, 28, 30, 31, 45, 60, 90];
/** A date with a time in the very first row is a browser's, of when it printed the page. */
const TIME = /^,? \d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?$/;
const MADE_WITHIN_DAYS = 3;
const INVOICE_ROOT = /inv|rechn|fa[ckt]t/;

export function readings({ dayFirst, monthFirst, yearFirst }: PrintedDate, order: Order | null): string[] {
  const usual = order === null ? [...new Set([dayFirst, monthFirst])] : [{ dayFirst, monthFirst }[order]];
  return yearFirst ? [yearFirst, ...usual] : usual;
}

export function datesOf(print: Print, body: Body, heading: Heading, origin: Origin): Dates {
  const { labels, layout } = print;
  const all = layout.cells.flatMap((cell) => datesIn(whole(cell)));
  const under = (some: Labelled[]): Found<PrintedDate>[] => labels.values(some, leadingDate);
  const inHead = ({ cell }: { cell: Found['cell'] }): boolean => cell.row.index < body.firstRow && !cell.row.apart;
  const bare = labels.meaning('date').filter(({ opens }) => opens);
  const afterNumber = heading.numbers.flatMap(
    ({ cell, end }) => leadingDate(labels.rest({ cell, start: end, end })) ?? [],
  );
  // "Dated" belongs to the number over it or, in a grid of labels, to the one on its left.
  const besideNumber = labels
    .meaning('dated')
    .filter(
      ({ cell, start }) =>
        start === 0 &&
        (labels.in(layout.beside(cell, -1)[0] ?? cell).some(({ meanings }) => meanings.includes('invoice #')) ||
          heading.numbers.some((number) => number.cell === layout.next(cell, -1, 2.5))),
    );
  const afterTitle = labels.all
    .filter(({ meanings, opens }) => opens && meanings.includes('invoice title'))
    .flatMap((label) =>
      labels.rest(label).start < label.cell.text.length ? (leadingDate(labels.rest(label)) ?? []) : [],
    );

  const key = ({ cell, start }: Found<PrintedDate>): string => `${cell.row.index} ${cell.left} ${start}`;
  const others = labels.meaning('dueDate', 'paymentDate', 'other');
  const taken = new Set(under(others).map(key));
  const free = all.filter((date) => !taken.has(key(date)));
  // Words such as "Work completed" label the date next to them. A title does not.
  const isCaption = (cell: Found['cell']): boolean => /^\D+ \p{Ll}+$/u.test(cell.text) && labels.in(cell).length === 0;
  // A letter's date stands alone, or after a place: "Leeds, 2 March 2026".
  const ofLetter = free.filter(inHead).filter(({ cell, start, end }) => {
    const isNamed = (neighbour: Found['cell'] | undefined): boolean =>
      neighbour !== undefined && start === 0 && (/:$|dat/.test(neighbour.plain) || isCaption(neighbour));
    const isAlone =
      (end >= cell.text.length - 1 || (TIME.test(cell.plain.slice(end)) && cell.row.index > 0)) &&
      ((/^(?:[a-z. '-]{2,30},? (?:den |le |il |li |a |am )?)?$/.test(cell.plain.slice(0, start)) &&
        cell.words.length <= 7) ||
        (cell.text.slice(0, start).endsWith(', ') && isAddress(cell.text.slice(0, start))));
    const hasLabel = labels.in(cell).some(({ meanings }) => !meanings.includes('dated') && !meanings.includes('buyer'));
    return isAlone && !hasLabel && !isNamed(layout.beside(cell, -1)[0]) && !isNamed(layout.next(cell, -1));
  });
  const plainest = labels.meaning('issueDate').filter((label) => label.opens || label.end - label.start > 9);
  // On a credit note, "Invoice date" may be that of the invoice which it credits.
  const isOwn = ({ cell, start, end }: Labelled): boolean =>
    heading.precedingInvoices.length === 0 || !INVOICE_ROOT.test(cell.plain.slice(start, end));
  // A bare "Date" may be the order's, the delivery's or that of a reprint, so a letter's date is its rival.
  const isSetApart = ({ cell, start }: Found<PrintedDate>): boolean =>
    start === 0 ? cell.row.cells.length === 1 : cell.text.slice(0, start).includes(',');
  const underBare = under(bare.filter(inHead));
  // A span of days is no one date, so its end is a rival of its beginning.
  const withEnd = (date: Found<PrintedDate>): Found<PrintedDate>[] => [
    date,
    ...all.filter(
      ({ cell, start }) => cell === date.cell && /^ ?(?:-|to|bis|au|al) ?$/.test(cell.plain.slice(date.end, start)),
    ),
  ];
  const ranks = [
    under(plainest.filter(inHead).filter(isOwn)),
    afterNumber.filter((date) => withEnd(date).length === 1),
    underBare.length > 0 ? [...underBare, ...ofLetter.filter(isSetApart)] : [],
    under(plainest),
    afterTitle,
    under(besideNumber),
    heading.title === 'receipt' ? under(labels.meaning('paymentDate').filter(inHead)) : [],
    ofLetter,
    under(labels.meaning('dated').filter((label) => inHead(label) && label.start === 0 && label.end > 4)),
    under(
      bare.filter(
        ({ cell, start, end }) => start === 0 && /^ ?:/.test(cell.text.slice(end)) && !body.itemCells.has(cell),
      ),
    ),
  ];
  const issued = (ranks.find((rank) => rank.length > 0) ?? []).flatMap(withEnd);
  const due = under(labels.meaning('dueDate'));
  return {
    issued,
    due,
    free,
    order:
      origin.home !== 'US' && (issued[0] ?? free[0])?.value.dotted
        ? 'dayFirst'
        : (shownBy(all) ??
          shownByTerms(issued[0]?.value, due[0]?.value) ??
          customOf(print, origin, all) ??
          shownByFile(issued[0]?.value, layout.pages[0]?.madeOn)),
  };
}

function shownBy(dates: Found<PrintedDate>[]): Order | null {
  const [order, ...others] = new Set(dates.flatMap(({ value }) => value.shows ?? []));
  return others.length === 0 ? (order ?? null) : null;
}

function shownByTerms(issued: PrintedDate | undefined, due: PrintedDate | undefined): Order | null {
  if (!issued || !due) return null;
  const days = (order: Order): number => (Date.parse(due[order]) - Date.parse(issued[order])) / DAY_MS;
  const [order, ...others] = (['dayFirst', 'monthFirst'] as const).filter((one) =>
    USUAL_TERMS_DAYS.includes(days(one)),
  );
  // A week is seven months when read the other way round, but 30 days may also be one day.
  return order && others.length === 0 ? order : null;
}

/** An invoice's PDF is mostly made on its date. The two readings of a date are at least 27 days apart. */
function shownByFile(issued: PrintedDate | undefined, madeOn: string | undefined): Order | null {
  if (!issued || !madeOn || issued.dayFirst === issued.monthFirst) return null;
  const isNear = (order: Order): boolean =>
    Math.abs(Date.parse(madeOn) - Date.parse(issued[order])) <= MADE_WITHIN_DAYS * DAY_MS;
  return (['dayFirst', 'monthFirst'] as const).find(isNear) ?? null;
}

/**
 * The month comes first in the United States alone. English is used both ways with euros, with no country, and where
 * the supplier's country and the currency differ in their custom.
 */
function customOf({ labels, layout }: Print, { currency, home }: Origin, dates: Found<PrintedDate>[]): Order | null {
  const telling = labels.all.filter(({ start, end }) => end - start > 4);
  const titles = labels.meaning('invoice title', 'invoice #');
  const isEnglish = telling.filter(({ english }) => !english).length * 2 <= telling.length;
  if (!isEnglish || (titles.length > 0 && titles.every(({ english }) => !english) && currency === 'EUR'))
    return 'dayFirst';
  if (dates.some(({ value }) => value.dotted)) return home === 'US' ? null : 'dayFirst';
  if (currency === 'USD')
    return home !== 'elsewhere' && layout.cells.some((cell) => US_ADDRESS.test(cell.text)) ? 'monthFirst' : null;
  return home !== 'US' && ['GBP', 'AUD', 'NZD', 'INR', 'ZAR', 'SGD'].includes(currency ?? '') ? 'dayFirst' : null;
}
