/** The codes and symbols of currencies. */

const CODES = new Set(Intl.supportedValuesOf('currency'));
/** Codes that on an invoice are far more often words, as in "ALL 100.00" or "PEN 2.50". */
const WORDS = new Set(
  'ALL AMD BOB CUP GEL MOP PEN SOS TOP KGS MRO STD MTL BAM DEM PHP MAD BYR SDD LTL CVE UYI'.split(' '),
);

/** What each symbol may stand for. Where there are several, only the rest of the page can tell. */
const SYMBOLS: Record<string, string> = {
  US$: 'USD',
  CA$: 'CAD',
  C$: 'CAD',
  AU$: 'AUD',
  A$: 'AUD',
  NZ$: 'NZD',
  S$: 'SGD',
  HK$: 'HKD',
  MX$: 'MXN',
  NT$: 'TWD',
  R$: 'BRL',
  RD$: 'DOP',
  J$: 'JMD',
  TT$: 'TTD',
  U$S: 'USD',
  USD$: 'USD',
  $: 'USD CAD AUD NZD SGD HKD MXN ARS CLP COP TWD UYU DOP TTD JMD BBD BSD BZD XCD KYD GYD FJD NAD BND',
  '€': 'EUR',
  Euro: 'EUR',
  EURO: 'EUR',
  euro: 'EUR',
  euros: 'EUR',
  Euros: 'EUR',
  EUROS: 'EUR',
  '£': 'GBP',
  '¥': 'JPY CNY',
  円: 'JPY',
  元: 'CNY',
  RMB: 'CNY',
  '₹': 'INR',
  Rs: 'INR PKR LKR NPR',
  Rupees: 'INR PKR LKR NPR',
  '₩': 'KRW',
  '₪': 'ILS',
  '₺': 'TRY',
  '₽': 'RUB',
  '฿': 'THB',
  '₦': 'NGN',
  '₱': 'PHP',
  '₫': 'VND',
  '৳': 'BDT',
  '₴': 'UAH',
  '₲': 'PYG',
  '₡': 'CRC',
  'S/': 'PEN',
  R: 'ZAR',
  RM: 'MYR',
  Rp: 'IDR',
  Ksh: 'KES',
  Sh: 'KES TZS UGX',
  KSh: 'KES',
  Gs: 'PYG',
  Bs: 'BOB VES',
  DH: 'MAD AED',
  Dhs: 'MAD AED',
  FCFA: 'XOF XAF',
  MAD: 'MAD',
  lei: 'RON MDL',
  zł: 'PLN',
  Kč: 'CZK',
  kr: 'SEK NOK DKK ISK',
  Fr: 'CHF',
};

/** These are more often something else, such as a postcode or a degree, so they count only right beside an amount. */
const WEAK = new Set(['RM', 'Rp', 'Sh', 'Gs', 'Bs', 'DH', 'Dhs', 'lei', 'MAD', 'euro']);
const AMOUNT = String.raw`\d[\d ,.]{0,12}[.,]\d{2,3}(?![\d.,/-]| ?%)`;
/** "R" is also a code for a tax rate, and "S/" is Spanish for "your" and "on". Each counts only before an amount with these points. */
const WEAKEST: Record<string, string> = { R: '[.,]', 'S/': '[.]' };

const symbols = Object.keys(SYMBOLS).map((symbol) => {
  if (WEAKEST[symbol]) return String.raw`${symbol}(?= ?\d[\d ,]{0,12}${WEAKEST[symbol]}\d\d(?![\d.,/-]| ?%))`;
  if (WEAK.has(symbol))
    return String.raw`${symbol}\.?(?= ?${AMOUNT})|(?<=\d[.,]\d{1,3} ?|(?:Total|TOTAL) \()${symbol}(?!\p{L})`;
  return /^\p{L}+$/u.test(symbol) ? String.raw`${symbol}(?!\p{L})\.?` : symbol.replace('$', String.raw`\$`);
});

/** A pattern for any code or symbol. "SDN BHD" is a legal form. */
export const MARK = `(?<!SDN\\.? )(?:${symbols.join('|')}|${[...CODES].filter((code) => !WORDS.has(code)).join('|')})(?![A-Za-z])`;

/** Whether a word is a code, even one that is more often a word. */
export function isCode(word: string): boolean {
  return CODES.has(word);
}

export function markOf(printed: string | undefined): string | null {
  return printed?.replace(/\.$/, '') ?? null;
}

export function currenciesOf(mark: string): string[] {
  return SYMBOLS[mark]?.split(' ') ?? [mark];
}
