import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { constants, deflateRawSync, deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { packagePath } from '../../src/platform/paths.js';
import { closeParsers, MAX_FILE_BYTES, readDocuments, renderPage } from '../../src/reconcile/reading/documents.js';
import { MAX_TASK_MS } from '../../src/reconcile/reading/files/limits.js';
import { ACCOUNT_B, commands, PRINTED, pdf, ubl } from './make.js';

afterAll(closeParsers);

const first = async (bytes: Uint8Array, signal?: AbortSignal) => (await readDocuments(bytes, { signal }))[0]!;
const textOf = async (bytes: Uint8Array) => (await readDocuments(bytes, { reader: 'model' }))[0]!.question!.text;
const drawn = (more: string) => deflateSync(Buffer.from(`${commands(PRINTED)}\n${more}`, 'latin1'));
const show = (text: string, x = 20, y = 600, style = '') => `q BT /F 8 Tf ${style} ${x} ${y} Td (${text}) Tj ET Q`;
const blank = (width: number, height: number) => sharp({ create: { width, height, channels: 3, background: 'white' } });

/** A deflated stream of this many megabytes of spaces. */
function spaces(megabytes: number) {
  const block = deflateRawSync(Buffer.alloc(1e6, 32), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(megabytes).fill(block), Buffer.from([3, 0])]);
}

describe('the words of a PDF', () => {
  it('are laid out in rows, whatever order they are drawn in', async () => {
    expect(await textOf(pdf([PRINTED]))).toBe(PRINTED);
  });

  it('are read when it has only an owner password', async () => {
    expect(await textOf(pdf([PRINTED], { password: '' }))).toBe(PRINTED);
  });

  it('include what is typed into a form field', async () => {
    const annotations = `<</Subtype/Widget/FT/Tx/T(iban)/V(${ACCOUNT_B})/Rect[20 100 300 112]>>`;
    expect(await textOf(pdf([PRINTED], { annotations }))).toBe(`${PRINTED}\n${ACCOUNT_B}`);
  });

  it.each([
    ['a space that only kerns', show('Br uttosumme', 20, 600, '-2 Tw'), 'Bruttosumme'],
    ['spaced letters', show('INVOICE', 20, 600, '2 Tc'), 'INVOICE'],
    ['text that is drawn twice', show('Thanks') + show('Thanks', 20.3), 'Thanks'],
    [
      'a font that needs a CMap',
      `BT /C 8 Tf 20 600 Td <${Buffer.from(ACCOUNT_B, 'utf16le').swap16().toString('hex')}> Tj ET`,
      ACCOUNT_B,
    ],
  ])('stay whole with %s', async (_, more, text) => {
    expect(await textOf(pdf([drawn(more)]))).toBe(`${PRINTED}\n${text}`);
  });

  it.each([
    ['white', show(ACCOUNT_B, 20, 600, '1 g')],
    ['in the invisible mode', show(ACCOUNT_B, 20, 600, '3 Tr')],
    ['painted over', `${show(ACCOUNT_B)} 1 g 10 590 300 30 re f`],
    ['black on black', `10 590 300 30 re f ${show(ACCOUNT_B)}`],
    ['outside the page', show(ACCOUNT_B, 900)],
    ['too small to read', show(ACCOUNT_B, 20, 600, '/F 1 Tf')],
  ])('leave out text that is %s', async (_, more) => {
    expect(await textOf(pdf([drawn(more)]))).toBe(PRINTED);
  });

  it('have the figure that replaced one that was painted over', async () => {
    const replaced = `${show('Due 100.00')} q 1 g 10 590 300 30 re f Q ${show('Due 999.00')}`;
    expect(await textOf(pdf([drawn(replaced)]))).toBe(`${PRINTED}\nDue 999.00`);
  });

  it('each have their place on the rendered page', async () => {
    const bytes = pdf([PRINTED]);
    const [page, left, top, right, bottom] = (await first(bytes)).reading.places!.grossTotal!;
    const png = await renderPage(bytes, page);
    const darkest = async (down: number) => {
      const [x, y, width, height] = [left, top + down, right - left, bottom - top].map((share) =>
        Math.round(share * 1800),
      );
      return Math.min(
        ...(await sharp(png).extract({ left: x!, top: y!, width: width!, height: height! }).raw().toBuffer()),
      );
    };
    expect(await darkest(0)).toBeLessThan(80);
    expect(await darkest(0.1)).toBeGreaterThan(240);
    await expect(renderPage(bytes, 2)).rejects.toThrow('no page 2');
  });
});

it.each<[string, () => string | Buffer | Promise<Buffer>, RegExp]>([
  ['an empty file', () => '', /empty/],
  ['an oversized file', () => Buffer.alloc(MAX_FILE_BYTES + 1), /limit of 50 MB/],
  ['another format', () => 'PK\x03\x04 a spreadsheet', /not a PDF, XML/],
  ['an encrypted PDF', () => pdf([PRINTED], { password: 'secret' }), /encrypted/],
  ['half a PDF', () => pdf([PRINTED]).subarray(0, 300), /damaged/],
  ['a decompression bomb', () => pdf([spaces(2000)]), /memory/],
  ['too many pages', () => pdf(Array(1001).fill('')), /1001 pages/],
  [
    'a scan of too many pages',
    () =>
      sharp(Buffer.alloc(101 * 64), { raw: { width: 8, height: 808, pageHeight: 8, channels: 1 } })
        .tiff()
        .toBuffer(),
    /101 scanned pages/,
  ],
  [
    'too large an image',
    async () => {
      const jpeg = await blank(8, 8).jpeg().toBuffer();
      jpeg.writeUInt32BE(0x4e204e20, jpeg.indexOf(Buffer.from([0xff, 0xc0])) + 5);
      return jpeg;
    },
    /20000 by 20000/,
  ],
  ['half an image', async () => (await blank(80, 80).jpeg().toBuffer()).subarray(0, 60), /damaged/],
  ['half an XML file', () => ubl().slice(0, 400), /damaged/],
  ['XML of another kind', () => '<Order/>', /not a UBL, CII/],
  ['entities', () => `<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>${ubl({ supplier: '&b;' })}`, /DOCTYPE/],
  ['entities inside a PDF', () => pdf([PRINTED], { files: { 'factur-x.xml': '<!DOCTYPE a><a/>' } }), /DOCTYPE/],
  ['absurd nesting', () => '<a>'.repeat(100_000), /nested/],
  ['millions of elements', () => `<a>${'<b/>'.repeat(10_000_000)}</a>`, /memory/],
])('names the cause for %s, and reads the next file', async (name, make, cause) => {
  const doubts = [expect.objectContaining({ code: 'UNREADABLE', message: expect.stringMatching(cause) })];
  expect(await readDocuments(Buffer.from(await make()))).toEqual([
    { reading: { method: 'none', invoice: null, doubts }, question: null },
  ]);
  expect((await first(pdf([`${PRINTED}\n${name}`]))).reading).toMatchObject({ readBy: 'code', doubts: [] });
});

it('rejects when the caller aborts', async () => {
  const caller = new AbortController();
  const reading = first(pdf([spaces(60)]), caller.signal);
  setImmediate(() => caller.abort(new Error('stopped')));
  await expect(reading).rejects.toThrow('stopped');
});

it('ends files that run out of time, but not one that only waited behind them', async () => {
  const real = setTimeout;
  const clocks: (() => void)[] = [];
  const spy = vi.spyOn(globalThis, 'setTimeout').mockImplementation(((run: () => void, ms: number) => {
    // Time runs out for the two files in hand once both have begun.
    if (ms === MAX_TASK_MS && clocks.push(run) === 2) for (const expire of clocks) setImmediate(expire);
    return real(run, ms);
  }) as never);
  const slow = pdf(Array(200).fill(spaces(20)));
  const read = await Promise.all([slow, slow, pdf([`${PRINTED}\nWaiting`])].map((bytes) => first(bytes))).finally(() =>
    spy.mockRestore(),
  );
  const late = { reading: { transient: true, doubts: [{ message: expect.stringMatching(/60 seconds/) }] } };
  expect(read).toMatchObject([late, late, { reading: { doubts: [] } }]);
});

it('serves the queue after bombs in both threads, and drops a file whose caller left it', async () => {
  const caller = new AbortController();
  const busy = [pdf([spaces(2000)]), pdf([spaces(2000)])].map((bytes) => first(bytes));
  const left = first(pdf([`${PRINTED}\nLeft`]), caller.signal);
  const waiting = first(pdf([`${PRINTED}\nServed`]));
  caller.abort(new Error('stopped'));
  await expect(left).rejects.toThrow('stopped');
  expect((await Promise.all([...busy, waiting])).map(({ reading }) => reading.method)).toEqual([
    'none',
    'none',
    'text',
  ]);
});

it('rejects the files in hand when it is closed', async () => {
  const reading = Promise.allSettled([1, 2, 3].map(() => first(pdf([spaces(60)]))));
  await closeParsers();
  expect((await reading).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected']);
});

it('works inside a worker thread, and lets the process end without closing', async () => {
  const url = pathToFileURL(packagePath('dist/reconcile/reading/documents.js'));
  const inner = `import('${url}').then((m) => m.readDocuments(Buffer.from(${JSON.stringify(ubl())}))).then(([d]) => console.log(d.reading.readBy))`;
  const outer = `new (require('worker_threads').Worker)(${JSON.stringify(inner)}, { eval: true })`;
  expect((await promisify(execFile)(process.execPath, ['-e', outer])).stdout).toBe('xml\n');
});

it.each([
  ['D:20260309101500Z', ['2026-03-09']],
  ["D:20260904013000+02'00'", ['2026-09-03']],
  ['D:20260601', ['2026-03-09', '2026-09-03']],
  ['yesterday', ['2026-03-09', '2026-09-03']],
  [undefined, ['2026-03-09', '2026-09-03']],
])('reads 09/03/2026 in a PDF that was made at %s as %s', async (made, dates) => {
  const { invoice, doubts } = (await first(pdf([PRINTED.replace('2 March 2026', '09/03/2026')], { made }))).reading;
  expect([invoice?.issueDate, ...doubts.map(({ found }) => found)]).toEqual(dates);
});

it('puts an accent that is drawn by itself on the letter under it, and leaves an apostrophe', async () => {
  const tex = 'BT /F 8 Tf 20 600 Td [(M)-110(\xa8)445(uller Caf)-110(\xb4)445(e l\xb4eau)] TJ ET';
  expect(await textOf(pdf([drawn(tex)]))).toContain("Müller Café l'eau");
});

it('keeps the custom of the currency, whenever the PDF was made', async () => {
  const british = PRINTED.replace('2 March 2026', '03/04/2026').replace('EUR', 'GBP');
  expect((await first(pdf([british], { made: 'D:20260305' }))).reading.invoice?.issueDate).toBe('2026-04-03');
});
