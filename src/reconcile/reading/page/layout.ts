/** The pages of one document as rows of cells, and the ways from one cell to its neighbours. */
import type { Place } from '../../types.js';
import { plain } from '../languages/phrases.js';
import { around, gapBetween, inRows, joined, type Page, type Word } from './page.js';

/** Words of one row with no more than a space between them. */
export interface Cell {
  text: string;
  /** The text in lower case and without accents, at the same positions. */
  plain: string;
  words: (Word & { start: number })[];
  row: Row;
  left: number;
  right: number;
  size: number;
}

export interface Row {
  /** In the document, from 0. */
  index: number;
  page: number;
  y: number;
  cells: Cell[];
  /** Text in a picture, or at an angle to the rest. It has no neighbours. */
  apart: boolean;
}

/** A stretch of a cell's text. */
export interface Span {
  cell: Cell;
  start: number;
  end: number;
}

/** A value and where it is printed. */
export interface Found<Value = string> extends Span {
  value: Value;
}

/** Distances, as shares of the font size. */
const CELL_GAP = 0.75;
/** What TeX leaves after the comma of `12,50`. A space between words is wider. */
const THIN_SPACE = 0.21;
const PERCENT_GAP = 4;
const LETTER_GAP = 1.5;
const BESIDE = 0.7;
const NEXT_LINE = 2.7;
/** No printed cell is this long. Breaking one keeps the work on each cell, and so on the whole, linear. */
const MAX_CELL_WORDS = 60;
const MAX_WORD_LENGTH = 200;

export class Layout {
  readonly rows: Row[] = [];
  readonly cells: Cell[];
  readonly scanned: boolean;
  private readonly usualSize: number;

  constructor(readonly pages: Page[]) {
    for (const { number, words, pictured } of pages) {
      const upright = commonestAngle(words);
      const add = (row: Word[], apart: boolean): void =>
        void this.rows.push(rowOf(row, this.rows.length, number, apart));
      const rows = inRows(
        withoutRaisedO(words)
          .map(tidied)
          .filter((word) => word.text !== ''),
      );
      for (const row of rows) if (row[0]?.angle === upright) add(row, false);
      for (const row of rows) if (row[0]?.angle !== upright) add(row, true);
      for (const line of pictured) add([tidied(line)], true);
    }
    this.cells = this.rows.flatMap((row) => row.cells);
    this.usualSize = this.cells.map(({ size }) => size).sort((a, b) => a - b)[this.cells.length >> 1] ?? 0;
    this.scanned = pages.some((page) => page.scanned);
  }

  /** One line for each row, with a tab between its cells. */
  get text(): string {
    const lines = this.rows.map((row, at) => {
      const opensPage = at > 0 && row.page !== this.rows[at - 1]?.page;
      return (opensPage ? `[page ${row.page}]\n` : '') + row.cells.map((cell) => cell.text).join('\t');
    });
    return lines.join('\n');
  }

  /** Whether a cell is in the type of a headline. */
  isLarge({ size }: Cell): boolean {
    return size >= Math.max(11, Math.min(13, this.usualSize * 1.25));
  }

  /** The rows from a cell's up (-1) or down (1), as far as `reach` font sizes. */
  private rowsFrom(cell: Cell, step: 1 | -1, reach: number): Row[] {
    const rows: Row[] = [];
    for (let at = cell.row.index + step; !cell.row.apart; at += step) {
      const row = this.rows[at];
      if (!row || row.apart || row.page !== cell.row.page) break;
      if (Math.abs(row.y - cell.row.y) > reach * Math.max(cell.size, row.cells[0]?.size ?? 0)) break;
      rows.push(row);
    }
    return rows;
  }

  /** The cells to the right (1) or left (-1), nearest first. Their baseline may be a little off. */
  beside(cell: Cell, side: 1 | -1): Cell[] {
    const rows = [cell.row, ...this.rowsFrom(cell, -1, BESIDE), ...this.rowsFrom(cell, 1, BESIDE)];
    return rows
      .flatMap((row) => row.cells)
      .filter(({ row, size }) => Math.abs(row.y - cell.row.y) <= BESIDE * Math.max(size, cell.size))
      .filter((other) => (side === 1 ? other.left >= cell.right : other.right <= cell.left) && other !== cell)
      .sort((a, b) => side * (a.left - b.left));
  }

  /** The cell on the next line down (1) or up (-1). */
  next(cell: Cell, step: 1 | -1, reach = NEXT_LINE): Cell | undefined {
    for (const row of this.rowsFrom(cell, step, reach)) {
      const [best] = row.cells
        .filter((other) => overlap(cell, other) > 0)
        .sort((a, b) => overlap(cell, b) - overlap(cell, a));
      if (best) return best;
    }
    return undefined;
  }

  /** A cell and the lines that follow it closely, such as a name and its address. */
  block(first: Cell, most: number): Cell[] {
    const cells = [first];
    for (let cell = this.next(first, 1); cell && cells.length < most; cell = this.next(cell, 1, 2.2)) cells.push(cell);
    return cells;
  }
}

/** How far right of its label's start a value may begin and still be near it, in font sizes. */
export const LABEL_REACH = 16;

/** Negative for the gap between two that do not overlap. */
export function overlap(a: { left: number; right: number }, b: { left: number; right: number }): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}

export function whole(cell: Cell): Span {
  return { cell, start: 0, end: cell.text.length };
}

/** A key that is the same for two spans that end in one place. */
export function endOf({ cell, end }: Span): string {
  return `${cell.row.index} ${cell.left} ${end}`;
}

export function textOf({ cell, start, end }: Span): string {
  return cell.text.slice(start, end);
}

export function wordsOf({ cell, start, end }: Span): Word[] {
  const words = cell.words.filter((word) => word.start < end && word.start + word.text.length > start);
  return words.length > 0 ? words : cell.words;
}

export function placeOf(span: Span): Place {
  const [left, top, right, bottom] = around(wordsOf(span).map((word) => word.box));
  const share = (value: number): number => Math.round(Math.min(1, Math.max(0, value)) * 1000) / 1000;
  return [span.cell.row.page, share(left), share(top), share(right), share(bottom)];
}

function commonestAngle(words: Word[]): number {
  const counts = new Map<number, number>();
  for (const { angle } of words) counts.set(angle, (counts.get(angle) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** The raised "o" of an "No" would be a row of its own, and "N" alone says as much. */
function withoutRaisedO(words: Word[]): Word[] {
  const letters = words.filter(({ text }) => text === 'N' || text === 'n').slice(0, MAX_CELL_WORDS);
  const isRaised = (word: Word): boolean =>
    letters.some(
      (letter) => Math.abs(gapBetween(letter, word)) < THIN_SPACE && Math.abs(letter.y - word.y) < letter.size,
    );
  return words.filter((word) => word.text !== 'o' || !isRaised(word));
}

/** One spelling for dashes, quotes and ligatures, 10¼ as 10.25, and no invisible characters, icons or leader dots. */
function tidied(word: Word): Word {
  const text = word.text
    .slice(0, MAX_WORD_LENGTH)
    .replace(/[´’‘`ʼ]/g, "'")
    .replace(/(?<=^[Nn][°º])(?=\p{L})/u, ' ')
    .replace(/^(\d+)([¼½¾])$/, (_, units: string, part: string) =>
      String(Number(units) + ('¼½¾'.indexOf(part) + 1) / 4),
    )
    .normalize('NFKC')
    .replace(/[\p{C}\p{M}]|[._]{4,}/gu, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .trim();
  return { ...word, text };
}

/** A percent sign belongs to the number before it, and the letters of a spaced headline to one another. */
function widestGap(left: Word, right: Word): number {
  if (right.text === '%' && /\d$/.test(left.text)) return PERCENT_GAP;
  return /^\p{Lu}{2}$/u.test(left.text + right.text) ? LETTER_GAP : CELL_GAP;
}

function rowOf(words: Word[], index: number, page: number, apart: boolean): Row {
  const row: Row = { index, page, y: words[0]?.y ?? 0, cells: [], apart };
  for (const word of words) {
    const cell = row.cells.at(-1);
    const last = cell?.words.at(-1);
    const isInFigure = last && /\d,$/.test(last.text) && /^\d/.test(word.text) && gapBetween(last, word) < THIN_SPACE;
    if (cell && last && isInFigure) {
      cell.words.splice(-1, 1, { ...joined(last, word), start: last.start });
      cell.text += word.text;
      cell.right = word.x + word.width;
    } else if (
      cell &&
      last &&
      Math.abs(gapBetween(last, word)) <= widestGap(last, word) &&
      cell.words.length < MAX_CELL_WORDS
    ) {
      cell.words.push({ ...word, start: cell.text.length + 1 });
      cell.text += ` ${word.text}`;
      cell.right = word.x + word.width;
    } else {
      const { text, x: left, width, size } = word;
      row.cells.push({ text, plain: '', words: [{ ...word, start: 0 }], row, left, right: left + width, size });
    }
  }
  for (const cell of row.cells) {
    // The euro fonts of TeX have the sign in the place of another character.
    cell.text = cell.text.replace(/(?<=\d[.,]\d\d ?)[eC¤](?=$|\/)|^[eC¤](?= ?[\d.]+,\d\d$)/, '€');
    cell.plain = plain(cell.text);
  }
  return row;
}
