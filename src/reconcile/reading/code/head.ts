/** The values that labels give: number, date, parties, currency and orders. Each that is not certain has a doubt. */
import type { Finding } from '../../types.js';
import { datesIn } from '../page/dates.js';
import { identifier } from '../page/labels.js';
import { endOf, type Found, type Span, textOf, whole, wordsOf } from '../page/layout.js';
import { readings } from '../printed/dates.js';
import { orderKey, possibleOrdersIn, shapeOf } from '../printed/orders.js';
import type { Survey } from '../printed/survey.js';
import { distinct, type Stated, unverified } from '../reading.js';
import type { Totals } from './totals.js';

/** No sum proves a number, a date or a name, so in a scan they count only where OCR is this sure. */
const SURE = 85;

type Head = Omit<Stated, keyof Totals | 'lines'>;

export function headOf(survey: Survey): { head: Head; doubts: Finding[] } {
  const { print, heading, orders, dates, parties, currencies } = survey;
  const doubts: Finding[] = [];
  const single = (what: string, values: string[]): string | null => {
    const [first = null, second] = distinct(values);
    if (second) doubts.push(unverified(`The ${what} can be read in more than one way.`, first, second));
    return first;
  };
  const guessed = (what: string, value: string | undefined): string | null => {
    if (value) doubts.push(unverified(`No label says which is the ${what}.`, null, value));
    return value ?? null;
  };
  const supplier = parties.all[0]?.name;
  if (supplier && !parties.isClear)
    doubts.push(unverified('The page does not make clear who the supplier is.', null, supplier.value));
  const unsure = orders.length === 0 ? possibleOrdersIn(print, survey, heading.numbers)[0] : rivalOrder(survey);
  if (unsure) doubts.push(unverified('The document has a reference that may be an order.', unsure.value, null));
  const disputed = underOtherLabel(survey);
  if (disputed) doubts.push(unverified('Two labels name different orders.', orders[0]?.value ?? null, disputed.value));
  const rival = heading.isNumberLoose
    ? unlabelledNumbers(survey, [...orders, ...heading.numbers]).find(({ value }) => !/\p{Ll}/u.test(value))
    : undefined;
  for (const found of [...heading.numbers.slice(0, 1), ...orders.slice(-1)].filter(mayGoOn))
    doubts.push(unverified('A number may be only part of what is printed.', found.cell.text, found.value));
  if (heading.title === null)
    doubts.push(unverified('The document has no title that says what it is.', 'an invoice', null));

  const unproved: [string, Found<unknown> | undefined][] = [
    ['invoice number', heading.numbers[0]],
    ['date', dates.issued[0]],
    ['supplier', parties.all[0]?.mentions.find((one) => one.value === supplier?.value && isLegible(one)) ?? supplier],
    ['order', orders[0]],
  ];
  for (const [what, found] of unproved) {
    if (found && !isLegible(found)) doubts.push(unverified(`The ${what} is not clearly legible.`, null, textOf(found)));
  }

  const head: Head = {
    documentType: heading.documentType,
    invoiceNumber:
      single(
        'invoice number',
        [...heading.numbers, ...(rival ? [rival] : [])].map(({ value }) => value),
      ) ?? guessed('invoice number', unlabelledNumbers(survey, orders)[0]?.value),
    issueDate:
      single(
        'date',
        dates.issued.flatMap(({ value }) => readings(value, dates.order)),
      ) ?? guessed('date', dates.free[0] && readings(dates.free[0].value, dates.order)[0]),
    supplier: supplier?.value ?? null,
    supplierTaxIds: parties.supplierTaxIds.map(({ value }) => value),
    buyer: parties.buyer?.name.value ?? null,
    buyerTaxIds: parties.buyerTaxIds.map(({ value }) => value),
    payee: null,
    accounts: [],
    currency: currencies.settled ?? single('currency', currencies.possible),
    orderReferences: [...new Map(orders.toReversed().map(({ value }) => [orderKey(value), value])).values()].reverse(),
  };
  return { head, doubts };
}

/** Beside a bare "Order no", which may be the supplier's own, "Your reference" may be the buyer's order. */
function rivalOrder({ print: { labels }, orders }: Survey): Found | undefined {
  if (labels.values(labels.meaning('order'), identifier).length > 0) return undefined;
  const known = new Set(orders.map(({ value }) => orderKey(value)));
  const references = labels
    .meaning('possibleOrder')
    .filter(
      ({ meanings, start, end }) =>
        meanings.includes('buyerReference') || (end - start > 9 && !meanings.includes('sellerOrder')),
    );
  return labels.values(references, identifier).find(({ value }) => !known.has(orderKey(value)));
}

/** Several orders are listed under one wording. Under two, such as "Your order" and "PO no", one may be the supplier's. */
function underOtherLabel({ print: { labels }, orders }: Survey): Found | undefined {
  const byEnd = new Map(orders.map((order) => [endOf(order), order]));
  const labelled = labels.meaning('order', 'someOrder').flatMap((label) => {
    const value = labels.valueOf(label, identifier);
    const order = value && byEnd.get(endOf(value));
    return order ? [{ order, wording: label.cell.plain.slice(label.start, label.end) }] : [];
  });
  const [first] = labelled;
  const buildOf = ({ value }: Found): string => shapeOf(orderKey(value));
  return labelled.find(
    ({ order, wording }) => first && wording !== first.wording && buildOf(order) !== buildOf(first.order),
  )?.order;
}

/** It wraps, a series, a year or more digits follow it, or it is one of a list that was not taken apart. */
function mayGoOn(found: Found): boolean {
  const { cell, end, value } = found;
  const [date] = datesIn({ cell, start: end, end: cell.text.length });
  const rest = cell.text.slice(end, date?.start);
  return (
    /^[-/]$|^[(+*:]\w*\d|^ \d{3}|^ \d+[A-Z]|^(?: | ?[-/] ?)[A-Z]{1,3}$|^ ?[/,;&+] ?[A-Z-]*\d/.test(rest) ||
    /\d{6} \d{6}/.test(value)
  );
}

/** OCR mistakes O for 0 and l for 1 without noticing. */
function isLegible(span: Span): boolean {
  return wordsOf(span).every(
    ({ confidence, text }) => confidence === undefined || (confidence >= SURE && !/\d[OIl]|(?<!P)[Ol]\d/.test(text)),
  );
}

/** What may be the document's number where no label says so: one after "invoice" in a sentence, then those nearest to the title. */
function unlabelledNumbers({ print: { layout, labels }, firstRow }: Survey, known: Found[]): Found[] {
  const others = labels.meaning('customerNumber', 'taxId', 'buyerTaxId', 'contact', 'buyerReference');
  const taken = new Set([...labels.values(others, identifier), ...known].map(({ cell }) => cell));
  const titleRow = labels.meaning('invoice title', 'receipt title', 'credit-note title')[0]?.cell.row.index ?? 0;
  const distance = ({ cell }: Found): number => Math.abs(cell.row.index - titleRow);
  return [
    ...labels.values(labels.meaning('invoice title'), identifier).filter(({ cell }) => !taken.has(cell)),
    ...layout.cells
      .filter((cell) => cell.row.index < firstRow && !taken.has(cell))
      .flatMap((cell) => identifier(labels.rest({ ...whole(cell), end: cell.text.search(/[:#]/) + 1 })) ?? [])
      .filter(({ cell, end, value }) => end === cell.text.length && value.length > 2 && !value.includes(' '))
      .sort((a, b) => distance(a) - distance(b)),
  ];
}
