/** Whether the name with the highest score leaves no doubt that it is the supplier's. */
import { NAME_WORDS, plain } from '../languages/phrases.js';
import { datesIn } from '../page/dates.js';
import { anyText } from '../page/labels.js';
import { overlap, whole } from '../page/layout.js';
import type { Print } from '../page/print.js';
import { type Body, lastItemRow } from './items.js';
import { isPlainlyParty, logosIn, type Mention } from './mentions.js';
import { isAddress, isName, isSameName, nameKey } from './names.js';
import type { Party, Scored } from './signs.js';

export const CLEAR = { score: 3, lead: 2 };

function isLabelled({ mentions }: Party, label: Mention['label']): boolean {
  return mentions.some((mention) => mention.label === label);
}

export class Contest {
  /** The other names that may be a firm's. */
  readonly rivals: Party[];
  private readonly others: Party[];
  /** The parties with an address that no label gives to the buyer. */
  private readonly unplaced: Party[];
  private readonly hasBuyer: boolean;
  private readonly lastItem: number;

  constructor(
    private readonly print: Print,
    private readonly body: Body,
    private readonly scored: Scored,
    private readonly leader: Party,
  ) {
    const { all, buyersCells } = scored;
    this.hasBuyer = buyersCells.size > 0;
    this.lastItem = lastItemRow(print, body);
    this.others = all.filter((party) => party !== leader);
    this.unplaced = all.filter(
      ({ name, mentions }) => name.address !== null && !mentions.some(({ cell }) => buyersCells.has(cell)),
    );
    this.rivals = this.others.filter(
      (party) => this.isFirm(party) && !(this.isCaption(party) && leader.name.hasLegalForm),
    );
  }

  isWon(): boolean {
    const { leader } = this;
    return (
      this.isFirm(leader) &&
      leader.score >= CLEAR.score &&
      this.rivals.every(({ score }) => leader.score - score >= CLEAR.lead) &&
      (!this.isCaption(leader) || leader.score > CLEAR.score + 1 || (this.hasBuyer && this.unplaced.length === 1)) &&
      !this.hasNamelessRival() &&
      !this.hasRivalClaim() &&
      !this.mayBeBrand() &&
      !this.isUnderLogo() &&
      !this.mayBeAgent() &&
      !this.mayOnlyCollect() &&
      !this.isOneOfTwoLines()
    );
  }

  private isFirm(party: Party): boolean {
    const { hasLegalForm, address, overContacts, isBorneOut, label, value } = party.name;
    return (
      hasLegalForm ||
      address !== null ||
      overContacts ||
      isBorneOut ||
      (party.signs.inTheLogo && party.signs.ownsTheDomain) ||
      label === 'supplier' ||
      this.isLetterhead(party) ||
      (isLabelled(party, 'accountHolder') && this.print.spansOf(value).length > 1)
    );
  }

  /**
   * A headline with no address is a name only where no other address can be the supplier's, and it wins only beside a
   * labelled buyer or where the rest of the page bears it out. Words between such a headline and an address are its slogan.
   */
  private isLetterhead(party: Party): boolean {
    const { name, isVouchedFor } = party;
    const { labels, layout } = this.print;
    const isSlogan = (other: Party): boolean =>
      isVouchedFor && !other.name.hasLegalForm && name.block.includes(other.name.cell);
    return (
      name === this.scored.first &&
      layout.isLarge(name.cell) &&
      (isVouchedFor || this.hasBuyer || party !== this.leader) &&
      !labels.in(name.cell).some(({ meanings }) => meanings.includes('invoice title')) &&
      this.unplaced.filter((other) => !isSlogan(other)).length <= (this.hasBuyer ? 0 : 1) &&
      !labels
        .meaning('supplier')
        .some(
          ({ cell, start, end }) =>
            !isVouchedFor && start === 0 && (end >= cell.text.length - 1 || cell.text[end] === ':'),
        )
    );
  }

  /** In the small print, words over an address are more often its heading than another firm. */
  private isCaption({ mentions }: Party): boolean {
    return mentions.every(({ cell, hasLegalForm, label }) => cell.row.index > this.lastItem && !hasLegalForm && !label);
  }

  /** An address with no name may be that of a supplier whose name is only in its logo. */
  private hasNamelessRival(): boolean {
    const { labels, layout } = this.print;
    const { name, isVouchedFor } = this.leader;
    if (isVouchedFor || name.address === null) return false;
    const blocks = this.scored.all.flatMap(({ mentions }) => mentions.flatMap(({ block }) => block));
    const named = new Set([...blocks, ...this.scored.buyersCells]);
    return layout.cells.some(
      (cell) =>
        !named.has(cell) &&
        !this.body.itemCells.has(cell) &&
        !cell.row.apart &&
        (cell.row.index <= name.cell.row.index || (this.others.length === 0 && !this.hasBuyer)) &&
        isAddress(cell.text) &&
        (cell.words.length > 4 || isAddress(layout.next(cell, 1)?.text ?? '')) &&
        !labels.beginsWithLabel(cell) &&
        datesIn(whole(cell)).length === 0,
    );
  }

  /**
   * Another firm has a claim whatever its score if it is labelled as supplier or payee, opens the page as the sender's
   * line does, or heads a page to a labelled buyer. Only a plain label for the leader outweighs that.
   */
  private hasRivalClaim(): boolean {
    const { leader } = this;
    const { first, buyersCells } = this.scored;
    const isPlainlyLabelled = leader.mentions.some(
      (mention) => mention.label === 'supplier' && isPlainlyParty(mention),
    );
    const hasOnlyItsPlace = !leader.isVouchedFor && leader.name !== first;
    const isPayee = ({ label, address, cell }: Mention): boolean =>
      label === 'accountHolder' && (hasOnlyItsPlace || (address !== null && cell.row.index < this.body.firstRow));
    const opensPage = ({ name, mentions }: Party): boolean =>
      first !== undefined &&
      mentions.includes(first) &&
      (first.address === 'inline' || (this.hasBuyer && name.address !== null)) &&
      !mentions.some(({ cell }) => buyersCells.has(cell));
    return (
      !isPlainlyLabelled &&
      this.others.some((party) => isLabelled(party, 'supplier') || party.mentions.some(isPayee) || opensPage(party))
    );
  }

  /** A brand in the letterhead may belong to a firm of another name, under it or in the small print. */
  private mayBeBrand(): boolean {
    const { hasLegalForm, label, address, block } = this.leader.name;
    const isUnder = ({ cell }: Mention): boolean => address !== 'inline' && block.slice(1, 3).includes(cell);
    const mayOwnIt = ({ name, score }: Party): boolean =>
      name.hasLegalForm && (isUnder(name) || (score >= 2 && (name.cell.row.index > this.lastItem || this.hasBuyer)));
    return !hasLegalForm && label !== 'supplier' && this.rivals.some(mayOwnIt);
  }

  /** Words between a logo of another name and an address may say what that firm does. */
  private isUnderLogo(): boolean {
    const { name, isVouchedFor } = this.leader;
    return (
      !isVouchedFor &&
      !name.hasLegalForm &&
      name.label === undefined &&
      logosIn(this.print).some(
        ({ cell }) => overlap(cell, name.cell) > 0 && Math.abs(name.cell.row.y - cell.row.y) < 3 * name.cell.size,
      )
    );
  }

  private mayBeAgent(): boolean {
    const { labels } = this.print;
    const landlords = labels
      .meaning('landlord')
      .filter(({ cell, start, end }) => start === 0 && /^ ?(?::|$)/.test(cell.text.slice(end)));
    return labels
      .values(landlords, anyText)
      .some(({ value }) => !isSameName(nameKey(value), nameKey(this.leader.name.value)));
  }

  /** A firm that is named only as the one to pay may collect for the supplier, as a bank or a factor does. */
  private mayOnlyCollect(): boolean {
    const { name, mentions } = this.leader;
    return (
      mentions.every(({ label }) => label === 'accountHolder') &&
      (NAME_WORDS.meaningsIn(plain(name.value)).has('bank') ||
        this.rivals.some((rival) => rival.name.hasLegalForm && rival.score > CLEAR.score))
    );
  }

  /** Of two lines of words over an address, either may be the firm, and the other a person or a slogan. */
  private isOneOfTwoLines(): boolean {
    const { layout } = this.print;
    const { name, mentions, signs } = this.leader;
    if (
      name.hasLegalForm ||
      signs.ownsTheDomain ||
      mentions.length > 1 ||
      name.address !== 'under' ||
      layout.isLarge(name.cell)
    )
      return false;
    const neighbours = [layout.next(name.cell, -1, 5), ...(name.block.length > 2 ? name.block.slice(1, 2) : [])];
    return neighbours.some(
      (cell) =>
        cell !== undefined &&
        /^(?:\p{Lu}\p{L}+ ?){2,}$/u.test(cell.text) &&
        isName(cell.text) &&
        !name.value.includes(cell.text),
    );
  }
}
