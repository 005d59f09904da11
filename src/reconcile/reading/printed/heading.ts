/** What a document calls itself, and the numbers that it is labelled with. */
import type { Invoice, Purpose } from '../../types.js';
import type { Title } from '../languages/language.js';
import { LABELS, type Label, REMARKS } from '../languages/phrases.js';
import { leadingDate } from '../page/dates.js';
import { isMoney } from '../page/figures.js';
import { identifier, type Labelled, matching } from '../page/labels.js';
import { type Cell, type Found, LABEL_REACH, textOf, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { compact } from '../reading.js';
import type { Body } from './items.js';
import { TELEPHONE } from './orders.js';

export interface Heading {
  title: Title | null;
  documentType: Invoice['documentType'];
  purpose: Purpose;
  /** The numbers with the plainest label that the page has. More than one value leaves the number open. */
  numbers: Found[];
  precedingInvoices: Found[];
  /** The number may be something else: on a credit note that of the invoice, and in "Invoice 03/2026" the month. */
  isNumberLoose: boolean;
  /** Words that call the document something else than its title does, such as "Status: Draft". */
  contradiction: Found | null;
}

/** An invoice often names documents of these kinds, so they are its title only when they stand out. */
const OFTEN_NAMED: Title[] = ['order', 'quotation', 'delivery-note', 'statement', 'receipt'];
const ORDINARY: Title[] = ['invoice', 'receipt', 'credit-note'];
const NO_INVOICE: Title[] = ['credit-note', 'pro-forma', 'reminder', 'test'];
/** A headline that is no known title but may be that of a credit. A debit note is one when the buyer writes it. */
const CREDIT_HEADLINE =
  /^(?:\S+ )?(?:debit (?:note|memo)|[ck]redit(?:o|s|nota)?(?: (?:slip|voucher|notice|statement|document|request|adjustment))?|\S*(?:gutschrift|storno)\S*|abono)$/;
/** Under the bare title, only a number with a series, such as SINV-2026-017 or 2026-017, is taken for the document's. */
const SERIAL = /^(?!PO)(?:(?:[A-Z]{1,6}[-/]){1,3}\d[\d/-]{2,}|[A-Z]{0,3}20\d\d[-/](?!20\d\d$)\d{3,})$/;

const INVOICE_SERIES = /^(?:S?INV|FACT?|FATT?|FA|F(?=[-/]?20\d\d)|RE|RG)[-/]?\d[\d/-]{2,}$/;

/** The code for a kind of document, as in "Invoice (380)". */
const TYPE_CODE = /^\(\d{3}\)$/;
const MONTH = /^(?:0[1-9]|1[0-2])[/-]20\d\d$/;

/** After the word for "number", what looks like a date is a number. */
const dateLike = matching(/^\d{4}-\d\d-\d\d$/);

interface Named {
  title: Title;
  label: Labelled;
  number: Found | null;
  /** It stands alone, and is no label of something else. */
  alone: boolean;
}

function titleIn(label: Labelled): Title | undefined {
  return label.meanings.map((meaning) => /^(.+) (?:title|#)$/.exec(meaning)?.[1]).find(Boolean) as Title | undefined;
}

/** Whether a title is the label of the number under it, as "Date" beside it is that of a date. */
function isInRowOfLabels({ labels, layout }: Print, title: Labelled, number: Found): boolean {
  return (
    textOf(number) === number.cell.text &&
    layout
      .beside(title.cell, 1)
      .flatMap((cell) => labels.in(cell))
      .some(
        (label) =>
          label.cell.size === title.cell.size && labels.valueOf(label, leadingDate)?.cell.row === number.cell.row,
      )
  );
}

/** Where a headline has said "Invoice", the same word in small type is the label of the number under it. */
function isSecondTitle({ labels }: Print, title: Labelled, number: Found): boolean {
  return (
    textOf(number) === number.cell.text &&
    labels.all.some(({ cell }) => cell.plain === title.cell.plain && cell.size > title.cell.size * 1.2)
  );
}

function namedIn(print: Print, body: Body): Named[] {
  const { labels } = print;
  return labels.all.flatMap((label): Named[] => {
    // "Original invoice" names another document, unless it heads this one.
    const isOriginal = label.cell.row.index === 0 && label.cell.plain.startsWith('original invoice');
    const title = titleIn(label) ?? (isOriginal && label.start === 0 ? 'invoice' : undefined);
    if (!title || body.itemCells.has(label.cell)) return [];
    const isTitle = label.meanings.includes(`${title} title`);
    // "Handelsrechnung (380) Nr. 17": the word for "number" may come a little later.
    const numberWord = labels
      .in(label.cell)
      .find(
        (next) =>
          next.meanings.includes('documentNumber') &&
          (next.start === labels.rest(label).start ||
            (label.start === 0 && /^(?: [^\s\d]{1,4}){1,2} $/.test(label.cell.plain.slice(label.end, next.start)))),
      );
    const number =
      labels.valueOf(numberWord ?? label, identifier) ?? (isTitle ? null : labels.valueOf(label, dateLike));
    const rest = textOf(labels.rest(label));
    const isOwnNumber =
      number !== null &&
      !TYPE_CODE.test(number.cell.text.slice(Math.max(0, number.start - 1))) &&
      (!isTitle ||
        number.cell === label.cell ||
        /[:#]$/.test(label.cell.text) ||
        (number.cell.row === label.cell.row && !TELEPHONE.test(number.value)) ||
        number.cell.text.startsWith('#') ||
        isInRowOfLabels(print, label, number) ||
        isSecondTitle(print, label, number) ||
        ((title === 'invoice' || title === 'credit-note') && SERIAL.test(number.cell.text)));
    const isSum = print.figuresOn(label.cell.row).some(isMoney) && label.cell.row.index > body.firstRow;
    const standsFirst =
      label.opens &&
      label.cell.words.length <= 8 &&
      !/[a-z]{3}/.test(
        label.cell.plain
          .slice(0, label.start)
          .replace(title === 'invoice' ? /.*(?:[/|-]|\btype ?:) ?$/ : /.*[/|-] ?$/, ''),
      );
    const endsThere =
      rest === '' ||
      /^\W/.test(label.cell.text.slice(label.end).trim()) ||
      REMARKS.in(rest.toLowerCase())[0]?.start === 0;
    const isHeadline =
      label.cell.words.length <= 4 &&
      label.cell.text === label.cell.text.toUpperCase() &&
      label.end === label.cell.text.length;
    const alone = isTitle && ((standsFirst && endsThere && !label.cell.text.endsWith(':')) || isHeadline) && !isSum;
    if (isOwnNumber && (label.opens || !isTitle)) return [{ title, label, number, alone: alone && rest === '' }];
    return alone || (!isTitle && label.opens) ? [{ title, label, number: null, alone }] : [];
  });
}

function isHeadedInvoice(named: Named[]): boolean {
  return named.some(({ title, alone }) => title === 'invoice' && alone);
}

/** The title in the largest type. Of two as large, one that stands alone comes first, and then the rarer kind. */
function titleOf(named: Named[], body: Body): Title | null {
  const rank = ({ title, label, alone }: Named): number => {
    const inHead = label.cell.row.index <= body.firstRow;
    const rarity = OFTEN_NAMED.includes(title) ? -1 : title === 'invoice' ? 0 : 1;
    return label.cell.size * (inHead ? 1 : 0.7) * (alone ? 1.15 : 1) * (1 + rarity / 20);
  };
  const isInvoice = named.some(({ title }) => title === 'invoice');
  // Over its value or with nothing beside it, as in a row of labels, such a word is no title either.
  const titles = named.filter(
    (one) =>
      !OFTEN_NAMED.includes(one.title) || (isInvoice ? one.alone && !one.number : one.alone || one.label.start === 0),
  );
  const [first] = titles.sort((a, b) => rank(b) - rank(a));
  // "Draft" or "Pro forma" beside a larger "Invoice" takes it back.
  const overruling = titles.find(
    ({ title, alone, label, number }) =>
      (alone ||
        (number &&
          !isHeadedInvoice(named) &&
          label.start === 0 &&
          (title === 'credit-note' || title === 'pro-forma'))) &&
      label.cell.row.index <= body.firstRow &&
      title !== 'invoice' &&
      !OFTEN_NAMED.includes(title),
  );
  return (first?.title === 'invoice' ? (overruling ?? first) : first)?.title ?? null;
}

/** A word in capitals in the head that is "invoice" in some language, but for one letter that is missing or wrong. */
function misspeltTitle({ layout }: Print, { firstRow }: Body): Title | null {
  const isMisspelt = (word: string): boolean =>
    [...word].some((_, at) =>
      [...'abcdefghijklmnopqrstuvwxyz'].some((letter) =>
        [at, at + 1].some((rest) =>
          LABELS.meaningsIn(word.slice(0, at) + letter + word.slice(rest)).has('invoice title'),
        ),
      ),
    );
  const words = layout.cells.filter(({ row, text }) => row.index < Math.min(firstRow, 10) && /^[A-Z]{6,8}$/.test(text));
  return words.slice(0, 5).some(({ plain }) => isMisspelt(plain)) ? 'invoice' : null;
}

/** In the head: another kind of title that opens its cell or follows a colon, or a stamp. Anywhere: self-billing. */
function contradictionOf(
  { labels, layout }: Print,
  { firstRow }: Body,
  named: Named[],
  title: Title | null,
): Found | null {
  const isInHead = ({ row }: Cell): boolean => row.index < firstRow || row.apart;
  const isOtherKind = (label: Labelled): boolean => {
    const kind = titleIn(label);
    const opensValue =
      /^(?:[^:]*: ?)?\W*$/.test(label.cell.plain.slice(0, label.start)) && label.cell.words.length <= 8;
    // An invoice names a quotation with its number or date. Bare words are the title of one.
    const isBareQuotation =
      label.meanings.includes('quotation title') &&
      label.start === 0 &&
      /^[^\d:]+ [^\d:]+$/.test(label.cell.text) &&
      !isHeadedInvoice(named);
    return (
      kind === 'self-billed' ||
      (kind !== undefined &&
        kind !== title &&
        (NO_INVOICE.includes(kind) || isBareQuotation) &&
        opensValue &&
        isInHead(label.cell))
    );
  };
  const isStamp = (cell: Cell): boolean => {
    const value = cell.plain.replace(/^[^:]*: ?/, '');
    const isHeadline = layout.isLarge(cell) || cell.text === cell.text.toUpperCase();
    return (
      (value.split(' ').length <= 2 && REMARKS.meaningsIn(value).has('void')) ||
      (title !== 'credit-note' && isHeadline && CREDIT_HEADLINE.test(cell.plain))
    );
  };
  const cell = labels.all.find(isOtherKind)?.cell ?? layout.cells.filter(isInHead).find(isStamp);
  return cell ? { ...whole(cell), value: cell.text } : null;
}

/** Numbers in the head whose series says what they are, as that of INV-1042 does, with no label or only "Reference". */
function selfNamed({ labels, layout }: Print, { firstRow }: Body): Found[] {
  const isLabelled = (cell: Cell): boolean =>
    layout
      .beside(cell, -1)
      .slice(0, 1)
      .some((left) => left.text.endsWith(':') || cell.left - left.left < LABEL_REACH * cell.size);
  const alone = layout.cells.filter((cell) => cell.row.index < firstRow && !isLabelled(cell));
  return [
    ...alone.flatMap((cell) => identifier(whole(cell)) ?? []),
    ...labels.values(
      labels.meaning('possibleOrder').filter(({ meanings }) => !meanings.includes('buyerReference')),
      identifier,
    ),
  ].filter(
    ({ cell, end, value }) => cell.row.index < firstRow && end === cell.text.length && INVOICE_SERIES.test(value),
  );
}

export function headingOf(print: Print, body: Body, orders: Found[]): Heading {
  const { labels, layout } = print;
  const named = namedIn(print, body);
  const title = titleOf(named, body) ?? misspeltTitle(print, body);
  const numbersOf = (some: Named[]): Found[] => some.flatMap(({ number }) => number ?? []);
  const labelled = (meaning: Label): Found[] =>
    labels.values(
      labels
        .meaning(meaning)
        .filter(
          ({ opens, cell, start }) =>
            opens && (meaning !== 'documentNumber' || (start === 0 && cell.row.index < body.firstRow)),
        ),
      identifier,
    );
  const inHead = ({ label }: Named): boolean => label.cell.row.index < body.firstRow;
  const own = named.filter((one) => one.title === title && one.label.opens);
  const invoices = named.filter((one) => one.title === 'invoice' && one.label.opens);
  const isPlainest = ({ label, number }: Named): boolean =>
    !label.meanings.includes(`${title} title` as Label) || number?.cell === label.cell;
  const follows = title !== null && ['credit-note', 'correction'].includes(title);
  const ranks = [
    // A receipt for an invoice goes by that invoice's number.
    title === 'receipt' ? numbersOf(invoices.filter(inHead)) : [],
    numbersOf(own.filter(inHead).filter(isPlainest)),
    labelled('documentNumber').filter(({ cell }) =>
      own.some(({ label }) => layout.next(label.cell, 1) === cell || label.cell.row === cell.row),
    ),
    numbersOf(own.filter(inHead)),
    follows ? labelled('documentNumber') : [],
    numbersOf(invoices.filter(inHead)),
    labelled('documentNumber'),
    numbersOf(own),
    numbersOf(named.filter((one) => one.title === 'invoice')),
    title === 'invoice' ? selfNamed(print, body) : [],
  ];
  // A shop may head its invoice with the order's number, and give the invoice's own further down.
  const ofOrders = new Set(orders.map(({ value }) => value));
  const numbers =
    [...ranks.map((rank) => rank.filter(({ value }) => !ofOrders.has(value))), ...ranks].find(
      (rank) => rank.length > 0,
    ) ?? [];
  const isOwn = ({ value }: Found): boolean => numbers.some((number) => compact(number.value) === compact(value));
  const preceding = [
    ...labels.values(labels.meaning('precedingInvoice'), identifier),
    ...(follows ? numbersOf(named.filter((one) => one.title === 'invoice')) : []),
  ];

  const isDenied = layout.cells.some((cell) => REMARKS.meaningsIn(cell.plain).has('notAnInvoice'));
  const purpose =
    title === null ? 'unknown' : ORDINARY.includes(title) ? (isDenied ? 'unknown' : 'ordinary') : (title as Purpose);
  return {
    title,
    documentType: title === 'credit-note' ? title : 'invoice',
    purpose,
    numbers,
    precedingInvoices: preceding.filter((one) => !isOwn(one)),
    isNumberLoose: numbers.some((one) => (follows && numbersOf(invoices).includes(one)) || MONTH.test(one.value)),
    contradiction: purpose === 'ordinary' ? contradictionOf(print, body, named, title) : null,
  };
}
