/** Which name on a page is the supplier's and which the buyer's, and whether the page leaves no doubt of it. */
import { NAME_WORDS, plain } from '../languages/phrases.js';
import { datesIn } from '../page/dates.js';
import { whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import type { Body } from './items.js';
import { isAddress, isName, isSameName, nameKey } from './names.js';
import { type Party, SIGNS, scoreParties } from './signs.js';
import { type TaxIds, taxIdsOf } from './tax-ids.js';

export interface Parties extends TaxIds {
  /** The likeliest supplier first. */
  all: Party[];
  /** Whether the first stands out enough to be taken for the supplier without a second reader. */
  isClear: boolean;
  buyer: Party | null;
}

const CLEAR = { score: 3, lead: 2 };

export function partyNamed({ all }: Parties, name: string): Party | undefined {
  const key = nameKey(name);
  return (
    all.find((party) => party.mentions.some((mention) => nameKey(mention.value) === key)) ??
    all.find((party) => isSameName(nameKey(party.name.value), key))
  );
}

function holdsAccount({ mentions }: Party): boolean {
  return mentions.some(({ label }) => label === 'accountHolder');
}

/** A bank or a factor that is named only as the one to pay. */
function isLender({ name, mentions }: Party): boolean {
  return (
    NAME_WORDS.meaningsIn(plain(name.value)).has('bank') && mentions.every(({ label }) => label === 'accountHolder')
  );
}

/** Of two lines of words over an address, either may be the firm, and the other a person or a slogan. */
function isOneOfTwoLines({ layout }: Print, { name, mentions }: Party): boolean {
  if (name.hasLegalForm || mentions.length > 1 || name.address !== 'under' || layout.isLarge(name.cell)) return false;
  const neighbours = [layout.next(name.cell, -1, 5), ...(name.block.length > 2 ? name.block.slice(1, 2) : [])];
  return neighbours.some(
    (cell) =>
      cell !== undefined &&
      /^(?:\p{Lu}\p{L}+ ?){2,}$/u.test(cell.text) &&
      isName(cell.text) &&
      !name.value.includes(cell.text),
  );
}

export function partiesOf(print: Print, body: Body, buyerName?: string): Parties {
  const { labels, layout } = print;
  const { all, first, buyersCells } = scoreParties(print, body, buyerName);
  const lastItem = body.items.at(-1)?.row.index ?? layout.rows.length;
  // A word in large type with no address of its own is a brand. Beside a labelled buyer, the only firm is its owner.
  const [brand] = all;
  const firms = all.filter(({ name, score }) => name.hasLegalForm && name.address !== null && score >= 2);
  const isBrand = brand?.mentions.every(({ hasLegalForm, address, label }) => !hasLegalForm && !address && !label);
  if (brand && isBrand && firms[0] && firms.length === 1 && buyersCells.size > 0) {
    firms[0].score += SIGNS.namedFirst;
    all.splice(0, all.length, ...all.slice(1).sort((a, b) => b.score - a.score));
  }

  const [supplier, ...others] = all;
  // A headline with no address is the supplier's name only where no other address can be the supplier's.
  const unplaced = all.filter(
    (party) => party.name.address !== null && !party.mentions.some(({ cell }) => buyersCells.has(cell)),
  );
  // Under a headline that the rest of the page bears out, the words over the address are its slogan.
  const isLetterhead = ({ name, isVouchedFor }: Party): boolean =>
    name === first &&
    layout.isLarge(name.cell) &&
    (isVouchedFor || all.length > 1 || buyersCells.size > 0) &&
    !labels.in(name.cell).some(({ meanings }) => meanings.includes('invoice title')) &&
    unplaced.filter((other) => !isVouchedFor || other.name.hasLegalForm || !name.block.includes(other.name.cell))
      .length <= (buyersCells.size > 0 ? 0 : 1) &&
    !labels.meaning('supplier').some(({ cell, start, end }) => start === 0 && end >= cell.text.length - 1);
  const isFirm = (party: Party): boolean =>
    party.name.hasLegalForm ||
    party.name.address !== null ||
    party.name.overContacts ||
    isLetterhead(party) ||
    party.name.label === 'supplier' ||
    (holdsAccount(party) && print.spansOf(party.name.value).length > 1);
  // In the small print, words over an address are more often its heading than another firm.
  const isCaption = ({ mentions }: Party): boolean =>
    mentions.every(({ cell, hasLegalForm, label }) => cell.row.index > lastItem && !hasLegalForm && !label);
  const rivals = others.filter((party) => isFirm(party) && !(isCaption(party) && supplier?.name.hasLegalForm));
  // An address with no name may be that of a supplier whose name is only in its logo.
  const named = new Set([...all.flatMap(({ mentions }) => mentions.flatMap(({ block }) => block)), ...buyersCells]);
  const hasNamelessRival = ({ name, isVouchedFor }: Party): boolean =>
    !isVouchedFor &&
    name.address !== null &&
    layout.cells.some(
      (cell) =>
        !named.has(cell) &&
        !body.itemCells.has(cell) &&
        !cell.row.apart &&
        (cell.row.index <= name.cell.row.index || (all.length === 1 && buyersCells.size === 0)) &&
        isAddress(cell.text) &&
        (cell.words.length > 4 || isAddress(layout.next(cell, 1)?.text ?? '')) &&
        !labels.beginsWithLabel(cell) &&
        datesIn(whole(cell)).length === 0,
    );
  // A firm stays a rival whatever its score if it is labelled as supplier or payee, opens the page as the sender's
  // line does, or heads a page to a labelled buyer.
  const hasOwnClaim = ({ name, mentions: own }: Party): boolean =>
    own.some(({ label }) => label === 'supplier') ||
    own.some(
      ({ label, address, cell }) => label === 'accountHolder' && address !== null && cell.row.index < body.firstRow,
    ) ||
    (first !== undefined &&
      own.includes(first) &&
      (first.address === 'inline' || (buyersCells.size > 0 && name.address !== null)) &&
      !buyersCells.has(first.cell));
  const isLabelled = supplier?.mentions.some(
    ({ label, address, hasLegalForm }) => label === 'supplier' && (address !== null || hasLegalForm),
  );
  const isClear =
    supplier !== undefined &&
    isFirm(supplier) &&
    supplier.score >= CLEAR.score &&
    !hasNamelessRival(supplier) &&
    (isLabelled || !others.some(hasOwnClaim)) &&
    (supplier.isVouchedFor || supplier.name === first || !others.some(holdsAccount)) &&
    !isLender(supplier) &&
    !isOneOfTwoLines(print, supplier) &&
    (!isCaption(supplier) || supplier.score > CLEAR.score + 1 || (buyersCells.size > 0 && unplaced.length === 1)) &&
    rivals.every(({ score }) => supplier.score - score >= CLEAR.lead) &&
    // A brand in the letterhead may belong to a firm of another name in the small print.
    (supplier.name.hasLegalForm ||
      supplier.name.label === 'supplier' ||
      !rivals.some(
        ({ name, score }) =>
          name.hasLegalForm &&
          score >= 2 &&
          (name.cell.row.index > lastItem || buyersCells.size > 0 || supplier.name.block.includes(name.cell)),
      ));
  const inHead = rivals.filter(
    ({ mentions: own, score }) => score <= CLEAR.score + 1 && own.some(({ cell }) => cell.row.index < body.firstRow),
  );
  const buyer =
    others.find((party) => party.mentions.some(({ label }) => label === 'buyer')) ??
    (inHead.length === 1 ? inHead[0] : undefined) ??
    null;

  return { all, isClear, buyer, ...taxIdsOf(print, body, { supplier, buyer, buyersCells }) };
}
