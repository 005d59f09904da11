import { Decimal } from 'decimal.js';
import type { Amount, Finding, Invoice, Reading } from '../types.js';
import type { Extraction } from './extraction.js';
import { furtherAccounts, standsAsAccount, withoutRestated } from './printed/accounts.js';
import { currencyStands, declaredCurrencies, markFits } from './printed/currency.js';
import { dateStands } from './printed/dates.js';
import { otherTitle, soleVatNumber } from './printed/heading.js';
import { furtherOrders, orderStands } from './printed/orders.js';
import { Page } from './printed/page.js';
import { fold, standsAsIdentifier, standsSpaced } from './printed/text.js';
import { earlierBalance, printedNegative, standsAsMoney, unreportedDue, unreportedTotals } from './printed/totals.js';
import { distinct, readingOf, type Stated, unverified } from './reading.js';

/** One wrong column fails every line, and a person needs only the first few to see it. */
const MAX_LISTED = 10;

/**
 * Turns what the model reported into an invoice, and holds it against the document's text in both directions: each
 * value must stand in the text, and what the text shows must not be missing. `text` is `null` for a scan.
 */
export function checkExtraction(extraction: Extraction, text: string | null): Reading {
  if (text === null) {
    const doubt = unverified('This is a scan, so code cannot confirm what the model read from it.', null, null);
    return readingOf('scan', statedIn(extraction), [doubt]);
  }
  const page = new Page(text);
  const { invoice, doubts } = readingOf('text', statedIn(extraction), []);
  return {
    method: 'text',
    invoice: completed(invoice, page),
    doubts: [...doubts, ...notInText(invoice, page), ...notReported(invoice, page)],
  };
}

/** Whether an order reference stands whole in a document's text, ignoring case and separators. */
export function standsInText(reference: string, text: string): boolean {
  return orderStands(reference, fold(text));
}

/** The reading with a reference that the model found on a second look, and a doubt if other orders stand beside it. */
export function withFoundReference(reading: Reading, reference: string, text: string): Reading {
  const { invoice, doubts, foundReferences = [] } = reading;
  const page = new Page(text);
  const further = invoice ? furtherOrders(invoice, [...ordersOf(invoice), reference], page.folded, page.rows) : [];
  const message = 'The document shows an order reference that the model did not report.';
  const doubt = further.length > 0 ? [unverified(message, further.slice(0, MAX_LISTED).join(', '), reference)] : [];
  return { ...reading, foundReferences: [...foundReferences, reference], doubts: [...doubts, ...doubt] };
}

function statedIn(extraction: Extraction): Stated {
  const text = (value: string | null | undefined): string | null => value?.trim() || null;
  const list = (...values: (string | null | undefined)[]): string[] => values.flatMap((value) => text(value) ?? []);
  const adjustments = (entries: Extraction['charges']): Invoice['charges'] =>
    (entries ?? []).map(({ description, amount }) => ({ description: text(description), amount }));
  return {
    documentType: extraction.documentType,
    invoiceNumber: text(extraction.invoiceNumber),
    issueDate: extraction.issueDate ?? null,
    supplier: text(extraction.supplier),
    supplierTaxIds: list(extraction.supplierTaxId),
    buyer: text(extraction.buyer),
    buyerTaxIds: list(extraction.buyerTaxId),
    payee: text(extraction.payee),
    accounts: withoutRestated(list(...(extraction.accounts ?? []))),
    currency: text(extraction.currency)?.toUpperCase() ?? null,
    netTotal: extraction.netTotal ?? null,
    taxTotal: extraction.taxTotal ?? null,
    grossTotal: extraction.grossTotal ?? null,
    prepaid: extraction.prepaid ?? null,
    rounding: extraction.rounding ?? null,
    previousBalance: extraction.previousBalance ?? null,
    amountDue: extraction.amountDue ?? null,
    orderReferences: list(...(extraction.orderReferences ?? [])),
    pricesIncludeTax: extraction.pricesIncludeTax ?? false,
    allowances: adjustments(extraction.allowances),
    charges: adjustments(extraction.charges),
    lines: (extraction.lines ?? []).map((line) => ({
      description: text(line.description),
      items: list(line.item),
      orderReference: text(line.orderReference),
      orderLine: text(line.orderLine),
      quantity: line.quantity ?? null,
      unit: text(line.unit),
      unitPrice: line.unitPrice ?? null,
      priceBase: line.priceBase ?? null,
      discount: line.discount ?? null,
      amount: line.amount ?? null,
      taxRate: line.taxRate ?? null,
    })),
  };
}

/** Adds what code found and the model left out, so that the match sees it. */
function completed(invoice: Invoice, page: Page): Invoice {
  const { accounts, supplierTaxIds, buyerTaxIds, previousBalance } = invoice;
  return {
    ...invoice,
    accounts: withoutRestated([...accounts, ...furtherAccounts(page.folded, accounts)]),
    supplierTaxIds: supplierTaxIds.length > 0 ? supplierTaxIds : soleVatNumber(page, buyerTaxIds),
    previousBalance:
      previousBalance ?? (isInAmountDue(invoice, page) ? (earlierBalance(invoice, page)?.written ?? null) : null),
  };
}

function isInAmountDue(invoice: Invoice, page: Page): boolean {
  return addsUp(invoice.grossTotal, earlierBalance(invoice, page)?.written ?? null, invoice.amountDue);
}

function addsUp(first: Amount | null, second: Amount | null, total: Amount | null): boolean {
  return first !== null && second !== null && total !== null && new Decimal(first).plus(second).eq(total);
}

function ordersOf(invoice: Invoice): string[] {
  return distinct([...invoice.orderReferences, ...invoice.lines.map((line) => line.orderReference)]);
}

function notInText(invoice: Invoice, page: Page): Finding[] {
  const doubts: Finding[] = [];
  const check = (name: string, values: string | null | string[], stands: (value: string) => boolean): void => {
    for (const value of [values ?? []].flat()) {
      if (doubts.length >= MAX_LISTED || stands(value)) continue;
      doubts.push(unverified(`The ${name} that the model read does not stand in the document's text.`, null, value));
    }
  };
  const spaced = (value: string): boolean => standsSpaced(value, page.folded);
  const money = (amount: Amount): boolean =>
    Number(amount) === 0 ? page.hasNumber(amount) : standsAsMoney(amount, page);
  const number = (amount: Amount): boolean => Number(amount) === 0 || page.hasNumber(amount);
  const { netTotal, taxTotal, grossTotal } = invoice;
  // Tax is often printed only by rate, and net not at all. Either may follow from the other two totals.
  const follows = (other: Amount | null): boolean => addsUp(netTotal, taxTotal, grossTotal) && number(other ?? '0');
  // A rate may be printed in two halves (India's CGST and SGST), or follow from the totals.
  const rate = (percent: Amount): boolean =>
    number(percent) ||
    number(new Decimal(percent).div(2).toFixed()) ||
    Math.abs((Number(netTotal) * Number(percent)) / 100 - Number(taxTotal)) <= 0.05;

  check('invoice number', invoice.invoiceNumber, (value) => standsAsIdentifier(value, page.folded));
  check('date', invoice.issueDate, (date) => dateStands(date, page.folded));
  check('supplier', invoice.supplier, spaced);
  check('buyer', invoice.buyer, spaced);
  check('tax number', [...invoice.supplierTaxIds, ...invoice.buyerTaxIds], spaced);
  check('account', invoice.accounts, (account) => standsAsAccount(account, page.folded));
  check('order reference', ordersOf(invoice), (reference) => orderStands(reference, page.folded));
  check('currency', invoice.currency, (currency) => currencyStands(currency, page.tidied, page.folded));
  check('total', grossTotal, money);
  check('net total', netTotal, (amount) => money(amount) || follows(taxTotal));
  check('tax', taxTotal, (amount) => number(amount) || follows(netTotal));
  check('amount due', invoice.amountDue, money);
  check('prepaid amount', invoice.prepaid, number);
  check('rounding', invoice.rounding, number);
  check('earlier balance', invoice.previousBalance, number);
  check(
    'allowance or charge',
    [...invoice.allowances, ...invoice.charges].map(({ amount }) => amount),
    number,
  );
  for (const [index, { quantity, unitPrice, amount, taxRate }] of invoice.lines.entries()) {
    // A flat fee prints no quantity.
    const isFlat = Number(quantity) === 1 && (unitPrice === null || Number(unitPrice) === Number(amount));
    check(`quantity of line ${index + 1}`, quantity, (value) => isFlat || number(value));
    check(`price of line ${index + 1}`, unitPrice, number);
    check(`amount of line ${index + 1}`, amount, number);
    check(`tax rate of line ${index + 1}`, taxRate, rate);
  }
  return doubts;
}

/** An instruction planted in an invoice can print any value it likes, so standing in the text is not enough. */
function notReported(invoice: Invoice, page: Page): Finding[] {
  const doubts: Finding[] = [];
  const raise = (what: string, printed: string | null | undefined, read: string | null): void => {
    if (printed) doubts.push(unverified(`The document shows ${what} that the model did not report.`, printed, read));
  };
  const { grossTotal, currency } = invoice;
  if (invoice.documentType === 'invoice') {
    raise('the title of a credit note or pro forma invoice', otherTitle(page), 'invoice');
    if (Number(grossTotal) > 0 && printedNegative(grossTotal ?? '', page))
      raise('a negative total', `-${grossTotal}`, grossTotal);
  }
  if (grossTotal !== null) {
    const total = unreportedTotals(invoice, page)[0] ?? unreportedDue(invoice, page);
    raise('a total or an amount due', total?.written, invoice.amountDue ?? grossTotal);
    if (Number(invoice.previousBalance) === 0 && !isInAmountDue(invoice, page)) {
      raise('an earlier balance', earlierBalance(invoice, page)?.written, null);
    }
  }
  if (grossTotal !== null && currency !== null) {
    const beside = page.figuresOf(grossTotal).flatMap((figure) => (figure.size === '0' ? [] : (figure.mark ?? [])));
    const marks = [...new Set([...beside, ...declaredCurrencies(page.folded)])];
    raise(
      'a currency',
      marks.find((mark) => !markFits(mark, currency)),
      currency,
    );
  }
  const orders = ordersOf(invoice);
  const further = furtherOrders(invoice, orders, page.folded, page.rows);
  raise('an order reference', further.slice(0, MAX_LISTED).join(', '), orders.join(', '));
  return doubts;
}
