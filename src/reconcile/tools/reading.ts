/** The tools by which the model reads one document. */
import { z } from 'zod';
import { MAX_RESULT_BYTES } from '../../application/index.js';
import {
  defineTool,
  InputError,
  type OutcomeParts,
  outcome,
  type Tool,
  type ToolContext,
  ToolError,
} from '../../index.js';
import { checkAnswer, type ReadOptions, readDocuments, renderPage, unreadable } from '../reading/documents.js';
import { extractionSchema } from '../reading/extraction.js';
import { unverified } from '../reading/reading.js';
import type { Reading } from '../types.js';
import { notesOf } from './notes.js';

const GONE = 'it is no longer there';

/** Where a run finds its one document, and what follows the reading. */
export interface DocumentAccess<Job extends { index: number }> extends Pick<Tool, 'dependency' | 'reach'> {
  options: ReadOptions;
  bytesOf(ctx: ToolContext<Job>): Promise<Uint8Array | undefined>;
  afterReading(reading: Reading): OutcomeParts;
}

/** OCR may have to go over every page again. */
const TIMEOUT = '10m';

export function fetchInvoice<Job extends { index: number }>({
  bytesOf,
  afterReading,
  options,
  ...store
}: DocumentAccess<Job>): Tool {
  async function open(ctx: ToolContext<Job>): Promise<OutcomeParts> {
    const bytes = await bytesOf(ctx);
    const document = bytes && (await readDocuments(bytes, { ...options, signal: ctx.signal }))[ctx.input.index];
    if (!document) return afterReading({ ...unreadable(GONE), transient: true });
    if (!document.question) return afterReading(document.reading);
    const { text, pictures, maxTokens } = document.question;
    const attachments = pictures.map((page) => ({ format: 'png' as const, pages: 1, reference: page }));
    return {
      result: text || 'The invoice is attached.',
      notes: { text },
      maxTokens,
      ...(pictures.length > 0 && { attachments }),
    };
  }

  return defineTool({
    name: 'fetch_invoice',
    description: 'Opens the one invoice of this run.',
    input: z.object({}),
    hidden: true,
    effect: 'read',
    local: true,
    ...store,
    timeout: TIMEOUT,
    maxResultBytes: MAX_RESULT_BYTES,
    run: async (_input, ctx: ToolContext<Job>) => outcome(await open(ctx)),
    async load(page, ctx) {
      const bytes = await bytesOf(ctx);
      if (!bytes) throw new InputError(`The invoice cannot be sent, because ${GONE}.`);
      return renderPage(bytes, page as number, { signal: ctx.signal });
    },
  });
}

export function submitInvoice<Job extends { index: number }>({
  bytesOf,
  afterReading,
  options,
  ...store
}: DocumentAccess<Job>): Tool {
  return defineTool({
    name: 'submit_invoice',
    description: 'Report the fields of the invoice, once.',
    input: extractionSchema,
    effect: 'read',
    local: true,
    ...store,
    timeout: TIMEOUT,
    needs: ['reading', 'begun'],
    async run(submitted, ctx: ToolContext<Job>) {
      const { reading, begun } = notesOf(ctx);
      if (reading) return outcome(secondReading(reading, submitted.invoiceNumber?.trim() || null));
      const lines = [...(begun?.lines ?? []), ...(submitted.lines ?? [])];
      const answer = begun ? { ...submitted, ...begun, lines } : submitted;
      if (submitted.moreLines) {
        return outcome({
          result: `${lines.length} lines are noted. Submit those that follow.`,
          notes: { begun: answer },
        });
      }
      const bytes = await bytesOf(ctx);
      if (!bytes) return outcome(afterReading({ ...unreadable(GONE), transient: true }));
      return outcome(
        afterReading(await checkAnswer(bytes, ctx.input.index, answer, { ...options, signal: ctx.signal })),
      );
    },
  });
}

/** A second reading could be fitted to an order that the model has seen since, so the first one stands. */
function secondReading(reading: Reading, number: string | null): OutcomeParts {
  const result = 'The invoice has been submitted, and cannot be changed.';
  const first = reading.invoice?.invoiceNumber ?? null;
  if (first === number) throw new ToolError(result);
  const doubt = unverified('The file may hold more than one invoice. Give each a file of its own.', first, number);
  return { result, notes: { reading: { ...reading, doubts: [...reading.doubts, doubt] } } };
}
