/** Hand-offs: numbered lists of what to post and pay. One change makes a hand-off and marks all its documents. */

import { InputError } from '../../index.js';
import { DAY_MS } from '../days.js';
import { amountIn, Currency, Exact, type Known, keysAround, paymentOf, sum } from '../match/index.js';
import type { Amount, Code, Ruling } from '../types.js';
import { type Document, nameOf, standingOf } from './document.js';
import { keys } from './keys.js';
import { documentsOf, knownOf, memoryOf } from './read.js';
import type { Change, View } from './storage/log.js';
import { codesOf } from './summary.js';
import { append } from './write.js';

/** What a document bills on one order line, or outside any. A credit's figures are negative. */
export interface HandoffLine {
  orderId: string | null;
  orderLine: string | null;
  description: string | null;
  /** In the order's unit. */
  quantity: Amount | null;
  net: Amount | null;
}

/** A credit's amounts are negative. */
export interface HandoffInvoice {
  id: string;
  file: string;
  type: 'invoice' | 'credit' | 'deposit';
  vendorNumber: string | null;
  supplier: string | null;
  invoiceNumber: string | null;
  issueDate: string | null;
  dueDate: string | null;
  currency: string | null;
  net: Amount | null;
  tax: Amount | null;
  gross: Amount | null;
  toPay: Amount;
  /** On file, or confirmed. Never one that only the invoice gives. */
  account: string | null;
  paymentReference: string | null;
  paymentTerms: string | null;
  /** `amount` may be taken off `toPay` up to and including `until`. */
  discounts: { percent: Amount; days: number; until: string | null; amount: Amount }[];
  orderIds: string[];
  lines: HandoffLine[];
  /** Who accepted it, and in spite of what. `null` for a match. */
  accepted: (Omit<Ruling, 'action'> & { codes: Code[] }) | null;
}

export interface HandoffTotal {
  currency: string | null;
  invoices: number;
  toPay: Amount;
}

export interface Handoff {
  formatVersion: 1;
  /** `null` for a preview, and when there was nothing to hand off. */
  number: number | null;
  at: string;
  by: string;
  totals: HandoffTotal[];
  invoices: HandoffInvoice[];
}

/** A hand-off without its invoices. */
export interface HandoffSummary extends Pick<Handoff, 'at' | 'by' | 'totals'> {
  number: number;
  orderIds: string[];
  /** Whether anyone is known to have been given its files. */
  delivered: boolean;
}

export interface HandoffRequest extends Pick<Handoff, 'at' | 'by'> {
  /** The documents of the preview that the person saw. The hand-off is refused if it would hold any others. */
  expected?: string[];
}

/** One entry of the log holds all the documents of a hand-off. The rest go into the next. */
export const MOST_IN_A_HANDOFF = 20_000;

export function daysAfter(date: string, days: number): string {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}

/** What may be taken off `toPay` for paying early, and until when. The earliest comes first. */
export function discountsOf(heading: Document['heading'], toPay: Amount): HandoffInvoice['discounts'] {
  const { discounts, date, currency } = heading;
  return (new Exact(toPay).gt(0) ? discounts.toSorted((one, other) => one.days - other.days) : []).map(
    ({ percent, days }) => ({
      percent,
      days,
      until: date && daysAfter(date, days),
      amount: amountIn(new Currency(currency).round(new Exact(toPay).times(percent).div(100)), currency),
    }),
  );
}

async function invoiceOf(view: View, document: Document): Promise<HandoffInvoice> {
  const { id, heading } = document;
  const { currency, paymentReference, paymentTerms, dueDate, supplier } = heading;
  const known = knownOf(document) as Known;
  const { facts } = known;
  const { location, orderIds, ruling, findings } = standingOf(document);
  const { toPay, account } = paymentOf(known, await memoryOf(view, keysAround(facts)));
  const signed = (amount: Amount): Exact => new Exact(amount).times(heading.credit ? -1 : 1).plus(0);
  const isRead = heading.gross !== null;
  const [net, gross] = [signed(facts.net), signed(facts.gross)];
  return {
    ...{ id, file: nameOf(location), type: facts.role },
    ...{ vendorNumber: facts.supplierNumber, supplier, invoiceNumber: heading.number },
    ...{ issueDate: heading.date, dueDate, currency },
    net: isRead ? amountIn(net, currency) : null,
    tax: isRead ? amountIn(heading.tax ?? gross.minus(net), currency) : null,
    gross: isRead ? amountIn(gross, currency) : null,
    ...{ toPay: amountIn(toPay, currency), account, paymentReference, paymentTerms },
    ...{ discounts: discountsOf(heading, toPay), orderIds },
    lines: facts.parts.map((part) => ({
      ...{ orderId: part.orderId, orderLine: part.line, description: part.description },
      quantity: part.quantity && signed(part.quantity).toFixed(),
      net: part.net && amountIn(signed(part.net), currency),
    })),
    accepted: ruling && { by: ruling.by, reason: ruling.reason, at: ruling.at, codes: codesOf(findings) },
  };
}

function totalsOf(invoices: HandoffInvoice[]): HandoffTotal[] {
  return [...new Set(invoices.map(({ currency }) => currency))].sort().map((currency) => {
    const amounts = invoices.filter((invoice) => invoice.currency === currency).map(({ toPay }) => toPay);
    return { currency, invoices: amounts.length, toPay: amountIn(sum(amounts), currency) };
  });
}

/** What a hand-off would hold now, of the documents that had passed a moment ago. */
export async function preview(view: View, candidates: string[], { at, by }: HandoffRequest): Promise<Handoff> {
  const documents = (await documentsOf(view, candidates)).filter((it) => standingOf(it).state === 'passed');
  await memoryOf(
    view,
    documents.flatMap(({ facts }) => (facts ? keysAround(facts) : [])),
  );
  const invoices: HandoffInvoice[] = [];
  for (const document of documents) invoices.push(await invoiceOf(view, document));
  return { formatVersion: 1, number: null, at, by, totals: totalsOf(invoices), invoices };
}

export async function make(change: Change, candidates: string[], request: HandoffRequest): Promise<Handoff> {
  const number = ((await change.get<number>(keys.lastHandoff)) ?? 0) + 1;
  const handoff = await preview(change, candidates, request);
  const { at, by, totals, invoices } = handoff;
  const ids = invoices.map(({ id }) => id);
  if (request.expected && request.expected.toSorted().join() !== ids.toSorted().join()) {
    throw new InputError('What is ready to hand off has changed since the preview. Look at it again.');
  }
  if (invoices.length === 0) return handoff;

  for (const { id, toPay } of invoices) await append(change, id, { kind: 'handed-off', at, number, toPay });
  const orderIds = [...new Set(invoices.flatMap((invoice) => invoice.orderIds))];
  change.set(keys.lastHandoff, number);
  change.set<Handoff>(keys.handoff(number), { ...handoff, number });
  change.set<HandoffSummary>(keys.handoffInList(number), { number, at, by, totals, orderIds, delivered: false });
  return { ...handoff, number };
}

export async function markDelivered(change: Change, number: number): Promise<void> {
  const summary = await change.get<HandoffSummary>(keys.handoffInList(number));
  if (summary && !summary.delivered) change.set(keys.handoffInList(number), { ...summary, delivered: true });
}
