/** The numbers on a page, in any local spelling. */
import type { Amount } from '../../types.js';
import { datesIn } from './dates.js';
import { type Cell, type Found, type Layout, whole, wordsOf } from './layout.js';
import { MARK, markOf } from './marks.js';

/** Its span takes in the sign and the currency. `value` is for searching, and `amount` is exact. */
export interface Figure extends Found<number> {
  amount: Amount;
  decimals: number;
  percent: boolean;
  /** The currency code or symbol beside it. */
  mark: string | null;
  left: number;
  right: number;
}

export function isMoney(figure: Figure): boolean {
  return !figure.percent && (figure.decimals >= 2 || figure.mark !== null);
}

type Point = '.' | ',';
const SPELLINGS: Record<Point, RegExp> = {
  '.': /^(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/,
  ',': /^(?:\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?$/,
};
const DIGITS = String.raw`[1-9]\d{0,2}(?: \d{3}){1,4}(?:[.,]\d+)?(?![\d%]|[.,]\d)|\d+(?:[.,']\d+)*|\.\d\d(?![\d.,])`;
/** A dash is a minus at the start of a cell, or when no space follows it. */
const BEFORE = String.raw`(?<open>\()?(?<minus>^- |(?<=: )- |-)?(?:(?<lead>${MARK}) ?)?(?<inner>- ?|\()?`;
const AFTER = String.raw`(?<dash>[.,]-{1,2})?(?<trail>-(?![\w-]))?(?<percent> ?%)?(?<close>\))?(?: ?(?<tail>${MARK})(?! ?\d))?(?<last>\)|-$| -$| ?(?:CR|Cr|cr)\b)?`;
const FIGURE = new RegExp(String.raw`(?<![\p{L}\d.,/#-]|\d:)${BEFORE}(?<digits>${DIGITS})${AFTER}`, 'gu');
const MAX_DIGITS = 24;
const CENTS = /(?<![.,]\d?)\d([.,])(?:\d\d|-)(?![\d/]|[.,]\d| ?%|\.)/g;
const MILS = /\d([.,])\d{3}(?![\d/]|[.,]\d)/g;
const DINAR = '(?:BHD|JOD|KWD|LYD|OMR|TND)';
const THREE_DECIMALS = new RegExp(
  String.raw`(?<!SDN )\b${DINAR} ?[\d.,]*[.,]\d{3}\b|\d[.,]\d{3} ?${DINAR}\b|\(${DINAR}\)`,
);

export function findFigures(layout: Layout): Map<Cell, Figure[]> {
  const point = decimalPoint(layout.cells);
  return new Map(
    layout.cells.map((cell) => {
      const dates = datesIn(whole(cell));
      const figures = [...cell.text.matchAll(FIGURE)].flatMap((match) => figureOf(match, cell, point) ?? []);
      return [cell, figures.filter(({ start, end }) => !dates.some((date) => date.start < end && start < date.end))];
    }),
  );
}

/** `1.234` can be read in two ways. The document's amounts with cents settle it. With none, it has no decimals, unless its currency has three. */
function decimalPoint(cells: Cell[]): Point | null {
  const having = (decimals: RegExp): RegExpExecArray[] => cells.flatMap(({ text }) => [...text.matchAll(decimals)]);
  const cents = having(CENTS);
  const used = cents.length === 0 && cells.some(({ text }) => THREE_DECIMALS.test(text)) ? having(MILS) : cents;
  const commas = used.filter((match) => match[1] === ',').length;
  if (used.length === 0) return null;
  return commas * 2 > used.length ? ',' : '.';
}

function figureOf(match: RegExpExecArray, cell: Cell, usual: Point | null): Figure | null {
  const { digits = '', open, minus, lead, inner, dash, trail, percent, close, tail, last } = match.groups ?? {};
  const [start, end] = [match.index, match.index + match[0].length];
  const valid = (['.', ','] as const).filter((one) => SPELLINGS[one].test(digits));
  const point = valid.length === 2 ? (usual ?? (digits.includes('.') ? ',' : '.')) : valid[0];
  // "24.01.-25.01." is a span of days, and "24.-" an amount.
  if (!point || digits.length > MAX_DIGITS || (dash && /[.,]\d\d$/.test(digits))) return null;
  // OCR loses small marks. Whether the sums then come out is the test of this repair.
  const lostItsPoint =
    cell.words[0]?.confidence !== undefined &&
    usual !== null &&
    (lead ?? tail) !== undefined &&
    /^\d{3,}$/.test(digits);
  const [units = '', fraction = ''] = (lostItsPoint ? digits.replace(/..$/, `${point}$&`) : digits)
    .split(point)
    .map((part) => part.replace(/\D/g, ''));
  // A date, a time or a code, as 2026-03-02 or 10:30. A price may be followed by its base, as in 12.50/100.
  if (
    /^(?:[-:]\d|[A-Za-z]+\d)/.test(cell.text.slice(end, end + 8)) ||
    (!fraction && /^\/\d/.test(cell.text.slice(end)))
  )
    return null;

  const bracketed = (open || inner === '(') && (close || last === ')') && !percent;
  const negative = minus || inner?.startsWith('-') || trail || (last && last !== ')') || bracketed;
  const size = `${units.replace(/^0+/, '') || '0'}${fraction && `.${fraction}`}`;
  const amount = negative && Number(size) !== 0 ? `-${size}` : size;
  const words = wordsOf({ cell, start, end });
  return {
    cell,
    start,
    end,
    amount,
    value: Number(amount),
    decimals: dash ? 2 : fraction.length,
    percent: percent !== undefined,
    mark: markOf(lead) ?? markOf(tail),
    left: words[0]?.x ?? cell.left,
    right: Math.max(...words.map((word) => word.x + word.width)),
  };
}

/** Whether two amounts are the same, or within `slack` of each other. */
export function same(a: number, b: number, slack = 0): boolean {
  return Math.abs(a - b) <= slack + 0.0005;
}

export function sameSize(a: number, b: number, slack = 0): boolean {
  return same(Math.abs(a), Math.abs(b), slack);
}

export function total(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** An amount that follows from printed ones. It has cents, or three decimals where they have. */
export function amountOf(value: number): Amount {
  return value
    .toFixed(3)
    .replace(/0$/, '')
    .replace(/^-(?=0\.00$)/, '');
}

const MAX_PERCENTAGES = 20;

/** The first few different percentages above zero. */
export function percentagesAmong(figures: Figure[]): number[] {
  const values = figures.filter(({ percent, value }) => percent && value > 0).map(({ value }) => value);
  return [...new Set(values)].slice(0, MAX_PERCENTAGES);
}
