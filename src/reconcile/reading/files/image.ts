import type { ParsedFile } from '../parse.js';
import { Unreadable } from '../reading.js';
import { MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS_A_SIDE, overLimit } from './limits.js';

export function parsePng(bytes: Buffer): ParsedFile {
  if (bytes.indexOf('IHDR') !== 12 || !bytes.includes('IEND')) throw new Unreadable('the PNG image is damaged');
  return scan('png', bytes, bytes.readUInt32BE(16), bytes.readUInt32BE(20));
}

const JPEG_FRAMES = new Set([0xc0, 0xc1, 0xc2, 0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf]);
const JPEG_END = Buffer.from([0xff, 0xd9]);

export function parseJpeg(bytes: Buffer): ParsedFile {
  let at = 2;
  while (at + 9 < bytes.length && bytes[at] === 0xff) {
    const marker = bytes.readUInt8(at + 1);
    if (JPEG_FRAMES.has(marker)) {
      if (!bytes.includes(JPEG_END, at)) break;
      return scan('jpeg', bytes, bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5));
    }
    at += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  throw new Unreadable('the JPEG image is damaged');
}

function scan(format: 'png' | 'jpeg', bytes: Buffer, width: number, height: number): ParsedFile {
  if (bytes.length > MAX_IMAGE_BYTES) throw new Unreadable(overLimit('the image', bytes.length, MAX_IMAGE_BYTES));
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_IMAGE_PIXELS_A_SIDE) {
    throw new Unreadable(
      `the image is ${width} by ${height} pixels, and a side may have 1 to ${MAX_IMAGE_PIXELS_A_SIDE}`,
    );
  }
  return { kind: 'scan', format, pages: 1 };
}
