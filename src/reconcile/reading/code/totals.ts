/** Searches a document's sums for the ways in which its lines, discounts, charges and tax give a printed total. */
import type { Adjustment, Amount, Invoice } from '../../types.js';
import { SUM_WORDS } from '../languages/phrases.js';
import { amountOf, type Figure, same, sameSize, total } from '../page/figures.js';
import { overlap, textOf } from '../page/layout.js';
import {
  effectOf,
  SLACK,
  type Sum,
  type SumRole,
  subsetsOf,
  taxesIn,
  unprintedGrosses,
  withRole,
} from '../printed/sums.js';

export type Totals = Pick<
  Invoice,
  | 'netTotal'
  | 'taxTotal'
  | 'grossTotal'
  | 'prepaid'
  | 'rounding'
  | 'previousBalance'
  | 'amountDue'
  | 'pricesIncludeTax'
  | 'allowances'
  | 'charges'
>;

/** As a share of the total. A larger amount in unknown words is more likely an earlier balance. */
const LARGEST_CHARGE = 0.25;

/** Every set of totals that the lines add up to, the plainest first. `linesTotal` is `null` for an invoice without lines. */
export function totalsFitting(sums: Sum[], linesTotal: number | null): Totals[] {
  const totals = [...withRole(sums, 'gross', 'total').reverse(), ...withRole(sums, 'due')];
  // A total in large type may have no label. It counts where net and tax give it.
  const unlabelled = withRole(sums, 'tax').length > 0 ? sums.filter(({ role }) => role === null).reverse() : [];
  const ends =
    totals.length > 0
      ? [...totals, ...unprintedGrosses(sums)]
      : [...withRole(sums, 'net', 'subtotal').slice(-1), ...withRole(sums, 'paid'), ...unlabelled];
  const grosses = ends
    .filter(({ figure }, at) => ends.findIndex((other) => other.figure.value === figure.value) === at)
    .slice(0, 12);
  const starts =
    linesTotal === null
      ? withRole(sums, 'net', 'subtotal')
          .map(({ figure }) => figure.value)
          .slice(0, 4)
      : [linesTotal];
  const roundings = [undefined, ...withRole(sums, 'rounding').slice(0, 1)];
  const taxes = [...taxesIn(sums), null];
  const found: Totals[] = [];
  for (const { figure: gross, label, role: grossRole } of grosses) {
    const hidesTax = [label?.cell, gross.cell].some((cell) => SUM_WORDS.meaningsIn(cell?.plain ?? '').has('including'));
    // A credit may print its lines with one sign and its totals with the other.
    const sign = gross.value < 0 ? -1 : 1;
    for (const adjustments of subsetsOf(linesTotal === null ? [] : adjustmentsBefore(sums, gross))) {
      for (const start of starts) {
        const base = Math.abs(start) + total(adjustments.map(effectOf));
        for (const tax of taxes) {
          for (const rounding of roundings) {
            const unrounded = Math.abs(gross.value - (rounding?.figure.value ?? 0));
            const isAdded = same(base + Math.abs(tax ?? 0), unrounded, SLACK);
            const isIncluded = !isAdded && linesTotal !== null && tax !== null && same(base, unrounded, SLACK);
            if (grossRole === null ? !isAdded || !tax : !isAdded && !isIncluded) continue;
            const net = isAdded ? base : unrounded - Math.abs(tax ?? 0);
            const printedNet = withRole(sums, 'net', 'subtotal', ...(tax === null ? [] : ['total' as const])).find(
              ({ figure }) => sameSize(figure.value, net, SLACK),
            );
            const listed = (role: SumRole): Adjustment[] =>
              adjustments
                .filter((sum) => (effectOf(sum) < 0 ? 'discount' : 'charge') === role)
                .map((sum) => adjustmentOf(sum, sign));
            found.push({
              netTotal:
                printedNet || tax !== null || !hidesTax
                  ? amountOf(sign * Math.abs(printedNet?.figure.value ?? net))
                  : null,
              taxTotal: tax === null ? null : amountOf(sign * Math.abs(tax)),
              grossTotal: amountOf(gross.value),
              pricesIncludeTax: isIncluded,
              allowances: listed('discount'),
              charges: listed('charge'),
              ...afterGross(sums, gross.value, rounding),
            });
          }
        }
      }
    }
  }
  return found;
}

/**
 * The discounts and charges, and the amounts in unknown words between a subtotal and the total. Without a tax that is
 * understood, an amount that is added may be the tax, so it is left out.
 */
function adjustmentsBefore(sums: Sum[], gross: Figure): Sum[] {
  const first = withRole(sums, 'subtotal', 'net')[0]?.figure.cell.row.index ?? gross.cell.row.index;
  const hasTax = withRole(sums, 'tax').length > 0;
  const unknown = sums.filter(({ role, label, rate, figure: { cell, value } }) => {
    const isBetween = cell.row.index > first && cell.row.index < gross.cell.row.index && overlap(cell, gross.cell) > 0;
    return (
      role === null &&
      label !== null &&
      isBetween &&
      gross.value > 0 &&
      (value < 0 || (hasTax && rate === null && value < gross.value * LARGEST_CHARGE))
    );
  });
  return [...withRole(sums, 'discount', 'charge'), ...unknown];
}

function adjustmentOf({ label, figure }: Sum, sign: number): Adjustment {
  return {
    description:
      label &&
      textOf(label)
        .replace(/[\s:]+$/, '')
        .trim(),
    amount: amountOf(sign * Math.abs(figure.value)),
  };
}

function isRightBeforeDue(sums: Sum[], sum: Sum): boolean {
  const next = sums[sums.indexOf(sum) + 1];
  return (
    withRole(sums, 'paid').length === 0 &&
    next?.role === 'due' &&
    next.figure.cell.row.index === sum.figure.cell.row.index + 1
  );
}

/** What was paid, rounded off or carried over between the gross and the amount due. */
function afterGross(
  sums: Sum[],
  gross: number,
  inGross: Sum | undefined,
): Pick<Totals, 'prepaid' | 'rounding' | 'previousBalance' | 'amountDue'> {
  const amount = (value: number | undefined): Amount | null => (value === undefined ? null : amountOf(value));
  // With no payment, a balance of zero right before the amount due is that of something else, such as crates.
  const dues = withRole(sums, 'due')
    .filter((sum) => sum.figure.value !== 0 || !isRightBeforeDue(sums, sum))
    .map(({ figure }) => figure.value);
  const due = dues.findLast((value) => !sameSize(value, gross)) ?? dues.at(-1);
  const payments = subsetsOf(withRole(sums, 'paid')).map((some) =>
    total(some.map(({ figure }) => Math.abs(figure.value))),
  );
  const stated = {
    prepaid: null,
    rounding: amount(inGross?.figure.value),
    previousBalance: null,
    amountDue: amount(due),
  };
  if (due === undefined) return { ...stated, prepaid: amount(payments.at(-1) || undefined) };

  // A payment in a list of payments may have no label of its own.
  const unlabelled = sums.filter(({ role }) => role === null).map(({ figure }) => Math.abs(figure.value));
  for (const rounding of [undefined, ...withRole(inGross ? [] : sums, 'rounding').map(({ figure }) => figure.value)]) {
    for (const earlier of [undefined, ...withRole(sums, 'earlier').map(({ figure }) => figure.value)]) {
      const owed = Math.abs(gross + (rounding ?? 0) + (earlier ?? 0));
      const paid = [...payments, ...unlabelled].find((value) => sameSize(owed - value, due));
      if (paid === undefined) continue;
      return {
        ...stated,
        prepaid: amount(paid * Math.sign(gross) || undefined),
        rounding: stated.rounding ?? amount(rounding),
        previousBalance: amount(earlier),
      };
    }
  }
  return stated;
}

/** The amounts that the labels alone suggest, for a person to start from when nothing adds up. */
export function totalsLabelled(sums: Sum[]): Totals {
  const largest = (...roles: SumRole[]): number | undefined =>
    withRole(sums, ...roles)
      .map(({ figure }) => figure.value)
      .sort((a, b) => Math.abs(b) - Math.abs(a))[0];
  const [withoutLines] = totalsFitting(sums, null).filter(({ taxTotal }) => Number(taxTotal) !== 0);
  const [net, tax] = [largest('net') ?? largest('subtotal'), largest('tax')];
  const byArithmetic = net && tax ? sums.find(({ figure }) => same(figure.value, net + tax)) : undefined;
  const gross =
    (withRole(sums, 'gross')[0] ?? byArithmetic)?.figure.value ??
    largest('total', 'due') ??
    largest('net', 'subtotal', 'charge', 'paid');
  const amount = (value: number | undefined): Amount | null => (value === undefined ? null : amountOf(value));
  return (
    withoutLines ?? {
      netTotal: amount(net),
      taxTotal: amount(tax),
      grossTotal: amount(gross),
      pricesIncludeTax: false,
      allowances: [],
      charges: [],
      ...afterGross(sums, gross ?? 0, undefined),
    }
  );
}
