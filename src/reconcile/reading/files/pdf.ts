import { getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { type Attachment, readAttached } from '../einvoice/hybrid.js';
import type { ParsedFile } from '../parse.js';
import { hasDigit, Unreadable } from '../reading.js';
import { boundBuffers } from './buffers.js';
import { layOut, type Run } from './layout.js';
import { MAX_PDF_PAGES, MAX_SCAN_BYTES, MAX_SCAN_PAGES, MAX_TEXT_BYTES, overLimit } from './limits.js';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Matrix = [number, number, number, number, number, number];

interface Annotation {
  rect: [number, number, number, number];
  file?: Attachment;
  fieldType?: string;
  fieldValue?: string | string[];
  /** The lines of a note typed onto the page. */
  textContent?: string[];
}

/** With fewer letters and digits than this, a page holds at most a scanner's stamp. */
const MIN_PAGE_CHARACTERS = 50;
const ANNOTATION_FONT_SIZE = 10;

boundBuffers();
const { Util } = await getResolvedPDFJS();

export async function parsePdf(bytes: Buffer): Promise<ParsedFile> {
  const pdf = await open(bytes);
  try {
    if (pdf.numPages > MAX_PDF_PAGES)
      throw new Unreadable(`it has ${pdf.numPages} pages, over the limit of ${MAX_PDF_PAGES}`);
    const attachments: Attachment[] = Object.values((await pdf.getAttachments()) ?? {});
    const pages: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await readPage(pdf, number);
      pages.push(page.text);
      attachments.push(...page.attachments);
    }
    const text = pages.map((page, index) => (index === 0 ? page : `[page ${index + 1}]\n${page}`)).join('\n');
    const reading = readAttached(attachments, text);
    if (reading) return { kind: 'read', reading };
    return isScan(pages) ? scan(bytes, pages.length) : printed(text, pages.length);
  } finally {
    await pdf.destroy();
  }
}

async function open(bytes: Buffer): Promise<Pdf> {
  try {
    return await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  } catch (error) {
    if ((error as Error).name === 'PasswordException') throw new Unreadable('it is encrypted and needs a password');
    throw error;
  }
}

async function readPage(pdf: Pdf, number: number): Promise<{ text: string; attachments: Attachment[] }> {
  const page = await pdf.getPage(number);
  const view = page.getViewport({ scale: 1 }).transform;
  const place = (text: string, transform: number[], width: number): Run =>
    runAt(text, Util.transform(view, transform) as Matrix, width);
  const { items } = await page.getTextContent();
  const runs = items.flatMap((item) => ('str' in item ? [place(item.str, item.transform, item.width)] : []));
  // Filled-in form fields and typed notes show on the page, but are no part of its content.
  const annotations: Annotation[] = await page.getAnnotations();
  for (const { rect, fieldType, fieldValue, textContent } of annotations) {
    const lines = fieldType === 'Tx' || fieldType === 'Ch' ? [fieldValue ?? []].flat() : (textContent ?? []);
    const size = ANNOTATION_FONT_SIZE;
    runs.push(place(lines.join(' '), [size, 0, 0, size, rect[0], Math.max(rect[1], rect[3] - size * 1.2)], 0));
  }
  page.cleanup();
  return {
    text: layOut(runs.filter((run) => run.text !== '')),
    attachments: annotations.flatMap((annotation) => annotation.file ?? []),
  };
}

function runAt(text: string, [a, b, c, d, x, y]: Matrix, width: number): Run {
  const angle = (Math.round((Math.atan2(b, a) * 180) / Math.PI / 15) * 15 + 360) % 360;
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return {
    text: text.replace(/\s+/g, ' ').trim(),
    x: x * cos + y * sin,
    y: y * cos - x * sin,
    width,
    size: Math.hypot(c, d) || 1,
    angle,
  };
}

/** Fonts without a character map turn text to noise, which is no more use than a picture. */
function isScan(pages: string[]): boolean {
  const legible = pages.map((page) => {
    const characters = page.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
    const noise = page.match(/[^\P{C}\t\n]|\ufffd/gu)?.length ?? 0;
    return characters >= MIN_PAGE_CHARACTERS && noise < characters / 4;
  });
  const opensWithPictures = !legible[0] && legible.filter(Boolean).length <= pages.length / 2;
  return opensWithPictures || !pages.some(hasDigit);
}

function scan(bytes: Buffer, pages: number): ParsedFile {
  if (pages === 0) throw new Unreadable('it has no pages');
  if (bytes.length > MAX_SCAN_BYTES) throw new Unreadable(overLimit('the scan', bytes.length, MAX_SCAN_BYTES));
  if (pages > MAX_SCAN_PAGES) throw new Unreadable(`the scan has ${pages} pages, over the limit of ${MAX_SCAN_PAGES}`);
  return { kind: 'scan', format: 'pdf', pages };
}

function printed(text: string, pages: number): ParsedFile {
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_TEXT_BYTES) throw new Unreadable(overLimit('its text', bytes, MAX_TEXT_BYTES));
  return { kind: 'text', text, pages };
}
