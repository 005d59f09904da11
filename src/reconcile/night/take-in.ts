/** From listed files to documents in the ledger, each with the best reading that code can make. */
import { messageOf, troubleOf } from '../../application/index.js';
import type { Stop } from '../../index.js';
import { unpack } from '../intake/unpack.js';
import type { IncomingFile, IncomingPart, Ledger, Visit } from '../ledger/index.js';
import type { NightOperations } from '../night-contract.js';
import { INVOICES } from '../places.js';
import { MAX_FILE_BYTES, type ReadOptions, readDocuments, unreadable } from '../reading/documents.js';
import type { InvoiceContent, InvoiceSource } from '../sources/invoices.js';
import { despiteStrayFaults } from '../stray-faults.js';
import type { Submission } from '../types.js';
import { stretch, whileItGoes, within } from './pace.js';

const FILES_AT_ONCE = 8;
const FILES_IN_A_COMMIT = 50;
const BYTES_IN_A_COMMIT = 50_000_000;
const FETCH_MS = 120_000;
const OTHERS_TRIED = 3;

export interface Intake extends Visit, ReadOptions {
  signal: AbortSignal;
  invoices: InvoiceSource;
  ledger: Ledger;
}

async function partsOf(bytes: Uint8Array, options: ReadOptions): Promise<IncomingPart[]> {
  const parts: IncomingPart[] = [];
  for (const part of await unpack(bytes, options)) {
    const { path } = part;
    if (part.kind === 'skipped') parts.push({ path, skipped: part.why });
    else if (part.kind === 'unreadable') parts.push({ path, unreadable: unreadable(part.why) });
    else {
      for (const [index, { reading, question }] of (await readDocuments(part.bytes, options)).entries()) {
        parts.push({ path, index, bytes: part.bytes, reading, needsModel: question !== null });
      }
    }
  }
  return parts;
}

/** The ledger numbers documents as they arrive, and that breaks ties. Files that come together arrive by date. */
function ageOf({ parts, version }: IncomingFile): string {
  const date = parts.flatMap((part) => ('reading' in part && part.reading.invoice?.issueDate) || [])[0];
  // A document keeps the name under which it first arrived, so a file of its own comes before an archive.
  return `${date ?? '9999'} ${Number(parts.some(({ path }) => path))} ${version}`;
}

function fetchFile(file: Submission, { invoices, signal }: Intake): Promise<InvoiceContent> {
  return despiteStrayFaults(() => invoices.read(file, MAX_FILE_BYTES, within(signal, FETCH_MS)), signal);
}

/** Tells one file's trouble from the whole source's, by whether other files can be fetched. */
async function isOwnTrouble(
  file: Submission,
  due: Submission[],
  error: unknown,
  { invoices, signal }: Intake,
): Promise<boolean> {
  if (signal.aborted || !['fault', 'denied'].includes(troubleOf(error).tag)) return false;
  const patience = within(signal, FETCH_MS);
  // The role that reads a bucket may not list it.
  const listed = await invoices.list(null, OTHERS_TRIED, patience).catch(() => undefined);
  for (const other of listed?.submissions ?? due.slice(0, OTHERS_TRIED)) {
    if (other.file === file.file) continue;
    if (await invoices.read(other, MAX_FILE_BYTES, patience).catch(() => undefined)) return true;
  }
  return false;
}

/**
 * Takes in files from the start of the list. One that has gone or changed since it was listed, or cannot be fetched,
 * leaves no trace in the ledger, so the next night finds it new.
 */
export async function takeIn(files: Submission[], intake: Intake): Promise<NightOperations['take_in']['output']> {
  const hasTime = stretch();
  let bytes = 0;
  let trouble: Stop | undefined;

  async function open(file: Submission): Promise<IncomingFile[]> {
    const content = await fetchFile(file, intake).catch(async (error: unknown) => {
      if (!(await isOwnTrouble(file, files, error, intake))) throw error;
      const message = `${file.file} could not be fetched: ${messageOf(error)}`;
      trouble = { reason: 'DEPENDENCY_UNAVAILABLE', message, dependency: INVOICES };
    });
    if (!content || 'changed' in content) return [];
    if ('problem' in content) {
      return [{ ...file, parts: [{ path: '', unreadable: { ...unreadable(content.problem), transient: true } }] }];
    }
    bytes += content.bytes.length;
    return [{ ...file, bytes: content.bytes, parts: await partsOf(content.bytes, intake) }];
  }

  let taken = 0;
  do {
    bytes = 0;
    const some = files.slice(taken, taken + FILES_IN_A_COMMIT);
    const opened = await whileItGoes(some, FILES_AT_ONCE, () => hasTime() && bytes < BYTES_IN_A_COMMIT, open);
    await intake.ledger.takeIn(
      intake,
      opened.flat().sort((one, other) => ageOf(one).localeCompare(ageOf(other))),
    );
    taken += opened.length;
  } while (taken < files.length && hasTime());
  return { taken, trouble };
}
