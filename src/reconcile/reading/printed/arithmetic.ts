/** How the figures of one printed line give its amount. */
import { amountOf, type Figure, isMoney, same, sameSize, total } from '../page/figures.js';
import { textOf } from '../page/layout.js';
import { figuresIn, type Item, piecesIn } from './item.js';

export interface Product {
  quantity: Figure;
  price: Figure;
  /** The number of units that the price is for, when it is not one. */
  base: string | null;
  /** What the discount takes off, and the figure that states it as an amount or a percentage. */
  discount: { amount: string; figure: Figure } | null;
}

const PER = /(?:\bper|\bje|\bpro|\bpar|\bpor|\/|preisbasis:?) ?(10|100|1[.,]?000)(?![\d.,])/;
const MAX_FIGURES = 4;

/** Whether `quantity` times `price` is `amount`. A price that is printed rounded stands for all that round to it. */
function multiplies(quantity: number, price: Figure, amount: number, factor = 1): boolean {
  const rounding = (Math.abs(quantity) * factor * 0.5) / 10 ** Math.max(2, price.decimals);
  // A third of an hour is printed as 0.33.
  const isFraction = !same((quantity * 20) % 1, 0) && !same((quantity * 20) % 1, 1);
  const exact = isFraction ? [quantity, Math.round(quantity * 60) / 60] : [quantity];
  return exact.some(
    (one) =>
      same(one, quantity, 0.005) &&
      sameSize(one * price.value * factor, amount, Math.min(rounding, Math.abs(amount) / 100) + 0.005),
  );
}

/** Whether any two figures of a row multiply to a later one, whatever their columns. */
export function hasProduct(figures: Figure[]): boolean {
  const amounts = figures.filter((figure) => !figure.percent).slice(-8);
  return amounts.some((amount, at) =>
    amounts
      .slice(0, at)
      .some((one, first) =>
        amounts
          .slice(first + 1, at)
          .some(
            (other) =>
              amount.value !== 0 &&
              (multiplies(one.value, other, amount.value) || multiplies(other.value, one, amount.value)),
          ),
      ),
  );
}

/** The price bases, such as "per 100", that a line, or the heading of its price, prints. */
function basesOf(item: Item): number[] {
  const texts = [
    ...item.pieces.map((piece) => textOf(piece).toLowerCase()),
    ...item.columns.map((column) => column.heading),
  ];
  const worded = texts
    .flatMap(
      (text) => PER.exec(text.replace('hundred', '100').replace('thousand', '1000'))?.[1]?.replace(/\D/, '') ?? [],
    )
    .map(Number);
  // "Price unit" heads the price of one unit on some invoices, and its base, such as "100 PC", on others.
  const counted = piecesIn(item, 'price').flatMap((piece) => /^(10{1,3}) \p{L}{1,3}$/u.exec(textOf(piece))?.[1] ?? []);
  return [
    ...new Set([1, ...figuresIn(item, 'per').map(({ value }) => value), ...worded, ...counted.map(Number)]),
  ].filter((base) => base > 0);
}

/** A quantity among a line's words, as in "2 x Bolts" or "Bolts x2". */
function countsIn({ pieces }: Item): Figure[] {
  return pieces.slice(0, MAX_FIGURES).flatMap(({ cell, start, end }) => {
    const [, before, after] =
      /^(\d{1,5}) ?[x×] |(?:^| )[x×] ?(\d{1,5})$/.exec(cell.text.slice(start, end).trim()) ?? [];
    const amount = before ?? after;
    const { left, right } = cell;
    return amount
      ? [{ cell, start, end, left, right, amount, value: Number(amount), decimals: 0, percent: false, mark: null }]
      : [];
  });
}

/** Every way in which a quantity and a price in their columns give this amount, the plainest first. */
export function productsOf(item: Item, amount: Figure): Product[] {
  const some = (figures: Figure[]): Figure[] => figures.filter((figure) => figure !== amount).slice(0, MAX_FIGURES);
  // A percentage with a minus is a discount in any column.
  const unheaded = item.pieces.flatMap(({ figures }) => figures.filter(({ percent, value }) => percent && value < 0));
  const discounts = some([...new Set([...figuresIn(item, 'discount'), ...unheaded])]).filter(
    ({ value }) => value !== 0,
  );
  const inColumns = some(figuresIn(item, 'quantity')).filter(({ mark }) => mark === null);
  const quantities = inColumns.length > 0 ? inColumns : countsIn(item);
  const products: Product[] = [];
  for (const base of basesOf(item)) {
    for (const quantity of quantities) {
      for (const price of some(figuresIn(item, 'price')).filter((figure) => figure !== quantity)) {
        const units = quantity.value / base;
        const full = Math.abs(units * price.value);
        const gives = (figure: Figure): boolean => {
          const off = Math.abs(figure.value);
          if (figure === quantity || figure === price) return false;
          if (figure.mark === null && off <= 100 && multiplies(units, price, amount.value, 1 - off / 100)) return true;
          return (
            !figure.percent && [off, off * Math.abs(units)].some((taken) => sameSize(full - taken, amount.value, 0.01))
          );
        };
        const figure = multiplies(units, price, amount.value) ? null : discounts.find(gives);
        if (figure === undefined) continue;
        const taken = Math.round((full - Math.abs(amount.value)) * 100) / 100;
        const discount = figure && { amount: amountOf(taken * Math.sign(amount.value || 1)), figure };
        products.push({ quantity, price, base: base === 1 ? null : String(base), discount });
      }
    }
  }
  // Without headings, the price is the one with more decimals, and else the one on the right.
  const oddness = ({ quantity, price }: Product): number =>
    Number(quantity.decimals > price.decimals && same(price.value % 1, 0)) * 2 + Number(quantity.left > price.left);
  return products.sort((a, b) => oddness(a) - oddness(b));
}

/**
 * The line's amount before tax, where only its quantity and price give it: the line prints no amount, or prints it
 * with tax. It has the place of the last figure that is printed. `rates` are the tax rates of the whole document.
 */
export function unprintedAmountOf(item: Item, rates: number[]): Figure | undefined {
  const last = figuresIn(item, 'amount').findLast(({ cell }) => cell.row === item.row);
  if (!last || productsOf(item, last).length > 0) return undefined;
  const quantity = figuresIn(item, 'quantity').find((figure) => figure !== last && figure.mark === null);
  const price = figuresIn(item, 'price').find((figure) => figure !== quantity);
  if (!quantity || !price) return undefined;

  const full = quantity.value * price.value;
  const discounted = figuresIn(item, 'discount').map(({ value, percent }) =>
    percent ? full * (1 - Math.abs(value) / 100) : full - Math.abs(value),
  );
  const taxes = figuresIn(item, 'tax').map(({ value }) => value);
  const isBeforeTax = (net: number): boolean =>
    [0, ...taxes, ...rates].some((rate) => same(net * (1 + rate / 100), last.value, 0.011)) ||
    taxes.some((tax) => same(net + tax, last.value, 0.011)) ||
    same(
      net +
        total(
          figuresIn(item, 'tax')
            .filter(isMoney)
            .map(({ value }) => value),
        ),
      last.value,
      0.011,
    );
  const net = price === last ? (discounted[0] ?? full) : [...discounted, full].find(isBeforeTax);
  if (net === undefined) return undefined;
  const value = Math.round(net * 100 + 1e-6) / 100;
  return { ...last, value, amount: amountOf(value) };
}

/** The line's tax rate, where its column shows a percentage and not an amount. */
export function taxRateOf(item: Item): Figure | undefined {
  const isRates = item.columns.some(
    ({ roles, heading, known }) => known && roles.join() === 'tax' && /%|rate|satz|taux|aliquota/.test(heading),
  );
  const figures = figuresIn(item, 'tax').filter((figure) =>
    item.pieces.some(
      ({ column, figures: own }) =>
        column.known && own.includes(figure) && (column.roles.length === 1 || column.heading.length > 3),
    ),
  );
  const rates = figures.filter((figure) => figure.percent || (isRates && figure.mark === null && figure.value <= 30));
  // Two rates on one line, such as a state's and a city's, are no single rate.
  return rates.length === 1 && (rates[0]?.percent || figures.length === 1) ? rates[0] : undefined;
}
