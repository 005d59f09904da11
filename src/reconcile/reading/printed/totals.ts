import type { Amount, Invoice } from '../../types.js';
import { markFits } from './currency.js';
import { type Figure, sizeOf } from './figures.js';
import type { Page } from './page.js';
import { afterLabel, anyOf } from './text.js';

const DUE = new RegExp(
  anyOf(
    '(?:amount|balance|total)(?: now)? (?:due|payable|to pay|owing|outstanding)',
    'due payable|please pay',
    'zahlbetrag|zu zahlen(?:der betrag)?|offener betrag|falliger betrag',
    '(?:net|total|solde|reste|montant) a payer',
    'te betalen|total a pagar|(?:totale|netto) (?:da|a) pagare|att betala|do zap[lł]aty',
  ),
  'g',
);
const TOTAL = new RegExp(
  anyOf(
    '(?:grand|invoice|gross) total|total (?:gross|ttc|incl(?:\\.|uding)? (?:vat|tax|gst))',
    'gesamtbetrag|rechnungsbetrag|bruttobetrag|bruttosumme|endbetrag|totaalbedrag|importe total|totale fattura',
    '(?<=^|\\t|\\d )(?:total amount|total|totaal|totale|gross|brutto|gesamt)',
  ),
  'g',
);
const EARLIER = new RegExp(
  anyOf(
    '(?:previous|prior|earlier|old|opening|overdue|past due)(?: unpaid| outstanding)? balance',
    'balance (?:brought )?forward|balance b/f|arrears|past due amount',
    'saldovortrag|alter saldo|vorheriger saldo|offene posten|solde (?:precedent|anterieur)|ancien solde',
    'vorig saldo|saldo (?:anterior|precedente)',
  ),
  'g',
);
const TOTAL_ROW = /tota|sum|net|gross|brutto|betrag|montant|amount|due|tax|vat|ust|mwst|tva|btw|iva|moms|paid|balance/;
/** What may stand between a label and its amount: punctuation, a currency, or an aside in brackets. */
const BETWEEN = /^[^a-z\d]*(?:\([^)]{0,40}\))?[^a-z\d]*(?:(?:in |of )?[a-z]{3}[^a-z\d]*)?$/;
const NOT_MONEY = /^ ?(?:kg|g|t|m[23]?|l|h|hours|pcs|stk|units|kwh|km)\b/;

/** Whether an amount is printed as money, and not merely as a postcode or a piece of a longer number. */
export function standsAsMoney(amount: Amount, page: Page): boolean {
  return page.figuresOf(amount).some((figure) => isMoney(figure, page));
}

function isMoney({ form, row }: Figure, page: Page): boolean {
  if (form !== 'bare') return form !== 'part';
  return TOTAL_ROW.test(page.rows[row] ?? '') || page.amountsWithCents === 0;
}

function labelled(page: Page, label: RegExp, currency: string | null): Figure[] {
  return afterLabel(page.rows, label).flatMap(({ row, at }) => {
    const line = page.rows[row] ?? '';
    const figure = page.figuresIn(row).find(({ start, form }) => start >= at && form !== 'part');
    if (!figure || figure.start - at > 200 || !BETWEEN.test(line.slice(at, figure.start))) return [];
    const between = line.slice(at, figure.start).replace(/\(.*\)/, '');
    const isForeign = figure.mark !== null && currency !== null && !markFits(figure.mark, currency);
    const isOther = /[a-z]/.test(between) && !figure.mark;
    const isCount = figure.form === 'bare' || NOT_MONEY.test(line.slice(figure.end, figure.end + 10));
    // An ambiguous spelling such as 1.200 has two readings, and so proves nothing.
    const isAmbiguous = page
      .figuresIn(row)
      .some((one) => one !== figure && one.start === figure.start && one.form !== 'part');
    return isForeign || isOther || isCount || isAmbiguous ? [] : [figure];
  });
}

/** The amounts that the page calls a total or an amount due. */
export function labelledTotals(page: Page, currency: string | null): Figure[] {
  return [...labelled(page, TOTAL, currency), ...labelled(page, DUE, currency)];
}

/** Labelled totals that are more than the invoice, as read, can explain. Comparing sizes needs no exact arithmetic. */
export function unreportedTotals(invoice: Invoice, page: Page): Figure[] {
  const size = (amount: Amount | null): number => Math.abs(Number(amount));
  const billed = Math.max(size(invoice.grossTotal), size(invoice.amountDue), size(invoice.netTotal));
  const deductions = [
    invoice.prepaid,
    ...invoice.allowances.map(({ amount }) => amount),
    ...invoice.lines.flatMap(({ discount, amount }) => [discount, Number(amount) < 0 ? amount : null]),
  ].reduce((total, amount) => total + size(amount), 0);
  const above = (limit: number) => (figure: Figure) => Number(figure.size) > limit + size(invoice.rounding) + 0.055;
  // A total before deductions may include the tax on them.
  const withTax = billed / (size(invoice.netTotal) || billed || 1);
  return [
    ...labelled(page, DUE, invoice.currency).filter(above(billed)),
    ...labelled(page, TOTAL, invoice.currency).filter(above(billed + deductions * withTax)),
  ];
}

/** The printed amount due, when the reading has neither it nor any other that the page labels so. */
export function unreportedDue(invoice: Invoice, page: Page): Figure | undefined {
  const lineAmounts = new Set(invoice.lines.map(({ amount }) => sizeOf(amount ?? '0')));
  const due = labelled(page, DUE, invoice.currency);
  if (due.some((figure) => figure.is(invoice.amountDue ?? invoice.grossTotal))) return undefined;
  return due.find((figure) => !lineAmounts.has(figure.size) && !figure.is(invoice.grossTotal));
}

/** An earlier balance on the page, unless the page shows it to be settled: then only this invoice's total is due. */
export function earlierBalance({ grossTotal, currency }: Invoice, page: Page): Figure | undefined {
  const due = labelled(page, DUE, currency);
  const onlyThisIsDue = due.length > 0 && due.every((figure) => figure.is(grossTotal));
  return labelled(page, EARLIER, currency).find(({ size, written }) => {
    const together = (Number(grossTotal) + Number(written)).toFixed(2);
    const isPaid = page.figuresOf(size).some((figure) => figure.negative) && !written.startsWith('-');
    return size !== '0' && (standsAsMoney(together, page) || !(onlyThisIsDue || isPaid));
  });
}

/** Whether the page prints this total as a credit: wherever it stands, or beside its label. */
export function printedNegative(total: Amount, page: Page): boolean {
  const printed = page.figuresOf(total).filter((figure) => figure.form !== 'part');
  if (printed.length > 0 && printed.every((figure) => figure.negative)) return true;
  return labelledTotals(page, null).some((figure) => figure.negative && figure.is(total));
}
