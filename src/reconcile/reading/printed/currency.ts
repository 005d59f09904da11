/** The currencies that a page allows for its invoice. */
import { isMoney } from '../page/figures.js';
import { anyText, matching } from '../page/labels.js';
import { type Cell, type Found, type Span, textOf, whole } from '../page/layout.js';
import { currenciesOf, isCode, MARK, markOf } from '../page/marks.js';
import type { Print } from '../page/print.js';
import { homeOf, US_ADDRESS } from './countries.js';
import { figuresIn } from './item.js';
import type { Body } from './items.js';
import { withRole } from './sums.js';

export interface Currencies {
  /** Every one that fits. Several are left by "$" alone, or by a page that names two. */
  possible: string[];
  /** The one that the page settles on, if it does. */
  settled: string | null;
  place: Span | null;
  /** On a page that prints no currency, that of the only country which it shows. The model may name it. */
  local?: string;
}

/** Each is empty where the page does not make its party clear. */
export type Addresses = Record<'supplier' | 'buyer', Cell[]>;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'm');
}

/** A dollar that is named in words. */
const WORDED: Record<string, RegExp> = Object.fromEntries(
  Object.entries({
    USD: 'U\\.?S\\.?|United States|American',
    CAD: 'Canadian|CDN',
    AUD: 'Australian',
    NZD: 'New Zealand|NZ',
    SGD: 'Singapore',
    HKD: 'Hong Kong',
  }).map(([code, country]) => [code, new RegExp(`\\b(?:${country}) (?:dollars?|funds|currency)\\b`, 'i')]),
);

/** What shows the country of a symbol that several share. */
const COUNTRIES: Record<string, RegExp> = {
  USD: anyOf(
    US_ADDRESS,
    /\bF?EIN\b|Guayaquil|Quito|San Salvador|(?:^|, )(?:Ecuador|El Salvador|Panam[aá]|Puerto Rico)$/,
  ),
  CAD: anyOf(
    /Canad(?:a|ian)|Ontario|Qu[eé]bec|Alberta|British Columbia|Manitoba|Saskatchewan|Nova Scotia|Newfoundland/,
    /Toronto|Montr[eé]al|Ottawa|Calgary|, (?:AB|BC|MB|NB|NL|NS|ON|PE|QC|SK)\b(?! \d{5})/,
    /\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\b[HQP]ST\b/,
  ),
  AUD: anyOf(
    /Australia|New South Wales|Queensland|Tasmania|\.com\.au\b|\bBSB\b|\bA[BC]N\b|\+61\b/,
    /\b(?:NSW|VIC|QLD)\b|\b(?:WA|SA|TAS|ACT|NT|Victoria|Vic|Qld|Sydney|Melbourne|Brisbane|Perth),? \d{4}$/,
  ),
  NZD: /New Zealand|Auckland|Christchurch|\.co\.nz\b|\bNZBN\b|\+64\b/,
  SGD: /Singapore|\bUEN\b|\+65\b/,
  HKD: /Hong Kong/,
  MXN: /(?<!New )M[eé]xico|\bRFC\b|\+52\b/,
  ARS: /Argentina|\bCUIT\b|\+54\b/,
  CLP: /\bChile\b|\b\d\d?\.\d{3}\.\d{3}-[\dK]\b/,
  COP: /Colombia|Bogot[aá]|Medell[ií]n|\bDIAN\b|\+57\b/,
  BOB: /Bolivia/,
  VES: /Venezuela/,
  MAD: /Maroc|Morocco/,
  AED: /Emirates|\bUAE\b|Dubai/,
  XOF: /B[eé]nin|Burkina|Ivoire|UEMOA|\bMali\b|\bNiger\b|S[eé]n[eé]gal|\bTogo\b/,
  XAF: /Camero[ou]n|Gabon|Congo|Tchad/,
  RON: /Rom[aâ]nia/,
  TWD: /Taiwan/,
  PKR: /Pakistan/,
  LKR: /Sri Lanka/,
  NPR: /Nepal/,
  INR: /India\b|GSTIN|IFSC/,
  JPY: /Japan|Tokyo/,
  CNY: /China|Beijing|Shanghai/,
  SEK: /Sweden|Sverige/,
  NOK: /Norway|Norge/,
  DKK: /Denmark|Danmark/,
};
/** Where no country with a dollar is named: the month before the day, an American firm's legal form, or sales tax. */
const AMERICAN_STYLE =
  /\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\b(?:0?[1-9]|1[0-2])\/(?:1[3-9]|2\d|3[01])\/\d\d|\b(?:LLC|Inc|[Ss]ales [Tt]ax)\b/;
const NOT_AMERICAN = /\b(?:GST|IVA|TPS|Pty|Pte|[Cc]heques?)\b|\w\.(?:ca|au|nz|sg|hk|mx|ar|cl|tw)\b/;
const MAX_LABEL_WORDS = 6;
const ANY_MARK = new RegExp(String.raw`(?<!\p{L})${MARK}`, 'gu');
const declaration = matching(new RegExp(`^${MARK}`, 'u'));

export function currenciesIn(print: Print, { items, itemCells, sums }: Body, addresses: Addresses): Currencies {
  const supplierAddress = addresses.supplier;
  const { labels, layout } = print;
  // The words of a line, such as "CAD drawings" or "Canada Dry", show no currency and no country.
  const priced = new Set(
    items.flatMap(({ pieces }) => pieces.filter(({ figures }) => figures.some(isMoney)).map(({ cell }) => cell)),
  );
  const outsideLines = layout.cells.filter((cell) => !itemCells.has(cell) || priced.has(cell));
  const anywhere = outsideLines.flatMap((cell) =>
    [...cell.text.matchAll(ANY_MARK)].map(({ 0: value, index }) => ({
      cell,
      start: index,
      end: index + value.length,
      value,
    })),
  );
  const onRowsOf = (some: Span[]): Found[] => {
    const rows = new Set(some.map(({ cell }) => cell.row));
    return anywhere.filter(({ cell }) => rows.has(cell.row));
  };
  const declared = labels.values(
    labels.meaning('currency').filter(({ opens }) => opens),
    declaration,
  );
  const totals = withRole(sums, 'gross', 'total', 'due').map(({ figure }) => figure);
  const unmarked = anywhere.length === 0 ? withoutMarks(print, totals, outsideLines, addresses) : undefined;
  if (unmarked) return { possible: [unmarked.code], settled: unmarked.code, place: unmarked.place };
  if (anywhere.length === 0) {
    const [local, other] = countriesShown(outsideLines);
    return { possible: [], settled: null, place: null, local: other ? undefined : local };
  }
  const amounts = items
    .flatMap((item) => figuresIn(item, 'amount'))
    .flatMap((figure) => (figure.mark ? [{ ...figure, value: figure.mark }] : []));
  const codesOf = ({ value }: Found): string[] => currenciesOf(markOf(value) ?? '');
  const fitting = (marks: Found[]): string[] =>
    marks
      .map(codesOf)
      .reduce((all, codes) => all.filter((code) => codes.includes(code)), marks[0] ? codesOf(marks[0]) : []);

  // The marks that must agree. Where they do not, the total is restated in a second currency, and its first mark counts,
  // or the one that the lines have.
  const restated = onRowsOf(totals);
  const ranks = [
    [...declared, ...amounts, ...restated],
    amounts.length > 0 ? [...declared, ...amounts, ...restated.slice(0, 1)] : [],
    amounts.length > 0 && restated.some((mark) => fitting([...amounts, mark]).length > 0)
      ? [...declared, ...amounts]
      : [],
    declared.length + amounts.length === 0 ? restated.slice(0, 1) : [],
  ];
  const marks = ranks[0]?.length ? (ranks.find((rank) => fitting(rank).length > 0) ?? []) : anywhere;
  const fits = fitting(marks);
  if (fits.length === 0)
    return { possible: marks === anywhere ? [...new Set(anywhere.flatMap(codesOf))] : [], settled: null, place: null };

  const text = outsideLines.map((cell) => cell.text).join('\n');
  const named = fits.filter(
    (code) => anywhere.some((mark) => codesOf(mark).join() === code) || WORDED[code]?.test(text),
  );
  // A sentence may name another dollar in passing, as in "Customers in Canada may pay into our CAD account".
  const isInPassing =
    homeOf(supplierAddress) === 'US' &&
    fits.includes('USD') &&
    declared.length === 0 &&
    anywhere.every((mark) => codesOf(mark).length > 1 || mark.cell.words.length > MAX_LABEL_WORDS);
  const possible = named.length === 0 ? fits : isInPassing ? [...new Set([...named, 'USD'])] : named;
  const settled =
    possible.length === 1 ? possible[0] : named.length > 0 ? null : byCountry(possible, text, supplierAddress);
  return { possible, settled: settled ?? null, place: marks[0] ?? null };
}

/** Each country by its currency. */
function countriesShown(cells: Cell[]): string[] {
  return Object.keys(COUNTRIES).filter((code) => cells.some(({ text }) => COUNTRIES[code]?.test(text)));
}

/** On a page with no mark, "PHP" or "US dollars" at the total or under a label is a currency. Many invoices within the United States print none. */
function withoutMarks(
  { labels, layout }: Print,
  totals: Span[],
  outsideLines: Cell[],
  { supplier, buyer }: Addresses,
): { code: string; place: Span | null } | undefined {
  const stated = labels.values(labels.meaning('currency'), anyText);
  const beside = totals.flatMap(({ cell }) => cell.row.cells).map(whole);
  const under = totals.flatMap(({ cell }) => layout.next(cell, 1) ?? []).filter(({ words }) => words.length === 2);
  const [named] = [...beside, ...stated, ...under.map(whole)].flatMap((place) => {
    const text = textOf(place);
    const code = text.split(' ').find(isCode) ?? Object.keys(WORDED).find((name) => WORDED[name]?.test(text));
    return code ? [{ code, place }] : [];
  });
  if (named || stated.length > 0) return named;
  const text = outsideLines.map((cell) => cell.text).join('\n');
  const isAbroad = countriesShown(outsideLines).some((code) => code !== 'USD');
  const isAtHome = homeOf(supplier) === 'US' && homeOf(buyer) === 'US' && !isAbroad && !NOT_AMERICAN.test(text);
  return isAtHome ? { code: 'USD', place: null } : undefined;
}

/** Which currency a shared symbol stands for. Firms outside the United States often bill in its dollar too. */
function byCountry(possible: string[], text: string, supplierAddress: Cell[]): string | null {
  const [home, address] = [homeOf(supplierAddress), supplierAddress.map((cell) => cell.text).join('\n')];
  const isDollar = possible.includes('USD');
  if (isDollar && home === 'US') return 'USD';
  const [shown, ...others] = possible.filter((code) => COUNTRIES[code]?.test(text));
  if (shown === undefined)
    return isDollar && home === null && AMERICAN_STYLE.test(text) && !NOT_AMERICAN.test(text) ? 'USD' : null;
  const isOnlyTheBuyers = isDollar && shown !== 'USD' && home === 'elsewhere' && !COUNTRIES[shown]?.test(address);
  return others.length > 0 || isOnlyTheBuyers ? null : shown;
}
