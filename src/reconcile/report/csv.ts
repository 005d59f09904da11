import { GOES_TO } from '../match/codes.js';
import type { Finding, InvoiceRecord, NightSummary } from '../types.js';
import { visible } from './format.js';
import { inReportOrder } from './rows.js';
import { signedAmount } from './totals.js';

type Cell = (record: InvoiceRecord, night: NightSummary) => string | null | undefined;

const eachFinding =
  (field: keyof Finding): Cell =>
  ({ findings }) =>
    findings.map((finding) => finding[field] ?? '').join(' | ');

const COLUMNS: Record<string, Cell> = {
  file: ({ file }) => file,
  status: ({ status }) => status,
  codes: ({ codes }) => codes.join(' '),
  supplier: ({ reading }) => reading?.invoice?.supplier,
  document_type: ({ reading }) => reading?.invoice?.documentType,
  invoice_number: ({ reading }) => reading?.invoice?.invoiceNumber,
  issue_date: ({ reading }) => reading?.invoice?.issueDate,
  orders: ({ orderIds }) => orderIds.join(' | '),
  currency: ({ reading }) => reading?.invoice?.currency,
  gross_total: ({ reading }) => reading?.invoice && signedAmount(reading.invoice, 'grossTotal'),
  amount_due: ({ reading }) => reading?.invoice && signedAmount(reading.invoice, 'amountDue'),
  findings: eachFinding('message'),
  expected: eachFinding('expected'),
  found: eachFinding('found'),
  goes_to: ({ codes }) => [...new Set(codes.map((code) => GOES_TO[code]))].join(' | '),
  remarks: ({ remarks }) => remarks.join(' | '),
  checks_not_made: ({ checksNotMade }) => checksNotMade.join(' | '),
  ruling: ({ ruling }) => ruling?.action,
  ruled_by: ({ ruling }) => ruling?.by,
  ruling_reason: ({ ruling }) => ruling?.reason,
  stop_reason: ({ stopReason }) => stopReason,
  stop_message: ({ status, attempt }) => (status === 'stopped' ? attempt.stop.message : null),
  night: ({ attempt }) => attempt.night,
  settled_earlier: ({ attempt }, { night }) => (attempt.night === night ? 'no' : 'yes'),
  checked_at: ({ attempt }) => attempt.at,
  usd: ({ attempt }) => attempt.usd.toFixed(6),
  run_id: ({ attempt }) => attempt.runId,
  version: ({ version }) => version,
};

/** One line for each file. The byte-order mark makes Excel read it as UTF-8. */
export function* renderCsv(night: NightSummary, records: InvoiceRecord[]): Generator<string> {
  yield `\uFEFF${Object.keys(COLUMNS).join(',')}\r\n`;
  const cells = Object.values(COLUMNS);
  for (const record of inReportOrder(records))
    yield `${cells.map((cell) => field(cell(record, night) ?? '')).join(',')}\r\n`;
}

/** An apostrophe keeps text from running as a formula, also in a spreadsheet that splits the line at semicolons. */
function field(text: string): string {
  if (/^(-?\d+(\.\d+)?)?$/.test(text)) return text;
  const inert = visible(text).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
