import type { Amount } from '../../types.js';
import { type Figure, findFigures, sizeOf } from './figures.js';
import { fold, tidy } from './text.js';

/** No printed row is this long. Breaking one keeps the work on each row, and so on the whole, linear. */
const ROW = /.{1,1000}\S{0,100}/g;

/** A document's text, indexed once so that each of thousands of values is a look-up. */
export class Page {
  readonly tidied: string;
  readonly folded: string;
  /** Folded. Positions in a row are those of its figures. */
  readonly rows: string[];
  readonly amountsWithCents: number;
  private readonly bySize = new Map<string, Figure[]>();
  private readonly byRow = new Map<number, Figure[]>();

  constructor(text: string) {
    this.tidied = (tidy(text).replace(/[ßẞ]/g, 'ss').match(ROW) ?? []).join('\n');
    this.folded = fold(this.tidied);
    this.rows = this.folded.split('\n');
    const figures = findFigures(this.tidied.split('\n'));
    this.amountsWithCents = figures.filter((figure) => figure.hasCents).length;
    for (const figure of figures) {
      add(this.bySize, figure.size, figure);
      add(this.byRow, figure.row, figure);
    }
  }

  /** Wherever this amount is printed, with either sign. */
  figuresOf(amount: Amount): Figure[] {
    return this.bySize.get(sizeOf(amount)) ?? [];
  }

  figuresIn(row: number): Figure[] {
    return this.byRow.get(row) ?? [];
  }

  hasNumber(amount: Amount): boolean {
    return this.figuresOf(amount).length > 0;
  }
}

function add<Key>(index: Map<Key, Figure[]>, key: Key, figure: Figure): void {
  const figures = index.get(key);
  if (figures) figures.push(figure);
  else index.set(key, [figure]);
}
