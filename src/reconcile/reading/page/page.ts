/** The one model of a printed page, whether its words come from a PDF's text or from OCR. */

/** In shares of the page's width and height, from its top left. */
export type Box = [left: number, top: number, right: number, bottom: number];

/** Lengths are in points, along and across the word's own reading direction. */
export interface Word {
  text: string;
  x: number;
  /** The baseline. It grows downward. */
  y: number;
  width: number;
  /** The font size. */
  size: number;
  /** In degrees. Text at another angle than the rest, such as a margin note or a stamp, forms rows of its own. */
  angle: number;
  box: Box;
  /** How sure OCR is of the word, from 0 to 100. Absent for a PDF's own text. */
  confidence?: number;
}

export interface Page {
  /** In the file, from 1. */
  number: number;
  /** Whether `words` come from OCR. */
  scanned: boolean;
  /** What a person sees. Text that a PDF hides is left out, so that it can prove nothing. */
  words: Word[];
  /** What OCR finds in the pictures on a page of text: a line of text for each entry. */
  pictured: Word[];
  /** The day on which a PDF says that it was made, as `YYYY-MM-DD`. */
  madeOn?: string;
}

export function around(boxes: Box[]): Box {
  return boxes.reduce((all, box) => [
    Math.min(all[0], box[0]),
    Math.min(all[1], box[1]),
    Math.max(all[2], box[2]),
    Math.max(all[3], box[3]),
  ]);
}

/** Two pieces of text, the second to the right of the first, as one. */
export function joined(left: Word, right: Word): Word {
  return {
    ...left,
    text: left.text + right.text,
    width: Math.max(left.width, right.x + right.width - left.x),
    box: around([left.box, right.box]),
  };
}

/** The room between two words of a row, as a share of their font size. */
export function gapBetween(left: Word, right: Word): number {
  return (right.x - left.x - left.width) / Math.min(left.size, right.size);
}

/** The most by which baselines in one row differ, as a share of the font size. */
const SAME_ROW = 0.45;

/** Rows from top to bottom, each from left to right, whatever order the words were drawn in. */
export function inRows<Some extends Word>(words: Some[]): Some[][] {
  const rows: Some[][] = [];
  for (const word of words.toSorted((a, b) => a.angle - b.angle || a.y - b.y)) {
    const row = rows.at(-1);
    const first = row?.[0];
    if (first?.angle === word.angle && word.y - first.y <= SAME_ROW * Math.min(first.size, word.size)) row?.push(word);
    else rows.push([word]);
  }
  return rows.map((row) => row.sort((a, b) => a.x - b.x));
}
