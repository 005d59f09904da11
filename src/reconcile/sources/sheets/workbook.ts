/**
 * Reads an xlsx workbook as a stream. The libraries for this hold a whole sheet in memory, or leave out a cell's
 * format, without which a discount of 25% is read as 0.25.
 */

import { posix } from 'node:path';
import { crc32 } from 'node:zlib';
import { SaxesParser } from 'saxes';
import yauzl from 'yauzl';
import { messageOf } from '../../../application/index.js';
import { InputError } from '../../../index.js';
import { DAY_MS } from '../../days.js';
import { type Cell, type Grid, type GridRow, MAX_HEADER_ROW } from './grid.js';
import { columnOf, mergesIn, withMerged } from './merges.js';

const MAX_PART_BYTES = 2 ** 30;
const MAX_SHEETS = 100;
const MAX_COLUMNS = 16_384;

type Attributes = Record<string, string>;

/** Element names come without their prefix. `close` is given the text of an element that has no children. */
interface Visitor {
  open?(name: string, attributes: Attributes): void;
  close?(name: string, text: string): void;
  isDone?(): boolean;
}

/** One grid for each sheet that is not hidden. */
export async function workbookGrids(path: string): Promise<Grid[]> {
  const parts = await partsOf(path);
  const strings = await sharedStrings(path, parts.strings);
  const formats = await numberFormats(path, parts.styles);
  const grids: Grid[] = [];
  for (const { sheet, part } of parts.sheets) {
    const top: GridRow[] = [];
    const isDone = (): boolean => top.length >= MAX_HEADER_ROW;
    await visit(path, part, { ...rowVisitor(strings, formats, (row) => isDone() || top.push(row)), isDone });
    const eachRow: Grid['eachRow'] = async (take) => {
      const merged = withMerged(await reading(path, part, mergesIn));
      await visit(
        path,
        part,
        rowVisitor(strings, formats, (row) => take(merged(row))),
      );
    };
    grids.push({ sheet, top, eachRow });
  }
  return grids;
}

async function partsOf(
  path: string,
): Promise<{ sheets: { sheet: string; part: string }[]; strings?: string; styles?: string }> {
  const targets = new Map<string, string>();
  await visit(path, 'xl/_rels/workbook.xml.rels', {
    open(_, { Id = '', Type = '', Target = '' }) {
      const part = posix.resolve('/xl', Target).slice(1);
      targets.set(Id, part).set(posix.basename(Type), part);
    },
  });
  const sheets: { sheet: string; part: string }[] = [];
  await visit(path, 'xl/workbook.xml', {
    open(name, attributes) {
      if (name !== 'sheet' || /hidden/i.test(attributes.state ?? '')) return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1] ?? '';
      sheets.push({ sheet: attributes.name ?? '', part: targets.get(id) ?? id });
    },
  });
  if (sheets.length > MAX_SHEETS) throw new InputError(`${path} has more than ${MAX_SHEETS} sheets.`);
  return { sheets, strings: targets.get('sharedStrings'), styles: targets.get('styles') };
}

/** Gathers the runs of a rich text, without the phonetic guides of Japanese ones. */
function richText(): Required<Pick<Visitor, 'open' | 'close'>> & { take(): string } {
  let text = '';
  let isPhonetic = false;
  return {
    open(name) {
      if (name === 'rPh') isPhonetic = true;
    },
    close(name, run) {
      if (name === 'rPh') isPhonetic = false;
      if (name === 't' && !isPhonetic) text += run;
    },
    take() {
      const whole = text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
      text = '';
      // A copy, because a slice of the XML would keep its whole chunk in memory.
      return Buffer.from(whole.trim()).toString();
    },
  };
}

async function sharedStrings(path: string, part: string | undefined): Promise<string[]> {
  const strings: string[] = [];
  const text = richText();
  const close: Visitor['close'] = (name, run) => (name === 'si' ? strings.push(text.take()) : text.close(name, run));
  if (part) await visit(path, part, { open: text.open, close });
  return strings;
}

/** For each style, its number format without literal text and colours. */
async function numberFormats(path: string, part: string | undefined): Promise<string[]> {
  const codes = new Map([9, 10].map((id) => [String(id), '0%']));
  for (let id = 14; id <= 22; id++) codes.set(String(id), 'd');
  const formats: string[] = [];
  let section = '';
  const open: Visitor['open'] = (name, { numFmtId = '', formatCode = '' }) => {
    if (name === 'numFmt' && section === 'numFmts')
      codes.set(numFmtId, formatCode.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, ''));
    else if (name === 'xf' && section === 'cellXfs') formats.push(codes.get(numFmtId) ?? '');
    else if (/^(numFmts|cellStyleXfs|cellXfs|dxfs)$/.test(name)) section = name;
  };
  if (part) await visit(path, part, { open });
  return formats;
}

function rowVisitor(strings: string[], formats: string[], take: (row: GridRow) => unknown): Visitor {
  const inline = richText();
  let row: GridRow = { line: 0, cells: [] };
  let cell: Attributes = {};
  let [column, value, formula] = [0, '', ''];

  function content(): Cell {
    if (cell.t === 'inlineStr') return inline.take();
    // A formula that was never worked out is not an empty cell.
    if (value === '') return cell.t === 'str' ? '' : formula;
    if (cell.t === 's') return strings[Number(value)] ?? '#REF!';
    if (cell.t === 'b') return value === '1' ? 'TRUE' : 'FALSE';
    return (cell.t ?? 'n') === 'n' ? shown(value, formats[Number(cell.s ?? 0)] ?? '') : value.trim();
  }

  return {
    open(name, attributes) {
      inline.open(name, attributes);
      if (name === 'row') [row, column] = [{ line: Number(attributes.r) || row.line + 1, cells: [] }, 0];
      if (name !== 'c') return;
      [cell, value, formula] = [attributes, '', ''];
      column = columnOf(cell.r ?? '') || column + 1;
      if (column > MAX_COLUMNS) throw new Error(`row ${row.line} has more than ${MAX_COLUMNS} columns`);
    },
    close(name, text) {
      inline.close(name, text);
      if (name === 'v') value = text;
      else if (name === 'f') formula = `=${text}`;
      else if (name === 'row') take(row);
      else if (name === 'c') {
        const held = content();
        if (held === '') return;
        while (row.cells.length < column) row.cells.push('');
        row.cells[column - 1] = held;
      }
    },
  };
}

/** A number as the spreadsheet shows it, where that changes its meaning: a percentage, a date, a code with zeros in front. */
function shown(value: string, format: string): Cell {
  const number = Number(value) * (format.includes('%') ? 100 : 1);
  if (!Number.isFinite(number)) return value;
  if (/^00+$/.test(format) && Number.isInteger(number) && number >= 0)
    return String(number).padStart(format.length, '0');
  if (/[dmyh]/i.test(format)) return new Date(Date.UTC(1899, 11, 30) + number * DAY_MS).toJSON() ?? '#NUM!';
  // A spreadsheet keeps 15 digits. The rest is the noise of binary fractions.
  return Number(number.toPrecision(15));
}

async function visit(path: string, part: string, visitor: Visitor): Promise<void> {
  const parser = new SaxesParser({ position: false });
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  let text = '';
  const append = (more: string): void => {
    text += more;
  };
  parser.on('text', append);
  parser.on('cdata', append);
  parser.on('opentag', ({ name, attributes }) => {
    text = '';
    visitor.open?.(local(name), attributes as Attributes);
  });
  parser.on('closetag', ({ name }) => visitor.close?.(local(name), text));

  await reading(path, part, async (xml) => {
    for await (const chunk of xml) {
      parser.write(chunk);
      if (visitor.isDone?.()) return;
    }
    parser.close();
  });
}

async function* checkedText(zip: yauzl.ZipFile, entry: yauzl.Entry): AsyncGenerator<string> {
  if (entry.uncompressedSize > MAX_PART_BYTES) throw new Error('it unpacks to more than 1 GB');
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let checksum = 0;
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    checksum = crc32(chunk, checksum);
    yield decoder.decode(chunk, { stream: true });
  }
  if (checksum !== entry.crc32) throw new Error('it is damaged');
}

async function reading<T>(path: string, part: string, read: (xml: AsyncIterable<string>) => Promise<T>): Promise<T> {
  let zip: yauzl.ZipFile | undefined;
  try {
    zip = await yauzl.openPromise(path, { autoClose: false });
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.toLowerCase() === part.toLowerCase()) return await read(checkedText(zip, entry));
    }
    throw new Error(`it lacks ${part}`);
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall) throw error;
    throw new InputError(`${path} cannot be read as an xlsx workbook: ${messageOf(error).replace(/\.$/, '')}.`);
  } finally {
    zip?.close();
  }
}
