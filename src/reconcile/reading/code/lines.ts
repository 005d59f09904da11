/** The ways to read a document's items as its lines: one for each column that may hold their amounts, and one by quantity and price. */
import type { InvoiceLine } from '../../types.js';
import type { Figure } from '../page/figures.js';
import { identifier } from '../page/labels.js';
import { textOf } from '../page/layout.js';
import { MARK } from '../page/marks.js';
import { productsOf, taxRateOf, unprintedAmountOf } from '../printed/arithmetic.js';
import type { Role } from '../printed/columns.js';
import { figuresIn, type Item, piecesIn } from '../printed/item.js';
import { ratesIn } from '../printed/sums.js';
import type { Survey } from '../printed/survey.js';

const MAX_AMOUNT_COLUMNS = 3;
const MAX_DESCRIPTION = 300;

/** An order that stands in a line's own row is that line's. */
export function linesOf({ items, sums, orders }: Survey): InvoiceLine[][] {
  const onRow = new Map(orders.map((order) => [order.cell.row, order.value]));
  const amountsOf = (item: Item): Figure[] =>
    figuresIn(item, 'amount')
      .filter(({ cell }) => cell.row === item.row)
      .reverse();
  const ways = Array.from({ length: MAX_AMOUNT_COLUMNS }, (_, fromRight) => fromRight).filter(
    (fromRight) => fromRight === 0 || items.some((item) => amountsOf(item).length > fromRight),
  );
  const linesWith = (choose: (item: Item, at: number) => Figure | undefined): InvoiceLine[] =>
    items.flatMap((item, at) => {
      const amount = choose(item, at);
      return amount ? [lineOf(item, amount, onRow.get(item.row))] : [];
    });
  const rates = ratesIn(sums);
  const unprinted = items.map((item) => unprintedAmountOf(item, rates));
  return [
    ...ways.map((fromRight) => linesWith((item) => amountsOf(item)[fromRight] ?? amountsOf(item).at(-1))),
    ...(unprinted.some(Boolean) ? [linesWith((item, at) => unprinted[at] ?? amountsOf(item)[0])] : []),
  ];
}

function lineOf(item: Item, amount: Figure, order: string | undefined): InvoiceLine {
  const [product] = productsOf(item, amount);
  const stated = (role: Role): Figure | undefined =>
    figuresIn(item, role).find(
      (figure) =>
        figure !== amount &&
        item.pieces.some(({ column, figures }) => column.known && column.roles[0] === role && figures.includes(figure)),
    );
  const quantity = product?.quantity ?? stated('quantity');
  // Where no quantity is printed, a rate such as "per day" proves nothing, and the line has only its amount.
  const printed = stated('price');
  const counts = figuresIn(item, 'quantity').length > 0 || printed?.value === amount.value;
  const price = product?.price ?? (counts ? printed : undefined);
  const codes = (role: Role): string[] =>
    piecesIn(item, role)
      .filter(({ column }) => column.roles[0] === role)
      .map((piece) => textOf(piece).trim())
      .filter((code) => /^[^\s(]{2,40}$/.test(code))
      .slice(0, 3);
  const description = item.pieces
    .filter(({ column }) => column.roles.includes('description'))
    .map((piece) => textOf(piece).trim());
  const besideQuantity = item.pieces.find(({ figures }) => quantity && figures.includes(quantity));
  const ownUnit = quantity && besideQuantity?.cell.text.slice(quantity.end, besideQuantity.end).trim();
  const unit =
    ownUnit ||
    piecesIn(item, 'unit')
      .map(textOf)
      .find((text) => /^\p{L}\S*$/u.test(text.trim()) && !new RegExp(`^${MARK}`).test(text));
  // A column "Item" beside a column "Description" holds codes.
  const columns = item.columns.filter(({ roles }) => roles.includes('description'));
  const [first = ''] = description;
  const isCode = columns.length > 1 && description.length > 1 && /^(?=.*\d)\S+$/.test(first);
  return {
    description:
      description
        .slice(isCode ? 1 : 0)
        .join(' ')
        .slice(0, MAX_DESCRIPTION) || null,
    items: [...codes('buyerItem'), ...codes('item'), ...(isCode ? [first] : [])],
    buyerItem: codes('buyerItem')[0] ?? null,
    orderReference:
      order ??
      piecesIn(item, 'order')
        .map((piece) => identifier(piece)?.value)
        .find((value) => value && value.length > 2) ??
      null,
    orderLine: null,
    quantity: quantity?.amount ?? null,
    unit: unit?.trim() || null,
    unitPrice: price?.amount ?? null,
    priceBase: product?.base ?? null,
    discount: product?.discount?.amount ?? null,
    amount: amount.amount,
    taxRate: taxRateOf(item)?.amount ?? null,
  };
}
