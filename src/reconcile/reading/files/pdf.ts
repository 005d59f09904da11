import type { Attachment } from '../einvoice/hybrid.js';
import type { Page, Word } from '../page/page.js';
import { Unreadable } from '../reading.js';
import { type Bitmap, cropped, inGrey, OCR_PIXELS, showsText, textLines } from './bitmap.js';
import { MAX_PDF_PAGES, MAX_TEXT_CHARACTERS } from './limits.js';
import { visibleWords } from './pdf-text.js';
import { type Pdfium, withPdf } from './pdfium.js';

/** With fewer letters and digits than this, a page's text is at most a scanner's stamp. */
const MIN_PAGE_CHARACTERS = 50;
/** With more lines of text in its pictures than this, a page is read whole by OCR. */
const MAX_PICTURED_LINES = 24;
/** The long side, in pixels, at which a page is searched for hidden and pictured text: 72 dpi on A4. */
const SEARCH_PIXELS = 842;
const ANNOTATION = { link: 2, file: 17, widget: 20 };

/** A `scanned` page has no words yet: OCR is a task of its own. */
export function openPdf(bytes: Uint8Array): Promise<{ pages: Page[]; attachments: Attachment[] }> {
  return withPdf(bytes, async (pdfium, document) => {
    const { api } = pdfium;
    const count = api.FPDF_GetPageCount(document);
    if (count === 0) throw new Unreadable('it has no pages');
    if (count > MAX_PDF_PAGES) throw new Unreadable(`it has ${count} pages, over the limit of ${MAX_PDF_PAGES}`);
    const files = times(api.FPDFDoc_GetAttachmentCount(document), (at) => api.FPDFDoc_GetAttachment(document, at));
    const attachments = files.map((file) => attachmentOf(pdfium, file));
    const pages: Page[] = [];
    const pictures = new Map<string, Word[]>();
    const madeOn = dayMade(pdfium, document);
    let characters = 0;
    for (let number = 1; number <= count; number++) {
      const handle = loadPage(pdfium, document, number, attachments);
      const page = await readPage(pdfium, handle, number, pictures);
      api.FPDF_ClosePage(handle);
      pages.push({ ...page, madeOn });
      characters += page.words.reduce((total, word) => total + word.text.length, 0);
      if (characters > MAX_TEXT_CHARACTERS) {
        throw new Unreadable(`its text has more than ${MAX_TEXT_CHARACTERS.toLocaleString('en')} characters`);
      }
    }
    return { pages, attachments };
  });
}

/** `pixels` is the length of the long side. */
export function renderPdfPage(
  bytes: Uint8Array,
  number: number,
  pixels: number,
  channels: Bitmap['channels'],
): Promise<Bitmap> {
  return withPdf(bytes, async (pdfium, document) => {
    const page = loadPage(pdfium, document, number, []);
    const bitmap = pdfium.render(page, scaleFor(pdfium, page, pixels));
    pdfium.api.FPDF_ClosePage(page);
    return channels === 1 ? inGrey(bitmap) : bitmap;
  });
}

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function dayMade(pdfium: Pdfium, document: number): string | undefined {
  const read = (address: number, length: number): number =>
    pdfium.api.FPDF_GetMetaText(document, 'CreationDate', address, length);
  const length = read(0, 0);
  const stamp = pdfium.bytes(length, (address) => read(address, length)).toString('utf16le');
  return /(\d{4})(\d\d)(\d\d)/.exec(stamp)?.slice(1).join('-');
}

function scaleFor({ api }: Pdfium, page: number, pixels: number): number {
  return pixels / Math.max(api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page), 1);
}

/** Form fields, stamps and typed notes show on a page but are no part of its content, until it is flattened. */
function loadPage(pdfium: Pdfium, document: number, number: number, attachments: Attachment[]): number {
  const { api } = pdfium;
  const page = api.FPDF_LoadPage(document, number - 1);
  if (!page) throw new Unreadable(`it has no page ${number} that can be opened`);
  const kinds = times(api.FPDFPage_GetAnnotCount(page), (at) => {
    const annotation = api.FPDFPage_GetAnnot(page, at);
    const kind = api.FPDFAnnot_GetSubtype(annotation);
    if (kind === ANNOTATION.file) attachments.push(attachmentOf(pdfium, api.FPDFAnnot_GetFileAttachment(annotation)));
    if (kind === ANNOTATION.widget && !api.FPDFAnnot_HasKey(annotation, 'AP'))
      api.EPDFAnnot_GenerateFormFieldAP(annotation);
    api.FPDFPage_CloseAnnot(annotation);
    return kind;
  });
  if (kinds.every((kind) => kind === ANNOTATION.link)) return page;
  api.FPDFPage_Flatten(page, 0);
  api.FPDF_ClosePage(page);
  return api.FPDF_LoadPage(document, number - 1);
}

function attachmentOf(pdfium: Pdfium, file: number): Attachment {
  const { api, scratch } = pdfium;
  const nameBytes = api.FPDFAttachment_GetName(file, 0, 0);
  const name = pdfium.bytes(nameBytes, (address) => api.FPDFAttachment_GetName(file, address, nameBytes));
  const [length = 0] = api.FPDFAttachment_GetFile(file, 0, 0, scratch) ? pdfium.integers(1) : [];
  return {
    filename: name.toString('utf16le').replace(/\0$/, ''),
    content: pdfium.bytes(length, (address) => api.FPDFAttachment_GetFile(file, address, length, scratch)),
  };
}

/** `pictures` holds what OCR has found so far, by the pixels it read, since a letterhead repeats on every page. */
async function readPage(pdfium: Pdfium, page: number, number: number, pictures: Map<string, Word[]>): Promise<Page> {
  const { words, background } = visibleWords(pdfium, page, scaleFor(pdfium, page, SEARCH_PIXELS));
  const grey = inGrey(background);
  const lines = textLines(grey);
  const text = words.map((word) => word.text).join('');
  const characters = text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  // A font without a character map turns text to noise, which is no more use than a picture.
  const isNoise = (text.match(/[\p{Cc}\p{Co}\ufffd]/gu)?.length ?? 0) > Math.max(20, characters / 4);
  const isPicture = characters < MIN_PAGE_CHARACTERS && showsText(grey);
  if (isNoise || isPicture || lines.length > MAX_PICTURED_LINES)
    return { number, scanned: true, words: [], pictured: [] };

  const pictured: Word[] = [];
  for (const box of lines) {
    const key = `${box} ${Buffer.from(cropped(grey, box).data).toString('latin1')}`;
    if (!pictures.has(key)) {
      const { recognisePicture } = await import('./ocr.js');
      const sharper = pdfium.render(page, scaleFor(pdfium, page, OCR_PIXELS), box);
      pictures.set(key, recognisePicture(inGrey(sharper), box));
    }
    pictured.push(...(pictures.get(key) ?? []));
  }
  return { number, scanned: false, words, pictured };
}
