import type { Finding, Invoice, InvoiceLine, Reading } from '../../types.js';
import { furtherAccounts } from '../printed/accounts.js';
import { fold } from '../printed/text.js';
import { distinct, readingOf, Unreadable, unverified } from '../reading.js';
import { isCii, readCii } from './cii.js';
import { isUbl, readUbl } from './ubl.js';
import { inCurrency, type Syntax } from './values.js';
import { type Element, parseXml } from './xml.js';

export interface EInvoice {
  reading: Reading & { invoice: Invoice };
  debitedAccounts: string[];
}

/** Document types of UNTDID 1001. */
const CREDIT_NOTES = new Set('81 83 261 262 296 308 381 396 420 458 502 503 532'.split(' '));
const NOT_FOR_PAYMENT = new Map([
  ['220', 'an order'],
  ['310', 'a quotation'],
  ['325', 'a pro forma invoice'],
]);
const ENVELOPE_DEPTH = 4;

/** `null` for XML of another kind. */
export function readEInvoice(bytes: Uint8Array): EInvoice | null {
  const [root, ...others] = invoicesIn(parseXml(bytes), ENVELOPE_DEPTH);
  if (!root) return null;
  if (others.length > 0) throw new Unreadable(`it holds ${others.length + 1} invoices, and each needs its own file`);
  const syntax = isCii(root) ? readCii(root) : readUbl(root);
  const { stated, typeCode, notes, debitedAccounts } = syntax;
  const inNotes = furtherAccounts(fold(notes.join('\n')), [...stated.accounts, ...debitedAccounts]);
  const reading = readingOf(
    'xml',
    {
      ...stated,
      documentType: CREDIT_NOTES.has(typeCode ?? '') ? 'credit-note' : stated.documentType,
      accounts: [...stated.accounts, ...inNotes],
      lines: stated.lines.filter((line) => !isHeading(line)),
    },
    doubtsAbout(syntax),
  );
  return { reading, debitedAccounts };
}

/** Looks through an envelope, such as a Standard Business Document. */
function invoicesIn(element: Element, depth: number): Element[] {
  if (isUbl(element) || isCii(element)) return [element];
  return depth === 0 ? [] : element.children.flatMap((child) => invoicesIn(child, depth - 1));
}

function isHeading(line: InvoiceLine): boolean {
  return [line.quantity, line.unitPrice, line.amount].every((value) => Number(value) === 0);
}

function doubtsAbout({ stated, typeCode, priced }: Syntax): Finding[] {
  const kind = NOT_FOR_PAYMENT.get(typeCode ?? '');
  const foreign = priced
    .flatMap((element) => element.children)
    .filter((amount) => !amount.name.includes('Alternative') && !inCurrency(amount, stated.currency))
    .map((amount) => amount.attributes.currencyID ?? null);
  return [
    ...(kind ? [unverified(`The document is ${kind}, not an invoice to pay.`, 'an invoice', `type ${typeCode}`)] : []),
    ...distinct(foreign).map((other) =>
      unverified("An amount is not in the invoice's currency.", stated.currency, other),
    ),
  ];
}
