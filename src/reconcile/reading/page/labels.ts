/** The labels on a page, and the values that they stand for. */
import { LABELS, type Label, type Phrase } from '../languages/phrases.js';
import { datesIn } from './dates.js';
import { type Cell, type Found, type Layout, overlap, type Span, textOf, whole } from './layout.js';

export interface Labelled extends Phrase<Label>, Span {
  /** No other word leads into it, as "check-in" does into "date". */
  opens: boolean;
}

/** Reads a value of one kind from the start of a span. */
export type Parser<Value> = (span: Span) => Found<Value> | null;

/** Between a label and its value: a second label after a slash or "and", punctuation, and an aside in brackets. */
const SECOND_LABEL = String.raw`(?:\.? ?[/|&] ?| (?:and|or|und|oder|et|ou|en|y|e) -?)\p{L}[\p{L} .'#-]{2,30}(?=:|$|(?<= date) \d)`;
const ASIDE = String.raw`\((?:[^)]{0,40}\)(?=.)|[^)\d]{0,40}\))[\s.:#]*`;
const BETWEEN = new RegExp(String.raw`^(?:${SECOND_LABEL})?[\s.,':#>=*/·•|)[-]*(?:${ASIDE}|\()?`, 'u');

/** How far under its label a value may be, as a share of the font size. */
const VALUE_BELOW = 3.6;

export class Labels {
  readonly all: Labelled[];
  private readonly byCell: Map<Cell, Labelled[]>;

  constructor(private readonly layout: Layout) {
    this.byCell = new Map(layout.cells.map((cell) => [cell, labelsIn(cell)]));
    for (const cell of layout.cells) this.joinWrapped(cell);
    this.all = [...this.byCell.values()].flat();
  }

  /** In a narrow column, "Date" over "due" is one label. It is then the lower cell's, which is nearer to the value. */
  private joinWrapped(upper: Cell): void {
    const lower =
      /^[^\d:]{1,20}$/.test(upper.plain) && upper.row.cells.length > 1 ? this.layout.next(upper, 1, 1.5) : undefined;
    if (!lower || Math.abs(lower.size - upper.size) > 1 || !/^[^\d]{1,20}$/.test(lower.plain)) return;
    // In a list, "Client" over "Address" are two labels, each with its value beside it.
    const [first, second] = [upper, lower].map((cell) => this.layout.beside(cell, 1)[0]);
    if (first && second && Math.abs(first.left - second.left) < 1 && /\d/.test(second.text)) return;
    const text = `${upper.plain} ${lower.plain}`;
    const [phrase] = LABELS.in(text);
    if (phrase?.start !== 0 || /[a-z]/.test(text.slice(phrase.end)) || phrase.end <= upper.plain.length) return;
    this.byCell.set(upper, [{ ...phrase, ...whole(upper), meanings: [], opens: true }]);
    this.byCell.set(lower, [{ ...phrase, ...whole(lower), opens: true }]);
  }

  in(cell: Cell): Labelled[] {
    return this.byCell.get(cell) ?? [];
  }

  meaning(...meanings: Label[]): Labelled[] {
    return this.all.filter((label) => meanings.some((meaning) => label.meanings.includes(meaning)));
  }

  /** What follows a label in its own cell. It may be empty. */
  rest({ cell, end }: Span): Span {
    // In "Issue date of the invoice:" the title is the label's last word.
    const title = this.in(cell).find((next) => next.start > end && next.meanings.includes('invoice title'));
    const isLastWord =
      title &&
      /^(?: [a-z]{2,5}){0,2} $/.test(cell.plain.slice(end, title.start)) &&
      /^ ?:/.test(cell.text.slice(title.end));
    return after({ cell, start: isLastWord ? title.end : end, end: cell.text.length });
  }

  /** Whether a cell is a label, or begins with one. */
  beginsWithLabel(cell: Cell): boolean {
    const [first] = this.in(cell);
    if (/^[^:\d]{2,40}:(?: |$)/.test(cell.text)) return true;
    if (!first || /[a-z\d]/.test(cell.plain.slice(0, first.start))) return false;
    const rest = textOf(this.rest(first));
    return rest === '' || (first.end - first.start > 2 && /^\S*\d/.test(rest));
  }

  /** The value after a label in its cell or, where the label ends the cell, in the cell beside it or else under it. */
  valueOf<Value>(label: Span, parse: Parser<Value>): Found<Value> | null {
    const rest = this.rest(label);
    if (rest.start < rest.end) return parse(rest);
    const beside = this.layout.beside(label.cell, 1).find((cell) => /[\p{L}\d]/u.test(cell.text));
    const below = this.inBox(label.cell) ?? this.layout.next(label.cell, 1, VALUE_BELOW);
    // A label may go on in the next line, as "Invoice date" does over "/ Delivery date".
    if (below && /^\/ ?\p{L}/u.test(below.text) && !beside) return this.valueOf({ ...whole(below), end: 0 }, parse);
    const [right, under] = [beside, below].map((cell) =>
      cell && (cell.text.startsWith(':') || !this.beginsWithLabel(cell) || /^L?PO ?\d/.test(cell.text))
        ? parse(after(whole(cell)))
        : null,
    );
    // In a row of labels over a row of values, or in two columns of them, the cell beside has a label of its own above.
    const over = right && under && this.layout.next(right.cell, -1);
    if (!over) return right ?? under ?? null;
    const hasOwnLabel = this.beginsWithLabel(over) && !/\d/.test(over.text);
    // The cell beside may also be a line of an address, and then the line over it has no label on its left.
    const isInBlock =
      under.end - under.start === under.cell.text.length &&
      !label.cell.text.endsWith(':') &&
      [over.left - right.cell.left, under.cell.left - label.cell.left].every((offset) => Math.abs(offset) < 1) &&
      !this.layout.beside(over, -1).some((cell) => overlap(cell, label.cell) > 0 && this.beginsWithLabel(cell));
    return hasOwnLabel || isInBlock ? under : right;
  }

  /** In a form of boxes, a label stands at the top left of its box, and its value may stand at the bottom right. */
  private inBox(label: Cell): Cell | undefined {
    const { cells, index, y } = label.row;
    const [next, row] = [cells[cells.indexOf(label) + 1], this.layout.rows[index + 1]];
    if (!next || !row || Math.abs(row.y - y) > 2 * label.size || !this.beginsWithLabel(next)) return undefined;
    const [value, other] = row.cells.filter(({ left, right }) => right > label.left && left < next.left);
    return value && !other && value.right < next.left && next.left - value.right < 3 * label.size ? value : undefined;
  }

  values<Value>(labels: Labelled[], parse: Parser<Value>): Found<Value>[] {
    return labels.flatMap((label) => this.valueOf(label, parse) ?? []);
  }
}

function after(span: Span): Span {
  return { ...span, start: span.start + (BETWEEN.exec(textOf(span))?.[0].length ?? 0) };
}

function labelsIn(cell: Cell): Labelled[] {
  return LABELS.in(cell.plain).map((phrase) => ({
    ...phrase,
    cell,
    opens: !/(?:^|[^\w/-])\p{L}+[ .'-]{1,2}$/u.test(cell.plain.slice(Math.max(0, phrase.start - 30), phrase.start)),
  }));
}

/** A parser for what a pattern matches at the start of a span. */
export function matching(pattern: RegExp): Parser<string> {
  return (span) => {
    const value = pattern.exec(textOf(span))?.[0];
    return value ? { ...span, end: span.start + value.length, value } : null;
  };
}

const TOKEN = String.raw`[\p{L}\d](?:[\p{L}\d/\\_.-]{0,40}[\p{L}\d])?`;
const WITH_DIGIT = String.raw`(?=\S{0,40}\d)${TOKEN}`;
/** Alone, it may be in pieces, as "RE 2026 / 17". In a sentence it is one word, or capitals and one word. */
const IDENTIFIER = new RegExp(
  String.raw`^(?:[A-Z]{1,5}(?: | ?[-/] ?))?${WITH_DIGIT}(?:(?:(?: | ?[-/] ?)[A-Z]{0,3}\d{1,8}){1,3}$|(?![\p{L}\d%@]|,\d))`,
  'u',
);
const DATE_OR_AMOUNT = /^(?:\d\d?[./-]\d\d?[./-](?:\d\d|(?:19|20)\d\d)|(?:19|20)\d\d-[01]\d-[0-3]\d|\d+\.\d\d)$/;

/** The number of an invoice, an order or a customer. */
export const identifier: Parser<string> = (span) => {
  // In "1983 / 12/01/2023" a date follows the number.
  const date = datesIn(span).find(({ start }) => span.cell.text.slice(span.start, start).endsWith(' '));
  const parsed = matching(IDENTIFIER)(span);
  const found = date && parsed && parsed.end > date.start ? matching(IDENTIFIER)({ ...span, end: date.start }) : parsed;
  if (!found || DATE_OR_AMOUNT.test(found.value)) return null;
  // "12 Main Street" and "2 March 2026" begin with no identifier.
  const isPlainNumber = /^\d+$/.test(found.value) && found.value.length < 6;
  const next = span.cell.plain.slice(found.end, span.end);
  return isPlainNumber && /^[.,]? [a-z]/.test(next) && LABELS.in(next)[0]?.start !== next.search(/[a-z]/)
    ? null
    : found;
};

/** The rest of a cell, as it stands. */
export const anyText: Parser<string> = matching(/^.{1,300}/);
