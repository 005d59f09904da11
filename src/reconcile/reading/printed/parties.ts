/** Which name on a page is the supplier's and which the buyer's. */
import type { Print } from '../page/print.js';
import { CLEAR, Contest } from './contest.js';
import type { Body } from './items.js';
import { isSameName, nameKey } from './names.js';
import { type Party, type Scored, SIGNS, scoreParties } from './signs.js';
import { type TaxIds, taxIdsOf } from './tax-ids.js';

export interface Parties extends TaxIds {
  /** The likeliest supplier first. */
  all: Party[];
  /** Whether the first stands out enough to be taken for the supplier without a second reader. */
  isClear: boolean;
  buyer: Party | null;
}

export function partyNamed({ all }: Parties, name: string): Party | undefined {
  const key = nameKey(name);
  return (
    all.find((party) => party.mentions.some((mention) => nameKey(mention.value) === key)) ??
    all.find((party) => isSameName(nameKey(party.name.value), key))
  );
}

/** A word in large type with no address of its own is a brand. Beside a labelled buyer, the only firm is its owner. */
function withoutBrand(scored: Scored): Scored {
  const [brand, ...others] = scored.all;
  const [owner, second] = others.filter(({ name, score }) => name.hasLegalForm && name.address !== null && score >= 2);
  const isBrand = brand?.mentions.every(({ hasLegalForm, address, label }) => !hasLegalForm && !address && !label);
  if (!isBrand || !owner || second || scored.buyersCells.size === 0) return scored;
  const all = others.map((party) => (party === owner ? { ...party, score: party.score + SIGNS.namedFirst } : party));
  return { ...scored, all: all.sort((a, b) => b.score - a.score) };
}

/** The buyer's own name counts only where the page alone leaves the supplier open. */
export function partiesOf(print: Print, body: Body, buyerName?: string): Parties {
  const parties = partiesKnowing(print, body, undefined);
  return parties.isClear || !buyerName ? parties : partiesKnowing(print, body, buyerName);
}

function partiesKnowing(print: Print, body: Body, buyerName: string | undefined): Parties {
  const scored = withoutBrand(scoreParties(print, body, buyerName));
  const { all, buyersCells } = scored;
  const [supplier, ...others] = all;
  const contest = supplier && new Contest(print, body, scored, supplier);
  const inHead = (contest?.rivals ?? []).filter(
    ({ mentions, score }) => score <= CLEAR.score + 1 && mentions.some(({ cell }) => cell.row.index < body.firstRow),
  );
  const buyer =
    others.find((party) => party.mentions.some(({ label }) => label === 'buyer')) ??
    (inHead.length === 1 ? inHead[0] : undefined) ??
    null;
  return { all, isClear: contest?.isWon() ?? false, buyer, ...taxIdsOf(print, body, { supplier, buyer, buyersCells }) };
}
