/** Checks the values that labels give their roles: number, date, parties, currency, accounts and orders. */
import type { Invoice } from '../../types.js';
import type { Label } from '../languages/phrases.js';
import { identifier } from '../page/labels.js';
import type { Found, Span } from '../page/layout.js';
import { standsAsAccount } from '../printed/accounts.js';
import { readings } from '../printed/dates.js';
import { builtAlike, orderKey, shapeOf } from '../printed/orders.js';
import { partyNamed } from '../printed/parties.js';
import type { Survey } from '../printed/survey.js';
import { standsSpaced } from '../printed/text.js';
import { compact, distinct } from '../reading.js';
import type { Proof } from './proof.js';

const NOT_AN_ORDER: Label[] = [
  'customerNumber',
  'sellerOrder',
  'taxId',
  'buyerTaxId',
  'contact',
  'delivery-note #',
  'delivery-note title',
  'quotation #',
  'invoice #',
  'precedingInvoice',
];
const NOT_THE_NUMBER: Label[] = [
  ...NOT_AN_ORDER.filter((label) => label !== 'invoice #'),
  'order',
  'someOrder',
  'buyerReference',
];

/** The first place of a value that none of these labels claims. */
function unclaimed({ print }: Survey, value: string, labels: Label[]): Span | undefined {
  const claimed = print.labels.values(print.labels.meaning(...labels), identifier);
  const spans = print.spansOf(value);
  const isClaimed = (span: Span): boolean =>
    claimed.some(({ cell, start, end }) => cell === span.cell && start < span.end && span.start < end);
  return spans.some(isClaimed) ? undefined : spans[0];
}

export function checkHead(survey: Survey, invoice: Invoice, proof: Proof): void {
  const { heading, dates, currencies, print } = survey;
  const { invoiceNumber, issueDate, currency } = invoice;
  if (invoiceNumber !== null) {
    const labelled = heading.numbers.find(({ value }) => compact(value) === compact(invoiceNumber));
    // Under a label, the number may be longer than code takes it for, as "17 A" is.
    const longer = print
      .spansOf(invoiceNumber)
      .find(({ cell, start }) =>
        heading.numbers.some(
          (number) => number.cell === cell && number.start === start && number.value.length < invoiceNumber.length,
        ),
      );
    const span = heading.numbers.length > 0 ? (labelled ?? longer) : unclaimed(survey, invoiceNumber, NOT_THE_NUMBER);
    proof.require('invoiceNumber', 'invoice number', invoiceNumber, span, heading.numbers[0]?.value);
  }
  if (issueDate !== null) {
    const span = (dates.issued.length > 0 ? dates.issued : dates.free).find(({ value }) =>
      readings(value, dates.order).includes(issueDate),
    );
    proof.require(
      'issueDate',
      'date',
      issueDate,
      span,
      dates.issued[0] && readings(dates.issued[0].value, dates.order)[0],
    );
  }
  if (currency !== null) {
    const fits = currencies.possible.includes(currency) || currencies.local === currency;
    if (!fits)
      proof.doubt('The currency that was read is not the one printed with the amounts.', currencies.settled, currency);
    proof.place('currency', currencies.place);
  }
  if (heading.documentType === 'credit-note' && invoice.documentType === 'invoice') {
    proof.doubt('The document has the title of a credit note.', 'credit-note', 'invoice');
  }
  // A negative total shows a credit note, whatever the title is.
  if (heading.contradiction && Number(invoice.grossTotal) >= 0)
    proof.doubt(
      'The document also calls itself something else, such as a credit note or a draft.',
      heading.title,
      heading.contradiction.value,
    );
  for (const [at, account] of invoice.accounts.entries()) {
    if (!standsAsAccount(account, print.folded))
      proof.doubt('The account that was read is not printed.', null, account);
    proof.place(`accounts.${at}`, print.spansOf(account)[0]);
  }
  checkParties(survey, invoice, proof);
  checkOrders(survey, invoice, proof);
}

function checkParties({ print, parties }: Survey, invoice: Invoice, proof: Proof): void {
  const stands = (path: string, name: string, value: string | null, span?: Found): void => {
    if (value === null) return;
    // A long name may wrap, and then has no single place.
    if (!standsSpaced(value, print.folded) && span?.value !== value)
      proof.doubt(`The ${name} that was read is not printed.`, null, value);
    const spans = print.spansOf(value);
    proof.place(path, spans.find(({ cell }) => cell === span?.cell) ?? spans[0]);
  };
  const [supplier, buyer] = [invoice.supplier, invoice.buyer].map((name) =>
    name === null ? undefined : partyNamed(parties, name),
  );
  stands('supplier', 'supplier', invoice.supplier, supplier?.name);
  stands('buyer', 'buyer', invoice.buyer, buyer?.name);
  stands('payee', 'payee', invoice.payee);

  const [likeliest] = parties.all;
  const isAnother =
    supplier !== likeliest &&
    (parties.isClear
      ? (supplier?.score ?? 0) < 4
      : supplier !== undefined && supplier === parties.buyer && supplier.score < (likeliest?.score ?? 0));
  const isSwapped = buyer !== undefined && buyer !== supplier && buyer.score > Math.max(supplier?.score ?? 2, 2);
  if (invoice.supplier !== null && (isAnother || isSwapped || (supplier?.score ?? 0) < -2)) {
    proof.doubt('The supplier that was read is not printed as the supplier.', likeliest?.name.value, invoice.supplier);
  }

  const isAmong = (some: { value: string }[], id: string): boolean =>
    some.some(({ value }) => compact(value) === compact(id));
  for (const [field, own, others] of [
    ['supplierTaxIds', parties.supplierTaxIds, parties.buyerTaxIds],
    ['buyerTaxIds', parties.buyerTaxIds, []],
  ] as const) {
    for (const [at, id] of invoice[field].entries()) {
      stands(`${field}.${at}`, 'tax number', id);
      if (isAmong([...others], id) && !isAmong(own, id))
        proof.doubt("The tax number that was read as the supplier's is printed as the buyer's.", own[0]?.value, id);
    }
  }
}

function checkOrders(survey: Survey, invoice: Invoice, proof: Proof): void {
  const { print } = survey;
  const printed = new Map(survey.orders.toReversed().map((order) => [orderKey(order.value), order]));
  /** What stands under the labels that have all of these meanings. */
  const under = (...all: Label[]): Map<string, Found> => {
    const labels = print.labels.all.filter(({ meanings }) => all.every((one) => meanings.includes(one)));
    return new Map(print.labels.values(labels, identifier).map((found) => [orderKey(found.value), found]));
  };
  const eitherSides = new Map([...under('possibleOrder', 'sellerOrder'), ...under('possibleOrder', 'customerNumber')]);
  const buyers = under('possibleOrder', 'buyerReference');
  const [bare, plain] = [under('someOrder'), under('order')];
  const read = distinct([...invoice.orderReferences, ...invoice.lines.map((line) => line.orderReference)]);
  for (const reference of read) {
    const at = invoice.orderReferences.indexOf(reference);
    const span =
      printed.get(orderKey(reference)) ??
      eitherSides.get(orderKey(reference)) ??
      unclaimed(survey, reference, NOT_AN_ORDER);
    proof.require(
      at === -1 ? 'orderReference' : `orderReferences.${at}`,
      'order',
      reference,
      span,
      [...printed.values()][0]?.value,
    );
  }
  if (read.length === 0) return;

  // A line number may follow the order's, as in 4500001234/10.
  const known = new Set(
    [...read, invoice.invoiceNumber ?? '', ...invoice.lines.flatMap((line) => line.items)].map(orderKey),
  );
  // Beside the buyer's order under "Your reference", a bare "Order no" of another build is the supplier's own.
  const isSuppliers = (order: string): boolean =>
    bare.has(orderKey(order)) &&
    !plain.has(orderKey(order)) &&
    read.every((one) => buyers.has(orderKey(one)) && shapeOf(one) !== shapeOf(order));
  const named = [...printed.values()].map(({ value }) => value).filter((order) => !isSuppliers(order));
  const further = [...named, ...builtAlike(read, print.folded)].filter(
    (order) => !known.has(orderKey(order)) && !known.has(orderKey(order.replace(/\/\d{1,5}$/, ''))),
  );
  if (further.length > 0)
    proof.doubt(
      'The document names an order that was not read.',
      distinct(further).slice(0, 10).join(', '),
      read.join(', '),
    );
}
