import type { InvoiceRecord, NightSummary } from '../types.js';
import { byNight, totalsOf } from './totals.js';

/** `{ formatVersion, night, totals, invoices }`, a record at a time: a large night would not fit one string. */
export function* renderJson(night: NightSummary, records: InvoiceRecord[]): Generator<string> {
  const { tonight, earlier } = byNight(night.night, records);
  const totals = { tonight: totalsOf(tonight), earlier: totalsOf(earlier) };
  yield `{"formatVersion":1,\n"night":${JSON.stringify(night)},\n"totals":${JSON.stringify(totals)},\n"invoices":[`;
  for (const [at, record] of records.entries()) yield `${at > 0 ? ',' : ''}\n${JSON.stringify(record)}`;
  yield '\n]}\n';
}
