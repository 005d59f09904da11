/** What a row under the headings is: a line, a total, or something between them. */
import { SUM_WORDS } from '../languages/phrases.js';
import { type Figure, isMoney } from '../page/figures.js';
import { textOf } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { productsOf, unprintedAmountOf } from './arithmetic.js';
import { holdsFigures, lettersBeside, type Piece, type Role } from './columns.js';
import type { Item } from './item.js';
import { type Sum, understood } from './sums.js';

function wordsAmong(print: Print, pieces: Piece[]): Piece | undefined {
  return pieces.find((piece) => lettersBeside(print, piece) > 2);
}

/** Whether a row's first words stand where a line's description begins. */
export function beginsAsItem(print: Print, pieces: Piece[]): boolean {
  const words = wordsAmong(print, pieces);
  return (
    words !== undefined && !holdsFigures(words.column) && words.cell.left < words.column.left + 3 * words.cell.size
  );
}

/** Whether a figure is the last of several groups of digits, as in the IBAN of a footer. */
function isAccountNumber({ cell }: Figure): boolean {
  return /\d{4} \d{4} \d/.test(cell.text);
}

function isOnlyTotal(words: Piece): boolean {
  const { role, unknownWords } = understood(words, false);
  return role === 'total' && unknownWords === 0 && words.cell.plain.startsWith('total');
}

/** Whether a row is a word for tax, with a rate where the amounts stand. */
function isRateOfTax(words: Piece, pieces: Piece[]): boolean {
  const { role, unknownWords } = understood(words, true);
  const hasRate = pieces.some(({ column, figures }) => column.roles.includes('amount') && figures[0]?.percent);
  return hasRate && role === 'tax' && unknownWords === 0;
}

/** An `undecided` row is a charge or discount that begins where a line does. What follows it shows whether it is one. */
export function kindOf(
  print: Print,
  item: Item,
  sums: Sum[],
  { isProduct, usesCents }: { isProduct: boolean; usesCents: boolean },
): 'item' | 'total' | 'adjustment' | 'undecided' | 'other' {
  const { pieces } = item;
  const figuresOf = (role: Role): Figure[] =>
    pieces
      .filter(
        (piece) => piece.column.roles.includes(role) && lettersBeside(print, piece) <= (role === 'quantity' ? 12 : 4),
      )
      .flatMap((piece) => piece.figures.filter((figure) => !figure.percent));
  const amount = figuresOf('amount').at(-1);
  const hasQuantity = figuresOf('quantity').some((figure) => figure !== amount);
  const isAmount = amount !== undefined && (isMoney(amount) || !usesCents || (hasQuantity && !isAccountNumber(amount)));
  const words = wordsAmong(print, pieces);
  const isAligned = beginsAsItem(print, pieces);

  const sum = sums.findLast(({ role, label }) => role !== null && label?.cell.row === pieces[0]?.cell.row);
  // A row that says only "Total" may add up the quantities too.
  const isCalledTotal =
    words && pieces.every((piece) => piece === words || lettersBeside(print, piece) === 0) && isOnlyTotal(words);
  if (isAmount && isCalledTotal) return 'total';
  if (isAmount && hasQuantity && (isProduct || (amount.value !== 0 && productsOf(item, amount).length > 0)))
    return 'item';
  if (isAmount && hasQuantity && figuresOf('price').some((price) => price !== amount) && unprintedAmountOf(item, []))
    return 'item';
  // "Including a levy of 4.24" under a line is part of that line's amount.
  const isPart =
    words &&
    !sum &&
    SUM_WORDS.in(words.cell.plain).some(({ start, meanings }) => start === 0 && meanings.includes('including'));
  // A line may give a second tax in a row of its own, within its columns for tax.
  const isFurtherTax = !isAmount && pieces.length > 2 && pieces.every(({ column }) => column.roles.join() === 'tax');
  if (isPart || isFurtherTax) return 'other';
  if (!amount && words && pieces.length === 2 && isRateOfTax(words, pieces)) return 'adjustment';
  if (sum?.role === 'carried' && !(hasQuantity && sum.unknownWords > 0)) return 'adjustment';
  if (sum?.role === 'discount' || sum?.role === 'charge') {
    const isNumbered =
      hasQuantity || pieces.some((piece) => piece.column.roles.includes('position') && /^\d+\.?$/.test(textOf(piece)));
    // A note may stand where lines begin, beside a label that stands with the totals.
    const isOwn =
      isAligned &&
      !pieces.some(
        ({ cell, column }) => cell === sum.label?.cell && cell !== words?.cell && !column.roles.includes('description'),
      );
    // "Extra SMS credits" has a word for a discount, but also a tax of its own.
    const isTaxed = pieces.some(({ column, figures }) => column.roles.join() === 'tax' && figures.length > 0);
    const isWorded = isOwn && sum.unknownWords > 1 && (sum.role === 'charge' || (isTaxed && sum.figure.value > 0));
    if (!isAmount)
      return sum.unknownWords === 0 && sum.label?.cell !== sum.figure.cell && pieces.length === 2
        ? 'adjustment'
        : 'other';
    const isPriced = pieces.some(
      ({ column, figures }) =>
        column.roles.join() === 'price' && figures.some(({ value }) => value === amount.value && value > 0),
    );
    if (isNumbered || isWorded || isPriced || (isOwn && isTaxed && amount.value < 0)) return 'item';
    return isOwn ? 'undecided' : 'adjustment';
  }
  const isPlain =
    sum &&
    (sum.unknownWords === 0 ||
      (isAmount &&
        !hasQuantity &&
        (!isAligned || (sum.rate !== null && sum.role !== 'due') || sum.role === 'subtotal')));
  if (isPlain) return 'total';
  if (!isAmount) return 'other';
  // An amount whose only words stand among the figures is a total in words that are not understood.
  const isAmongFigures =
    words !== undefined &&
    !pieces.some((piece) => piece.column.roles.includes('description') && lettersBeside(print, piece) > 2) &&
    item.columns.some(
      (column) =>
        holdsFigures(column) &&
        column.left <= words.column.left &&
        (column === words.column ||
          item.columns.some(({ roles, left }) => roles.includes('description') && left < column.left)),
    );
  return isAmongFigures && !hasQuantity ? 'total' : 'item';
}
