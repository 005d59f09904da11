export const MAX_FILE_BYTES = 50_000_000;
export const MAX_PARSE_MS = 30_000;
export const MAX_HEAP_MB = 384;
export const MAX_BUFFER_BYTES = 256_000_000;
export const MAX_XML_DEPTH = 100;
export const MAX_PDF_PAGES = 1_000;
export const MAX_TEXT_BYTES = 400_000;

/** What Bedrock accepts. */
export const MAX_SCAN_BYTES = 4_500_000;
export const MAX_SCAN_PAGES = 100;
export const MAX_IMAGE_BYTES = 3_750_000;
export const MAX_IMAGE_PIXELS_A_SIDE = 8_000;

/** The exit code of a parser thread whose buffers outgrew `MAX_BUFFER_BYTES`. */
export const BUFFERS_EXCEEDED = 86;

export function overLimit(what: string, bytes: number, limit: number): string {
  return `${what} has ${bytes.toLocaleString('en')} bytes, over the limit of ${limit / 1e6} MB`;
}
