/** Signs that lines and totals which add up may still be read wrongly. Each leaves the document to a second reader. */
import type { Finding, Invoice, InvoiceLine } from '../../types.js';
import { LABELS, plain, REMARKS, SUM_WORDS } from '../languages/phrases.js';
import { datesIn } from '../page/dates.js';
import { type Figure, same, sameSize, total } from '../page/figures.js';
import { type Cell, overlap, textOf, whole } from '../page/layout.js';
import { headingsAt } from '../printed/columns.js';
import { piecesIn } from '../printed/item.js';
import { type Sum, type SumRole, USUAL_RATES, understood, withRole } from '../printed/sums.js';
import type { Survey } from '../printed/survey.js';
import { unverified } from '../reading.js';

/** Gives what on the page shows the sign, or nothing. */
type Sign = (invoice: Invoice, survey: Survey) => string | null | undefined;

const SIGNS: [message: string, sign: Sign][] = [
  ['A credit note with a negative total may give a credit or take one back.', negativeCredit],
  ['The document has a tax rate, but no tax was found.', rateWithoutTax],
  ['The tax is more than the net total.', taxOverNet],
  ['The last line may be the tax.', taxAsLine],
  ['A line may be the sum of those above it.', totalAsLine],
  ['A line may be a payment or an earlier balance.', balanceAsLine],
  ['A row without a price may or may not be a line.', unpricedRow],
  ['An amount among the totals may change the invoice, or only what is left to pay.', lateAdjustment],
  ['An amount under the total may be a payment or what is left to pay.', unknownBalance],
  ['The document lists a payment that was not read.', listedPayment],
  ['The amount due may be the one for paying early.', earlyPayment],
  ['A charge may be the last line.', chargeInList],
  ['A column may name orders that were not read.', unreadOrders],
  ['A page with the totals may be missing.', missingPage],
];

export function bodyDoubts(survey: Survey, invoice: Invoice): Finding[] {
  const shown = SIGNS.flatMap(([message, sign]) => {
    const found = sign(invoice, survey);
    return found ? [unverified(message, null, found)] : [];
  });
  return survey.items.length === 0 && !hasOnlyTotals(survey, invoice)
    ? [...shown, unverified('No lines were found.', 'lines', null)]
    : shown;
}

/** No line can have been missed on a page with no table, whose only amounts are a net, its tax and their sum. */
function hasOnlyTotals({ print, sums }: Survey, invoice: Invoice): boolean {
  const totals = [invoice.netTotal, invoice.taxTotal, invoice.grossTotal].map(Number);
  const isTotal = ({ role, unknownWords, figure }: Sum): boolean =>
    role === 'aside' || (role !== null && unknownWords <= 1 && totals.some((value) => same(value, figure.value)));
  const figures = new Set(sums.map(({ figure }) => figure));
  const isInColumn = (figure: Figure): boolean =>
    !figures.has(figure) &&
    !figure.percent &&
    textOf(figure) === figure.cell.text &&
    sums.some((sum) => overlap(sum.figure, figure) > 0);
  return (
    !isUntaxed(invoice) &&
    sums.every(isTotal) &&
    !print.figures.some(isInColumn) &&
    !print.layout.rows.some((row) => headingsAt(print, row, false))
  );
}

function isUntaxed({ taxTotal }: Invoice): boolean {
  return !Number(taxTotal);
}

function wordsOf({ description }: InvoiceLine): Set<string> {
  return SUM_WORDS.meaningsIn(plain(description ?? ''));
}

function rowOf({ figure }: Sum): number {
  return figure.cell.row.index;
}

function hasDate(cell: Cell): boolean {
  return datesIn(whole(cell)).length > 0;
}

function negativeCredit({ grossTotal }: Invoice, { heading }: Survey): string | null {
  return heading.documentType === 'credit-note' && Number(grossTotal) < 0 ? grossTotal : null;
}

/** A rate on a line, or in a note such as "Prices include VAT at 20%". A printed tax of zero settles the note. */
function rateWithoutTax(invoice: Invoice, { print, sums, itemCells }: Survey): string | null | undefined {
  if (!isUntaxed(invoice) || invoice.netTotal === null) return null;
  const onLine = invoice.lines.find(({ taxRate, amount }) => Number(taxRate) * Number(amount) > 0);
  if (onLine || withRole(sums, 'tax').length > 0) return onLine?.taxRate;
  return print.figures.find(({ percent, value, cell }) => {
    const words = percent && value > 0 && !itemCells.has(cell) ? SUM_WORDS.meaningsIn(cell.plain) : undefined;
    return words?.has('tax') && !words.has('aside') && !words.has('withheld');
  })?.cell.text;
}

function taxOverNet({ netTotal, taxTotal }: Invoice): string | null {
  return netTotal !== null && Math.abs(Number(taxTotal)) > Math.abs(Number(netTotal)) ? taxTotal : null;
}

/** Tax looks like a last line when it is billed as an item, or has a label that is not understood. */
function taxAsLine(invoice: Invoice, { items }: Survey): string | null | undefined {
  const [last, item] = [invoice.lines.at(-1), items.at(-1)];
  const others = total(invoice.lines.slice(0, -1).map(({ amount }) => Number(amount)));
  if (!last || !item || !isUntaxed(invoice) || others <= 0 || wordsOf(last).has('charge')) return null;
  const isCalledTax = piecesIn(item, 'description')
    .slice(0, 1)
    .map((piece) => understood(piece, false))
    .some(({ role, unknownWords }) => role === 'tax' && unknownWords === 0);
  const isShare =
    last.quantity === null && USUAL_RATES.some((rate) => same((others * rate) / 100, Number(last.amount), 0.011));
  return isCalledTax || isShare ? (last.description ?? last.amount) : null;
}

function totalAsLine({ lines }: Invoice): string | null | undefined {
  let above = 0;
  return lines.find((line) => {
    const isSum =
      line.quantity === null &&
      above > 0 &&
      same(above, Number(line.amount)) &&
      (line.description === null || wordsOf(line).has('total'));
    above += Number(line.amount);
    return isSum;
  })?.amount;
}

/** Where tax is charged on the lines, it shows that a deposit among them lowers the net. */
function balanceAsLine(invoice: Invoice): string | null | undefined {
  return invoice.lines.find(
    (line) =>
      (line.quantity === null && wordsOf(line).has('earlier')) ||
      (isUntaxed(invoice) && Number(line.amount) < 0 && wordsOf(line).has('paid')),
  )?.description;
}

/** Goods with a word such as "Free" for their amount, or a note with an amount of zero. */
function unpricedRow({ lines }: Invoice, { items }: Survey): string | null | undefined {
  const free = items.flatMap(({ row, pieces }) =>
    pieces.filter(
      ({ cell, column, figures }) =>
        cell.row !== row &&
        column.roles.includes('amount') &&
        figures.length === 0 &&
        pieces.some((one) => one.cell.row === cell.row && one.column.roles[0] === 'quantity' && one.figures.length > 0),
    ),
  );
  const note = lines.find(({ quantity, amount }) => quantity === null && Number(amount) === 0);
  return free.map(textOf)[0] ?? (lines.some(({ quantity }) => quantity !== null) ? note?.description : null);
}

/**
 * An amount that leads only to the amount due, or that follows the tax, may be a payment or an earlier balance. A printed
 * net that takes it in rules that out. So does a charge's label, since shipping often follows the tax.
 */
function lateAdjustment(invoice: Invoice, { sums }: Survey): string | null | undefined {
  const shows = (amount: string | null, ...roles: SumRole[]): boolean =>
    withRole(sums, ...roles).some(({ figure }) => sameSize(figure.value, Number(amount)));
  if (shows(invoice.netTotal, 'net', 'subtotal')) return null;
  const isDueOnly = !shows(invoice.grossTotal, 'gross', 'total');
  const follows = (sum: Sum, ...roles: SumRole[]): boolean =>
    withRole(sums, ...roles).some((other) => other.figure.value !== 0 && rowOf(other) < rowOf(sum));
  const isLate = (sum: Sum): boolean =>
    sum.label !== null &&
    ((sum.role !== 'charge' && follows(sum, 'tax')) ||
      (isDueOnly && (sum.role === null || follows(sum, 'total', 'gross'))));
  return [...invoice.allowances, ...invoice.charges].find(({ amount }) => {
    const printed = sums.filter(({ figure }) => sameSize(figure.value, Number(amount)));
    return printed.length > 0 && printed.every(isLate);
  })?.amount;
}

/** Amounts in unknown words, right under the total, that come to it. One with a date is a term of payment. */
function unknownBalance({ grossTotal, settledBy, prepaid }: Invoice, { sums }: Survey): string | null | undefined {
  const end = withRole(sums, 'gross', 'total').findLast(({ figure }) => same(figure.value, Number(grossTotal)));
  if (!end || settledBy || prepaid !== null || withRole(sums, 'due').length > 0) return null;
  const under = sums
    .filter(
      (sum) => sum.role === null && [1, 2].includes(rowOf(sum) - rowOf(end)) && overlap(sum.figure, end.figure) > 0,
    )
    .map(({ figure }) => figure)
    .filter(({ cell }) => cell.row.cells.length > 1 && !cell.row.cells.some(hasDate));
  const amounts = under.map(({ value }) => Math.abs(value));
  return [amounts[0] ?? 0, total(amounts)].some((one) => sameSize(one, end.figure.value)) ? under[0]?.amount : null;
}

/** Under a heading such as "Payments received", on the invoice's date or later, with no amount due to say what is left. */
function listedPayment({ issueDate, settledBy, prepaid }: Invoice, { print, sums }: Survey): string | null | undefined {
  if (settledBy || prepaid !== null || withRole(sums, 'due').length > 0) return null;
  const isHeading = (cell: Cell): boolean => cell.words.length <= 3 && REMARKS.meaningsIn(cell.plain).has('payments');
  const isSince = (cell: Cell): boolean =>
    datesIn(whole(cell)).some(({ value }) =>
      [value.dayFirst, value.monthFirst].some((day) => day >= (issueDate ?? '')),
    );
  return sums.find(
    ({ role, figure: { cell } }) =>
      role === null &&
      cell.row.cells.some(isSince) &&
      print.layout.rows
        .slice(Math.max(0, cell.row.index - 3), cell.row.index)
        .some(({ cells }) => cells.some(isHeading)),
  )?.figure.amount;
}

/** What is due by some date may be lower for paying early, and not because of a payment. */
function earlyPayment({ prepaid, amountDue }: Invoice, { sums }: Survey): string | null {
  const isDated = withRole(sums, 'due').some(
    ({ label, figure }) =>
      same(figure.value, Number(amountDue)) && /\d/.test(label?.cell.text ?? '') && label?.cell !== figure.cell,
  );
  return isDated && Number(prepaid) !== 0 && withRole(sums, 'paid').length === 0 ? prepaid : null;
}

/** In a plain list of words and amounts, nothing parts the last line from the totals. */
function chargeInList({ lines, charges }: Invoice, { items, sums }: Survey): string | null | undefined {
  const last = items.at(-1);
  const [words] = last ? piecesIn(last, 'description') : [];
  if (!words || lines.some(({ quantity }) => quantity !== null)) return null;
  const next = sums.find((sum) => rowOf(sum) > words.cell.row.index);
  const isInLine =
    next?.label && next.rate === null && Math.abs(next.label.cell.left - words.cell.left) < words.cell.size;
  return isInLine ? charges.find(({ amount }) => sameSize(next.figure.value, Number(amount)))?.description : null;
}

/** A heading such as "Your PO" that has run into the one beside it. */
function unreadOrders({ orderReferences, lines }: Invoice, { items }: Survey): string | null | undefined {
  if (orderReferences.length > 0 || lines.some(({ orderReference }) => orderReference)) return null;
  return items[0]?.columns.find(
    ({ roles, heading }) =>
      !roles.includes('order') && !roles.includes('position') && LABELS.meaningsIn(heading).has('order'),
  )?.heading;
}

/** With tax, the totals show themselves to be the last. Without, they may be those of a first page. */
function missingPage(invoice: Invoice, { print: { layout }, sums }: Survey): string | null | undefined {
  if (!isUntaxed(invoice) || withRole(sums, 'tax', 'gross', 'due').length > 0) return null;
  const lastPage = layout.cells.filter(({ row }) => row.page === layout.pages.at(-1)?.number);
  const lastSum = withRole(sums, 'total', 'subtotal', 'net').at(-1);
  return lastPage.find((cell) => {
    const [, page, pages] = /^(?:page|seite|pagina|blad) (\d\d?) ?(?:\/|[a-z]{2,3}) ?(\d\d?)$/.exec(cell.plain) ?? [];
    const goesOn =
      cell.words.length <= 5 &&
      lastSum &&
      cell.row.index > rowOf(lastSum) &&
      REMARKS.meaningsIn(cell.plain).has('continued');
    return Number(page) < Number(pages) || goesOn;
  })?.text;
}
