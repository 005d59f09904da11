/** Checks the totals in both directions: each must be printed in its role, and each printed one must be accounted for. */
import type { Amount, Invoice } from '../../types.js';
import { amountOf, type Figure, isMoney, percentagesAmong, same, sameSize, total } from '../page/figures.js';
import { currenciesOf, MARK, markOf } from '../page/marks.js';
import type { Print } from '../page/print.js';
import {
  type Sum,
  type SumRole,
  subsetsOf,
  taxesIn,
  USUAL_RATES,
  unprintedGrosses,
  withheldIn,
  withRole,
} from '../printed/sums.js';
import type { Survey } from '../printed/survey.js';
import type { Proof } from './proof.js';

/** How far sums may differ, which is as far as matching allows. A scan is allowed nothing, since a difference may be a misread digit. */
const SLACK = 0.05;
const HIGHEST_TAX_RATE = 0.3;

const MARK_AT_END = new RegExp(String.raw`(?<!\p{L})(${MARK})\W*$`, 'u');

function size(amount: Amount | null | undefined): number {
  return Math.abs(Number(amount ?? 0));
}

/** A total may be restated in a second currency, which is no sum of the invoice. */
export function sumsIn(sums: Sum[], currency: string | null): Sum[] {
  return sums.filter(({ figure, label }) => {
    const mark = figure.mark ?? markOf(MARK_AT_END.exec(label?.cell.text ?? '')?.[1]);
    return mark === null || currency === null || currenciesOf(mark).includes(currency);
  });
}

/** A total that is more than the invoice, as it was read, can explain. */
export function higherTotal(sums: Sum[], invoice: Invoice): Sum | undefined {
  const billed =
    Math.max(size(invoice.grossTotal), size(invoice.amountDue), size(invoice.netTotal)) +
    size(invoice.rounding) +
    SLACK;
  const deductions = [
    invoice.prepaid,
    ...invoice.allowances.map(({ amount }) => amount),
    ...invoice.lines.flatMap(({ discount, amount }) => [discount, Number(amount) < 0 ? amount : null]),
  ];
  // A total before deductions may include the tax on them.
  const beforeDeductions = billed + total(deductions.map(size)) * (1 + HIGHEST_TAX_RATE);
  return withRole(sums, 'due', 'gross', 'total').find(
    ({ role, figure }) => Math.abs(figure.value) > (role === 'due' ? billed : beforeDeductions),
  );
}

export function checkTotals(survey: Survey, invoice: Invoice, proof: Proof): void {
  if (invoice.grossTotal === null) return;
  const sums = sumsIn(survey.sums, invoice.currency);
  const gross = checkPlaces(survey, sums, invoice, proof);
  checkArithmetic(survey, sums, invoice, proof);
  checkNothingLeftOut(survey, sums, invoice, gross, proof);
}

function checkPlaces({ print, items }: Survey, sums: Sum[], invoice: Invoice, proof: Proof): Sum | undefined {
  const { grossTotal, netTotal, taxTotal } = invoice;
  /** Where no label is understood, an amount may stand in any place that no label claims. */
  const find = (amount: Amount | null, ...roles: SumRole[]): Sum | undefined => {
    const equal = sums.filter(({ figure }) => same(Math.abs(figure.value), size(amount)));
    return (
      roles.map((role) => equal.findLast((sum) => sum.role === role)).find(Boolean) ??
      equal.findLast(({ role }) => role === null)
    );
  };
  const require = (path: string, name: string, amount: Amount | null, ...roles: SumRole[]): void => {
    const found = amount === null ? undefined : find(amount, ...roles);
    if (found || size(amount) !== 0)
      proof.require(path, name, amount ?? '', found?.figure, withRole(sums, ...roles).at(-1)?.figure.amount);
  };

  const ends = withRole(sums, 'gross', 'total', 'due');
  // With no tax and no other total, the net is the gross.
  const gross =
    ends.length > 0
      ? (find(grossTotal, 'gross', 'total', 'due') ??
        unprintedGrosses(sums).find(({ figure }) => same(figure.value, Number(grossTotal))))
      : find(grossTotal, 'net', 'subtotal', 'paid');
  const isProved = size(taxTotal) > 0 && netTotal !== null;
  const fits = gross && (gross.role !== null || ends.length === 0 || isProved);
  proof.require('grossTotal', 'total', grossTotal ?? '', fits ? gross.figure : null, ends.at(-1)?.figure.amount);
  if (gross && gross.figure.value < 0 && invoice.documentType === 'invoice') {
    proof.doubt('The total is printed as a credit.', gross.figure.amount, grossTotal);
  }

  // Tax is often printed only by rate, and the net not at all. Arithmetic then proves them.
  const nets = withRole(sums, 'net').filter(({ partial, unknownWords }) => !partial && unknownWords === 0);
  if (netTotal !== null)
    proof.place(
      'netTotal',
      (find(netTotal, 'net') ?? (nets.length > 0 ? undefined : find(netTotal, 'subtotal', 'total')))?.figure,
    );
  const linesTotal = total(invoice.lines.map(({ amount }) => Number(amount)));
  const isNet = (value: number): boolean => sameSize(value, Number(netTotal), SLACK);
  const isBeforeCharges = nets.some(({ figure }) => sameSize(figure.value, linesTotal, SLACK));
  if (
    netTotal !== null &&
    nets.length > 0 &&
    !isBeforeCharges &&
    !sums.some(({ figure }) => isNet(figure.value)) &&
    !isNet(total(nets.map(({ figure }) => figure.value)))
  ) {
    proof.require('netTotal', 'net total', netTotal, null, nets.at(-1)?.figure.amount);
  }
  const taxes = taxesIn(sums);
  const unlabelled = subsetsOf(sums.filter(({ role, rate }) => role === null && rate !== null)).map((some) =>
    total(some.map(({ figure }) => figure.value)),
  );
  const onLines = total(
    items
      .flatMap(({ pieces }) =>
        pieces
          .filter(({ column }) => column.known && column.roles.join() === 'tax')
          .flatMap(({ figures }) => figures.filter(isMoney)),
      )
      .map(({ value }) => value),
  );
  const isTax = (value: number): boolean => same(Math.abs(value), size(taxTotal), 0.011);
  const follows =
    taxes.length === 0 &&
    find(netTotal, 'net', 'subtotal') !== undefined &&
    print.figures.some(({ percent, value }) => percent && isTax((size(netTotal) * value) / 100));
  if ([...taxes, ...unlabelled, onLines].some(isTax) || follows)
    proof.place('taxTotal', taxTotal === null ? null : (find(taxTotal, 'tax') ?? withRole(sums, 'tax')[0])?.figure);
  else require('taxTotal', 'tax', taxTotal, 'tax');

  require('amountDue', 'amount due', invoice.amountDue, 'due', 'gross', 'total');
  const payments = subsetsOf(withRole(sums, 'paid')).map((some) =>
    total(some.map(({ figure }) => Math.abs(figure.value))),
  );
  if (!payments.some((paid) => same(paid, size(invoice.prepaid))) || find(invoice.prepaid, 'paid'))
    require('prepaid', 'prepaid amount', invoice.prepaid, 'paid');
  require('rounding', 'rounding', invoice.rounding, 'rounding');
  require('previousBalance', 'earlier balance', invoice.previousBalance, 'earlier');
  // A discount or charge may be printed among the lines.
  const asLine = (amount: Amount): boolean =>
    items.some(({ pieces }) =>
      pieces.some(({ figures }) => figures.some(({ value }) => sameSize(value, Number(amount)))),
    );
  for (const [field, name, role] of [
    ['allowances', 'discount', 'discount'],
    ['charges', 'charge', 'charge'],
  ] as const) {
    for (const [at, { amount }] of invoice[field].entries())
      if (find(amount, role) || !asLine(amount)) require(`${field}.${at}.amount`, name, amount, role);
  }
  return gross;
}

function checkArithmetic({ print }: Survey, sums: Sum[], invoice: Invoice, proof: Proof): void {
  const { lines, netTotal, taxTotal, amountDue, pricesIncludeTax } = invoice;
  const slack = print.layout.scanned ? 0 : SLACK;
  const expect = (parts: string, computed: number, name: string, printed: number[]): void => {
    if (printed.some((value) => sameSize(computed, value, slack))) return;
    proof.doubt(`${parts} do not come to ${name}.`, amountOf(computed), amountOf(printed[0] ?? 0));
  };
  const gross = Number(invoice.grossTotal);
  const grosses = [gross, gross - Number(invoice.rounding)];
  const [net, tax] = [netTotal === null ? Math.abs(gross) - size(taxTotal) : size(netTotal), size(taxTotal)];
  if (netTotal !== null && (taxTotal !== null || lines.every(({ taxRate }) => taxRate === null)))
    expect('Net and tax', net + tax, 'the total', grosses);

  const added = Math.abs(
    total(lines.map((line) => Number(line.amount ?? Number(line.quantity) * Number(line.unitPrice)))),
  );
  const adjusted =
    added +
    total(invoice.charges.map(({ amount }) => size(amount))) -
    total(invoice.allowances.map(({ amount }) => size(amount)));
  if (lines.length > 0)
    expect(
      'The lines, less discounts and plus charges,',
      adjusted,
      pricesIncludeTax ? 'the total' : 'the net total',
      pricesIncludeTax ? grosses : [net],
    );

  const owed = gross + Number(invoice.previousBalance) - Number(invoice.prepaid);
  if (amountDue !== null && !(size(amountDue) === 0 && invoice.settledBy)) {
    expect('The total and what was paid', Number(amountDue), 'the amount due', [
      owed,
      owed + Number(invoice.rounding),
      ...withheldIn(sums).map((kept) => owed - kept),
    ]);
  }

  // Lines that include tax give the total whatever the tax is, so the tax needs a proof of its own.
  const rates = withRole(sums, 'tax').flatMap(({ rate }) => (rate ? [rate] : []));
  const isNetPrinted = sums.some(({ figure }) => sameSize(figure.value, net, slack));
  const isByRate = rates.some((rate) => same((net * rate) / 100, tax, SLACK));
  const isUnproved =
    new Set(rates.length > 0 ? rates : percentagesAmong(print.figures)).size === 1 ||
    print.layout.scanned ||
    withRole(sums, 'tax').some(({ figure }) => sameSize(2 * figure.value, tax)) ||
    !sameSize(Math.max(...taxesIn(sums).map(Math.abs)), tax, SLACK);
  if (pricesIncludeTax && tax > 0 && !isNetPrinted && !isByRate && isUnproved)
    proof.doubt('The tax that the prices include does not follow from a rate or a net total.', null, taxTotal);
  if (print.layout.scanned && lines.length === 0 && tax === 0)
    proof.doubt('No sum on this scan proves its total.', null, invoice.grossTotal);
}

/** A planted instruction can make a model leave out what it likes, so standing on the page is not enough. */
function checkNothingLeftOut(
  { print }: Survey,
  sums: Sum[],
  invoice: Invoice,
  gross: Sum | undefined,
  proof: Proof,
): void {
  const raise = (what: string, sum: Sum | undefined, read: Amount | null): void => {
    if (sum) proof.doubt(`The document shows ${what} that was not read.`, sum.figure.amount, read);
  };
  const { grossTotal, netTotal, taxTotal, amountDue, prepaid } = invoice;
  const isAny = ({ figure }: Sum, ...amounts: (Amount | null)[]): boolean =>
    amounts.some((amount) => amount !== null && sameSize(figure.value, Number(amount), SLACK));
  const isAfterGross = ({ figure }: Sum): boolean =>
    gross !== undefined && figure.cell.row.index > gross.figure.cell.row.index;
  const hasDeductions = invoice.allowances.length + invoice.charges.length > 0 || size(invoice.rounding) > 0;
  const linesTotal = amountOf(total(invoice.lines.map(({ amount }) => Number(amount))));
  const other = withRole(sums, 'gross', 'total', 'due').find((sum) => {
    if (isAny(sum, grossTotal, amountDue ?? amountOf(size(grossTotal) - size(prepaid))) || sum.partial) return false;
    if (sum.role === 'due') return sum.figure.value !== 0 || !invoice.settledBy;
    return (
      (isAfterGross(sum) || (sum.role === 'gross' && !hasDeductions)) &&
      !isAny(sum, netTotal, taxTotal, prepaid, linesTotal, '0')
    );
  });
  // In words that are not understood, a total still shows as the one that was read plus another printed amount.
  // Where only a subtotal was read, the total may also be that much less.
  const amounts = sums
    .map(({ figure }) => Math.abs(figure.value))
    .filter((value) => value > 0 && value <= size(grossTotal) * HIGHEST_TAX_RATE);
  const isSubtotal = gross?.role === 'net' || gross?.role === 'subtotal';
  const withMore = sums
    .filter((sum) => (sum.role === null || isSubtotal) && isAfterGross(sum))
    .slice(0, 50)
    .find(({ figure }) =>
      amounts.some((value) =>
        [value, ...(isSubtotal ? [-value] : [])].some((more) => sameSize(figure.value, size(grossTotal) + more)),
      ),
    );
  raise('a total or an amount due', higherTotal(sums, invoice) ?? other ?? withMore, amountDue ?? grossTotal);

  const isNot = (sum: Sum): boolean => sum.figure.value !== 0 && sum.unknownWords <= 2;
  if (size(taxTotal) === 0 && (taxTotal !== null || netTotal === null || size(netTotal) === size(grossTotal)))
    raise('tax', withRole(sums, 'tax').find(isNot), taxTotal);
  else
    raise(
      'tax',
      withRole(sums, 'tax').find(
        (sum) =>
          isNot(sum) &&
          !sum.partial &&
          sum.rate !== null &&
          taxTotal !== null &&
          Math.abs(sum.figure.value) > size(taxTotal) + SLACK &&
          !isAny(sum, netTotal, grossTotal),
      ),
      taxTotal,
    );
  const share = size(taxTotal) === 0 ? shareOfTax(print, sums, invoice) : undefined;
  if (share) proof.doubt('The document shows tax that was not read.', share.amount, taxTotal);
  if (size(amountDue) === 0 || size(amountDue) === size(grossTotal))
    raise('an amount to withhold', withRole(sums, 'withheld').find(isNot), amountDue);
  const isOnlyThisDue = withRole(sums, 'due').some((sum) => isAny(sum, grossTotal));
  if (size(invoice.previousBalance) === 0 && !isOnlyThisDue)
    raise('an earlier balance', withRole(sums, 'earlier').find(isNot), null);
  if (size(prepaid) === 0 && !isOnlyThisDue && !invoice.settledBy)
    raise('a payment', withRole(sums, 'paid').find(isNot), null);
}

/** Tax in words that are not understood still shows, as the share that a usual or printed rate has of the total. */
function shareOfTax(print: Print, sums: Sum[], { grossTotal, lines }: Invoice): Figure | undefined {
  const shares = [...USUAL_RATES, ...percentagesAmong(print.figures)]
    .filter((rate) => rate <= 100 * HIGHEST_TAX_RATE)
    .map((rate) => (size(grossTotal) * rate) / (100 + rate));
  const explained = new Set([
    ...lines.flatMap(({ amount, unitPrice }) => [size(amount), size(unitPrice)]),
    ...withRole(sums, 'charge', 'discount').map(({ figure }) => size(figure.amount)),
  ]);
  return print.figures.find(
    (figure) =>
      isMoney(figure) &&
      !explained.has(size(figure.amount)) &&
      shares.some((share) => share > SLACK && sameSize(figure.value, share, 0.011)),
  );
}
