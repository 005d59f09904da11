import type { Invoice } from '../../types.js';
import { compact, hasDigit } from '../reading.js';
import { afterLabel, anyOf, fold, standsAsIdentifier } from './text.js';

const NUMBER_WORD = '(?:[ .-]{0,2}(?:numbers?|nummern?|nos?|nr|n°|ref(?:erence)?|#)(?![a-z]))?';
const BUYERS_ORDER = new RegExp(
  `${anyOf('purchase orders?', String.raw`p\.? ?o`, '(?:your|customer) orders?', 'ihre bestell(?:ung|nummer)', 'bon de commande', 'votre commande', 'inkooporder', 'uw order(?:nummer)?')}${NUMBER_WORD}`,
  'g',
);
const ANY_ORDER = new RegExp(
  `(?<!(?:our|sales|unsere?|notre|ons|onze) )${anyOf('orders?', 'order(?:nummer|nr)', 'bestell(?:ung|ungen|nummer|nr)?', 'commandes?', 'pedidos?', 'ordine')}${NUMBER_WORD}`,
  'g',
);
const REFERENCE = String.raw`(?:po )?[a-z\d][a-z\d/_.-]{0,40}`;
const LIST = new RegExp(
  String.raw`^[ \t.:#-]{0,4}(${REFERENCE}(?:(?: ?[,;&+] ?| / | (?:and|und|et|en) )${REFERENCE}){0,20})`,
);
const DATE_OR_AMOUNT = /^(\d\d?[./-]\d\d?[./-]\d{2,4}|\d{4}-\d\d-\d\d|\d+\.\d\d)$/;
const LABEL = /^(?:purchase order|order|p\.?o\.?|no\.?|nr\.?)[ #:-]*/;

export function orderStands(reference: string, folded: string): boolean {
  if (standsAsIdentifier(reference, folded)) return true;
  // "PO 1042" is a fair report of "PO number: 1042".
  const bare = compact(fold(reference).replace(LABEL, ''));
  const rows = folded.split('\n');
  return [...listedAfter(rows, BUYERS_ORDER), ...listedAfter(rows, ANY_ORDER)].some((one) => compact(one) === bare);
}

/** Orders that the text names beside the reported ones: under a buyer's label, or built like a reported one. */
export function furtherOrders(invoice: Invoice, reported: string[], folded: string, rows: string[]): string[] {
  const keys = reported.map((reference) => compact(fold(reference)));
  if (keys.length === 0) return [];
  const shapes = new Set(keys.map(shapeOf));
  const others = new Set([invoice.invoiceNumber ?? '', ...invoice.lines.flatMap((line) => line.items)].map(compact));
  const sameShape = (candidate: string): boolean => shapes.has(shapeOf(compact(candidate)));
  // Bare digits are everywhere on an invoice, so without a label only a shared prefix of letters tells.
  const prefixed = folded.match(/(?<![a-z\d])[a-z]{2,10}[ #-]?\d[a-z\d]{0,20}(?:[/-]\d{1,10}){0,3}/g) ?? [];
  const candidates = [
    ...listedAfter(rows, BUYERS_ORDER),
    ...[...listedAfter(rows, ANY_ORDER), ...prefixed].filter((one) => sameShape(one) && !others.has(compact(one))),
  ];
  // A line number may follow the order's, as in 4500001234/10, and a reference with spaces is found in pieces.
  const pieces = reported.flatMap((reference) => fold(reference).split(' ')).map(compact);
  const known = new Set([...keys, ...pieces].map(withoutPrefix));
  const isReported = (candidate: string): boolean =>
    [candidate, candidate.replace(/\/\d{1,5}$/, '')].some((spelling) => known.has(withoutPrefix(compact(spelling))));
  // "PO-1001" is found twice: whole, and as 1001 after the label "PO".
  const byNumber = new Map(candidates.toReversed().map((candidate) => [withoutPrefix(compact(candidate)), candidate]));
  return [...byNumber.values()]
    .reverse()
    .filter((candidate) => !isReported(candidate))
    .map((candidate) => candidate.toUpperCase());
}

function shapeOf(key: string): string {
  return key.replace(/\d/g, '9');
}

function listedAfter(rows: string[], label: RegExp): string[] {
  return afterLabel(rows, label)
    .flatMap(({ value }) => itemsOf(LIST.exec(value)?.[1] ?? ''))
    .map((reference) => reference.trim().replace(/[./-]+$/, ''))
    .filter((reference) => hasDigit(reference) && reference.length >= 3 && !DATE_OR_AMOUNT.test(reference));
}

function withoutPrefix(key: string): string {
  return key.replace(/^(PO)+/, '');
}

/** What follows the first item is another order only if it is built alike, as in "PO-1042, 1043". */
function itemsOf(list: string): string[] {
  const [head = '', ...rest] = list.split(/[,;&+]| \/ | (?:and|und|et|en) |\/(?=po)/);
  const build = (item: string): string => withoutPrefix(compact(item)).replace(/\d+/g, '9');
  return [head, ...rest.filter((item) => build(item) === build(head))];
}
