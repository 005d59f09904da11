/** The names that a label such as "Bill to" gives to a party. */
import { NAME_WORDS } from '../languages/phrases.js';
import type { Labelled } from '../page/labels.js';
import { type Cell, type Found, LABEL_REACH, type Span, textOf, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { type Body, lastItemRow } from './items.js';
import { isAddress } from './names.js';
import { leadingName } from './segments.js';

export type PartyLabel = 'supplier' | 'buyer' | 'shipTo' | 'accountHolder';

const BANK_DETAIL = /\b(?:bank|iban|bic|swift|sort code|routing|bsb|ifsc)/;
const BANK_ROWS = 4;

/** Whether a word for a party ends a longer label, as "for" does in "Invoice issued for:". */
function endsLabel({ cell, end }: Labelled): boolean {
  return cell.words.length <= 9 && /^ ?:$/.test(cell.text.slice(end)) && /^(?:invoice|bill|receipt)/.test(cell.plain);
}

/** In the head and away from a bank's details, "Account name" may be that of the customer's account. */
function mayBeCustomers(print: Print, { firstRow }: Body, { cell, start }: Labelled): boolean {
  return (
    cell.row.index < firstRow && /^(?:account|acc|a.c)\b/.test(cell.plain.slice(start)) && !isNearBank(print, cell)
  );
}

function isNearBank({ layout }: Print, { row }: Cell): boolean {
  const near = layout.rows.slice(Math.max(0, row.index - BANK_ROWS), row.index + BANK_ROWS + 1);
  return near.some(({ cells }) => cells.some(({ plain: text }) => BANK_DETAIL.test(text)));
}

export function opensParty({ labels }: Print, cell: Cell): boolean {
  const own = labels.in(cell).find(({ start }) => start === 0);
  return (
    labels.beginsWithLabel(cell) &&
    ['supplier', 'buyer', 'shipTo'].some((one) => own?.meanings.some((meaning) => meaning === one))
  );
}

/** A label that is centred over its column may overlap nothing in it. The next row then has as many cells as its own. */
function headedBy({ layout }: Print, label: Cell): Cell | undefined {
  const { index, cells, y } = label.row;
  const next = layout.rows[index + 1];
  const isPaired =
    cells.length > 1 && next?.cells.length === cells.length && next.y > y && next.y - y < 3.2 * label.size;
  return isPaired ? next.cells[cells.indexOf(label)] : undefined;
}

/** The name that a label such as "Bill to" stands for. Other labelled lines, such as a customer number, may come first. */
function nameUnder(print: Print, label: Labelled): Found | null {
  const { labels, layout } = print;
  const rest = labels.rest(label);
  if (rest.start < rest.end)
    return /^ ?:|^ an$/.test(label.cell.text.slice(label.end, label.end + 2)) ||
      (label.end - label.start > 7 && !/^\p{Ll}/u.test(textOf(rest)))
      ? leadingName(rest)
      : null;
  const [beside] = layout.beside(label.cell, 1);
  const below = layout.next(label.cell, 1, 3.2) ?? headedBy(print, label.cell);
  const besideName = beside && !labels.beginsWithLabel(beside) ? leadingName(whole(beside)) : null;
  const isNear = beside !== undefined && beside.left - label.cell.left < LABEL_REACH * label.cell.size;
  const belowName = below && !labels.beginsWithLabel(below) ? leadingName(whole(below)) : null;
  if (besideName && isNear && !belowName) return besideName;
  for (const cell of below ? layout.block(below, 5) : []) {
    const own = labels.in(cell).find(({ start }) => start === 0);
    if (opensParty(print, cell)) break;
    const isNamed = (own?.meanings.includes('name') && labels.beginsWithLabel(cell)) || /^attn\W/.test(cell.plain);
    const name =
      own && isNamed
        ? labels.valueOf(own, leadingName)
        : labels.beginsWithLabel(cell)
          ? null
          : leadingName(whole(cell));
    if (name) return name;
    if (isAddress(cell.text)) break;
  }
  return null;
}

/** Whether words such as "Carrier" or "Powered by" open a cell, are the line over it, or are its label on the left. */
export function isThirdParty({ layout }: Print, cell: Cell): boolean {
  const phrasesIn = (line: Cell): Span[] =>
    NAME_WORDS.in(line.plain)
      .filter(({ meanings }) => meanings.includes('thirdParty'))
      .map((phrase) => ({ ...phrase, cell: line }));
  const above = layout.next(cell, -1, 2);
  const [left] = layout.beside(cell, -1);
  const isLabel = left?.text.endsWith(':') && cell.left - left.left < LABEL_REACH * cell.size;
  return (
    phrasesIn(cell).some(
      ({ start, end }) => start === 0 && (cell.text[end] === ':' || /\W/.test(cell.text.slice(0, end))),
    ) ||
    [above, isLabel ? left : undefined].some(
      (line) => line && phrasesIn(line).some(({ end }) => end >= line.text.length - 1),
    )
  );
}

export function labelledNames(print: Print, body: Body, inItems: Set<Cell>): { name: Found; label: PartyLabel }[] {
  const { labels } = print;
  const lastItem = lastItemRow(print, body);
  return (['supplier', 'buyer', 'shipTo', 'accountHolder'] as const).flatMap((meaning) =>
    labels
      .meaning(meaning)
      .filter(
        (label) => !inItems.has(label.cell) && (meaning === 'accountHolder' || label.start === 0 || endsLabel(label)),
      )
      .filter((label) => meaning !== 'accountHolder' || !mayBeCustomers(print, body, label))
      // "Recipient" is the one to pay where it stands under the lines with a bank's details, and else the buyer.
      .filter(
        ({ meanings, cell }) =>
          !(meanings.includes('buyer') && meanings.includes('accountHolder')) ||
          (meaning === 'buyer') !== (cell.row.index > lastItem && isNearBank(print, cell)),
      )
      .flatMap((label) => {
        const name = nameUnder(print, label);
        // On a slip under the invoice, a bare "To" is where the payment goes.
        const isOnSlip = meaning === 'buyer' && label.end <= 3 && label.cell.row.index > lastItem;
        return name ? [{ name, label: isOnSlip ? 'accountHolder' : meaning }] : [];
      }),
  );
}
