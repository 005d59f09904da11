/** Finds lines by arithmetic alone: amounts, one over another, that come to a total under them. */
import { type Figure, isMoney, same, total } from '../page/figures.js';
import { overlap, type Row, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { columnsUnder, lettersBeside, piecesOf } from './columns.js';
import type { Item } from './item.js';
import type { Body } from './items.js';
import { type Sum, sumsOn, withRole } from './sums.js';

const MAX_TOTALS = 4;

/** One body for each total that a column comes to. A row with no words, or that is plainly a sum, is no line. */
export function summedColumns(print: Print): Body[] {
  const { rows } = print.layout;
  const sums = rows.flatMap((row) => sumsOn(print, row));
  const isPlain = ({ role, unknownWords, partial }: Sum): boolean =>
    role !== null && !partial && (unknownWords === 0 || role === 'total');
  const ofSums = new Set(sums.filter(isPlain).map(({ figure }) => figure.cell.row));
  const priced = rows.filter(
    (row) =>
      !row.apart &&
      !ofSums.has(row) &&
      print.figuresOn(row).some(isMoney) &&
      row.cells.some((cell) => lettersBeside(print, whole(cell)) > 4 && cell !== row.cells.at(-1)),
  );
  return withRole(sums, 'net', 'subtotal', 'total', 'gross')
    .filter(({ figure }) => figure.value !== 0 && !priced.includes(figure.cell.row))
    .slice(0, MAX_TOTALS)
    .flatMap(({ figure }) => {
      const above = priced.filter((row) => row.index < figure.cell.row.index);
      const items = columnThatSums(print, above, figure.value).map((amount) => itemWith(print, amount));
      const itemCells = new Set(items.flatMap(({ row }) => row.cells));
      const others = sums.filter((sum) => !itemCells.has(sum.figure.cell));
      return items[0] ? [{ items, itemCells, sums: others, firstRow: items[0].row.index }] : [];
    });
}

/** An amount in each of the rows, all in one column. The rightmost column is tried first. */
function columnThatSums(print: Print, rows: Row[], value: number): Figure[] {
  const amountsOn = (row: Row): Figure[] => print.figuresOn(row).filter(isMoney);
  // A negative amount may be a payment, and one that two others of its row add up to has its tax in it.
  const isCharge = (amount: Figure): boolean => {
    const others = amountsOn(amount.cell.row).filter((other) => other !== amount && other.value !== 0);
    return (
      amount.value >= 0 && (others.length < 2 || !same(total(others.slice(-2).map((one) => one.value)), amount.value))
    );
  };
  const columns = rows
    .slice(-1)
    .flatMap(amountsOn)
    .reverse()
    .map((last) => rows.flatMap((row) => amountsOn(row).findLast((amount) => overlap(amount, last) > 0) ?? []));
  return (
    columns.find(
      (amounts) =>
        amounts.length === rows.length &&
        amounts.every(isCharge) &&
        same(total(amounts.map((one) => one.value)), value),
    ) ?? []
  );
}

function itemWith(print: Print, amount: Figure): Item {
  const { row } = amount.cell;
  const columns = columnsUnder(print, row).map((column) =>
    overlap(column, amount) > 0 ? column : { ...column, roles: column.roles.filter((role) => role !== 'amount') },
  );
  return { row, columns, pieces: piecesOf(print, row, columns) };
}
