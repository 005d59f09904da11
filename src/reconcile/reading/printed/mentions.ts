/** Every name of a firm or person that a page shows outside its lines, with what surrounds it. */
import { LABELS, NAME_WORDS, plain, REMARKS } from '../languages/phrases.js';
import { datesIn } from '../page/dates.js';
import { type Cell, type Found, textOf, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { type Body, lastItemRow } from './items.js';
import { isAddress, isName, isStreetName, legalFormEnd, nameKey } from './names.js';
import { isThirdParty, labelledNames, opensParty, type PartyLabel } from './party-labels.js';
import { isStreetBeforeNumber, leadingName, segmentsOf, trimmed } from './segments.js';

export interface Mention extends Found {
  /** What its label calls it. */
  label?: PartyLabel;
  hasLegalForm: boolean;
  /** An address follows it: in the lines under it, or in its own line as in a letterhead. */
  address: 'under' | 'inline' | null;
  /** It opens the page, with a telephone number, an e-mail address or a tax number under it. */
  overContacts: boolean;
  /** It opens the page, and stands by itself again under the lines. */
  isBorneOut: boolean;
  /** Its cell and the lines under it. */
  block: Cell[];
}

/** A street with no word for "street" in it. It counts only directly under a name. */
const HOUSE_NUMBER = /^\d{1,5}[A-Za-z]?,? \p{Lu}\p{L}+ \p{L}|^\p{Lu}[\p{L} .'-]{5,},? \d{1,4} ?[A-Za-z]?$/u;
/** It is a name only in the type of a headline. */
const WEB_SITE = /^[a-z\d-]+(?:\.[a-z]{2,})+$/;
const OPENING_ROWS = 4;
const CONTACT = /\w@\w|www\.|^(?:phone|tel)\b.*\d{3}|^\+?[\d(][\d ()]{2,8}[ -]\d{3,4}[ -]\d{4}$|^\+\d[\d ().-]{8,}$/;

function isPictured({ row, words }: Cell): boolean {
  return row.apart && words[0]?.confidence !== undefined;
}

/** The names that OCR found in pictures. A logo may be a brand's or a program's, so these are a last resort. */
export function logosIn({ layout }: Print): Mention[] {
  return layout.cells
    .filter((cell) => isPictured(cell) && isName(cell.text))
    .map((cell) => ({
      ...whole(cell),
      value: cell.text,
      hasLegalForm: false,
      address: null,
      overContacts: false,
      isBorneOut: false,
      block: [cell],
    }));
}

/** Whether a name wraps into the line under it: it ends in "&", that line is a legal form, or both are one headline. */
function goesOn({ cell, end, value }: Found, line: Cell | undefined): boolean {
  if (!line || end < cell.text.length || Math.abs(line.size - cell.size) > 0.5) return false;
  const isForm = legalFormEnd(`Name ${line.text}`) > 0 && nameKey(`Name ${line.text}`) === 'name ';
  return (
    isForm ||
    (isName(line.text) && (/ (?:&|and|und|et)$/.test(value) || (cell.size >= 16 && legalFormEnd(value) === 0)))
  );
}

export function mentionsIn(print: Print, body: Body): Mention[] {
  const { labels, layout } = print;
  const headings = layout.rows
    .slice(body.firstRow, body.items[0]?.row.index ?? 0)
    .flatMap((row) => row.cells)
    .filter((cell) => !(cell.text.endsWith(':') && opensParty(print, cell)));
  const inItems = new Set([...headings, ...body.itemCells]);
  const lastItem = lastItemRow(print, body);
  const inFoot = new Set(
    layout.cells
      .filter(({ row }) => row.index > lastItem && row.page === layout.rows[lastItem]?.page)
      .map((cell) => cell.plain),
  );
  const isContact = (cell: Cell): boolean =>
    labels
      .in(cell)
      .some(({ start, meanings }) => start === 0 && (meanings.includes('contact') || meanings.includes('taxId')));
  const isStreet = (cell: Cell): boolean =>
    HOUSE_NUMBER.test(cell.text) &&
    labels.in(cell).every(({ start }) => start > 0) &&
    datesIn(whole(cell)).length === 0;
  const mention = (name: Found, label?: Mention['label']): Mention => {
    const [right] = layout.beside(name.cell, 1);
    // A letterhead may have the address close beside the name.
    const isBeside =
      right !== undefined &&
      right.left - name.cell.right < 2 * right.size &&
      isAddress(right.text) &&
      !layout.next(name.cell, 1);
    const lines = isBeside ? [name.cell, ...layout.block(right, 7)] : layout.block(name.cell, 8);
    const nextParty = lines.findIndex((cell, at) => at > 0 && opensParty(print, cell));
    const block = nextParty === -1 ? lines : lines.slice(0, nextParty);
    const value = goesOn(name, block[1]) ? `${name.value} ${block[1]?.text}` : name.value;
    const rest = [
      name.cell.text.slice(name.end),
      ...layout
        .beside(name.cell, 1)
        .slice(0, 4)
        .map((cell) => cell.text),
    ];
    const isInline = /^[·•●|∙▪-]/.test(rest[1] ?? '')
      ? rest.some(isAddress)
      : isAddress(
          rest[0]
            ?.replace(/^\W+(?:[A-Z]{2},? \d{5}.*|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}$)?/, '')
            .split(/\S+@|www\.|http/)[0] ?? '',
        );
    // The street or a department may follow the name in its line, with the rest of the address under both.
    const isBroken = /^(?:(?: -|,) .*\d| [·•|] )/.test(rest[0] ?? '') && isAddress(block[1]?.text ?? '');
    const isUnder =
      name.end === name.cell.text.length &&
      (block.slice(1, 6).some((cell) => isAddress(cell.text)) ||
        (block.length > 2 && block.slice(1, 3).some(isStreet)));
    return {
      ...name,
      value,
      label,
      hasLegalForm: legalFormEnd(value) > 0,
      address: isInline ? 'inline' : isUnder || isBroken ? 'under' : null,
      overContacts:
        name.cell.row.index < OPENING_ROWS &&
        /^(?:[\p{Lu}&]\S* ?){2,}$/u.test(name.cell.text) &&
        !labels.in(name.cell).some(({ start }) => start === 0) &&
        block.slice(1, 3).some((cell) => CONTACT.test(cell.plain) || isContact(cell)),
      isBorneOut:
        name.cell.row.index < OPENING_ROWS &&
        block.length > 1 &&
        inFoot.has(name.cell.plain) &&
        !REMARKS.meaningsIn(name.cell.plain).has('copy'),
      block,
    };
  };

  const labelled = labelledNames(print, body, inItems)
    .map(({ name, label }) => mention(name, label))
    // Under the lines, a word for the sender with no address may be about the transport.
    .filter((one) => one.cell.row.index < lastItem || isPlainlyParty(one));
  // "Company: Acme Ltd" gives a name, and does not say whose.
  const named = labels
    .values(
      labels
        .meaning('name')
        .filter(
          ({ cell, start, end }) => start === 0 && /^ ?:/.test(cell.text.slice(end)) && cell.row.index < body.firstRow,
        ),
      leadingName,
    )
    .filter(({ cell }) => cell.text.includes(':') && !labelled.some((one) => one.cell === cell))
    .map((name) => mention(name));
  const unlabelled = layout.cells
    .filter((cell) => !inItems.has(cell) && !isPictured(cell) && datesIn(whole(cell)).length === 0)
    .flatMap((cell) => segmentsOf(whole(cell)).map((segment, at) => ({ segment: trimmed(segment), at })))
    .filter(
      ({ segment }) =>
        isName(segment.value) &&
        !isStreetBeforeNumber(segment) &&
        (!WEB_SITE.test(segment.value) || layout.isLarge(segment.cell)) &&
        !labelled.some(({ cell, end }) => cell === segment.cell && end === segment.end),
    )
    .map(({ segment, at }) => ({ found: mention(segment), at }))
    .filter(({ found, at }) => {
      if (found.hasLegalForm) return !NAME_WORDS.meaningsIn(plain(found.value)).has('bank');
      const above = layout.next(found.cell, -1, 2);
      const continues =
        above !== undefined &&
        above.size < found.cell.size * 1.15 &&
        found.cell.size < above.size * 1.15 &&
        (isName(above.text) ||
          isStreet(above) ||
          isStreetName(above.text) ||
          (isAddress(above.text) && segmentsOf(whole(above)).length < 3));
      const wrappedLabel = above && LABELS.in(`${above.plain} ${found.cell.plain}`)[0];
      if (above && wrappedLabel?.start === 0 && wrappedLabel.end > above.plain.length + found.cell.plain.length)
        return false;
      const isLarge = layout.isLarge(found.cell) && found.cell.row.index < Math.min(body.firstRow, 8);
      const isTown =
        above !== undefined &&
        (isAddress(above.text) || (continues && legalFormEnd(above.text) > 0)) &&
        segmentsOf(whole(found.cell)).length < 4;
      return (
        at === 0 &&
        (found.address === 'inline'
          ? !isTown
          : !continues && (found.address !== null || found.overContacts || found.isBorneOut || isLarge))
      );
    })
    .map(({ found }) => found);
  const all = [...labelled, ...named, ...unlabelled];
  const wrapped = new Set(
    all.flatMap((one) => (goesOn({ ...one, value: textOf(one) }, one.block[1]) ? one.block.slice(1, 2) : [])),
  );
  return all
    .filter((one) => !wrapped.has(one.cell) && (isPlainlyParty(one) || !isThirdParty(print, one.cell)))
    .sort((a, b) => a.cell.row.index - b.cell.row.index || a.cell.left - b.cell.left);
}

/** A word for the seller may also label a salesperson, who has no address and no legal form. */
export function isPlainlyParty({ label, address, hasLegalForm }: Mention): boolean {
  return label === 'supplier' ? address !== null || hasLegalForm : label !== undefined;
}
