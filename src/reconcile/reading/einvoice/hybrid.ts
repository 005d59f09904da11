import type { Finding, Invoice, Reading } from '../../types.js';
import { furtherAccounts, standsAsAccount } from '../printed/accounts.js';
import { Page } from '../printed/page.js';
import { labelledTotals, unreportedTotals } from '../printed/totals.js';
import { compact, unverified } from '../reading.js';
import { type EInvoice, readEInvoice } from './read.js';
import { looksLikeXml } from './xml.js';

export interface Attachment {
  filename: string;
  content: Uint8Array | null;
}

const STANDARD_NAME = /^(factur-x|zugferd-invoice|xrechnung)\.xml$/i;

/** The e-invoice embedded in a PDF, held against the printed pages. `null` when there is none. */
export function readAttached(attachments: Attachment[], text: string): Reading | null {
  const [found, ...others] = attachments.flatMap((attachment) => eInvoiceIn(attachment) ?? []);
  if (!found) return null;
  const { invoice, doubts } = found.reading;
  const page = new Page(text);
  const further = furtherAccounts(page.folded, [...invoice.accounts, ...found.debitedAccounts]);
  const rivals = others.map((other) => summary(other.reading.invoice)).filter((other) => other !== summary(invoice));
  return {
    method: 'xml',
    invoice: { ...invoice, accounts: [...invoice.accounts, ...further] },
    doubts: [
      ...doubts,
      ...rivals.map((rival) => unverified('The PDF embeds e-invoices that differ.', summary(invoice), rival)),
      ...totalDoubts(invoice, page),
      ...accountDoubts(invoice, page, further),
    ],
  };
}

/** Other attachments, such as a time sheet, are left unopened: a fault in one says nothing about the invoice. */
function eInvoiceIn({ filename, content }: Attachment): EInvoice | null {
  if (!content) return null;
  const head = Buffer.from(content.subarray(0, 20_000)).toString('latin1').replaceAll('\0', '');
  const likely = looksLikeXml(content) && /Invoice|CreditNote|CrossIndustry/.test(head);
  return likely || STANDARD_NAME.test(filename) ? readEInvoice(content) : null;
}

function summary({ documentType, invoiceNumber, grossTotal, currency, accounts }: Invoice): string {
  return [documentType, invoiceNumber, Number(grossTotal), currency, ...accounts.map(compact).sort()].join(' ');
}

function totalDoubts(invoice: Invoice, page: Page): Finding[] {
  const { grossTotal, amountDue, netTotal } = invoice;
  if (grossTotal === null) return [];
  const labelled = labelledTotals(page, invoice.currency);
  const isLabelled = (amount: string | null): boolean => labelled.some((total) => total.is(amount));
  const isPrinted = page.hasNumber(grossTotal) || (amountDue !== null && isLabelled(amountDue));
  // A page without totals, such as a covering letter, disagrees with nothing.
  const agrees =
    labelled.length === 0
      ? isPrinted || page.amountsWithCents < 3
      : isPrinted && [grossTotal, amountDue, netTotal, ...invoice.lines.map((line) => line.amount)].some(isLabelled);
  const shown = agrees ? unreportedTotals(invoice, page)[0] : labelled.at(-1);
  if (agrees && !shown) return [];
  return [unverified('The printed page and the embedded XML differ on the total.', grossTotal, shown?.written ?? null)];
}

/** A letterhead may list more banks than the XML does. That is no disagreement: all of them reach the bank check. */
function accountDoubts({ accounts }: Invoice, page: Page, further: string[]): Finding[] {
  if (further.length === 0 || accounts.every((account) => standsAsAccount(account, page.folded))) return [];
  return [
    unverified(
      'The printed page shows another account than the embedded XML.',
      accounts.join(', '),
      further.join(', '),
    ),
  ];
}
