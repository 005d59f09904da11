/** What arithmetic adds to the labels of the sums, such as a tax that is printed only as a rate and that the total bears out. */
import { SUM_WORDS } from '../languages/phrases.js';
import { amountOf, type Figure, isMoney, percentagesAmong, same, sameSize, total } from '../page/figures.js';
import { overlap, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { taxRateOf, unprintedAmountOf } from './arithmetic.js';
import { figuresIn, type Item } from './item.js';
import type { Body } from './items.js';
import { effectOf, ratesIn, type Sum, type SumRole, subsetsOf, taxesIn, understood, withRole } from './sums.js';

/** Each line's amount by its first column of amounts, or by its quantity and price where that column has the tax too. */
function netsOf(items: Item[], sums: Sum[]): number[] {
  const rates = ratesIn(sums);
  return items.map((item) => (unprintedAmountOf(item, rates) ?? figuresIn(item, 'amount')[0])?.value ?? 0);
}

/** What the lines may come to: before tax, and as their last column prints them. */
export function lineTotalsOf(items: Item[], sums: Sum[]): number[] {
  const printed = items.map(
    (item) => figuresIn(item, 'amount').findLast(({ cell }) => cell.row === item.row)?.value ?? 0,
  );
  return [...new Set([total(netsOf(items, sums)), total(printed)])];
}

/** The percentages under the lines that have this label and no amount. */
function percentagesOf(print: Print, { items, itemCells }: Body, role: SumRole): Figure[] {
  const end = items.at(-1)?.row.index ?? 0;
  return print.figures
    .filter(({ percent, value, cell }) => percent && value !== 0 && cell.row.index > end && !itemCells.has(cell))
    .filter(({ cell }) =>
      [cell, ...print.layout.beside(cell, -1).slice(0, 1)].some((one) => understood(whole(one), true).role === role),
    )
    .slice(0, 3);
}

/** A sum that is not printed. Its place is that of the figure which it follows from. */
function implied(role: SumRole, from: Figure, exact: number): Sum {
  const value = Math.round(exact * 100 + 1e-6) / 100;
  const figure = { ...from, value, amount: amountOf(value), decimals: 2, percent: false };
  return { figure, role, label: null, unknownWords: 0, rate: null, partial: false };
}

/** Some invoices call the sum before tax the gross, and the sum to pay the net. */
function withNetAndGrossInOrder(sums: Sum[]): Sum[] {
  const [gross, net] = [withRole(sums, 'gross')[0], withRole(sums, 'net').at(-1)];
  const isReversed =
    gross &&
    net &&
    taxesIn(sums).some((tax) => tax > 0 && gross.figure.value > 0 && same(gross.figure.value + tax, net.figure.value));
  return isReversed
    ? sums.map((sum) => (sum === gross ? { ...sum, role: 'subtotal' } : sum === net ? { ...sum, role: 'gross' } : sum))
    : sums;
}

/** Where no total has a label, an amount in large type with no words, under a subtotal, is the total. */
function withLargeTotal({ layout }: Print, sums: Sum[]): Sum[] {
  const subtotal = withRole(sums, 'subtotal').at(-1);
  if (!subtotal || withRole(sums, 'total', 'gross', 'due').some(({ figure }) => figure.value !== 0)) return sums;
  const large = sums
    .slice(sums.indexOf(subtotal))
    .find(
      ({ role, label, figure }) =>
        !role && !label && layout.isLarge(figure.cell) && overlap(figure, subtotal.figure) > 0,
    );
  return sums.map((sum) => (sum === large ? { ...sum, role: 'total', partial: false } : sum));
}

/** Where a page has no other sum, an amount with no words that several lines come to is the total. */
function withBareTotal({ items, sums }: Body): Sum[] {
  const [sum, other] = sums;
  const isTotal =
    sum &&
    !other &&
    !sum.role &&
    !sum.label &&
    items.length > 1 &&
    lineTotalsOf(items, []).some((added) => same(added, sum.figure.value));
  return isTotal ? [{ ...sum, role: 'total', partial: false }] : sums;
}

const ROUNDED = /round|arrondi|gerundet|afgerond|redondead|arrotondat/;

/** A "Rounded total" after the gross is what is due, and what lies between them is its rounding. */
function withRoundedTotal(sums: Sum[]): Sum[] {
  const [gross, rounded] = withRole(sums, 'gross', 'total').slice(-2);
  if (!gross || !rounded || !ROUNDED.test(rounded.label?.cell.plain ?? '')) return sums;
  const rounding = rounded.figure.value - gross.figure.value;
  if (same(rounding, 0) || Math.abs(rounding) >= 1) return sums;
  const unprinted = withRole(sums, 'rounding').length === 0 ? [implied('rounding', rounded.figure, rounding)] : [];
  return sums.flatMap((sum) => (sum === rounded ? [...unprinted, { ...sum, role: 'due' }] : [sum]));
}

/** What is due on early payment, and the discount for it, are no sums of the invoice. */
function withoutCashDiscount(print: Print, sums: Sum[]): Sum[] {
  const gross = withRole(sums, 'gross', 'total').reduce((most, { figure }) => Math.max(most, figure.value), 0);
  const discounts = percentagesAmong(
    print.figures.filter(({ percent, cell }) => percent && SUM_WORDS.meaningsIn(cell.plain).has('aside')),
  ).map((rate) => (gross * rate) / 100);
  const isEarly = ({ role, figure }: Sum): boolean =>
    (role === null || role === 'due') &&
    discounts.some((off) => sameSize(figure.value, role === null ? off : gross - off, 0.011));
  return sums.map((sum) => (isEarly(sum) ? { ...sum, role: 'aside' } : sum));
}

/** Adds a discount or tax that has no amount of its own, if the lines come to a printed total with it. */
export function withImpliedSums(print: Print, body: Body): Body {
  const { items } = body;
  const sums = withoutCashDiscount(
    print,
    withRoundedTotal(withNetAndGrossInOrder(withLargeTotal(print, withBareTotal(body)))),
  );
  const nets = netsOf(items, sums);
  const start = total(nets);
  const discounts = withRole(sums, 'discount').length > 0 ? [] : percentagesOf(print, body, 'discount');
  const onLines = items.flatMap(({ pieces }) =>
    pieces
      .filter(({ column }) => column.known && column.roles.join() === 'tax')
      .flatMap(({ figures }) => figures.filter(isMoney)),
  );
  const lineRates = items.map(taxRateOf);
  const lineRate = lineRates.find((rate) => rate && rate.value > 0);
  const printedTaxes = taxesIn(sums);
  const rates = printedTaxes.length > 0 ? [] : percentagesOf(print, body, 'tax');
  const anyRates = percentagesAmong(print.figures);
  const taxesOn = (net: number): Sum[] =>
    printedTaxes.length > 0
      ? []
      : [
          // An amount in words that are not understood is the tax if a printed rate gives it.
          ...sums
            .filter(
              ({ role, figure }) =>
                role === null && anyRates.some((rate) => same((net * rate) / 100, figure.value, 0.011)),
            )
            .map(({ figure }) => implied('tax', figure, figure.value)),
          ...rates.map((rate) => implied('tax', rate, (net * rate.value) / 100)),
          ...onLines.slice(0, 1).map((first) => implied('tax', first, total(onLines.map(({ value }) => value)))),
          ...(lineRate
            ? [implied('tax', lineRate, total(nets.map((one, at) => (one * (lineRates[at]?.value ?? 0)) / 100)))]
            : []),
        ];

  const ends = withRole(sums, 'gross', 'total', 'due');
  const isTotal = (value: number): boolean => ends.some(({ figure }) => same(figure.value, value, 0.011));
  for (const discount of [
    [],
    ...discounts.map((rate) => [implied('discount', rate, (start * Math.abs(rate.value)) / 100)]),
  ]) {
    for (const others of subsetsOf(withRole(sums, 'discount', 'charge'))) {
      const net = start + total([...discount, ...others].map(effectOf));
      const tax = taxesOn(net).find(({ figure }) => figure.value > 0 && isTotal(net + figure.value));
      if (tax || [0, ...printedTaxes].some((one) => isTotal(net + one)))
        return { ...body, sums: [...sums, ...discount, ...(tax ? [tax] : [])] };
    }
  }
  return { ...body, sums };
}
