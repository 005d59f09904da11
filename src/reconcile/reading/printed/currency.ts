import { anyOf, fold } from './text.js';

const CODES = new Set(Intl.supportedValuesOf('currency'));

/** What may be a currency beside an amount. `markOf` decides. */
export const MARK = '(?:[$€£¥₹₩₪₺₽฿]|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z]))';

/** Codes that on an invoice are far more often words, as in "ALL 100.00" or "PEN 2.50". */
const WORDS = new Set([
  'ALL',
  'BOB',
  'CUP',
  'GEL',
  'MOP',
  'PEN',
  'SOS',
  'TOP',
  'TRY',
  'KGS',
  'MRO',
  'STD',
  'MTL',
  'BAM',
  'DEM',
]);

export function markOf(candidate: string | undefined): string | null {
  return candidate && (candidate.length === 1 || (CODES.has(candidate) && !WORDS.has(candidate))) ? candidate : null;
}

const LOCAL_NAMES: Record<string, string[]> = {
  CHF: ['s?fr', 'franken'],
  CNY: ['rmb', '元'],
  GBP: ['sterling'],
  INR: ['rs'],
  JPY: ['円'],
  TRY: ['tl'],
};

function symbolOf(currency: string): string {
  const format = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay: 'narrowSymbol' });
  return format.formatToParts(0).find((part) => part.type === 'currency')?.value ?? currency;
}

export function markFits(mark: string, currency: string): boolean {
  return mark === currency || (CODES.has(currency) && symbolOf(currency).includes(mark) && mark.length === 1);
}

/** By its code, or by a symbol or name that no other code in the text claims: `$` is not USD beside "CAD". */
export function currencyStands(currency: string, tidied: string, folded: string): boolean {
  if (!/^[A-Z]{3}$/.test(currency)) return false;
  if (new RegExp(anyOf(currency.toLowerCase())).test(folded)) return true;
  if (!CODES.has(currency)) return false;
  const symbol = symbolOf(currency);
  const codes = new Set(tidied.match(/\b[A-Z]{3}\b/g));
  if ([...codes].some((code) => markOf(code) && symbolOf(code) === symbol)) return false;
  const name = new Intl.DisplayNames('en', { type: 'currency' }).of(currency)?.split(' ').at(-1) ?? currency;
  const words = [`${fold(name).replace(/\W/g, '')}s?`, ...(LOCAL_NAMES[currency] ?? [])];
  if (/^\p{L}+$/u.test(symbol)) words.push(fold(symbol));
  else if (tidied.includes(symbol)) return true;
  return new RegExp(anyOf(...words)).test(folded);
}

const DECLARED =
  /(?:^|\t)(?:(?:invoice )?currency|(?:rechnungs)?wahrung|devise|valuta|(?:all )?amounts (?:are )?in)[ \t:]{1,3}([a-z]{3})\b/gm;

/** The currencies that the document declares outright, as "Currency: USD". */
export function declaredCurrencies(folded: string): string[] {
  return [...folded.matchAll(DECLARED)].flatMap((match) => markOf(match[1]?.toUpperCase()) ?? []);
}
