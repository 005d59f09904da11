/** Cuts a name out of a line that also has an address or other words. */
import { LABELS, plain } from '../languages/phrases.js';
import type { Parser } from '../page/labels.js';
import { type Found, type Span, textOf } from '../page/layout.js';
import { isAddress, isName, legalFormEnd } from './names.js';

const SEPARATOR =
  / ?[·•●|│∙▪] ?| -(?: |$)|,(?! ?(?:Inc|LLC|Ltd|L\.L\.C|S\.? ?[ALR]|C\.B\.|LLP|INC|LTD|Limited|Niederlassung|[Ss]uccursale|[Ss]ucursal|\w+ Branch)) ?/g;

/** The parts of a line between its commas, dashes and dots. */
export function segmentsOf(span: Span): Found[] {
  const text = textOf(span);
  // "Chapman, Kim and Green" is one name. What follows a legal form, or has a figure, is something else.
  const [first, second, third] = text.split(SEPARATOR);
  const isOneName =
    second !== undefined &&
    third === undefined &&
    !/[\d@|·•●∙▪]|www/.test(text) &&
    legalFormEnd(first ?? '') === 0 &&
    !LABELS.meaningsIn(plain(first ?? '')).has('invoice title') &&
    isName(second) &&
    /^\p{Lu}/u.test(second) &&
    !isAddress(text);
  const cuts = isOneName ? [] : [...text.matchAll(SEPARATOR)];
  return [...cuts, { index: text.length }].map(({ index }, at) => {
    const before = cuts[at - 1];
    const start = before ? before.index + before[0].length : 0;
    return {
      cell: span.cell,
      start: span.start + start,
      end: span.start + index,
      value: text.slice(start, index).trim(),
    };
  });
}

export const leadingName: Parser<string> = (span) => {
  const [first] = segmentsOf(span).map(trimmed);
  return first && isName(first.value) ? first : null;
};

/** Whether a house number follows the words, as in "Via Roma, 16". */
export function isStreetBeforeNumber({ cell, end, value }: Found): boolean {
  return /^,? (?:n\S{0,2} ?)?\d{1,4}\b(?! \p{Lu}\p{Ll})/u.test(cell.text.slice(end)) && legalFormEnd(value) === 0;
}

/** Leaves out what stands before a name, such as "© 2026", "for" or "the", and a sentence that goes on after its legal form. */
export function trimmed(segment: Found): Found {
  const lead =
    /^(?:(?:©|\(c\)|Copyright|(?:\p{Lu}\p{Ll}+ )+(?:supplied|sold|issued) by|Rag\. ?Soc\.|Spett\.le|(?:19|20)\d\d|[Ff]or|(?:the|l[ae]s?|die|het|el)(?= \p{Lu})|\d{5} \S+(?= (?:SARL|SAS|EURL) )) )*/u.exec(
      segment.value,
    )?.[0].length ?? 0;
  const formEnd = legalFormEnd(segment.value);
  const rest = segment.value.slice(formEnd);
  const end =
    formEnd > 0 &&
    (/^\.? (?:\p{Ll}|.*[\d:])/u.test(rest) || LABELS.meaningsIn(plain(rest)).has('invoice title')) &&
    /\S+ \S/.test(segment.value.slice(0, formEnd))
      ? formEnd
      : segment.value.length;
  return { ...segment, start: segment.start + lead, end: segment.start + end, value: segment.value.slice(lead, end) };
}
