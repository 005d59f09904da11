import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { createRecordsTable, listSources } from '../../src/reconcile/records/store.js';
import type { Invoice } from '../../src/reconcile/types.js';
import { ACCOUNT_B, accepted, billing, evidence, HINGES, line, order, orderLine } from '../match/base.js';
import { all, attempt, file, part, ruling, stopped, summary, useTables } from './harness.js';

const fresh = useTables();
const undelivered = (changes: Partial<Invoice> = {}) => evidence(changes, [order()], [accepted(0)]);

async function desk(orders = [order()], options = {}) {
  const setup = await fresh();
  const records = setup.open(options);
  const check = async (name: string, changes: Partial<Invoice>) =>
    (await records.settle(file(name), evidence(changes, orders), attempt())).codes;
  return { ...setup, records, check };
}

describe('duplicates', () => {
  it('knows a new number with the same order, date and gross', async () => {
    const { check } = await desk();
    await check('a', billing(10));
    expect(await check('b', { ...billing(10), invoiceNumber: 'BF-502' })).toEqual(['DUPLICATE']);
  });

  it('knows the supplier by name or by tax number', async () => {
    const { check } = await desk();
    await check('a', { ...part(1, 10), supplier: 'BF Group' });
    expect(await check('b', { ...part(2, 20), invoiceNumber: 'BF-1', supplierTaxIds: [] })).toEqual(['DUPLICATE']);
  });

  it('lets a credit note have the number of an invoice', async () => {
    const { check } = await desk();
    await check('a', {});
    expect(await check('b', { documentType: 'credit-note' })).toEqual(['CREDIT_NOTE']);
  });

  it('counts an open exception, until it is dismissed', async () => {
    const { records, check } = await desk();
    await check('dear', billing(100, '11'));
    await records.recordStopped([{ submission: file('dear'), reading: null, attempt: stopped(2) }]);
    expect(await check('corrected', {})).toEqual(['DUPLICATE']);
    expect(await check('dear', billing(100, '11'))).toEqual(['PRICE_MISMATCH']);
    await records.rule('dear', ruling('dismissed'));
    expect(await check('corrected', {})).toEqual([]);
  });

  it('bills a file once when its folder moves, even if it is read differently', async () => {
    const { records, open } = await fresh();
    await records.settle(file('a'), evidence(part(1, 10)), attempt());
    const moved = await open({ source: 'moved' }).settle(file('a'), evidence(part(2, 10)), attempt(2));
    expect(moved.findings).toMatchObject([{ code: 'DUPLICATE', source: 'a in inbox' }]);
  });

  it('lets an open exception match in the folder that it moved to, and not be accepted in the old one', async () => {
    const { records, open } = await fresh();
    await records.settle(file('a'), undelivered(), attempt());
    expect((await open({ source: 'moved' }).settle(file('a'), evidence(), attempt(2))).status).toBe('matched');
    await expect(records.rule('a', ruling('accepted'))).rejects.toThrow('the same invoice was billed');
  });

  it('keeps files of one name in two sources apart, on one balance', async () => {
    const { records, open } = await fresh();
    await records.settle(file('a', 'x'), evidence(part(1, 60)), attempt());
    const other = await open({ source: 'other' }).settle(file('a', 'y'), evidence(part(2, 60)), attempt());
    expect(other.codes).toEqual(['OVERBILLED']);
    expect(await all(records.list())).toMatchObject([{ version: 'x', status: 'matched' }]);
  });
});

describe('changed files', () => {
  it('supersedes a predecessor that did not match', async () => {
    const { records } = await fresh();
    await records.settle(file('a', 'v1'), evidence(billing(100, '11')), attempt(1));
    await records.settle(file('a', 'v2'), evidence(), attempt(2));
    expect(await records.versionsOf('a')).toMatchObject([
      { version: 'v1', codes: ['PRICE_MISMATCH'], supersededBy: 'v2' },
      { version: 'v2', status: 'matched', supersededBy: null },
    ]);
    await expect(records.rule('a', ruling('accepted'))).rejects.toThrow('it is matched');
  });

  it('follows a file that is changed back', async () => {
    const { records } = await fresh();
    for (const [night, version] of ['v1', 'v2', 'v1'].entries()) {
      await records.settle(file('a', version), undelivered(), attempt(night + 1));
    }
    expect(await records.versionsOf('a')).toMatchObject([
      { version: 'v2', supersededBy: 'v1' },
      { version: 'v1', supersededBy: null, codes: ['NOT_DELIVERED'] },
    ]);
  });

  it('is a duplicate of a predecessor that matched only if it repeats it', async () => {
    const { records } = await fresh();
    const first = await records.settle(file('a', 'v1'), evidence(part(1, 10)), attempt(1));
    expect((await records.settle(file('a', 'v2'), evidence(part(1, 20)), attempt(2))).codes).toEqual(['DUPLICATE']);
    expect((await records.settle(file('a', 'v3'), evidence(part(2, 30)), attempt(3))).status).toBe('matched');
    expect(await records.get(file('a', 'v1'))).toEqual(first);
  });
});

describe('running totals and accounts', () => {
  it('grants the tolerance once for an order', async () => {
    const { check } = await desk([order()], { policy: { priceTolerance: { percent: 2, cap: 15 } } });
    expect(await check('a', part(1, 50, '10.18'))).toEqual([]);
    expect(await check('b', part(2, 50, '10.18'))).toEqual(['OVERBILLED']);
    expect(await check('c', part(3, 50))).toEqual([]);
  });

  it('counts an invoice without lines', async () => {
    const { check } = await desk();
    await check('a', part(1, 40));
    expect(await check('b', { ...part(2, 0), lines: [], netTotal: '600' })).toEqual([]);
    expect(await check('c', part(3, 1))).toEqual(['OVERBILLED']);
  });

  it('compares an account with matched invoices when the order has none', async () => {
    const { check } = await desk([order({ accounts: [] })]);
    expect(await check('dear', { ...part(1, 10, '11'), accounts: [ACCOUNT_B] })).toEqual(['PRICE_MISMATCH']);
    expect(await check('a', part(2, 10))).toEqual([]);
    expect(await check('b', { ...part(3, 10), accounts: [ACCOUNT_B] })).toEqual(['BANK_DETAILS_CHANGED']);
  });
});

describe('rulings', () => {
  it('counts an accepted invoice as billed, and never changes it again', async () => {
    const { records, check } = await desk();
    await check('a', part(1, 60, '11'));
    const ruled = await records.rule('a', ruling('accepted'));
    expect(ruled).toMatchObject({ status: 'exception', codes: ['PRICE_MISMATCH'], ruling: ruling('accepted') });
    await check('a', part(1, 60));
    await records.recordStopped([{ submission: file('a'), reading: null, attempt: stopped(2) }]);
    expect(await records.get(file('a'))).toEqual(ruled);
    expect(await check('b', part(2, 60))).toEqual(['OVERBILLED']);
  });

  it.each([
    ['with lines', part(2, 10)],
    ['as a negative invoice', part(2, -10)],
    ['without lines', { ...part(2, 0), lines: [], netTotal: '100' }],
    ['for a part of the price', part(2, 100, '1.00')],
  ])('frees what a credit %s is worth, once it is accepted', async (_, credit) => {
    const { records, check } = await desk();
    await check('a', part(1, 100));
    await check('credit', { ...credit, documentType: 'credit-note' });
    expect(await check('b', part(3, 10))).toEqual(['OVERBILLED']);
    await records.rule('credit', ruling('accepted'));
    expect(await check('b', part(3, 10))).toEqual([]);
    expect(await check('c', part(4, 1))).toEqual(['OVERBILLED']);
  });

  it('counts accepted goods that fit no line against what has arrived', async () => {
    const { records } = await fresh();
    const settle = (name: string, changes: Partial<Invoice>) =>
      records.settle(
        file(name),
        evidence(changes, [order({ lines: [orderLine(), HINGES] })], [accepted(40)]),
        attempt(),
      );
    await settle('a', { ...part(1, 0), lines: [line({ description: 'Angle irons', quantity: '40' })] });
    await records.rule('a', ruling('accepted'));
    expect((await settle('b', part(2, 40))).codes).toEqual(['OVERBILLED']);
  });

  it('shows a person what was billed since, before it accepts', async () => {
    const { records, check } = await desk();
    await check('a', part(1, 60, '11'));
    await check('b', part(2, 60));
    await expect(records.rule('a', ruling('accepted'))).rejects.toThrow('used up order PO-1042');
    await check('a', part(1, 60, '11'));
    expect((await records.rule('a', ruling('accepted'))).codes).toContain('OVERBILLED');
  });

  it('refuses a file without an open exception', async () => {
    const { records, check } = await desk();
    await expect(records.rule('a', ruling('dismissed'))).rejects.toMatchObject({ name: 'InputError' });
    await check('a', { currency: 'USD' });
    await records.rule('a', ruling('dismissed'));
    await expect(records.rule('a', ruling('accepted'))).rejects.toThrow('payables has already dismissed it');
  });
});

describe('nights', () => {
  it('keeps the reading and the verdicts through a stop, and a verdict of the same run', async () => {
    const { records } = await fresh();
    await records.settle(file('a'), undelivered(), attempt(1));
    await records.recordStopped([{ submission: file('a'), reading: null, attempt: stopped(1) }]);
    expect(await records.get(file('a'))).toMatchObject({ status: 'exception', history: [] });
    await records.recordStopped([{ submission: file('a'), reading: null, attempt: stopped(2, { runId: null }) }]);
    expect(await records.get(file('a'))).toMatchObject({
      status: 'stopped',
      reading: evidence().reading,
      history: [{ codes: ['NOT_DELIVERED'] }],
    });
  });

  it('bounds the history, and keeps its start', async () => {
    const { records } = await fresh();
    for (let night = 1; night <= 35; night++) await records.settle(file('a'), undelivered(), attempt(night));
    const { history } = (await records.get(file('a')))!;
    expect([history.length, history[0]!.night, history.at(-1)!.night]).toEqual([30, 'night-1', 'night-34']);
  });

  it('says what each file still needs, a hundred to a request', async () => {
    const { records, server } = await fresh();
    const unread = { reading: { method: 'none' as const, invoice: null, doubts: [] }, lookups: [], deliveries: [] };
    await records.settle(file('0'), evidence(part(0, 1)), attempt());
    await records.settle(file('1'), undelivered(), attempt());
    await records.settle(file('2'), unread, attempt());
    await records.settle(file('3'), { ...unread, reading: { ...unread.reading, transient: true } }, attempt());
    await records.recordStopped([{ submission: file('4'), reading: null, attempt: stopped() }]);
    const before = server.log.length;
    const files = Array.from({ length: 250 }, (_, n) => file(String(n)));
    const standing = await records.standing([...files, file('0')]);
    expect(standing).toEqual(['settled', 'read', 'read', ...Array(247).fill('new'), 'settled']);
    expect(server.log.length - before).toBe(3);
    expect((await records.getMany([file('9'), file('1')])).map((it) => it?.status)).toEqual([undefined, 'exception']);
  });

  it('finds the latest night and source, in whatever order they are written', async () => {
    const { records, open, client, table } = await fresh();
    expect(await records.getNight()).toBeUndefined();
    for (const night of [2, 1]) await records.putNight(summary(night));
    await open({ source: 'other' }).putNight(summary(3, 'other'));
    await createRecordsTable(client, table);
    expect([await records.getNight(), await records.getNight('night-1')]).toEqual([summary(2), summary(1)]);
    expect(await listSources(client, table)).toEqual(['other', 'inbox']);
  });
});

it('stores an invoice that is larger than an item, under a name that is longer than a key', async () => {
  const { records } = await fresh();
  const noise = (n: number) => createHash('shake256', { outputLength: 250 }).update(String(n)).digest('hex');
  const ordered = Array.from({ length: 2_000 }, (_, n) => orderLine({ line: String(n), item: `P${n}` }));
  const lines = ordered.map(({ item }, n) => line({ items: [item!], description: noise(n) }));
  const long = file('ü'.repeat(1_000));
  const record = await records.settle(long, evidence({ lines }, [order({ lines: ordered })]), attempt());
  expect(record.status).toBe('matched');
  expect(await records.get(long)).toEqual(record);
});
