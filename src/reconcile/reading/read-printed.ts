/** Reads printed pages by code, and checks what the model read from them. Both run in a reading thread. */
import type { Invoice, Reading } from '../types.js';
import { checkReading } from './check/check.js';
import { readByCode } from './code/read.js';
import type { Question } from './documents.js';
import type { Extraction } from './extraction.js';
import type { Page } from './page/page.js';
import { splitDocuments } from './printed/split.js';
import { type Survey, surveyOf } from './printed/survey.js';
import type { Stated } from './reading.js';

/** The tokens of a reply: its head, and each line apart from its words. Nova's longest reply holds 100 lines. */
const REPLY_TOKENS = { head: 1000, line: 80, most: 9000 };
const CHARACTERS_A_TOKEN = 2.5;
/** What Bedrock takes in one request. */
const MAX_PICTURES = 20;

export function readPrinted(pages: Page[], buyerName?: string): { reading: Reading; question: Question }[] {
  return splitDocuments(pages)
    .map((document) => surveyOf(document, buyerName))
    .map((survey) => ({ reading: readByCode(survey), question: questionOf(survey) }));
}

export function checkPrinted(pages: Page[], index: number, answer: Extraction, buyerName?: string): Reading {
  return checkReading(surveyOf(splitDocuments(pages)[index] ?? [], buyerName), statedIn(answer), 'model');
}

/** The reply is sized from every row that could be a line, since code may have missed some. */
function questionOf({ print, items }: Survey): Question {
  const { layout } = print;
  const rows = layout.rows.filter((row) =>
    print.figuresOn(row).some(({ cell }) => cell.words.length <= 3 || row.cells.length === 1),
  );
  const words = items.flatMap((item) => item.pieces).reduce((length, { start, end }) => length + end - start, 0);
  const scans = layout.pages.filter((page) => page.scanned).map((page) => page.number);
  // OCR may have missed rows too.
  const lines = Math.max(rows.length, 20 * scans.length);
  const tokens = REPLY_TOKENS.head + lines * REPLY_TOKENS.line + words / CHARACTERS_A_TOKEN;
  return {
    text: layout.text,
    pictures: scans.slice(0, MAX_PICTURES),
    maxTokens: Math.min(REPLY_TOKENS.most, Math.ceil(tokens)),
  };
}

function statedIn(extraction: Extraction): Stated {
  const text = (value: string | null | undefined): string | null => value?.trim() || null;
  const list = (...values: (string | null | undefined)[]): string[] => values.flatMap((value) => text(value) ?? []);
  // A discount or payment is often printed with a minus, which its field already says.
  const sign = Number(extraction.grossTotal) < 0 ? '-' : '';
  const deducted = (amount: string): string => sign + amount.replace('-', '');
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
    accounts: list(...(extraction.accounts ?? [])),
    currency: text(extraction.currency)?.toUpperCase() ?? null,
    netTotal: extraction.netTotal ?? null,
    taxTotal: extraction.taxTotal ?? null,
    grossTotal: extraction.grossTotal ?? null,
    prepaid: extraction.prepaid ? deducted(extraction.prepaid) : null,
    rounding: extraction.rounding ?? null,
    previousBalance: extraction.previousBalance ?? null,
    amountDue: extraction.amountDue ?? null,
    orderReferences: list(...(extraction.orderReferences ?? [])),
    pricesIncludeTax: extraction.pricesIncludeTax ?? false,
    allowances: adjustments(extraction.allowances).map((one) => ({ ...one, amount: deducted(one.amount) })),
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
