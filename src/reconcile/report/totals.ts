import { Currency, sum } from '../match/money.js';
import type { Amount, Invoice, InvoiceRecord, Status } from '../types.js';

/** Gross totals in one currency. A stopped invoice has no verdict and a dismissed one is void, so neither counts. */
export interface CurrencyTotal {
  currency: string;
  matched: Amount;
  /** Exceptions that wait for a person. */
  held: Amount;
  /** Credit notes that wait for a person. They stand apart, so that they do not shrink `held`. */
  creditsHeld: Amount;
  /** Exceptions that a person accepted, less the credit notes among them. */
  accepted: Amount;
}

export interface Totals {
  counts: Record<Status, number>;
  /** Exceptions that nobody has ruled on. */
  waiting: number;
  /** Those of `waiting` whose currency or total could not be read. */
  withoutValue: number;
  currencies: CurrencyTotal[];
}

type Column = Exclude<keyof CurrencyTotal, 'currency'>;

export function totalsOf(records: InvoiceRecord[]): Totals {
  const totals = { counts: { matched: 0, exception: 0, stopped: 0 }, waiting: 0, withoutValue: 0 };
  const amounts = new Map<string, Record<Column, Amount[]>>();
  for (const record of records) {
    totals.counts[record.status]++;
    if (isWaiting(record)) totals.waiting++;
    if (record.status === 'stopped' || record.ruling?.action === 'dismissed') continue;

    const invoice = record.reading?.invoice;
    const gross = invoice && signedAmount(invoice, 'grossTotal');
    if (!invoice?.currency || !gross) {
      if (isWaiting(record)) totals.withoutValue++;
      continue;
    }
    const columns = amounts.get(invoice.currency) ?? { matched: [], held: [], creditsHeld: [], accepted: [] };
    amounts.set(invoice.currency, columns);
    if (record.ruling) columns.accepted.push(gross);
    else if (record.status === 'matched') columns.matched.push(gross);
    else if (gross.startsWith('-')) columns.creditsHeld.push(gross.slice(1));
    else columns.held.push(gross);
  }

  const currencies = [...amounts]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([currency, columns]) => ({
      currency,
      matched: total(columns.matched, currency),
      held: total(columns.held, currency),
      creditsHeld: total(columns.creditsHeld, currency),
      accepted: total(columns.accepted, currency),
    }));
  return { ...totals, currencies };
}

/** Divides the records into those that this night worked on, and those that were settled before it. */
export function byNight(
  night: string,
  records: InvoiceRecord[],
): { tonight: InvoiceRecord[]; earlier: InvoiceRecord[] } {
  return {
    tonight: records.filter(({ attempt }) => attempt.night === night),
    earlier: records.filter(({ attempt }) => attempt.night !== night),
  };
}

export function isWaiting(record: InvoiceRecord): boolean {
  return record.status === 'exception' && record.ruling === null;
}

/** Negative for a credit note, whichever way it was printed. */
export function signedAmount(invoice: Invoice, field: 'grossTotal' | 'amountDue'): Amount | null {
  const amount = invoice[field];
  if (amount === null || !/^-?\d+(\.\d+)?$/.test(amount)) return null;
  return invoice.documentType === 'credit-note' && Number(amount) > 0 ? `-${amount}` : amount;
}

/** With the currency's own decimals at least, and never rounded. */
function total(amounts: Amount[], currency: string): Amount {
  const value = sum(amounts);
  return value.toFixed(Math.max(value.decimalPlaces(), new Currency(currency).minorUnit.decimalPlaces()));
}
