/** Whether a document was read whole, and is of a kind that asks for payment. */
import { DAY_MS } from '../days.js';
import type { Invoice, Purpose, Reading } from '../types.js';
import { type Bill, totalsOf } from './bill.js';
import type { Checklist, Proof } from './checklist.js';
import { wordsOf } from './references.js';
import { isDeposit } from './vocabulary.js';

const MOST_DAYS_AHEAD = 30;

const NOT_FOR_PAYMENT: Partial<Record<Purpose, string>> = {
  order: 'an order or its confirmation',
  quotation: 'a quotation',
  'delivery-note': 'a delivery note',
  reminder: 'a reminder',
  statement: 'a statement',
  'pro-forma': 'a pro forma invoice',
  'self-billed': 'a self-billed invoice',
  test: 'a test',
  unknown: 'of a kind that is not known to ask for payment',
};

export function proveRead({ invoice, doubts }: Reading, list: Checklist): Proof {
  for (const doubt of doubts) list.find(doubt);
  if (!invoice) {
    const message = 'The file could not be read as an invoice.';
    return doubts.length > 0
      ? null
      : list.find({ code: 'UNREADABLE', message, expected: null, found: null, source: 'the file' });
  }
  if (doubts.some((doubt) => doubt.code === 'UNREADABLE')) return null;
  const { invoiceNumber, issueDate, supplier, currency } = invoice;
  const fields = {
    number: invoiceNumber,
    date: issueDate,
    supplier,
    currency,
    total: totalsOf(invoice).gross?.toFixed(),
  };
  for (const [name, value] of Object.entries(fields)) {
    if (wordsOf(value ?? '') !== '') continue;
    const message = `No ${name} could be read from the invoice.`;
    list.find({ code: 'UNREADABLE', message, expected: `a ${name}`, found: null, source: 'the invoice' });
  }
  return 'Its number, date, supplier, currency and total were read, with no doubt.';
}

export function isForPayment({ purpose = 'ordinary' }: Invoice): boolean {
  return ['ordinary', 'part', 'correction', 'deposit'].includes(purpose);
}

/** Many requests for a deposit are ordinary invoices with one line that says so. */
export function asksForDeposit({ purpose }: Invoice, { items, credit }: Bill): boolean {
  if (credit) return false;
  return purpose === 'deposit' || (items.length > 0 && items.every((item) => isDeposit(item.description)));
}

export function provePayable(invoice: Invoice, bill: Bill, today: string, list: Checklist): Proof {
  const refuse = (message: string, expected: string, found: string): void => {
    list.find({ code: 'NOT_PAYABLE', message, expected, found, source: 'the invoice' });
  };
  const { purpose = 'ordinary', typeCode, issueDate, settledBy } = invoice;
  if (!isForPayment(invoice)) {
    refuse(
      `The document is ${NOT_FOR_PAYMENT[purpose]}.`,
      'an invoice',
      typeCode ? `${purpose} (type ${typeCode})` : purpose,
    );
  }
  if (asksForDeposit(invoice, bill)) {
    refuse(
      'This asks for a deposit, which no delivery can prove. Accept it if it was agreed.',
      'an invoice',
      'deposit',
    );
  }
  if (issueDate && Date.parse(issueDate) - Date.parse(today) > MOST_DAYS_AHEAD * DAY_MS) {
    refuse(`It is dated more than ${MOST_DAYS_AHEAD} days ahead.`, `at most ${MOST_DAYS_AHEAD} days ahead`, issueDate);
  }
  if (bill.credit) {
    const found = bill.gross ? `a credit of ${bill.currency.show(bill.gross)}` : 'a credit';
    const message = `This is ${found}. It counts only once a person accepts it.`;
    list.find({ code: 'CREDIT_NOTE', message, expected: 'an invoice', found, source: 'the invoice' });
  } else if (settledBy) {
    list.remark(
      `It is ${settledBy === 'payment' ? 'already paid' : 'collected by direct debit'}, so there is nothing to pay.`,
    );
  }
  return 'It is an invoice.';
}
