import type { Records } from '../records/store.js';
import type { InvoiceRecord, NightSummary } from '../types.js';
import { type ReportPaths, writeReport } from './write.js';

/** For each file that has a record, that of the version which was run last. */
export async function currentRecords(records: Records): Promise<InvoiceRecord[]> {
  const byFile = new Map<string, InvoiceRecord>();
  for await (const record of records.list()) {
    const other = byFile.get(record.file);
    if (!other || other.attempt.at < record.attempt.at) byFile.set(record.file, record);
  }
  return [...byFile.values()].sort((one, other) => (one.file < other.file ? -1 : 1));
}

/** A night's id is whatever its starter chose, so it is no path. */
export function folderNameOf({ night }: Pick<NightSummary, 'night'>): string {
  return night.replace(/[^\w-]/g, '_').slice(0, 200);
}

export async function reportNight(records: Records, night: NightSummary, dir: string): Promise<ReportPaths> {
  return writeReport(dir, night, await currentRecords(records));
}
