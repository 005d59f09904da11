/** The amounts outside an invoice's lines, each with the role that its label gives it. */
import type { SumWord } from '../languages/language.js';
import { SUM_WORDS } from '../languages/phrases.js';
import { datesIn } from '../page/dates.js';
import { amountOf, type Figure, isMoney, same, sameSize, total } from '../page/figures.js';
import { type Cell, type Row, type Span, textOf, whole } from '../page/layout.js';
import { MARK } from '../page/marks.js';
import type { Print } from '../page/print.js';
import { lettersBeside } from './columns.js';

export type SumRole = Exclude<SumWord, 'excluding' | 'including' | 'filler'>;

export interface Sum {
  figure: Figure;
  /** `null` for an amount with no label that is understood. */
  role: SumRole | null;
  label: Span | null;
  /** How many words of the label are not understood. */
  unknownWords: number;
  /** The percentage beside it. */
  rate: number | null;
  /** It is one of several in a row or column, as in a breakdown by tax rate, so it may be a part of the total. */
  partial: boolean;
}

/** Each line is rounded by itself, so their sum may be a cent or two from a total that was not. */
export const SLACK = 0.02;
const MAX_UNKNOWN_WORDS = 4;
/** How far above its amount a label may be, as a share of the font size. */
const LABEL_ABOVE = 3.6;
const MARKS = new RegExp(String.raw`(?<!\p{L})${MARK}`, 'gu');

function roleOf(words: Set<SumWord>, hasRate: boolean): SumRole | null {
  const has = (...some: SumWord[]): boolean => some.some((word) => words.has(word));
  const first = (['earlier', 'withheld', 'carried', 'aside', 'rounding', 'due'] as const).find((word) => has(word));
  if (first && !(first === 'due' && has('tax') && !has('including', 'gross'))) return first;
  if (has('excluding')) return has('tax') || !has('discount', 'charge') ? 'net' : 'subtotal';
  if (has('paid') && !has('tax')) return 'paid';
  if (has('paid') && !has('total') && has('including')) return 'paid';
  if (has('subtotal')) return has('including', 'gross') ? 'total' : 'subtotal';
  if (has('including') && has('discount', 'charge') && has('total', 'net')) return has('tax') ? 'gross' : 'subtotal';
  if (has('discount') && has('charge')) return 'subtotal';
  if (has('discount')) return 'discount';
  if (has('charge') && !(has('tax') && hasRate)) return 'charge';
  if (has('gross')) return 'gross';
  if (has('including') && has('tax')) return has('total') ? 'gross' : 'tax';
  if (has('net')) return 'net';
  if (has('tax')) return 'tax';
  return has('total') ? 'total' : null;
}

export function understood(label: Span, hasRate: boolean): Pick<Sum, 'role' | 'label' | 'unknownWords'> {
  const text = label.cell.plain.slice(label.start, label.end);
  const phrases = SUM_WORDS.in(text);
  const marks = [...textOf(label).matchAll(MARKS)].map(({ 0: mark, index }) => ({
    start: index,
    end: index + mark.length,
  }));
  const isKnown = (at: number): boolean => [...phrases, ...marks].some(({ start, end }) => at >= start && at < end);
  const unknownWords = [...text.matchAll(/\p{L}{3,}/gu)].filter(({ index }) => !isKnown(index)).length;
  const words = new Set(phrases.flatMap((phrase) => phrase.meanings));
  // In French "report" is what is carried over, but not at the end of "Statistical report".
  if (unknownWords > 0 && phrases[0]?.start !== 0 && /\breport$/.test(text.trim())) words.delete('carried');
  // "VAT included" names the tax, and "Total, VAT included" the gross. "VAT amount included" names the tax again.
  if (phrases[0]?.meanings.some((word) => word === 'tax' || word === 'including') && words.has('including'))
    words.delete('total');
  // "Taxes and fees" and "Tax on shipping" name the tax.
  if (phrases[0]?.meanings.includes('tax') && phrases[0].meanings.length === 1) words.delete('charge');
  // "Invoice total net" names the net, and "Total net TTC" the gross.
  const bases = phrases.flatMap(({ meanings }) => meanings.filter((word) => word === 'net' || word === 'gross'));
  if (bases.at(-1) === 'net' && !words.has('including')) words.delete('gross');
  return { role: unknownWords > MAX_UNKNOWN_WORDS ? null : roleOf(words, hasRate), label, unknownWords };
}

/** The figures that follow one label. */
interface Run {
  labels: Span[];
  figures: Figure[];
}

/** A word of a few letters between two figures, as in "VAT 19% of 400.00 76.00", begins no new label. */
function runsOn(print: Print, row: Row): Run[] {
  const runs: Run[] = [];
  const addText = (span: Span): void => {
    if (!/\p{L}/u.test(textOf(span).replace(MARKS, ''))) return;
    const last = runs.at(-1);
    const isLabel = understood(span, false).role !== null || lettersBeside(print, span) > 4;
    if (last && !(isLabel && last.figures.some((figure) => isMoney(figure) || figure.cell !== span.cell)))
      last.labels.push(span);
    else runs.push({ labels: [span], figures: [] });
  };
  // A total of hours or pieces may stand between a label and its amount.
  const isMeasure = (cell: Cell): boolean =>
    cell !== row.cells.at(-1) &&
    /^[\d.,]+ /.test(cell.text) &&
    MEASURE.test(cell.plain.replace(/^[\d.,]+/, '')) &&
    cell.words.length === 2;
  for (const cell of row.cells.filter((one) => !isMeasure(one))) {
    let start = 0;
    for (const figure of print.figuresIn(whole(cell))) {
      // A rate, or the day of a date, is part of the label around it.
      if (isMoney(figure) || lettersBeside(print, { cell, start: figure.end, end: cell.text.length }) === 0) {
        addText({ cell, start, end: figure.start });
        start = figure.end;
      } else if (!figure.percent) continue;
      if (runs.length === 0) runs.push({ labels: [], figures: [] });
      runs.at(-1)?.figures.push(figure);
    }
    addText({ cell, start, end: cell.text.length });
  }
  return runs.filter((run) => run.figures.length > 0);
}

function labelAbove(print: Print, figure: Figure): Cell | undefined {
  let cell: Cell | undefined = figure.cell;
  for (let steps = 0; cell && steps < 6; steps++) {
    if (!print.figuresIn(whole(cell)).some((one) => !one.percent)) return cell;
    if (lettersBeside(print, whole(cell)) > 2) return undefined;
    cell = print.layout.next(cell, -1, LABEL_ABOVE);
  }
  return undefined;
}

type Labelling = Pick<Sum, 'role' | 'label' | 'unknownWords'>;

const HIGHEST_RATE = 30;
/** Common rates of tax, in percent. An amount that is one of them of another may be tax, whatever its label. */
export const USUAL_RATES = [5, 5.5, 6, 7, 7.7, 8.1, 9, 10, 15, 16, 18, 19, 20, 21, 22, 23, 25];
const MEASURE = /^ ?(?:kg|g|t|m[23]?|l|h|hours|hrs|std|pcs|stk|units|kwh|km|min)\b/;

/** The label nearest to the left of a run's amounts. A short word that is not understood, such as "of", is passed over. */
function labelLeftOf(print: Print, { labels, figures }: Run, last: Figure, hasRate: boolean): Labelling | undefined {
  const before = labels
    .filter((label) => (label.cell === last.cell ? label.start < last.start : label.cell.left < last.left))
    .reverse();
  const offRow =
    before.length === 0
      ? print.layout
          .beside((figures[0] ?? last).cell, -1)
          .slice(0, 1)
          .map(whole)
      : [];
  // In "21.00 VAT" the label follows its amount.
  const following = understood({ ...whole(last.cell), start: last.end }, hasRate);
  if (before.length === 0 && following.role === 'tax' && following.unknownWords === 0) return following;
  return [...before, ...offRow.filter((span) => print.figuresIn(span).every((one) => one.percent))]
    .map((label) => {
      // In "includes 38.71 VAT", the label goes on after its amount.
      const goesOn =
        label.cell === last.cell &&
        label.end <= last.start &&
        [...SUM_WORDS.meaningsIn(label.cell.plain.slice(label.start, label.end))].join() === 'including';
      return understood(goesOn ? { ...label, end: label.cell.text.length } : label, hasRate);
    })
    .find(({ role, label }) => role !== null || (label && lettersBeside(print, label) > 4));
}

/** A row of a breakdown by tax rate shows itself: a rate of one amount is a later one, or two add up to a third. */
function breakdownOf(amounts: Figure[], rates: number[]): { roles: Map<Figure, SumRole>; rate?: number } | undefined {
  for (const [at, base] of amounts.entries()) {
    for (const tax of amounts.slice(at + 1, at + 4).filter(({ value }) => Math.abs(value) < Math.abs(base.value))) {
      const rate = rates.find(
        (one) => one > 0 && one <= HIGHEST_RATE && sameSize((base.value * one) / 100, tax.value, 0.011),
      );
      const gross = amounts.find(
        (one) => one.left > tax.left && tax.value !== 0 && same(base.value + tax.value, one.value),
      );
      if (rate === undefined && !gross) continue;
      const roles = new Map<Figure, SumRole>().set(base, 'net').set(tax, 'tax');
      return { roles: gross ? roles.set(gross, 'total') : roles, rate };
    }
  }
  return undefined;
}

function sumsOf(print: Print, run: Run): Sum[] {
  const percent = [...run.figures, ...run.labels.flatMap((label) => print.figuresIn(label))].find((one) => one.percent);
  const bare = run.figures.filter((figure) => !figure.percent);
  const amounts = bare.some(isMoney) ? bare.filter(isMoney) : bare.slice(-1);
  const last = amounts.at(-1);
  if (!last) return [];

  const left = labelLeftOf(print, run, last, percent !== undefined);
  const headings = amounts.map((figure) => {
    const above = labelAbove(print, figure);
    return above && above !== figure.cell ? understood(whole(above), above.text.includes('%')) : undefined;
  });
  // Totals side by side, each under its own label. They add up as a breakdown does, but their labels say more.
  const isAcross =
    !left && amounts.length > 1 && !percent && headings.filter((one) => one?.role).length >= amounts.length - 1;
  const mayBeBreakdown = !isAcross && !['discount', 'charge', 'aside', 'withheld'].includes(left?.role ?? '');
  const rates = (percent ? [percent] : bare).map(({ value }) => value);
  const breakdown = mayBeBreakdown ? breakdownOf(amounts, rates) : undefined;

  return amounts.map((figure, at) => {
    const headed = headings[at];
    // "Net 30" under "Terms" is a value, and no label of the amount under "Amount due" beside it.
    const isValue = bare.length > amounts.length && headed?.role === 'due';
    const hasOwnLabel =
      left?.role && figure === last && !isValue && !(amounts.length > 1 && left.role === 'tax' && headed?.role);
    // Under "Amount", a row with words of its own is one of a list, such as a list of payments.
    const isHeaded =
      headed?.role &&
      (!left || amounts.length > 1 || (headed.label?.cell.row.cells.length !== 1 && headed.role !== 'total'));
    const labelled = hasOwnLabel || breakdown?.roles.has(figure) ? (left ?? headed) : isHeaded ? headed : undefined;
    const { label = null, unknownWords = 0 } = labelled ?? {};
    const rate =
      percent?.value ?? breakdown?.rate ?? (label && print.figuresIn(label).find((one) => one.percent)?.value) ?? null;
    const isRate =
      labelled === headed &&
      figure.mark === null &&
      figure.value <= HIGHEST_RATE &&
      /^\D*%\D*$/.test(label?.cell.text ?? '');
    const isTerm =
      !isMoney(figure) &&
      labelled?.role === 'net' &&
      (label?.cell === figure.cell || /^net \d+$/.test(label?.cell.plain ?? ''));
    // Neither a rate under "VAT %" nor the days of "Net 30" is an amount.
    const role = breakdown?.roles.get(figure) ?? (isRate || isTerm ? null : labelled?.role) ?? null;

    const below = print.layout.next(figure.cell, 1);
    const isInList =
      print.layout.next(figure.cell, -1, LABEL_ABOVE) !== label?.cell ||
      (below !== undefined && print.figuresIn(whole(below)).some(isMoney) && lettersBeside(print, whole(below)) === 0);
    const partial =
      (amounts.length > 1 && !isAcross) || (labelled === headed && (isInList || (role === 'total' && !isAcross)));
    const standsAlone =
      figure.cell === label?.cell
        ? unknownWords === 0 && (role !== 'tax' || rate !== null)
        : textOf(figure) === figure.cell.text;
    const isCount =
      !isMoney(figure) && (unknownWords > 1 || !standsAlone || figure.amount.length > 8 || /^0\d/.test(textOf(figure)));
    // A list of earlier payments, or of terms, has a date in each row and "Amount" over it.
    const isDated =
      partial && role === 'total' && !isAcross && datesIn(whole(figure.cell.row.cells[0] ?? figure.cell)).length > 0;
    const isAmount = !isCount && !isDated && !MEASURE.test(figure.cell.plain.slice(figure.end));
    const kept = role === 'gross' && partial ? 'total' : role;
    return { figure, role: isAmount ? kept : null, label: label ?? left?.label ?? null, unknownWords, rate, partial };
  });
}

export function sumsOn(print: Print, row: Row): Sum[] {
  return row.apart
    ? []
    : runsOn(print, row)
        .flatMap((run) => sumsOf(print, run))
        .filter((sum) => sum.role !== null || isMoney(sum.figure));
}

export function withRole(sums: Sum[], ...roles: SumRole[]): Sum[] {
  return sums.filter(({ role }) => role !== null && roles.includes(role));
}

/** A total may be printed both by itself and in its parts, so which sums count is a search. This bounds it. */
const MAX_SEARCHED = 7;

/** Every choice among the first few sums that are not zero, the smallest choices first. */
export function subsetsOf(sums: Sum[]): Sum[][] {
  const searched = sums.filter(({ figure }) => figure.value !== 0).slice(0, MAX_SEARCHED);
  const subsets = Array.from({ length: 2 ** searched.length }, (_, bits) =>
    searched.filter((_sum, at) => bits & (1 << at)),
  );
  return subsets.sort((a, b) => a.length - b.length);
}

/** What the tax may be: an amount that is labelled so, or several that follow one another, as its rates do. */
export function taxesIn(sums: Sum[]): number[] {
  const taxes = withRole(sums, 'tax').map(({ figure }) => figure.value);
  const owed = taxes.filter((value) => value !== 0).slice(0, 2 * MAX_SEARCHED);
  const together = owed.flatMap((_, first) =>
    owed.slice(first).map((_value, more) => total(owed.slice(first, first + more + 1))),
  );
  return [...new Set((owed.length > 0 ? [...owed, ...together] : taxes).map((value) => Number(amountOf(value))))];
}

/** Whether a row is one of labels over a row of totals. */
export function headsSums(print: Print, row: Row): boolean {
  if (row.cells.length < 2 || print.figuresOn(row).some((figure) => !figure.percent)) return false;
  const roles = row.cells
    .map((cell) => understood(whole(cell), false))
    .flatMap(({ role, unknownWords }) => (unknownWords === 0 && role) || []);
  return roles.includes('due') || (roles.length >= 2 && roles.length * 2 > row.cells.length);
}

/** The rates that are printed with the tax. Tax in two halves, as in India, is also taken at twice its rate. */
export function ratesIn(sums: Sum[]): number[] {
  const rates = withRole(sums, 'tax').flatMap(({ rate }) => (rate ? [rate] : []));
  return [...new Set([...rates, total(rates)])];
}

/** What the buyer may have to keep back: each amount that is labelled so, and their sums. */
export function withheldIn(sums: Sum[]): number[] {
  return subsetsOf(withRole(sums, 'withheld')).map((some) => total(some.map(({ figure }) => Math.abs(figure.value))));
}

/** Where only the amount due is printed, the gross is that and what was paid. It has the place of the amount due. */
export function unprintedGrosses(sums: Sum[]): Sum[] {
  const due = withRole(sums, 'due').at(-1);
  if (!due || withRole(sums, 'gross', 'total').some(({ partial }) => !partial)) return [];
  return subsetsOf(withRole(sums, 'paid'))
    .slice(1)
    .map((paid) => due.figure.value + total(paid.map(({ figure }) => Math.abs(figure.value))))
    .map((value) => ({ ...due, role: 'total', figure: { ...due.figure, value, amount: amountOf(value) } }));
}

/** What a discount or charge does to the size of the total. One with no known label shows its kind by its sign. */
export function effectOf({ role, figure }: Sum): number {
  return role === null ? figure.value : Math.abs(figure.value) * (role === 'discount' ? -1 : 1);
}
