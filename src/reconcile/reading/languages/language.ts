import type { Purpose } from '../../types/invoice.js';

/**
 * What invoices print in one language. Each entry is a list of phrases with `|` between them. Case, accents, spaces and
 * punctuation do not count, and `#` stands for any word for "number". Of two phrases that begin at one word, the longer
 * one is taken, so "delivery date" under `other` keeps "date" from being the invoice's.
 */
export interface Language {
  /** Words for "number". */
  number: string;
  /** What a document calls itself. A title with `#` after it, or with `# of` before it, labels the document's number. */
  titles: Record<Title, string>;
  /** The words between "number" and a title, as in "numéro de facture". */
  of: string;
  /** Labels whose value stands after or under them. */
  fields: Record<Field, string>;
  /** Headings over the invoice's lines. */
  columns: Record<ColumnWord, string>;
  /** The words that make up the labels of totals. */
  sums: Record<SumWord, string>;
  /** Statements anywhere on the page. */
  remarks: Record<Remark, string>;
  /** The words that tell a firm's name from an address. */
  names: Record<NameWord, string>;
}

export type Title = 'invoice' | 'receipt' | 'credit-note' | Exclude<Purpose, 'ordinary' | 'unknown'>;

export type Field =
  /** A number that is the invoice's unless another is labelled more plainly. */
  | 'documentNumber'
  | 'precedingInvoice'
  | 'issueDate'
  /** A date that is the invoice's unless another is labelled more plainly. */
  | 'date'
  /** Between a number and its date, as in "Invoice 17 of 2 March". */
  | 'dated'
  | 'dueDate'
  /** It is the document's date only on a receipt. */
  | 'paymentDate'
  /** The buyer's order. */
  | 'order'
  /** An order that is the buyer's unless another is labelled more plainly. */
  | 'someOrder'
  /** A reference that is the buyer's order on some invoices and not on others, as "Your ref" is. */
  | 'possibleOrder'
  | 'sellerOrder'
  | 'buyerReference'
  | 'customerNumber'
  | 'supplier'
  | 'buyer'
  /** It is the supplier on an agent's demand for rent, and not on a plumber's invoice. */
  | 'landlord'
  | 'shipTo'
  | 'name'
  | 'accountHolder'
  | 'taxId'
  | 'buyerTaxId'
  | 'contact'
  | 'currency'
  | 'paymentTerms'
  | 'paymentReference'
  | 'other';

export type ColumnWord =
  | 'position'
  | 'item'
  | 'buyerItem'
  | 'order'
  | 'description'
  | 'quantity'
  | 'unit'
  | 'unitPrice'
  /** The price of one unit, or of the whole line. */
  | 'price'
  | 'per'
  | 'discount'
  | 'tax'
  | 'amount'
  /** With or without tax: it makes "tax" beside it no heading of its own. */
  | 'basis'
  | 'other';

export type SumWord =
  | 'total'
  | 'subtotal'
  | 'net'
  | 'gross'
  | 'excluding'
  | 'including'
  | 'tax'
  | 'due'
  | 'paid'
  | 'discount'
  | 'charge'
  | 'rounding'
  /** What the buyer keeps back from the gross, such as income tax that it pays to the state. */
  | 'withheld'
  | 'earlier'
  | 'carried'
  /** An amount that is no part of the invoice's sums, such as a late fee or the share capital. */
  | 'aside'
  | 'filler';

export type Remark =
  | 'paid'
  /** It means "paid" only when it stands alone, as a stamp does. */
  | 'paidStamp'
  | 'directDebit'
  /** It means a direct debit only as the value of the payment terms. */
  | 'debitMethod'
  /** Before the buyer's own account. */
  | 'debitedAccount'
  /** It takes back, or makes conditional, what follows it. */
  | 'unless'
  /** The heading of a list of payments. */
  | 'payments'
  | 'copy'
  /** It takes the document back when it stands alone in the head. */
  | 'void'
  /** The pages that are there are not all. */
  | 'continued'
  | 'notAnInvoice';

export type NameWord =
  | 'legalForm'
  | 'street'
  | 'salutation'
  | 'bank'
  /** It leads into the name of a firm or person that is neither supplier nor buyer. */
  | 'thirdParty';
