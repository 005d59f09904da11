/** The words that a person sees on a page of a PDF. */
import { type Box, gapBetween, inRows, joined, type Word } from '../page/page.js';
import { type Bitmap, differ } from './bitmap.js';
import type { Pdfium } from './pdfium.js';

/** Letters that one drawing command puts side by side. */
interface Run extends Word {
  /** PDFium's handle of that command. */
  object: number;
  /** Whether the PDF puts a space before it. */
  spaced: boolean;
}

/** Gaps, as shares of the font size. Some producers kern with narrow spaces, so a space alone parts no words. */
const WORD_GAP = 0.15;
const WORD_GAP_AT_SPACE = 0.08;
const MIN_LEGIBLE_POINTS = 2.5;
const INVISIBLE_MODE = 3;
/** PDFium's code for a hyphen at the end of a line. */
const LINE_END_HYPHEN = 2;

/**
 * Text is hidden when the page looks the same without it. That one test covers white on white, text under a picture or
 * outside the page, and the invisible text that scanners add. The page is left with its text switched off, and
 * `background` is how it then looks.
 */
export function visibleWords(pdfium: Pdfium, page: number, scale: number): { words: Word[]; background: Bitmap } {
  const { api } = pdfium;
  const runs = runsOf(pdfium, page);
  const show = (some: Run[], shown: boolean): void => {
    for (const object of new Set(some.map((run) => run.object))) api.FPDFPageObj_SetIsActive(object, shown);
  };
  const whole = pdfium.render(page, scale);
  const hidden = new Set<Run>();
  const without = (some: Run[]): Bitmap => {
    show(some, false);
    const rest = pdfium.render(page, scale);
    for (const run of some) if (!differ(whole, rest, run.box)) hidden.add(run);
    return rest;
  };
  // Where two runs share a place, as after a figure was painted over and replaced, each is tested without the other.
  for (const layer of overlapping(runs)) {
    without(layer);
    show(layer, true);
  }
  const background = runs.length > 0 ? without(runs) : whole;
  const isDrawn = (run: Run): boolean =>
    run.size >= MIN_LEGIBLE_POINTS && api.FPDFTextObj_GetTextRenderMode(run.object) !== INVISIBLE_MODE;
  const visible = runs.filter((run) => isDrawn(run) && !hidden.has(run));
  return { words: inRows(visible).flatMap(wordsOf), background };
}

function overlapping(runs: Run[]): Run[][] {
  const layers: [Run[], Run[]] = [[], []];
  for (const row of inRows(runs)) {
    for (const [at, run] of row.entries()) {
      const next = row[at + 1];
      if (!next || next.object === run.object) continue;
      if (run.x + run.width - next.x < Math.min(run.width, next.width) * 0.6) continue;
      layers[run.object < next.object ? 0 : 1].push(run);
      layers[run.object < next.object ? 1 : 0].push(next);
    }
  }
  return layers.filter((layer) => layer.length > 0);
}

function touches(left: Word, right: Run): boolean {
  const gap = gapBetween(left, right);
  return gap > -0.7 && gap < (right.spaced ? WORD_GAP_AT_SPACE : WORD_GAP);
}

function wordsOf(row: Run[]): Word[] {
  const words: Word[] = [];
  let last: Run | undefined;
  for (const run of row) {
    // Some producers make bold by drawing the same text twice.
    if (last?.text === run.text && run.x - last.x < Math.min(WORD_GAP * run.size, run.width / 2)) continue;
    const { object: _object, spaced: _spaced, ...word } = run;
    const before = words.at(-1);
    if (before && touches(before, run)) words[words.length - 1] = joined(before, word);
    else words.push(word);
    last = run;
  }
  return withoutLetterSpacing(words);
}

/** Joins "I N V O I C E": three or more single letters, as far as the gaps between them are narrow and even. */
function withoutLetterSpacing(words: Word[]): Word[] {
  const groups: Word[][] = [];
  for (const word of words) {
    const group = groups.at(-1) ?? [];
    const [first, second, last] = [group[0], group[1] ?? word, group.at(-1)];
    const isSingle = last?.text.length === 1 && word.text.length === 1;
    if (first && isSingle && gapBetween(last, word) < Math.min(0.7, gapBetween(first, second) + 0.12)) group.push(word);
    else groups.push([word]);
  }
  return groups.flatMap((group) => (group.length >= 3 ? [group.reduce(joined)] : group));
}

/** TeX draws an accent by itself, and then the letter under it. */
const ACCENTS: Record<string, string> = {
  '´': '\u0301',
  '`': '\u0300',
  '¨': '\u0308',
  ˆ: '\u0302',
  '˜': '\u0303',
  '¸': '\u0327',
  ˇ: '\u030c',
  '˚': '\u030a',
};

function withAccents(letters: Run[]): Run[] {
  const isOver = (accent: Run | undefined, letter: Run | undefined): boolean =>
    accent !== undefined &&
    letter !== undefined &&
    accent.text in ACCENTS &&
    Math.abs(accent.x + accent.width / 2 - letter.x - letter.width / 2) < letter.size / 5 &&
    Math.abs(accent.y - letter.y) < letter.size / 2;
  return letters.flatMap((letter, at) => {
    const before = letters[at - 1];
    if (isOver(letter, letters[at + 1])) return [];
    if (!before || !isOver(before, letter)) return [letter];
    const text = (letter.text.replace('ı', 'i') + ACCENTS[before.text]).normalize('NFC');
    return [{ ...letter, text, spaced: before.spaced }];
  });
}

function runsOf(pdfium: Pdfium, page: number): Run[] {
  const runs: Run[] = [];
  for (const letter of withAccents(lettersOf(pdfium, page))) {
    const last = runs.at(-1);
    // The letters of a ligature all have the ligature's place.
    const continues = last?.object === letter.object && (touches(last, letter) || gapBetween(last, letter) < 0);
    if (continues) runs[runs.length - 1] = { ...last, ...joined(last, letter) };
    else runs.push(letter);
  }
  return runs;
}

function lettersOf(pdfium: Pdfium, page: number): Run[] {
  const { api } = pdfium;
  const text = api.FPDFText_LoadPage(page);
  const letterAt = letterPlacer(pdfium, page, text);
  const letters: Run[] = [];
  let spaced = false;
  for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
    const code = api.FPDFText_GetUnicode(text, index);
    const character = code === LINE_END_HYPHEN ? '-' : String.fromCodePoint(code > 0x10ffff ? 0xfffd : code);
    if (/\s/.test(character)) {
      spaced ||= api.FPDFText_IsGenerated(text, index) === 0;
      continue;
    }
    letters.push(letterAt(index, character, spaced));
    spaced = false;
  }
  api.FPDFText_ClosePage(text);
  return letters;
}

/** Gives each letter its place on the page as it is shown: cropped, rotated, and measured from the top left. */
function letterPlacer(
  pdfium: Pdfium,
  page: number,
  text: number,
): (index: number, character: string, spaced: boolean) => Run {
  const { api, scratch } = pdfium;
  const [width, height] = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
  const turns = api.FPDFPage_GetRotation(page);
  api.FPDF_GetPageBoundingBox(page, scratch);
  const [pageLeft = 0, pageTop = 0] = pdfium.floats(2);
  const shown = (pageX: number, pageY: number): [number, number] => {
    const [x, y] = [pageX - pageLeft, pageTop - pageY];
    if (turns === 1) return [width - y, x];
    if (turns === 2) return [width - x, height - y];
    return turns === 3 ? [y, height - x] : [x, y];
  };
  let style = { object: -1, size: 1, angle: 0 };

  return (index, character, spaced) => {
    const object = api.FPDFText_GetTextObject(text, index);
    if (object !== style.object) {
      api.FPDFText_GetMatrix(text, index, scratch);
      const [a = 1, b = 0, c = 0, d = 1] = pdfium.floats(4);
      const fontSize = api.FPDFText_GetFontSize(text, index);
      const degrees = (Math.atan2(-b, a) * 180) / Math.PI + turns * 90 + (fontSize < 0 ? 180 : 0);
      style = {
        object,
        size: Math.abs(fontSize) * Math.hypot(c, d),
        angle: (Math.round(degrees / 15) * 15 + 360) % 360,
      };
    }
    api.FPDFText_GetLooseCharBox(text, index, scratch);
    const [left = 0, top = 0, right = 0, bottom = 0] = pdfium.floats(4);
    const [[x1, y1], [x2, y2]] = [shown(left, top), shown(right, bottom)];
    api.FPDFText_GetCharOrigin(text, index, scratch, scratch + 8);
    const [originX = 0, originY = 0] = pdfium.doubles(2);
    const [x, y] = shown(originX, originY);
    const [cos, sin] = [Math.cos((style.angle * Math.PI) / 180), Math.sin((style.angle * Math.PI) / 180)];
    const along = x * cos + y * sin;
    const end = Math.max(x1 * cos, x2 * cos) + Math.max(y1 * sin, y2 * sin);
    const tall = Math.abs((y2 - y1) * cos) + Math.abs((x2 - x1) * sin);
    const box: Box = [
      Math.min(x1, x2) / width,
      Math.min(y1, y2) / height,
      Math.max(x1, x2) / width,
      Math.max(y1, y2) / height,
    ];
    // A font that draws its own letters may state any size.
    const size = Math.max(style.size, tall / 2.5, 0.1);
    return {
      text: character,
      x: along,
      y: y * cos - x * sin,
      width: end - along,
      size,
      angle: style.angle,
      box,
      object,
      spaced,
    };
  };
}
