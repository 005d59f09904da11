/** Whether a text is a name or an address, and whether two names are one. */
import { COLUMN_WORDS, LABELS, NAME_WORDS, plain, SUM_WORDS } from '../languages/phrases.js';
import { isCountry, US_ADDRESS } from './countries.js';

const POSTCODE =
  /(?:^|[ ,-])\d{4,6}(?: ?[A-Z]{2})?,? \p{L}|\p{L}[,.]? (?:- )?\d{4,6}(?:-\d{4})?(?:$|,| \p{Lu})|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d]\b/u;
/** The heading of a part of the page, such as "Payment info". */
const SECTION =
  / (?:info|information|details|instructions|summary|address)$|^(?:informations|informazioni|informacion|datos|dati|detalles|dettagli) |(?:informationen|gegevens)$/;
const MAX_NAME_WORDS = 8;

/** Where its legal form ends, or 0. A form of two letters, such as "SE" or "Co", counts only in capitals or with a dot. */
export function legalFormEnd(text: string): number {
  const forms = NAME_WORDS.in(plain(text)).filter(({ meanings, start, end, english }) => {
    const letters = text.slice(start, end + 1).replace(/[ ,]/g, '');
    const isShort = letters.replace(/\./g, '').length <= 2;
    return (
      meanings.includes('legalForm') &&
      // "Company" begins labels, as in "Company details". A template may leave "Company Name" as the name.
      !(start === 0 && /^company\b(?! name$)/i.test(text)) &&
      !/(?:^| )\p{Lu}\.$/u.test(text.slice(0, start)) &&
      (/\p{Lu}|\.\p{L}/u.test(letters) || (!english && end === text.length && /^\p{Lu}/u.test(text))) &&
      (!isShort || (start > 0 && /\.|^\p{Lu}+$|Co|eG/u.test(letters)))
    );
  });
  const last = forms.at(-1);
  const letters = (part: string): number => part.match(/\p{L}/gu)?.length ?? 0;
  return last && letters(text) > letters(text.slice(forms[0]?.start, last.end)) ? last.end : 0;
}

export function isAddress(text: string): boolean {
  const lower = plain(text);
  const isSentence = (text.endsWith('.') || text.length > 100) && (text.match(/ \p{Ll}{3}/gu)?.length ?? 0) > 3;
  if (isSentence || /@|www\.|http/.test(lower)) return false;
  const hasStreet =
    NAME_WORDS.meaningsIn(lower).has('street') || /(?:str|stras+e|weg|platz|allee|straat|laan|plein)\b/.test(lower);
  // After a label, as in "Customer no 55120 Due", five digits are no postcode.
  const isLabelled = LABELS.in(lower).some(({ start, end }) => start === 0 && end > 2);
  if (!/\d|,/.test(text)) return false;
  return (hasStreet && /\d/.test(text)) || (!isLabelled && (POSTCODE.test(text) || US_ADDRESS.test(text)));
}

/** "Corso Italia" and "Mill Road" are streets. "Park Lane Dental" is not. */
export function isStreetName(text: string): boolean {
  const lower = plain(text);
  return (
    /stras+e$/.test(lower) ||
    NAME_WORDS.in(lower).some(
      ({ meanings, start, end, english }) =>
        meanings.includes('street') && (english ? end >= lower.length - 1 : start === 0),
    )
  );
}

export function isName(text: string): boolean {
  const lower = plain(text);
  const words = text.split(' ');
  if (
    !/\p{L}{3}|\p{Lu}[^ ]?\p{Lu}/u.test(text) ||
    words.length > MAX_NAME_WORDS ||
    /[@:%!?]|capital de|www\.|http|(?!(?:19|20)\d\d [a-z])\d{4}/.test(lower)
  )
    return false;
  // "Parkallee 7 (EG)" is a floor, and no cooperative.
  if (legalFormEnd(text) > 0 && !/\d \(\w+\)$/.test(text))
    return !/^[*•-]|^\p{L}+ \p{Ll}+ \p{Ll}{3,} \p{Ll}{4,} |^\p{Ll}+ \p{Ll}+ | \p{Ll}{5,} \p{Ll}{5,} \p{Lu}/u.test(text);
  const covers = (phrases: { start: number; end: number }[]): boolean =>
    phrases.reduce((letters, { start, end }) => letters + end - start, 0) >= lower.replace(/[^a-z]/g, '').length;
  const isLabel = [LABELS, SUM_WORDS, COLUMN_WORDS, NAME_WORDS].some((phrases) => covers(phrases.in(lower)));
  // "Amtsgericht Bonn" is a fact about a firm, and "Garage invoice" a title.
  const isFact = LABELS.in(lower).some(
    ({ start, end, meanings }) =>
      (start === 0 &&
        end > 6 &&
        (meanings.includes('contact') || (meanings.includes('other') && /^ \p{Ll}/u.test(text.slice(end))))) ||
      ((end === lower.length || /^ ?\//.test(text.slice(end))) && meanings.includes('invoice title')),
  );
  const isSentence =
    (words.filter((word) => /^\p{Ll}/u.test(word)).length > 2 && !/ de la | y /.test(text)) ||
    /^(?:hi|hello|dear|hallo|bonjour|hola) /.test(lower);
  return (
    !isLabel &&
    !SECTION.test(lower) &&
    !isStreetName(text) &&
    !isFact &&
    !isSentence &&
    !isCountry(lower) &&
    !isAddress(text) &&
    !/^[^\p{L}]|\d\w?$/u.test(text)
  );
}

/** Two spellings of a name have the same key, or one key begins the other: "Acme" and "ACME Tools Ltd." */
export function nameKey(name: string): string {
  const lower = plain(name);
  const forms =
    legalFormEnd(name) > 0 ? NAME_WORDS.in(lower).filter(({ meanings }) => meanings.includes('legalForm')) : [];
  const bare = forms.reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), lower);
  return (bare.match(/[\p{L}\d]+/gu) ?? []).map((word) => `${word} `).join('');
}

export function isSameName(a: string, b: string): boolean {
  // A logo may run the words together.
  const begins = (long: string, short: string): boolean =>
    long.split(' ').some((_, at, words) => words.slice(0, at + 1).join('') === short.replaceAll(' ', ''));
  return a !== '' && b !== '' && (begins(a, b) || begins(b, a));
}

/** Whether a logo such as "HSH" or "E.S.F" has the capitals of a name, with or without those of its legal form. */
export function isInitialsOf(logo: string, name: string): boolean {
  const letters = logo.replaceAll('.', '');
  return /^\p{Lu}{3,5}$/u.test(letters) && (name.match(/(?<!\p{L})\p{Lu}/gu) ?? []).join('').startsWith(letters);
}
