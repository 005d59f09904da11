/** The way in to reading: from a file's bytes to the documents in it. */
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Reading } from '../types.js';
import type { Extraction } from './extraction.js';
import { MAX_FILE_BYTES, MAX_SCAN_PAGES, MAX_TEXT_CHARACTERS } from './files/limits.js';
import type { Opened } from './files/thread.js';
import { closeThreads, inThread, OutOfTime } from './files/threads.js';
import { Unreadable, unreadable, unverified } from './reading.js';

export { closeThreads as closeParsers, MAX_FILE_BYTES, unreadable };

export interface ReadOptions {
  /** With `model`, every printed document has a question, even one that code has proved. */
  reader?: 'code' | 'model';
  /** The buyer's own name, which tells the buyer's address from the supplier's where neither has a label. */
  buyerName?: string;
  signal?: AbortSignal;
}

/** What the model is given. */
export interface Question {
  /** One line for each printed row, with a tab between its cells. For a scan it comes from OCR. */
  text: string;
  /** The pages to attach as PNG, from `renderPage`. */
  pictures: number[];
  /** Room for the model's reply. */
  maxTokens: number;
}

export interface ReadDocument {
  /** With a question, this is the best reading so far, and stands if the model cannot be asked. */
  reading: Reading;
  question: Question | null;
}

/** The pages of files that are in hand, since a document is opened again to ask the model and to check its answer. */
const opened = new LRUCache<string, Opened>({
  maxSize: MAX_TEXT_CHARACTERS / 5,
  sizeCalculation: (file) =>
    'pages' in file ? file.pages.reduce((words, page) => words + page.words.length, 100) : 100,
  ttl: 3_600_000,
});

async function open(bytes: Uint8Array, signal: AbortSignal | undefined): Promise<Opened> {
  if (bytes.length === 0) throw new Unreadable('it is empty');
  if (bytes.length > MAX_FILE_BYTES) throw new Unreadable(`it is over the limit of ${MAX_FILE_BYTES / 1e6} MB`);
  const key = createHash('sha256').update(bytes).digest('hex');
  const known = opened.get(key);
  if (known) return known;
  const file = await inThread('open', [bytes], signal);
  if ('readings' in file) return file;
  const scans = file.pages.filter((page) => page.scanned);
  if (scans.length > MAX_SCAN_PAGES)
    throw new Unreadable(`it has ${scans.length} scanned pages, over the limit of ${MAX_SCAN_PAGES}`);
  // One page at a time, so that a long scan leaves a thread for other scans.
  for (const page of scans) page.words = await inThread('recognise', [bytes, page.number], signal);
  opened.set(key, file);
  return file;
}

function refusal(error: unknown): Reading {
  if (!(error instanceof Unreadable)) throw error;
  return { ...unreadable(error.message), ...(error instanceof OutOfTime && { transient: true }) };
}

/**
 * At least one document, in the order of the file. The same bytes give the same documents. Whatever is wrong with the
 * file comes back as an UNREADABLE reading. This rejects only when the caller aborts or a thread itself fails.
 */
export async function readDocuments(
  bytes: Uint8Array,
  { reader, buyerName, signal }: ReadOptions = {},
): Promise<ReadDocument[]> {
  try {
    const file = await open(bytes, signal);
    if ('readings' in file)
      return file.readings.map((reading) => ({ reading: { ...reading, readBy: 'xml' }, question: null }));
    const documents = await inThread('readPrinted', [file.pages, buyerName], signal);
    return documents.map(({ reading, question }) => {
      if (reader === 'model') return { reading: { ...reading, doubts: [...reading.doubts, FOR_THE_MODEL] }, question };
      return { reading, question: reading.doubts.length > 0 && !isBlank(question) ? question : null };
    });
  } catch (error) {
    return [{ reading: refusal(error), question: null }];
  }
}

const FOR_THE_MODEL = unverified(
  'Every printed invoice is to be read by the model, which has not read this one.',
  null,
  null,
);

function isBlank({ text, pictures }: Question): boolean {
  return text === '' && pictures.length === 0;
}

/** Checks the model's answer about the document at `index` of `readDocuments`, and gives the reading that stands. */
export async function checkAnswer(
  bytes: Uint8Array,
  index: number,
  answer: Extraction,
  { buyerName, signal }: ReadOptions = {},
): Promise<Reading> {
  try {
    const file = await open(bytes, signal);
    if ('readings' in file) throw new Error('The model is never asked about an e-invoice.');
    return await inThread('checkPrinted', [file.pages, index, answer, buyerName], signal);
  } catch (error) {
    return refusal(error);
  }
}

/** A page of a PDF or image, from 1, as a PNG of 1,800 pixels on its long side. It rejects if there is no such page. */
export function renderPage(bytes: Uint8Array, page: number, { signal }: ReadOptions = {}): Promise<Uint8Array> {
  return inThread('render', [bytes, page], signal);
}
