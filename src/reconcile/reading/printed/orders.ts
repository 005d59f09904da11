/** The buyer's orders that a page names. */

import { LABELS } from '../languages/phrases.js';
import { datesIn } from '../page/dates.js';
import { anyText, identifier, type Labelled, matching } from '../page/labels.js';
import { type Cell, endOf, type Found, type Layout, textOf, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { compact } from '../reading.js';
import { piecesIn } from './item.js';
import type { Body } from './items.js';
import { isAddress } from './names.js';

export const TELEPHONE = /^0\d+ \d+ \d+/;

/** "PO12 3AB" is a postcode. */
const PREFIXED = /(?<![\w/-])(?!PO\d\d? \d[A-Z]{2}\b)PO[-#/]?\d[\w-]*\w(?:\/\d+)*/g;

/** A key that is the same for "PO-1042", "po 1042" and the "1042" after the label "PO". */
export function orderKey(reference: string): string {
  return compact(reference).replace(/^(?:PURCHASEORDER|ORDER|PO|NO|NR)+(?=\d)/, '');
}

/** The cells with item codes. A column such as "Reference" holds orders instead if each of its values looks like one. */
function codeCells({ items }: Body): Set<Cell> {
  const codes = items.flatMap((item) => [...piecesIn(item, 'item'), ...piecesIn(item, 'buyerItem')]);
  const areOrders = codes.every(
    (code) => LABELS.meaningsIn(code.column.heading).has('possibleOrder') && textOf(code).search(PREFIXED) !== -1,
  );
  return new Set(
    areOrders ? [] : codes.filter((code) => !code.column.roles.includes('description')).map(({ cell }) => cell),
  );
}

/** Two digits are an order only where a colon or "#" leads to them, and nothing follows. "Orders: 12" is a count. */
function isPlainlyShort({ cell, start, end, value }: Found): boolean {
  return /^[1-9]\d$/.test(value) && end === cell.text.length && /(?:#|[^s]:) ?$/.test(cell.plain.slice(0, start));
}

/** The orders under the plainest label, and any that say themselves what they are, as "PO-1042" does. */
export function ordersIn({ labels, layout }: Print, body: Body): Found[] {
  const codes = codeCells(body);
  const numberWordAfter = (label: Labelled): Labelled =>
    labels
      .in(label.cell)
      .find(({ start, meanings }) => start === labels.rest(label).start && meanings.includes('documentNumber')) ??
    label;
  const listed = (some: Labelled[]): Found[] =>
    labels
      .values(some.map(numberWordAfter), identifier)
      .flatMap(withFurther)
      .flatMap((order) => [order, ...listedUnder(layout, order)])
      .filter((order) => (compact(order.value).length >= 3 || isPlainlyShort(order)) && !TELEPHONE.test(order.value));
  // In an address, "P.O. 4471" is a post box.
  const isPostBox = ({ cell }: Labelled): boolean =>
    /^P\.? ?O\.? \d+$/.test(cell.text) && isAddress(layout.next(cell, 1, 1.8)?.text ?? '');
  const labelled = listed(labels.meaning('order').filter((label) => !isPostBox(label) && !codes.has(label.cell)));
  const prefixed = layout.cells
    .filter((cell) => !codes.has(cell))
    .flatMap((cell) =>
      [...cell.text.matchAll(PREFIXED)].map(({ 0: value, index }) => ({
        cell,
        start: index,
        end: index + value.length,
        value,
      })),
    );
  const some = labels.meaning('someOrder');
  // "Repair order no" is another kind of order. "Thank you for order no" is not.
  const isInSentence = ({ cell, start, end }: Labelled): boolean =>
    end - start > 7 && !/^[a-z]+ $/.test(cell.plain.slice(0, start));
  const ranks = [listed(some.filter(({ opens }) => opens)), listed(some.filter(isInSentence))];
  const loose = labelled.length + prefixed.length > 0 ? [] : (ranks.find((rank) => rank.length > 0) ?? []);
  // "PO 1042" is found twice: whole, and as 1042 after the label "PO".
  const withPrefix = labelled.map((found) =>
    /\bPO $/.test(found.cell.text.slice(0, found.start))
      ? { ...found, start: found.start - 3, value: `PO ${found.value}` }
      : found,
  );
  // "Vs. ordine: ODA 188" is found whole, and as 188 after the label "ODA".
  const longest = new Map(withPrefix.toSorted((a, b) => b.start - a.start).map((found) => [endOf(found), found]));
  return [...withPrefix.filter((found) => longest.get(endOf(found)) === found), ...prefixed, ...loose];
}

/** The roots of the words for an order, in the languages whose labels are known and in some others. */
const ORDER_ROOT =
  /(?<![bc])order|ordre|ordin[ei]|bestel|command|pedido|purchas|inkoop|einkauf|zamowien|\bp\.? ?o\b(?!\.? ?box)/;
/** A label that calls something the buyer's, as "Your document" does. */
const YOURS = /^(?:your|ihre?|votre|uw|su|vostr[oa]|vs\.?) [a-z.-]+$/;
const MAX_LABEL_WORDS = 5;
/** A credit note's "Reference" is often the invoice that it credits. */
const OF_AN_INVOICE = /^(?:\p{L}+: )?S?INV[-/]?\d[\d/-]*$/u;

/** Numbers that may be the buyer's order or may not: under "Your ref", or under an unknown label with a word for an order or for "your". */
export function possibleOrdersIn({ labels, layout }: Print, { itemCells, firstRow }: Body, own: Found[]): Found[] {
  const ofOthers = new Set(
    labels.meaning('sellerOrder', 'other', 'delivery-note title', 'delivery-note #').map(({ cell }) => cell),
  );
  const unknown = layout.cells
    .filter((cell) => !ofOthers.has(cell) && !itemCells.has(cell))
    .map((cell) => ({ cell, start: 0, end: cell.text.search(/:|\S*\d|$/) }))
    .filter((label) => {
      const words = label.cell.plain.slice(0, label.end).trim();
      const isYours = YOURS.test(words) && label.cell.row.index < firstRow && labels.in(label.cell).length === 0;
      return (ORDER_ROOT.test(words) || isYours) && words.split(' ').length <= MAX_LABEL_WORDS;
    });
  // A bare "Reference" further down is the payment's, or heads a column of item codes.
  const known = labels
    .meaning('possibleOrder')
    .filter(
      ({ opens, start, end, cell }) =>
        (opens || end - start > 12) && (cell.row.index < firstRow || cell.text.slice(start, end).includes(' ')),
    );
  // Under a plain label, a very short number or a code without digits.
  const odd = labels
    .meaning('order', 'someOrder', 'possibleOrder')
    .filter(({ meanings }) => !meanings.includes('possibleOrder') || meanings.includes('sellerOrder'))
    .filter(({ opens, cell }) => opens && cell.row.index < firstRow)
    .flatMap((label) => {
      const found = labels.valueOf(label, matching(/^(?:\d*[1-9]\d*|[A-Z]{6,}|[A-Z]\d)$/));
      const isNextLabel =
        found?.cell !== label.cell &&
        found?.cell.row === label.cell.row &&
        !/\d/.test(found.value) &&
        !label.cell.text.endsWith(':');
      return found && !isNextLabel ? [found] : [];
    });
  // After a label and in its row, a number among other words, as in "Jo Marsh / 4500012", or a code of words.
  const amongWords = [...labels.meaning('order').filter(({ cell }) => !itemCells.has(cell)), ...known]
    .filter(({ cell, start, end }) => end - start > 4 || /^\W*:/.test(cell.text.slice(end)))
    .flatMap((label) => {
      const found = labels.valueOf(label, anyText);
      if (found?.cell.row !== label.cell.row) return [];
      const undated = datesIn(found).reduce((text, date) => text.replace(textOf(date), ''), found.value);
      return /(?<![\d.,])\d{4,}(?![.,]?\d)|^[A-Z]{2,}[-_/][A-Z]{2,}$/.test(undated) ? [found] : [];
    });
  return [...known, ...unknown]
    .flatMap((label) => labels.valueOf(label, identifier) ?? [])
    .filter(({ value }) => compact(value).length >= 3)
    .concat(odd, amongWords)
    .filter(({ value }) => !OF_AN_INVOICE.test(value))
    .filter(
      ({ value }) =>
        !own.some((number) => number.value === value || (number.value.length > 3 && value.includes(number.value))),
    );
}

/** The same for two references with the same letters, and digits in the same places. */
export function shapeOf(reference: string): string {
  return compact(reference).replace(/\d/g, '9');
}

/** The next order of a list that runs down the page. It is built alike and has no label of its own. */
function listedUnder(layout: Layout, { cell, value }: Found): Found[] {
  const below = layout.next(cell, 1, 1.8);
  const isListed = below && shapeOf(below.text) === shapeOf(value) && layout.beside(below, -1).length === 0;
  return isListed ? [{ ...whole(below), value: below.text }] : [];
}

/** What follows the first order in a list is another only if it is built alike, as in "PO-1042, 1043". */
function withFurther(first: Found): Found[] {
  const { cell } = first;
  const build = (reference: string): string => orderKey(reference).replace(/\d+/g, '9');
  const separator = /^(?: ?[,;&+] ?| \/ | (?:and|und|et|en|y|e) )/.exec(cell.text.slice(first.end))?.[0];
  const next = separator && identifier({ cell, start: first.end + separator.length, end: cell.text.length });
  return next && build(next.value) === build(first.value) ? [first, ...withFurther(next)] : [first];
}

/** Further numbers in folded text with the letters and length of one of these orders, as "PO 1043" beside PO-1042. */
export function builtAlike(orders: string[], folded: string): string[] {
  const [shapes, known] = [new Set(orders.map(shapeOf)), new Set(orders.map(orderKey))];
  const prefixed = folded.match(/(?<![a-z\d])[a-z]{2,10}[ #-]?\d[a-z\d]{0,20}(?:[/-]\d{1,10}){0,3}/g) ?? [];
  return [
    ...new Set(
      prefixed.filter((one) => shapes.has(shapeOf(one)) && !known.has(orderKey(one))).map((one) => one.toUpperCase()),
    ),
  ];
}
