/** Parts a document's rows into its lines, here called items, and the sums around them. */
import { isMoney, sameSize, total } from '../page/figures.js';
import { type Cell, type Row, textOf, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { hasProduct, productsOf } from './arithmetic.js';
import { type Column, columnsUnder, headingsAt, holdsFigures, lettersBeside, type Piece, piecesOf } from './columns.js';
import { lineTotalsOf, withImpliedSums } from './implied.js';
import { figuresIn, type Item } from './item.js';
import { beginsAsItem, kindOf } from './row-kind.js';
import { summedColumns } from './summed.js';
import { effectOf, headsSums, SLACK, type Sum, sumsOn, taxesIn, unprintedGrosses, withRole } from './sums.js';

export interface Body {
  items: Item[];
  /** Every cell of every item. */
  itemCells: Set<Cell>;
  sums: Sum[];
  /** The index of the first row of the headings or items. The rows above it are the document's head. */
  firstRow: number;
}

/** The most that two lines of one item are apart, as a share of the font size. */
const LINE_SPACING = 2.1;
const MAX_GROUP = 40;

/** The rows after this index are the document's foot. A document with no items has none. */
export function lastItemRow({ layout }: Print, { items }: Body): number {
  return items.at(-1)?.row.index ?? layout.rows.length;
}

/** The rows under one set of headings. Those with `amount` each become an item. */
interface Stretch {
  columns: Column[];
  after: Row | undefined;
  isTentative?: boolean;
  rows: { row: Row; pieces: Piece[]; amount: boolean }[];
}

/** Of the ways to find the lines, the plainest with which they add up. If none does, the plainest that finds any. */
export function bodyOf(print: Print): Body {
  const find = (start: Start): Body => withImpliedSums(print, walk(print, start));
  const headed = find('headings');
  if (addsUp(headed)) return headed;
  if (headed.items.length > 0)
    return (
      [find('sections'), withImpliedSums(print, withoutGroups(headed)), find('whole amounts')].find(addsUp) ?? headed
    );
  const guessed = find('product');
  if (addsUp(guessed)) return guessed;
  // A lone row may be the total under an unknown label, if other amounts on the page are unexplained.
  const isLone = ({ items, sums }: Body): boolean =>
    items.length === 1 && sums.filter(({ role, label }) => role === null && label !== null).length > 1;
  return (
    [
      find('amount heading'),
      find('amount'),
      listedAnywhere(print),
      ...summedColumns(print).map((body) => withImpliedSums(print, body)),
    ].find((body) => addsUp(body) && !isLone(body)) ?? guessed
  );
}

/** Whether the lines come to a printed total, with or without the discounts and charges, and the tax. */
function addsUp({ items, sums }: Body): boolean {
  const totals = withRole(sums, 'total', 'gross', 'due');
  const ends = [...(totals.length > 0 ? totals : withRole(sums, 'net', 'subtotal')), ...unprintedGrosses(sums)];
  const taxes = [0, ...taxesIn(sums)];
  const adjusted = (start: number): number[] =>
    [[], withRole(sums, 'discount', 'charge')].map((some) => Math.abs(start) + total(some.map(effectOf)));
  return (
    items.length > 0 &&
    lineTotalsOf(items, sums)
      .flatMap(adjusted)
      .some((net) => taxes.some((tax) => ends.some(({ figure }) => sameSize(net + Math.abs(tax), figure.value, SLACK))))
  );
}

/** A row over or under a group of lines may give their sum, and is then no line itself. */
function withoutGroups(body: Body): Body {
  const amounts = body.items.map((item) => figuresIn(item, 'amount').at(-1)?.value ?? 0);
  const isSumOf = (amount: number, others: number[]): boolean =>
    others.some((_, last) => sameSize(total(others.slice(0, last + 1)), amount));
  // A row with a quantity of its own is a line, and the rows under it are its tiers.
  const hasQuantity = ({ pieces }: Item): boolean =>
    pieces.some(({ column, figures }) => column.roles.join() === 'quantity' && figures.length > 0);
  const isGroup = (item: Item, at: number): boolean =>
    figuresIn(item, 'amount').every((amount) => productsOf(item, amount).length === 0) &&
    [
      hasQuantity(item) ? [] : amounts.slice(at + 1, at + MAX_GROUP),
      amounts.slice(Math.max(0, at - MAX_GROUP), at).reverse(),
    ].some((others) => isSumOf(amounts[at] ?? 0, others));
  return { ...body, items: body.items.filter((item, at) => !isGroup(item, at)) };
}

/** Whether a row is an entry of a plain list: words that label no sum, and then an amount. */
function isListed(print: Print, row: Row): boolean {
  const last = print.figuresOn(row).at(-1);
  const [words, ...others] = row.cells.filter((cell) => lettersBeside(print, whole(cell)) > 4);
  return (
    last !== undefined &&
    isMoney(last) &&
    last.cell === row.cells.at(-1) &&
    words !== undefined &&
    words !== last.cell &&
    others.length === 0 &&
    print.figuresOn(row).every((figure) => figure === last || figure.cell === words || !isMoney(figure)) &&
    sumsOn(print, row).every(({ role, unknownWords }) => role === null || (role === 'aside' && unknownWords > 0))
  );
}

/** The lines of a bill that gives its summary first, and then each service over its own charges and tax. */
function listedAnywhere(print: Print): Body {
  const { rows } = print.layout;
  const items = rows
    .filter((row) => !row.apart && isListed(print, row))
    .map((row): Item => {
      const columns = columnsUnder(print, row);
      return { row, columns, pieces: piecesOf(print, row, columns) };
    });
  const itemCells = new Set(items.flatMap(({ row }) => row.cells));
  const sums = rows.flatMap((row) => sumsOn(print, row)).filter(({ figure }) => !itemCells.has(figure.cell));
  // One amount alone may be the total, under a label that is not understood.
  return { items: items.length > 1 ? items : [], itemCells, sums, firstRow: items[0]?.row.index ?? rows.length };
}

/**
 * What the lines begin at. A product is the first row in which two figures multiply to a third. With `sections` they
 * begin at headings, and any line takes them up again after a total. With `whole amounts` they begin at headings, and
 * an amount needs no cents though others have them.
 */
type Start = 'headings' | 'sections' | 'whole amounts' | 'product' | 'amount heading' | 'amount';

function walk(print: Print, start: Start): Body {
  const guessing = start === 'product' || start === 'amount';
  const { rows } = print.layout;
  const stretches: Stretch[] = [];
  const sums = new Map<Row, Sum[]>();
  const usesCents =
    start !== 'whole amounts' && print.figures.some((figure) => figure.decimals === 2 && !figure.percent);
  let columns: Column[] | undefined;
  let open: Stretch | undefined;

  let undecided: Stretch['rows'] = [];
  let firstHeadings = '';
  let [hasItems, hasTax, isOver, skipTo, firstRow] = [false, false, false, 0, rows.length];

  for (const row of rows) {
    if (row.apart || row.index < skipTo) continue;
    const textOfRow = row.cells.map(({ plain }) => plain).join();
    const isOverSums = hasItems && textOfRow !== firstHeadings && headsSums(print, row);
    const headings = isOver || guessing || isOverSums ? null : headingsAt(print, row, start === 'amount heading');
    if (headings && !hasItems) firstHeadings = textOfRow;
    const isProduct = hasProduct(print.figuresOn(row));
    const isFirst =
      guessing && !columns && (start === 'product' ? isProduct && row.cells.length >= 3 : isListed(print, row));
    if (headings || isFirst) {
      columns = headings?.columns ?? columnsUnder(print, row);
      open = { columns, after: headings?.rows.at(-1), rows: [] };
      const above = rows[row.index - 1];
      if (isFirst && above && columns.length > row.cells.length)
        open.rows.push({ row: above, pieces: piecesOf(print, above, columns), amount: false });
      stretches.push(open);
      if (!hasItems) firstRow = row.index;
      skipTo = row.index + (headings?.rows.length ?? 0);
      if (headings) continue;
    }
    const found = sumsOn(print, row);
    sums.set(row, found);
    if (!columns || isOver) continue;

    const pieces = piecesOf(print, row, columns);
    const kind = isOverSums ? 'total' : kindOf(print, { row, columns, pieces }, found, { isProduct, usesCents });
    // After the subtotal of a section, only a full line takes the lines up again.
    const isFull =
      isProduct ||
      (start === 'sections' && isFlatPrice(pieces)) ||
      (['quantity', 'price', 'description'] as const).every((role) =>
        pieces.some(
          (piece) => piece.column.roles[0] === role && (role !== 'description' || lettersBeside(print, piece) > 2),
        ),
      );
    // The telephone numbers of a footer may stand in the columns too, and so may a table of taxes beside the totals.
    const mayResume =
      !hasTax &&
      (!usesCents || print.figuresOn(row).some(isMoney)) &&
      !found.some(
        ({ role, label, unknownWords }) => role === 'tax' && unknownWords === 0 && label?.cell === row.cells.at(-2),
      );
    if (!open && kind === 'item' && mayResume && (isFull || (start === 'sections' && beginsAsItem(print, pieces)))) {
      open = { columns, after: undefined, rows: [], isTentative: !isFull };
      stretches.push(open);
    }
    if (kind === 'item' || kind === 'total') {
      const isInTable = ({ row: own }: { row: Row }): boolean => {
        const { role, figure } = sums.get(own)?.findLast((sum) => sum.role !== null) ?? {};
        // A discount between two lines belongs to the one above.
        if (figure?.value === 0) return false;
        if (kind === 'item') return role === 'charge';
        const isSetApart = !beginsAsItem(print, pieces) || found.some((sum) => sum.role === 'subtotal');
        const isOnlyOne = !hasItems && undecided.length === 1;
        return (isSetApart || isOnlyOne) && (role === 'charge' || Number(figure?.value) < 0);
      };
      open?.rows.push(...undecided.filter(isInTable));
      undecided = [];
    }
    if (kind === 'undecided') undecided.push({ row, pieces, amount: true });
    else if (kind === 'item' || kind === 'other') open?.rows.push({ row, pieces, amount: kind === 'item' });
    hasItems ||= open?.rows.some(({ amount }) => amount) ?? false;
    if (kind === 'total') {
      // Words and an amount after a subtotal may be tax under an unknown label, unless they have a subtotal of their own.
      if (open?.isTentative && !found.some(({ role }) => role === 'subtotal')) open.rows = [];
      open = undefined;
    }
    if (hasItems && !open) {
      // What follows the invoice's total, such as a copy or a breakdown by day, holds no further lines.
      isOver = found.some(({ role }) => role === 'gross' || role === 'due' || (role === 'total' && hasTax));
      hasTax ||= found.some(({ role }) => role === 'tax');
    }
  }

  for (const stretch of stretches) stretch.rows.sort((a, b) => a.row.index - b.row.index);
  const items = stretches.flatMap(itemsOf);
  const itemCells = new Set(items.flatMap((item) => item.pieces.map((piece) => piece.cell)));
  for (const cell of itemCells) sums.delete(cell.row);
  return { items, itemCells, sums: [...sums.values()].flat(), firstRow };
}

/** Whether a row has one amount both as its price and as its total. */
function isFlatPrice(pieces: Piece[]): boolean {
  const [price, amount] = (['price', 'amount'] as const).map(
    (role) => pieces.find(({ column }) => column.roles.join() === role)?.figures.find(isMoney)?.value,
  );
  return price !== undefined && price === amount;
}

/** The rows between two amounts are parted where they are furthest apart, and else go with the amount above. */
function itemsOf({ columns, after, rows }: Stretch): Item[] {
  const gapAbove = (at: number): number => {
    const [above, row] = [rows[at - 1]?.row ?? after, rows[at]?.row];
    return above && row && above.page === row.page
      ? (row.y - above.y) / (row.cells[0]?.size ?? 1)
      : Number.POSITIVE_INFINITY;
  };
  const amounts = rows.flatMap(({ amount }, at) => (amount ? [at] : []));
  const starts = amounts.map((at, index) => {
    let start = at;
    const isBare = !rows[at]?.pieces.some((piece) => piece.column.roles.includes('description'));
    const least = (amounts[index - 1] ?? -1) + 1;
    for (let cut = at - 1; cut >= least && gapAbove(cut + 1) <= LINE_SPACING; cut--) {
      if (gapAbove(cut) > gapAbove(start) * 1.1 || (isBare && (index === 0 || cut === at - 1))) start = cut;
    }
    return start;
  });
  return amounts.flatMap((at, index) => {
    let end = at + 1;
    while (end < (starts[index + 1] ?? rows.length) && gapAbove(end) <= LINE_SPACING) end++;
    const pieces = rows.slice(starts[index], end).flatMap((one) => one.pieces);
    const row = rows[at]?.row;
    // An amount with nothing beside it is an empty line of a form, or a total without a label.
    const isBlank = pieces.every(
      (piece) =>
        piece.column.roles.includes('position') || !/[\p{L}1-9]/u.test(textOf(piece).replace(/^\d\d?\.?$/, '')),
    );
    return row && !isBlank && pieces.some((piece) => !holdsFigures(piece.column)) ? [{ row, columns, pieces }] : [];
  });
}
