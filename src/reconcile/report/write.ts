import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { InvoiceRecord, NightSummary } from '../types.js';
import { renderCsv } from './csv.js';
import { renderHtml } from './html.js';
import { renderJson } from './json.js';

export interface ReportPaths {
  html: string;
  csv: string;
  json: string;
}

/** `records` holds the current record of every file in the source. A report that is already in `dir` is replaced. */
export async function writeReport(dir: string, night: NightSummary, records: InvoiceRecord[]): Promise<ReportPaths> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  return {
    json: await replace(join(dir, 'report.json'), renderJson(night, records)),
    csv: await replace(join(dir, 'report.csv'), renderCsv(night, records)),
    html: await replace(join(dir, 'report.html'), [renderHtml(night, records)]),
  };
}

/** A reader never sees half a file, and the file is its owner's alone whatever stood there before. */
async function replace(path: string, chunks: Iterable<string>): Promise<string> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await pipeline(chunks, createWriteStream(draft, { flags: 'wx', mode: 0o600, highWaterMark: 1 << 20 }));
    await rename(draft, path);
    return path;
  } finally {
    await rm(draft, { force: true });
  }
}
