import { MessageChannel } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import { messageOf } from '../../core/errors.js';
import { packagePath } from '../../paths.js';
import type { Reading } from '../types.js';
import { BUFFERS_EXCEEDED, MAX_FILE_BYTES, MAX_HEAP_MB, MAX_PARSE_MS, overLimit } from './files/limits.js';
import type { Task } from './files/thread.js';
import { unreadable } from './reading.js';

export { MAX_FILE_BYTES, unreadable };

export type ParsedFile =
  /** An e-invoice, or a file that cannot be read. */
  | { kind: 'read'; reading: Reading }
  /** One line for each printed row, with a tab between its cells. */
  | { kind: 'text'; text: string; pages: number }
  | { kind: 'scan'; format: 'pdf' | 'png' | 'jpeg'; pages: number };

let pool: Promise<Piscina<Task, ParsedFile>> | undefined;

/**
 * Opens a file in a thread of bounded time and memory. Whatever is wrong with the file comes back as an UNREADABLE
 * reading. This rejects only when the caller aborts or the pool itself fails, which says nothing about the file.
 */
export async function parseFile(bytes: Uint8Array, signal?: AbortSignal): Promise<ParsedFile> {
  signal?.throwIfAborted();
  if (bytes.length === 0) return refused('it is empty');
  if (bytes.length > MAX_FILE_BYTES) return refused(overLimit('it', bytes.length, MAX_FILE_BYTES));

  pool ??= startPool();
  const threads = await pool;
  const overdue = new AbortController();
  let clock: NodeJS.Timeout | undefined;
  // The thread says when it begins, so that time in the queue is not held against the file.
  const { port1, port2: started } = new MessageChannel();
  port1.once('message', () => {
    clock = setTimeout(() => overdue.abort(), MAX_PARSE_MS);
  });
  try {
    return await threads.run(
      { bytes, started },
      { transferList: [started] as never, signal: AbortSignal.any([overdue.signal, ...(signal ? [signal] : [])]) },
    );
  } catch (error) {
    signal?.throwIfAborted();
    if (overdue.signal.aborted) return refused(`opening it takes more than ${MAX_PARSE_MS / 1000} seconds`);
    if (ranOutOfMemory(error)) return refused('it unpacks to more memory than any invoice needs');
    throw error;
  } finally {
    port1.removeAllListeners('message').close();
    clearTimeout(clock);
  }
}

/** Ends the threads, rejecting any file still in hand. A later `parseFile` starts new ones. */
export async function closeParsers(): Promise<void> {
  const closing = pool;
  pool = undefined;
  await (await closing)?.destroy();
}

async function startPool(): Promise<Piscina<Task, ParsedFile>> {
  const { Piscina } = await import('piscina');
  return new Piscina({
    filename: packagePath('dist/reconcile/reading/files/thread.js'),
    minThreads: 0,
    // Two, so that one slow file does not hold up the rest.
    maxThreads: 2,
    idleTimeout: 10_000,
    atomics: 'disabled',
    recordTiming: false,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
}

function ranOutOfMemory(error: unknown): boolean {
  const heapFull = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
  return heapFull || messageOf(error).endsWith(`exited with code: ${BUFFERS_EXCEEDED}`);
}

function refused(cause: string): ParsedFile {
  return { kind: 'read', reading: unreadable(cause) };
}
