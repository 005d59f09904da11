import type { Amount } from '../../types.js';
import { MARK, markOf } from './currency.js';

/** One way to read a number that is printed in a row. */
export class Figure {
  constructor(
    /** Without sign, and without needless zeros. */
    readonly size: string,
    readonly negative: boolean,
    /** The currency code or symbol beside it. */
    readonly mark: string | null,
    /** `part` is a piece of something longer, as in `2 100,00`, `PO-1042` or a date. */
    readonly form: 'cents' | 'money' | 'bare' | 'part',
    readonly row: number,
    readonly start: number,
    readonly end: number,
  ) {}

  get hasCents(): boolean {
    return this.form === 'cents';
  }

  get written(): Amount {
    return `${this.negative ? '-' : ''}${this.size.replace(/^\d+$/, '$&.0').replace(/\.\d$/, '$&0')}`;
  }

  /** Whatever the signs. */
  is(amount: Amount | null): boolean {
    return amount !== null && sizeOf(amount) === this.size;
  }
}

export function sizeOf(amount: Amount): string {
  const [whole = '', fraction = ''] = amount.replace('-', '').split('.');
  return `${whole.replace(/^0+/, '') || '0'}.${fraction.replace(/0+$/, '')}`.replace(/\.$/, '');
}

const SPACED = /(?<![\d.,'/A-Za-z]|\d[-:])[1-9]\d{0,2}(?: \d{3}){1,5}(?:[.,]\d+)?(?!\d|[.,]\d)/g;
const UNSPACED = /\d+(?:[.,']\d+)*|(?<=^|[\s$€£-])\.\d\d(?![\d.,])/g;
const GROUPED = {
  '.': /^(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/,
  ',': /^(?:\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?$/,
};
type Point = keyof typeof GROUPED;

const MARK_BEFORE = new RegExp(`(${MARK})[ \\t]?[-(]?$`);
const MARK_AFTER = new RegExp(`^(?:[.,]-{1,2}|[-)])?[ \\t]?(${MARK})`);
const MINUS_BEFORE = new RegExp(`(?:(?<![\\w-])-|(?:^|\\t|: ?|${MARK} ?)- |${MARK}-)(?:${MARK} ?)?$`);
const MINUS_AFTER = new RegExp(`^(?: ?${MARK})?(?:-(?![\\w-])| -(?:\\t|$)| ?CR\\b)`);
const BRACKET_BEFORE = new RegExp(`\\((?:${MARK} ?)?$`);
const BRACKET_AFTER = new RegExp(`^(?: ?${MARK})?\\)`);

/** Every number in tidied rows, in any local spelling. */
export function findFigures(rows: string[]): Figure[] {
  const points = decimalPoints(rows.join('\n'));
  return rows.flatMap((line, row) => {
    const spaced = [...line.matchAll(SPACED)];
    const inSpaced = new Set(spaced.flatMap(({ 0: token, index }) => Array.from(token, (_, at) => index + at)));
    return [
      ...spaced.flatMap((match) => read(match, row, points, false)),
      ...[...line.matchAll(UNSPACED)].flatMap((match) => read(match, row, points, inSpaced.has(match.index))),
    ];
  });
}

/** `1.234` can be read in two ways. The document's amounts with cents settle it, if they agree. */
function decimalPoints(text: string): Point[] {
  const used = new Set(
    [...text.matchAll(/(?<![.,]\d?)\d([.,])(?:\d\d|-)(?!\d|[.,]\d| ?%)/g)].map((match) => match[1] as Point),
  );
  return used.size === 1 ? [...used] : ['.', ','];
}

function read(match: RegExpExecArray, row: number, points: Point[], isPart: boolean): Figure[] {
  const { 0: token, index: start, input: line } = match;
  if (token.length > 40) return [];
  const end = start + token.length;
  const [before, after] = [line.slice(Math.max(0, start - 12), start), line.slice(end, end + 12)];
  const valid = (['.', ','] as const).filter((point) => GROUPED[point].test(token));
  const mark = markOf(MARK_BEFORE.exec(before)?.[1]) ?? markOf(MARK_AFTER.exec(after)?.[1]);
  const negative =
    MINUS_BEFORE.test(before) || MINUS_AFTER.test(after) || (BRACKET_BEFORE.test(before) && BRACKET_AFTER.test(after));
  const joined = /(\d[-/:]|[A-Za-z][-/]?)$/.test(before) || /^([-/:]\d|[A-Za-z])/.test(after);

  let form: Figure['form'] = 'bare';
  if (isPart || /^ ?%/.test(after)) form = 'part';
  else if (/[.,]\d\d$/.test(token)) form = 'cents';
  else if (mark || /\D/.test(token) || /^[.,:]-/.test(after)) form = 'money';
  else if (joined) form = 'part';

  const sizes = (valid.length === 2 ? points : valid).map((point) =>
    sizeOf(
      token
        .split(point)
        .map((digits) => digits.replace(/\D/g, ''))
        .join('.'),
    ),
  );
  return [...new Set(sizes)].map((size) => new Figure(size, negative, mark, form, row, start, end));
}
