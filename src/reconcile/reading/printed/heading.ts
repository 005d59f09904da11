import { compact, distinct } from '../reading.js';
import type { Page } from './page.js';
import { anyOf } from './text.js';

const NOT_AN_INVOICE = anyOf(
  'credit[ -]?(?:note|memo|memorandum|invoice|nota|factuur)|adjustment note',
  'gutschrift(?:snummer|snr)?|storno(?:rechnung)?|rechnungskorrektur',
  "(?:facture d')?avoir|note de credit|nota d[ei] credito|factura rectificativa|kredit(?:nota|faktura)",
  'pro[ -]?forma(?:[ -]?(?:invoice|rechnung|factuur))?|facture pro ?forma',
);
/** The words open a cell and are followed by nothing, or by the document's number. In a sentence they mean little. */
const TITLE = new RegExp(
  String.raw`(?:^|\t)\W{0,4}(?:tax |sales |this is a |document type: |invoice / )?(${NOT_AN_INVOICE})(?:\W{0,4}(?:\t|$)| / |\W{0,3}(?:number|nummer|no|nr|n°|date)(?![a-z])|\W{1,3}[a-z/-]{0,8} ?\d)`,
);
const CAPITALS = /CREDIT (?:NOTE|MEMO)(?=\t|$)/m;

/** The title of a credit note or pro forma invoice. A row with an amount is a line item, not a title. */
export function otherTitle(page: Page): string | null {
  for (const [row, line] of page.rows.entries()) {
    const title = TITLE.exec(line)?.[1];
    if (title && !page.figuresIn(row).some((figure) => figure.hasCents)) return title;
  }
  return CAPITALS.exec(page.tidied)?.[0].toLowerCase() ?? null;
}

const VAT_NUMBER =
  /(?<![a-z])(?:vat|ust|uid|tva|btw|tax)(?:[ .-]{0,2}(?:id(?:ent)?|reg(?:istration)?|number|nummer|no|nr)){0,3}[ \t.:#]{1,4}(?!no|nr|id)([a-z]{2} ?u?\d{2,12}(?: \d{2,4}){0,4}(?:b\d\d)?)(?![a-z\d]|[.,]\d)/g;
const OF_THE_BUYER = /customer|client|buyer|your|ihre|kunde|votre|uw |bill to/;

/** The one VAT number on the page that is not the buyer's, if there is exactly one. */
export function soleVatNumber({ folded }: Page, buyerTaxIds: string[]): string[] {
  const buyers = new Set(buyerTaxIds.map(compact));
  const numbers = [...folded.matchAll(VAT_NUMBER)]
    .filter(({ index }) => !OF_THE_BUYER.test(folded.slice(Math.max(0, index - 12), index)))
    .map((match) => compact(match[1] ?? ''))
    .filter((number) => !buyers.has(number));
  return distinct(numbers).length === 1 ? numbers.slice(0, 1) : [];
}
