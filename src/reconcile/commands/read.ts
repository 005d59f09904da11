import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { inParallel } from '../../application/index.js';
import { EXIT, hasModel, Session, show, table } from '../../cli/index.js';
import type { Json, RunResult } from '../../index.js';
import { unpack } from '../intake/unpack.js';
import { closeParsers, MAX_FILE_BYTES, readDocuments, unreadable } from '../reading/documents.js';
import { readOptionsOf } from '../settings.js';
import { describeFile, openFolder } from '../sources/invoices-folder.js';
import type { Invoice, Reader, Reading } from '../types.js';
import { configuredNight, type InvoiceFlags } from './settings.js';

const FIELDS = [
  'documentType',
  'invoiceNumber',
  'issueDate',
  'supplier',
  'currency',
  'netTotal',
  'taxTotal',
  'grossTotal',
  'amountDue',
  'orderReference',
] as const;

/** One document. `path` leads to it within an e-mail or archive. */
export type FileRead = { file: string; path?: string } & (
  | { invoice: Invoice; readBy?: Reader; pages?: Reading['pages']; doubts: string[] }
  | { error: string; stopReason?: string }
);

type AskModel = (job: Json, settings: Json) => Promise<RunResult>;

function fromReading({
  invoice,
  readBy,
  pages,
  doubts,
}: Reading): Omit<Extract<FileRead, { invoice: Invoice }>, 'file'> | { error: string } {
  const messages = doubts.map((doubt) => doubt.message);
  return invoice ? { invoice, readBy, pages, doubts: messages } : { error: messages.join(' ') };
}

/** The documents of each file. Code reads right here: only a question to the model needs a run, and so a server. */
export async function readFiles(session: Session, files: string[]): Promise<FileRead[][]> {
  const { model, baseModel, reader, policy, limits } = configuredNight(session.config);
  const options = readOptionsOf({ reader, policy });
  let worker: Promise<AskModel | null> | undefined;
  async function startReader(): Promise<AskModel | null> {
    if (reader !== 'model' && !(await hasModel())) return null;
    const taskQueue = session.useScratchQueue();
    await session.startWorker(
      taskQueue,
      { agents: [], hosting: { options: {} } },
      { tools: ['fetch_invoice', 'submit_invoice', 'give_reading'], roles: undefined },
    );
    const [curfew, { READER_AGENT }] = await Promise.all([session.curfew(taskQueue), import('../agent.js')]);
    return (job, settings) => curfew.run(READER_AGENT, job, { limits, settings });
  }

  async function readOne(file: string): Promise<FileRead[]> {
    const real = await realpath(file).catch(() => undefined);
    if (!real) return [{ file, error: 'There is no such file.' }];
    const submission = await describeFile(real);
    const content = await openFolder(dirname(real)).read(submission, MAX_FILE_BYTES);
    if (!('bytes' in content))
      return [{ file, error: 'problem' in content ? content.problem : 'It changed as it was read.' }];

    const results: FileRead[] = [];
    for (const part of await unpack(content.bytes)) {
      const named = { file, ...(part.path && { path: part.path }) };
      if (part.kind === 'unreadable') results.push({ ...named, ...fromReading(unreadable(part.why)) });
      const documents = part.kind === 'document' ? await readDocuments(part.bytes, options) : [];
      for (const [index, { reading, question }] of documents.entries()) {
        if (question) worker ??= startReader();
        const settings = { invoices: dirname(real), model, baseModel, reader, policy } as Json;
        const job = { ...submission, path: part.path, index };
        const run = question && (await (await worker)?.(job, settings));
        if (run && run.stop.reason !== 'DONE')
          results.push({ ...named, error: run.stop.message, stopReason: run.stop.reason });
        else
          results.push({
            ...named,
            ...fromReading(run ? (run.output as unknown as { reading: Reading }).reading : reading),
          });
      }
    }
    return results.length > 0 ? results : [{ file, error: 'It holds no invoice.' }];
  }

  session.atEnd(closeParsers);
  return session.waitFor(inParallel(files, readOne));
}

function linesOf(result: FileRead): string[] {
  const name = result.path ? `${result.file}/${result.path}` : result.file;
  if ('error' in result) return [name, `  ${result.error}`, ''];
  const { invoice, readBy = '', doubts } = result;
  const rows = [
    ...FIELDS.map((field) => ['', field, invoice[field] ?? '(not stated)']),
    ['', 'lines', invoice.lines.length],
    ['', 'readBy', readBy],
    ...doubts.map((doubt) => ['', 'doubt', doubt]),
  ];
  return [name, ...table(rows), ''];
}

export function read(files: string[], flags: InvoiceFlags): Promise<number> {
  return Session.with(flags, async (session) => {
    const results = (await readFiles(session, files)).flat();
    show(flags, results, () => results.flatMap(linesOf).slice(0, -1));
    if (results.some((result) => 'stopReason' in result)) return EXIT.stopped;
    return results.some((result) => 'error' in result) ? EXIT.badInput : EXIT.finished;
  });
}
