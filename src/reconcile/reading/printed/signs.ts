/** The parties that a page names, each with a score from the signs that it is the supplier. */
import { type Label, NAME_WORDS } from '../languages/phrases.js';
import { type Cell, overlap } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { type Body, lastItemRow } from './items.js';
import { logosIn, type Mention, mentionsIn } from './mentions.js';
import { isAddress, isInitialsOf, isSameName, nameKey } from './names.js';

export interface Party {
  /** Its fullest spelling. */
  name: Mention;
  mentions: Mention[];
  /** How much speaks for it being the supplier. Below zero, it is the buyer. */
  score: number;
  /** Something other than its place in the head speaks for it. */
  isVouchedFor: boolean;
  signs: Record<keyof typeof SIGNS, boolean>;
}

export interface Scored {
  /** The highest score first. */
  all: Party[];
  /** The name that opens the page, unless two do side by side. */
  first: Mention | undefined;
  /** The cells under a label for the buyer. */
  buyersCells: Set<Cell>;
}

/** What each sign adds to a name's score. */
export const SIGNS = {
  labelledSupplier: 7,
  labelledBuyer: -9,
  holdsTheAccount: 3,
  ownsTheDomain: 3,
  inLetterheadLine: 3,
  inTheLogo: 2,
  underTheLines: 2,
  besideContacts: 2,
  /** A buyer's address may have a tax number and a telephone, but has no bank account or web site. */
  besideBankOrSite: 2,
  namedFirst: 2,
  overTheOthers: 1,
  /** Above the other address and to its right, as a sender's is. */
  overALetter: 3,
  inLargeType: 1,
  otherIsBuyer: 2,
  otherIsAddressed: 1,
  onlyOneBesideBuyer: 1,
  besideCustomerNumber: -1,
  afterSalutation: -3,
  underReturnAddress: -2,
};
/** In points from the top. Further down, the first name may be the buyer's, under a logo. */
const LETTERHEAD_HEIGHT = 135;
/** No address to post to stands this high. Lower down, only the title between two names shows which is the letterhead. */
const TOP_OF_PAGE = 100;
/** An address to post to begins at least this many rows under a letterhead's name. */
const LETTERHEAD_ROWS = 3;
const MAX_MENTIONS = 200;

function isBuyers({ label }: Mention): boolean {
  return label === 'buyer' || label === 'shipTo';
}

function grouped(mentions: Mention[]): Mention[][] {
  const groups: { key: string; mentions: Mention[] }[] = [];
  for (const mention of mentions.toSorted((a, b) => Number(b.hasLegalForm) - Number(a.hasLegalForm))) {
    const key = nameKey(mention.value);
    // "Acme Ltd" and "Acme Trading Ltd" are two firms. A person over a firm in one address is that firm.
    const group = groups.find((one) =>
      mention.hasLegalForm
        ? one.key.replaceAll(' ', '') === key.replaceAll(' ', '')
        : isSameName(one.key, key) ||
          one.mentions.some(({ value }) => isInitialsOf(mention.value, value)) ||
          one.mentions.some(
            ({ cell, hasLegalForm }) =>
              hasLegalForm &&
              mention.label !== 'accountHolder' &&
              mention.address !== 'inline' &&
              mention.block.slice(1, 3).includes(cell) &&
              mention.cell.size < cell.size * 1.3,
          ),
    );
    if (group) group.mentions.push(mention);
    else groups.push({ key, mentions: [mention] });
  }
  return groups.map((group) => group.mentions);
}

/** `buyerName` stands in for a label on a page that has none, unless more than its place speaks for it as the supplier. */
export function scoreParties(print: Print, body: Body, buyerName: string | undefined): Scored {
  const printed = mentionsIn(print, body);
  const mentions = [...printed, ...(printed.every(isBuyers) ? logosIn(print) : [])].slice(0, MAX_MENTIONS);
  const scored = scoreMentions(print, body, mentions);
  const key = buyerName && nameKey(buyerName);
  const buyer = scored.all.find((party) => key && party.mentions.some(({ value }) => nameKey(value) === key));
  if (!buyer || buyer.isVouchedFor || scored.buyersCells.size > 0) return scored;
  const labelled = (mention: Mention): Mention =>
    buyer.mentions.includes(mention) ? { ...mention, label: 'buyer' } : mention;
  return scoreMentions(print, body, mentions.map(labelled));
}

function scoreMentions(print: Print, body: Body, mentions: Mention[]): Scored {
  const { labels, layout } = print;
  // The lines under "Bill to" are the buyer's even when none of them looks like a name.
  const unnamed = labels
    .meaning('buyer')
    .filter(
      ({ cell, start, end }) => start === 0 && end > 6 && end >= cell.text.length - 1 && cell.row.index < body.firstRow,
    )
    .map(({ cell }) => layout.block(cell, 4));
  const blocks = mentions.some(isBuyers) ? mentions.filter(isBuyers).map(({ block }) => block) : unnamed;
  const buyersCells = new Set(blocks.flatMap((block) => block.slice(0, 7)));
  const domains = layout.cells
    .filter((cell) => !buyersCells.has(cell) && !body.itemCells.has(cell))
    .flatMap((cell) =>
      [...cell.plain.matchAll(/(@|www\.|https?:\/\/(?!www))([a-z\d-]{3,})\./g)].map(([, lead, name = '']) => ({
        cell,
        isMail: lead === '@',
        name: name.replaceAll('-', ''),
      })),
    );
  const logos = layout.pages.flatMap(({ pictured }) => pictured).map(({ text }) => nameKey(text).replaceAll(' ', ''));
  const has = (cells: Cell[], ...meanings: Label[]): boolean =>
    cells.some((cell) => labels.in(cell).some((label) => meanings.some((meaning) => label.meanings.includes(meaning))));
  const lastItem = lastItemRow(print, body);
  const [top, ...later] = mentions.filter((mention) => !mention.cell.row.apart);
  const next = later.find(({ value }) => !isSameName(nameKey(value), nameKey(top?.value ?? '')));
  // Of two names side by side, neither is first.
  const first =
    top &&
    next &&
    next.cell.row.page === top.cell.row.page &&
    overlap(top.cell, next.cell) < 0 &&
    next.cell.row.y - top.cell.row.y < top.cell.size * 1.5 &&
    top.cell.size < next.cell.size * 1.2
      ? undefined
      : top;

  const titleRow =
    labels.meaning('invoice title', 'invoice #').find(({ cell }) => cell.row.index >= (first?.cell.row.index ?? 0))
      ?.cell.row.index ?? layout.rows.length;
  const groups = grouped(mentions);
  const isOfTheBuyer = (mention: Mention): boolean => isBuyers(mention) || buyersCells.has(mention.cell);
  const isInHead = ({ cell }: Mention): boolean => cell.row.index < body.firstRow;

  const isUnderReturnAddress = (mention: Mention): boolean =>
    mention.address === 'under' && isInHead(mention) && isReturnAddress(layout.next(mention.cell, -1, 4), mention);
  const isAfterSalutation = ({ cell, block }: Mention): boolean =>
    [cell, layout.next(cell, -1, 2), ...block.slice(1, 2)].some((line) =>
      NAME_WORDS.in(line?.plain ?? '').some(({ meanings, start }) => start === 0 && meanings.includes('salutation')),
    );
  const addressees = mentions.filter(
    (mention) => isInHead(mention) && (isUnderReturnAddress(mention) || isAfterSalutation(mention)),
  );

  // As in a signature, or in a sentence about the account. A later page may repeat the whole head.
  const isNamedInFoot = ([name]: Mention[]): boolean =>
    print
      .spansOf(name?.value ?? '')
      .some(
        ({ cell }) =>
          cell.row.index > lastItem && cell.row.page === layout.rows[lastItem]?.page && !body.itemCells.has(cell),
      );

  const all = groups.map((own): Party => {
    const others = mentions.filter((mention) => !own.includes(mention));
    const addressed = others.filter((other) => other.address === 'under' && isInHead(other));
    const isFirst =
      first !== undefined &&
      own.includes(first) &&
      (first.cell.row.y < LETTERHEAD_HEIGHT || layout.isLarge(first.cell));
    const around = own.flatMap(({ cell, block }) => [
      ...block.filter((line) => line.row.index < body.firstRow || cell.row.index > lastItem),
      ...layout.beside(cell, 1).slice(0, 1),
    ]);
    const key = nameKey(own[0]?.value ?? '').replaceAll(' ', '');
    const isBuyer = own.some(isOfTheBuyer);
    const signs: Party['signs'] = {
      labelledSupplier: own.some(({ label }) => label === 'supplier'),
      labelledBuyer: isBuyer,
      holdsTheAccount: own.some(({ label }) => label === 'accountHolder'),
      // A buyer's address may have its e-mail address too.
      ownsTheDomain: domains.some(
        ({ name, isMail, cell }) =>
          isShortFor(name, key) &&
          !(
            isMail &&
            cell.row.index < body.firstRow &&
            (around.includes(cell) || own.some((one) => isUnder(one.cell, cell)))
          ),
      ),
      inTheLogo: logos.some((logo) => isShortFor(logo, key)),
      inLetterheadLine: own.some(({ address }) => address === 'inline'),
      underTheLines: own.some(({ cell }) => cell.row.index > lastItem) || isNamedInFoot(own),
      besideContacts: has(around, 'taxId', 'contact') || around.some((cell) => /@|www\./.test(cell.text)),
      besideBankOrSite: around.some(({ plain }) => /^(?:iban|bic|swift)\b|www\./.test(plain)),
      namedFirst: isFirst,
      overTheOthers:
        isFirst &&
        (first.address !== null || first.hasLegalForm) &&
        addressed.length > 0 &&
        addressed.every(
          ({ cell }) => cell.row.y >= first.cell.row.y + LETTERHEAD_ROWS * cell.size || cell.left > first.cell.right,
        ) &&
        (first.cell.row.y < TOP_OF_PAGE || addressed.every(({ cell }) => cell.row.index >= titleRow)),
      overALetter:
        first !== undefined &&
        own.includes(first) &&
        !isFirst &&
        first.address === 'under' &&
        addressed.length === 1 &&
        addressed.every(
          ({ cell }) =>
            cell.right < first.cell.left &&
            cell.row.index > (first.block.at(-1)?.row.index ?? 0) &&
            cell.row.index < titleRow,
        ),
      inLargeType: own.some(({ cell }) => layout.isLarge(cell)),
      otherIsBuyer: !isBuyer && buyersCells.size > 0,
      otherIsAddressed: buyersCells.size === 0 && addressees.length > 0 && !addressees.some((one) => own.includes(one)),
      onlyOneBesideBuyer:
        !isBuyer &&
        others.length > 0 &&
        others.every(isOfTheBuyer) &&
        others.some(({ label }) => label === 'buyer') &&
        own.some((mention) => (mention.address !== null || mention.hasLegalForm) && isInHead(mention)),
      underReturnAddress: own.some(isUnderReturnAddress),
      besideCustomerNumber: has(around, 'customerNumber', 'buyerTaxId'),
      afterSalutation: own.some(isAfterSalutation),
    };
    const score = Object.entries(SIGNS).reduce(
      (sum, [sign, weight]) => sum + (signs[sign as keyof typeof SIGNS] ? weight : 0),
      0,
    );
    const fullness = (mention: Mention): number =>
      (mention.hasLegalForm ? 8 : 0) +
      (mention.label === 'supplier' || mention.label === 'buyer' ? 4 : 0) +
      (mention.address ? 2 : 0) +
      // Under a headline, the same name in small type is the one in full.
      (own.some(({ cell, block }) => layout.isLarge(cell) && block[1] === mention.cell) ? 1 : 0) -
      (mention.cell.row.apart || (!mention.hasLegalForm && mention.value.includes(',')) ? 1 : 0);
    const isVouchedFor =
      signs.labelledSupplier ||
      signs.holdsTheAccount ||
      signs.ownsTheDomain ||
      signs.inLetterheadLine ||
      signs.inTheLogo ||
      signs.underTheLines;
    return {
      name: own.reduce((a, b) => (fullness(b) > fullness(a) ? b : a)),
      mentions: own,
      score,
      isVouchedFor,
      signs,
    };
  });
  all.sort((a, b) => b.score - a.score);
  return { all, first, buyersCells };
}

function isUnder(name: Cell, line: Cell): boolean {
  return (
    Math.abs(line.left - name.left) < 1 && line.row.index > name.row.index && line.row.y - name.row.y < 5 * name.size
  );
}

/** One line, in smaller type, with the sender's whole address. */
function isReturnAddress(line: Cell | undefined, { cell }: Mention): boolean {
  return (
    line !== undefined && line.size < cell.size && isAddress(line.text) && line.text.split(/[,·•|∙]| - /).length > 2
  );
}

/** Whether a domain or a logo spells a name, or its beginning. */
function isShortFor(short: string, key: string): boolean {
  return key.length > 2 && (short.startsWith(key) || (short.length > 3 && key.startsWith(short)));
}
