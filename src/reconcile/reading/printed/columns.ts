/** The headings over an invoice's lines, and which column each piece of a row stands in. */
import type { ColumnWord } from '../languages/language.js';
import { COLUMN_WORDS, LABELS } from '../languages/phrases.js';
import { type Figure, isMoney } from '../page/figures.js';
import { type Cell, overlap, type Row, type Span, textOf, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';

/** A `margin` is no part of the table. It holds an address, say, that stands beside it. */
export type Role = Exclude<ColumnWord, 'unitPrice' | 'basis'> | 'margin';

export interface Column {
  /** What the column may hold. A heading such as "Price" or an unknown one leaves that to arithmetic. */
  roles: Role[];
  heading: string;
  /** Whether the heading is in a known language. */
  known: boolean;
  left: number;
  right: number;
}

export interface Piece extends Span {
  column: Column;
  /** Empty in a column of words, where a number is part of the text. */
  figures: Figure[];
}

const FIGURE_ROLES: Role[] = ['quantity', 'price', 'per', 'discount', 'tax', 'amount'];
const MAX_HEADING_ROWS = 4;
const MAX_HEADING_WORDS = 6;
const MAX_COLUMNS = 24;
/** In points. */
const UNHEADED_WIDTH = 150;

export function holdsFigures(column: Column): boolean {
  return column.roles.some((role) => FIGURE_ROLES.includes(role));
}

function rolesOf(heading: string): Role[] {
  const words = COLUMN_WORDS.meaningsIn(heading);
  const has = (...some: ColumnWord[]): boolean => some.some((word) => words.has(word));
  const isTotal = has('amount') && /tot|gesamt|summe/.test(heading);
  if (heading.endsWith(':') && LABELS.meaningsIn(heading).has('buyer')) return ['margin'];
  if (has('buyerItem')) return ['buyerItem'];
  if (has('discount') && !has('basis')) return has('tax') ? ['discount', 'tax'] : ['discount'];
  if (
    has('tax') &&
    !has('basis') &&
    (!has('price') || /^tax\w*\W.*fees/.test(heading)) &&
    !(has('quantity') && !heading.startsWith('tax'))
  )
    return ['tax'];
  if (has('quantity') && has('price', 'unitPrice') && / [x×@&] /.test(heading)) return ['price', 'quantity'];
  if (has('unitPrice') || (has('price', 'amount') && has('unit', 'per'))) return ['price'];
  if (has('quantity') && !has('price', 'other') && !has('description')) return ['quantity'];
  if (has('price') && !has('description'))
    return isTotal ? ['amount'] : has('quantity') ? ['price'] : ['price', 'amount'];
  if (has('amount')) return ['amount'];
  const role = (['description', 'item', 'order', 'unit', 'per', 'position', 'other'] as const).find((one) =>
    words.has(one),
  );
  if (role) return [role];

  return /^\W*%\W*$/.test(heading) ? ['tax', 'discount'] : has('basis') ? ['price', 'amount'] : [];
}

function isHeading(cell: Cell): boolean {
  return cell.words.length <= MAX_HEADING_WORDS && rolesOf(cell.plain).length > 0 && !/\p{L} Inc\.$/u.test(cell.text);
}

/**
 * The columns of the headings that begin at a row, which may take several rows. `null` when it is no such row.
 * With `loosely`, a heading for the amounts is enough, as on a bill whose other heading is "Your subscriptions".
 */
export function headingsAt(print: Print, first: Row, loosely: boolean): { columns: Column[]; rows: Row[] } | null {
  const rows: Row[] = [];
  for (const row of print.layout.rows.slice(first.index, first.index + MAX_HEADING_ROWS)) {
    const last = rows.at(-1);
    const isClose = !last || (row.page === last.page && row.y - last.y <= 1.6 * (row.cells[0]?.size ?? 0));
    const hasValues = print.figuresOn(row).some((figure) => isMoney(figure) || textOf(figure) === figure.cell.text);
    // A date or a long number shows a row of facts, such as "Invoice no", that stands close over the headings.
    const isOfFacts = row.cells.some((cell) => /^[\w./-]*\d{3}$/.test(cell.text) && !isHeading(cell));
    const isWordy = row.cells.some((cell) => cell.words.length > 2 * MAX_HEADING_WORDS || /: \S/.test(cell.text));
    const headings = row.cells.filter((cell) => isHeading(cell) || (last && /^[([]|^\W+$|^[A-Z]{3}$/.test(cell.text)));
    if (row.apart || !isClose || hasValues || isOfFacts || isWordy || headings.length * 3 < row.cells.length) break;
    if (last && row.cells.length === 1 && (row.cells[0]?.words.length ?? 0) > 2) break;
    rows.push(row);
  }
  if (!rows.some((row) => (loosely ? row.cells : row.cells.filter(isHeading)).length >= 2)) return null;
  // A sentence or a labelled fact close over the headings is not their first row.
  const hasColon = (row: Row): boolean => row.cells.some(({ text }) => text.endsWith(':'));
  const isOverThem = (row: Row): boolean =>
    row.cells.length > first.cells.length &&
    (hasColon(first) !== hasColon(row) || first.cells.some(({ words }) => words.length > 4));
  if (rows.some(isOverThem)) return null;
  const columns = columnsOf(rows);
  // The words of the lines may have no heading.
  const [start] = columns;
  if (loosely && start?.roles.includes('amount') && start.left > UNHEADED_WIDTH)
    columns.unshift({
      roles: [],
      heading: '',
      known: false,
      left: start.left - 2 * UNHEADED_WIDTH,
      right: start.left - UNHEADED_WIDTH / 2,
    });
  const isList = loosely && columns[0]?.known === false && columns.at(-1)?.roles.includes('amount');
  const has = (role: Role): boolean => columns.some((column) => column.roles.includes(role));
  const namesGoods =
    has('description') || has('quantity') || has('item') || (has('price') && has('amount') && !has('tax'));
  const isOverLines = (namesGoods || isList) && (has('amount') || has('price')) && columns.length <= MAX_COLUMNS;
  return isOverLines ? { columns: completed(columns), rows } : null;
}

function columnsOf(rows: Row[]): Column[] {
  const stacks: { cells: Cell[]; left: number; right: number }[] = [];
  // The fullest row sets the columns. A heading that spans two of them joins the first.
  for (const cell of rows.toSorted((a, b) => b.cells.length - a.cells.length).flatMap((row) => row.cells)) {
    const stack = stacks.find((one) => overlap(one, cell) > 0);
    if (stack) stack.cells.push(cell);
    else stacks.push({ cells: [cell], left: cell.left, right: cell.right });
  }
  return stacks
    .map(({ cells, left, right }) => {
      const heading = cells
        .sort((a, b) => a.row.index - b.row.index)
        .map((cell) => cell.plain)
        .join(' ');
      const roles = rolesOf(heading);
      return { roles, heading, known: roles.length > 0, left, right };
    })
    .sort((a, b) => a.left - b.left);
}

/** A role that no heading names may be in a column with an unknown or a loose heading, as "Amount" for the quantity. */
function completed(columns: Column[]): Column[] {
  const having = (role: Role): Column[] => columns.filter((column) => column.roles.includes(role));
  const offer = (role: Role, candidates: Column[]): void => {
    if (having(role).length === 0) for (const column of candidates) column.roles.push(role);
  };
  const unknown = columns.filter((column) => !column.known);
  const [firstUnknown] = unknown;
  const lastAmount = having('amount').at(-1);
  const loose = having('amount').filter((column) => column !== lastAmount);
  offer('description', having('item').length > 0 && !firstUnknown ? having('item').slice(-1) : unknown.slice(0, 1));
  const open = unknown.filter((column) => column.roles.length === 0);
  offer(
    'amount',
    open.filter((column) => column === columns.at(-1)),
  );
  offer('amount', having('price').slice(-1));
  offer('quantity', [...having('unit'), ...open, ...loose.filter((column) => !column.roles.includes('price'))]);
  offer('price', [...open, ...loose]);
  // Beside a quantity, "Unit" may head the price of one, and so may a lone "Value".
  if (!columns.some(({ roles }) => roles.join() === 'price'))
    for (const { roles } of having('unit')) if (!roles.includes('quantity')) roles.push('price');
  if (having('quantity').length > 0) offer('price', having('amount'));
  // "Price" is the line's amount only where nothing to its right is.
  for (const column of loose) if (column.roles[0] === 'price') column.roles = ['price'];
  return columns;
}

/** Columns for lines that have no headings in a known language, from the first such line. */
export function columnsUnder(print: Print, row: Row): Column[] {
  const columns = row.cells.map((cell): Column => {
    const isFigure = lettersBeside(print, whole(cell)) <= 4 && print.figuresIn(whole(cell)).length > 0;
    const roles: Role[] = isFigure ? ['quantity', 'price', 'amount', 'discount', 'tax'] : ['description'];
    return { roles, heading: '', known: false, left: cell.left, right: cell.right };
  });
  // A line's words may stand in the rows above its figures.
  const [first] = columns;
  if (first && first.left > UNHEADED_WIDTH && columns.every(holdsFigures))
    columns.unshift({ ...first, roles: ['description'], left: 0, right: first.left - UNHEADED_WIDTH / 2 });
  return columns;
}

/** How many letters a span has, apart from those of its figures' currencies. */
export function lettersBeside(print: Print, span: Span): number {
  const count = (text: string): number => text.match(/\p{L}/gu)?.length ?? 0;
  return print.figuresIn(span).reduce((letters, figure) => letters - count(textOf(figure)), count(textOf(span)));
}

type Extent = Span & { left: number; right: number };

/** Columns that stand close together run into one cell. A figure at either end of it may belong to another column. */
function split(print: Print, cell: Cell, columns: Column[]): Extent[] {
  const under = (extent: { left: number; right: number }): Column | undefined =>
    columns.filter((column) => overlap(column, extent) > 0).sort((a, b) => overlap(b, extent) - overlap(a, extent))[0];
  const cuts = new Set([0]);
  for (const figure of print.figuresIn(whole(cell))) {
    const column = under(figure);
    const next = cell.words.find((word) => word.start >= figure.end);
    // A quantity may end just before the description begins.
    const isBefore = ({ roles, left }: Column, at: number): boolean =>
      roles.includes('description') && at > 0 && next !== undefined && figure.right <= left && next.x >= left - 3;
    if (figure.start === 0 && next && !column && columns.some(isBefore)) cuts.add(next.start);
    if (
      !column ||
      column.roles.includes('description') ||
      /(?:\d%? ?\+|\d per) ?$/.test(cell.text.slice(0, figure.start))
    )
      continue;
    const rest = { cell, start: figure.start, end: cell.text.length };
    if (holdsFigures(column) && lettersBeside(print, rest) <= 6) cuts.add(figure.start);
    if (
      figure.start === 0 &&
      next &&
      (under({ left: next.x, right: cell.right }) ?? column) !== column &&
      next.x > column.right - 2
    )
      cuts.add(next.start);
  }
  const starts = [...cuts].sort((a, b) => a - b);
  return starts.map((start, at) => {
    const end = starts[at + 1] ?? cell.text.length;
    const words = cell.words.filter((word) => word.start < end && word.start + word.text.length > start);
    return {
      cell,
      start,
      end,
      left: words[0]?.x ?? cell.left,
      right: Math.max(...words.map((word) => word.x + word.width)),
    };
  });
}

/** A time that is billed, as `2:30` or `2h 30m`, in hours. */
function hoursIn(extent: Extent): Figure[] | undefined {
  const [, hours, minutes] =
    /^(\d{1,3})(?::| ?h ?)([0-5]\d)(?::00| ?(?:h|m|min|Std\.?))?$/.exec(textOf(extent).trim()) ?? [];
  if (!minutes) return undefined;
  const value = Number(hours) + Number(minutes) / 60;
  return [{ ...extent, value, amount: String(Number(value.toFixed(4))), decimals: 0, percent: false, mark: null }];
}

/** Discounts that are taken one after another, as `10+5`, as one percentage. */
function chainIn(extent: Extent): Figure[] | undefined {
  const text = textOf(extent).replace(/[ %]/g, '');
  if (!/^\d\d?(?:[.,]\d\d?)?(?:\+\d\d?(?:[.,]\d\d?)?){1,3}$/.test(text)) return undefined;
  const left = text.split('+').reduce((share, rate) => share * (1 - Number(rate.replace(',', '.')) / 100), 1);
  const value = Number((100 - 100 * left).toFixed(6));
  return [{ ...extent, value, amount: String(value), decimals: 0, percent: true, mark: null }];
}

/** Costs in points of distance. Headings and figures are often aligned differently, so nearness alone misleads. */
const WRONG_KIND = 40;
const SHARED_COLUMN = 60;
/** Figures are set to the right, so one that ends before a heading begins is rarely under it. */
const BEFORE_HEADING = 6;

/** Each piece of a row in its column: the assignment that keeps their order and has the least cost. */
export function piecesOf(print: Print, row: Row, columns: Column[]): Piece[] {
  let paths: { cost: number; pieces: Piece[] }[] = [];
  for (const extent of row.cells.slice(0, 2 * MAX_COLUMNS).flatMap((cell) => split(print, cell, columns))) {
    const figures = print.figuresIn(extent);
    const letters = lettersBeside(print, extent);
    const isFigure = figures[0]?.start === extent.start && letters <= 10;
    const before = paths;
    paths = columns.map((column, at) => {
      const isWrongKind = column.roles.includes('description')
        ? isFigure && letters === 0
        : holdsFigures(column) && !isFigure && letters > 4;
      const distance =
        Math.max(0, -overlap(column, extent)) * (isFigure && extent.right < column.left ? BEFORE_HEADING : 1) +
        Math.min(Math.abs(column.left - extent.left), Math.abs(column.right - extent.right)) / 20;
      const sharing = isFigure && before[at]?.pieces.at(-1)?.figures.length ? SHARED_COLUMN : 5;
      const ways = before
        .slice(0, at + 1)
        .map((path, from) => ({ ...path, cost: path.cost + (from === at ? sharing : 0) }));
      const best = ways.reduce((a, b) => (b.cost < a.cost ? b : a), ways[0] ?? { cost: 0, pieces: [] });
      const own =
        (column.roles.includes('quantity') && hoursIn(extent)) ||
        (column.roles.includes('discount') && chainIn(extent)) ||
        figures;
      const isPackSize = column.roles.join() === 'unit,price' && letters > 0;
      const piece = { ...extent, column, figures: holdsFigures(column) && !isPackSize ? own : [] };
      return { cost: best.cost + distance + (isWrongKind ? WRONG_KIND : 0), pieces: [...best.pieces, piece] };
    });
  }
  return paths.reduce((a, b) => (b.cost < a.cost ? b : a)).pieces.filter(({ column }) => column.roles[0] !== 'margin');
}
