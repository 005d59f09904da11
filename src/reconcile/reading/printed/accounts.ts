import { compact, distinct, hasDigit } from '../reading.js';
import { afterLabel, anyOf, fold, standsSpaced } from './text.js';

/** The length of each country's IBAN (ISO 13616). */
const IBAN_LENGTHS = new Map(
  `AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 EE20 EG29 ES24
   FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32
   LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24
   RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30`
    .split(/\s+/)
    .map((entry) => [entry.slice(0, 2), Number(entry.slice(2))]),
);

/** Keeps the work linear. Past it, a restated account is merely reported twice. */
const MAX_COMPARED = 30;

const IBAN_START = /[a-z]{2}[ -]?\d ?\d/g;
const NUMBER_WORD = '(?:[ .-]{0,2}(?:number|nummer|no|nr|n°|#))';
const BANK_ACCOUNT = new RegExp(
  `${anyOf('iban', 'bank ?(?:account|acct|a/c)', 'bankkonto', 'bankgiro', 'plusgiro', 'postgiro', 'bankrekening', 'rib', 'compte bancaire', 'cuenta bancaria', 'conto corrente', 'clabe')}${NUMBER_WORD}?`,
  'g',
);
/** These also label the customer's account with the supplier, so they count only near a word about banks. */
const ANY_ACCOUNT = new RegExp(
  `(?<![a-z]|(?:customer|client|your|ihre?|uw|votre)(?:'s)? )(?:account|acct|acc|a/c|konto|kto|rekening|compte|cuenta)${NUMBER_WORD}?(?![a-z])`,
  'g',
);
const BANKING = new RegExp(
  `bank|banque|banco|sparkasse|uberweis|${anyOf('sort ?code', 'routing', 'aba', 'ach', 'bsb', 'blz', 'swift', 'bic', 'ifsc', 'wire', 'transfer', 'virement', '(?:pay|remit|payments?|payable)(?: [a-z]+){0,3} (?:to|into)')}`,
);
const DEBITED =
  /(?:from your (?:bank )?account|your iban|von ihrem (?:bank)?konto|ihre iban|sur votre compte(?: bancaire)?|van uw (?:bank)?rekening)(?:\W{0,3}(?:mit der|iban|number|nr|no))*\W{0,3}$/;
const DEBIT = /debit|collect|lastschrift|abgebucht|buchen|eingezogen|ziehen|prelev|incasso|afgeschreven|mandat/;

/** The accounts to pay into that folded text shows, other than the `known` ones. */
export function furtherAccounts(folded: string, known: string[]): string[] {
  const ibans = findIbans(folded);
  const covered = distinct([...known, ...ibans.map(({ iban }) => iban)]).slice(0, MAX_COMPARED);
  const labelled = findLabelled(folded.split('\n')).filter((account) => !covered.some((one) => covers(one, account)));
  const payable = ibans.filter(({ debited }) => !debited).map(({ iban }) => iban);
  const knownKeys = new Set(known.map(compact));
  return distinct([...payable.filter((iban) => !knownKeys.has(iban)), ...labelled]);
}

/** Drops a domestic account number that is printed beside the IBAN which contains it. */
export function withoutRestated(accounts: string[]): string[] {
  const ibans = accounts.map(compact).filter(isIban).slice(0, MAX_COMPARED);
  return accounts.filter((account) => isIban(compact(account)) || !ibans.some((iban) => covers(iban, account)));
}

/** Whole, or as a bank code and an account number that are printed apart. */
export function standsAsAccount(account: string, folded: string): boolean {
  if (standsSpaced(account, folded)) return true;
  const numbers = fold(account).match(/\d[\d-]*/g) ?? [];
  return (
    !/^[A-Z]{2}\d\d/.test(compact(account)) &&
    numbers.length === 2 &&
    numbers.every((number) => number.length >= 5 && standsSpaced(number, folded))
  );
}

/** Whether `part` adds nothing to `whole`: it is a piece of it, or a whole IBAN that ran on into the next figure. */
function covers(whole: string, part: string): boolean {
  const [long, short] = [compact(whole), compact(part)];
  if (isIban(long) && short.startsWith(long)) return true;
  return short.length >= 5 && (/^[A-Z]{2}\d\d/.test(long) ? long.includes(short) : long.endsWith(short));
}

function isIban(candidate: string): boolean {
  if (candidate.length !== IBAN_LENGTHS.get(candidate.slice(0, 2))) return false;
  let remainder = 0;
  for (const character of candidate.slice(4) + candidate.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return remainder === 1;
}

function findIbans(folded: string): { iban: string; debited: boolean }[] {
  return [...folded.matchAll(IBAN_START)].flatMap(({ 0: start, index }) => {
    const length = IBAN_LENGTHS.get(start.slice(0, 2).toUpperCase());
    const before = folded.slice(Math.max(0, index - 80), index);
    if (!length || /[a-z\d]$/.test(before.replace(/iban$/, ''))) return [];
    const iban = compact(folded.slice(index, index + 2 * length + 10)).slice(0, length);
    // One in 97 runs of ordinary words and figures passes the checksum, but they are not mostly digits.
    if (!isIban(iban) || /[A-Z]{5}/.test(iban.slice(4)) || !standsSpaced(iban, folded.slice(index, index + 90)))
      return [];
    const around = folded.slice(Math.max(0, index - 200), index + 200);
    return [{ iban, debited: DEBITED.test(before.replace(/\s+/g, ' ')) && DEBIT.test(around) }];
  });
}

function findLabelled(rows: string[]): string[] {
  const nearBank = ({ row }: { row: number }): boolean =>
    rows.slice(Math.max(0, row - 2), row + 3).some((line) => BANKING.test(line.slice(0, 1000)));
  return [...afterLabel(rows, BANK_ACCOUNT), ...afterLabel(rows, ANY_ACCOUNT).filter(nearBank)].flatMap(({ value }) => {
    const account =
      /^[ \t.:#]{0,5}(?:is )?((?:[a-z]{2}\d\d(?: ?[a-z]{4})? ?)?\d[a-z\d]*(?:[ .-]\d[a-z\d]*)*)(.{0,2})/.exec(value);
    const [, number = '', next = ''] = account ?? [];
    const masked = /xx|\*|•/.test(number + next);
    const isAmountOrDate = /^[,/]\d/.test(next) || /^\d+\.\d\d$|^\d\d\.\d\d\.\d{4}$/.test(number);
    return hasDigit(number) && compact(number).length >= 5 && !masked && !isAmountOrDate ? [number.toUpperCase()] : [];
  });
}
