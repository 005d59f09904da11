import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Records } from '../../src/reconcile/records/store.js';
import { ACCOUNT_A, ACCOUNT_B, evidence, line, order } from '../match/base.js';
import { all, attempt, file, isCommit, isWrite, part, ruling, stopped, type Tap, useTables } from './harness.js';

const fresh = useTables();
const FAULTS = ['fails', 'loses its reply', 'is sent twice'] as const;
const INJECTED = new Error('Injected fault.');

async function inject(fault: (typeof FAULTS)[number], send: () => Promise<unknown>) {
  if (fault !== 'fails') await send().catch(() => {});
  if (fault === 'is sent twice') return send();
  throw INJECTED;
}

async function untilDone<T>(call: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (error !== INJECTED) throw error;
    }
  }
}

/** Holds back the first write of a record. */
function slowCommit() {
  let [reached, release] = [() => {}, () => {}];
  const waiting = new Promise<void>((resolve) => {
    reached = resolve;
  });
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const tap: Tap = async (command, send) => {
    if (isCommit(command)) {
      reached();
      await released;
    }
    return send();
  };
  return { tap, waiting, release };
}

describe('each write in turn', () => {
  const story: ((records: Records) => Promise<unknown>)[] = [
    (records) => records.settle(file('a', 'v1'), evidence(part(1, 30, '11')), attempt(1)),
    (records) => records.settle(file('a', 'v2'), evidence(part(1, 30)), attempt(2)),
    (records) => records.recordStopped([{ submission: file('b'), reading: null, attempt: stopped(2) }]),
    (records) => records.settle(file('b'), evidence(part(2, 20, '11')), attempt(3)),
    (records) => records.rule('b', ruling('accepted')),
  ];

  async function tell(faultAt: number, fault: (typeof FAULTS)[number]) {
    const { open, balance } = await fresh();
    let writes = 0;
    const records = open({}, (command, send) =>
      isWrite(command) && writes++ === faultAt ? inject(fault, send) : send(),
    );
    for (const step of story) await untilDone(() => step(records));
    return { writes, state: { records: await all(records.list()), balance: await balance() } };
  }

  it.each(FAULTS)('%s, and the end is the same', async (fault) => {
    const clean = await tell(-1, fault);
    expect(clean.state.balance).toMatchObject({ quantities: { 1: '50' }, value: '520' });
    for (let at = 0; at < clean.writes; at++) expect((await tell(at, fault)).state, `write ${at}`).toEqual(clean.state);
  });
});

describe('overlaps', () => {
  it('takes over from a slow writer, which then cannot commit what it decided', async () => {
    const { open, records, balance } = await fresh();
    const { tap, waiting, release } = slowCommit();
    const slow = open({}, tap).settle(file('slow'), evidence(part(1, 60)), attempt());
    await waiting;
    expect((await records.settle(file('copy'), evidence(part(1, 60)), attempt())).status).toBe('matched');
    release();
    expect((await slow).codes).toEqual(['DUPLICATE', 'OVERBILLED']);
    expect((await balance()).quantities).toEqual({ 1: '60' });
  });

  it('uses no balance for a run that dies before its commit and is recorded as stopped', async () => {
    const { open, records } = await fresh();
    const dying = open({}, (command, send) => (isCommit(command) ? inject('fails', send) : send()));
    await expect(dying.settle(file('a'), evidence(), attempt())).rejects.toBe(INJECTED);
    expect(await records.get(file('a'))).toBeUndefined();
    await records.recordStopped([{ submission: file('a'), reading: null, attempt: stopped() }]);
    expect((await records.settle(file('b'), evidence(), attempt())).status).toBe('matched');
  });

  it('bills once when attempts at one submission overlap', async () => {
    const { records, balance } = await fresh();
    const results = await Promise.all(
      [1, 2, 3, 4].map(() => records.settle(file('a'), evidence(part(1, 10)), attempt())),
    );
    expect(results.map((record) => record.status)).toEqual(Array(4).fill('matched'));
    expect((await balance()).quantities).toEqual({ 1: '10' });
  });

  it('finishes twenty invoices at once against one order', async () => {
    const { records, balance } = await fresh();
    const results = await Promise.all(
      Array.from({ length: 20 }, (_, n) => records.settle(file(String(n)), evidence(part(n, 7)), attempt())),
    );
    expect(results.map((it) => it.codes.join()).sort()).toEqual([
      ...Array(14).fill(''),
      ...Array(6).fill('OVERBILLED'),
    ]);
    expect((await balance()).quantities).toEqual({ 1: '98' });
  });

  it("trusts only one of a new supplier's two accounts", async () => {
    const { records } = await fresh();
    const results = await Promise.all(
      [ACCOUNT_A, ACCOUNT_B].map((account, n) => {
        const changes = { ...part(n, 10), accounts: [account], orderReferences: [`PO-1${n}`] };
        return records.settle(
          file(account),
          evidence(changes, [order({ orderId: `PO-1${n}`, accounts: [] })]),
          attempt(),
        );
      }),
    );
    expect(results.map((it) => it.codes.join()).sort()).toEqual(['', 'BANK_DETAILS_CHANGED']);
  });

  it('keeps two orders right under seeded faults, with copies and repeats in flight', async () => {
    const orders = [order(), order({ orderId: 'PO-1043' })];
    const quantity = fc.integer({ min: 1, max: 45 });
    const invoices = fc.array(fc.tuple(fc.nat(5), quantity, quantity), { minLength: 6, maxLength: 6 });
    const faults = fc.array(fc.option(fc.constantFrom(...FAULTS), { freq: 2 }), { minLength: 60, maxLength: 60 });
    await fc.assert(
      fc.asyncProperty(invoices, faults, async (given, script) => {
        const { open, balance } = await fresh();
        const pending = [...script];
        const records = open({}, (command, send) => {
          const fault = isWrite(command) && pending.pop();
          return fault ? inject(fault, send) : send();
        });
        const settle = ([number, ...quantities]: number[], index: number) => {
          const lines = orders.map((it, n) => line({ orderReference: it.orderId, quantity: String(quantities[n]) }));
          const read = evidence({ ...part(number!, 0), lines }, orders);
          return untilDone(() => records.settle(file(String(index)), read, attempt()));
        };
        await Promise.all([...given.map(settle), ...given.map(settle)]);

        const results = await records.getMany(given.map((_, index) => file(String(index))));
        const matched = given.filter((_, index) => results[index]!.status === 'matched');
        const billed = [1, 2].map((n) => matched.reduce((total, it) => total + it[n]!, 0));
        expect(Math.max(...billed)).toBeLessThanOrEqual(100);
        expect([(await balance()).quantities[1], (await balance('PO-1043')).quantities[1]]).toEqual(billed.map(String));
        expect(new Set(matched.map(([number]) => number)).size).toBe(matched.length);
        for (const [index, [number, first, second]] of given.entries()) {
          const { codes } = results[index]!;
          if (codes.includes('OVERBILLED'))
            expect(Math.max(billed[0]! + first, billed[1]! + second)).toBeGreaterThan(100);
          if (codes.includes('DUPLICATE'))
            expect(given.filter(([other]) => other === number).length).toBeGreaterThan(1);
        }
      }),
      { seed: 501, numRuns: 6, endOnFailure: true },
    );
  });
});

it('settles a clean invoice in few requests, none of them a scan', async () => {
  const { records, server } = await fresh();
  await records.settle(file('a'), evidence(part(1, 10)), attempt());
  const before = server.log.length;
  await records.settle(file('b'), evidence(part(2, 10)), attempt());
  expect(
    server.log
      .slice(before)
      .map(({ action }) => action)
      .sort(),
  ).toEqual([...Array(2).fill('dynamodb:BatchGetItem'), ...Array(6).fill('dynamodb:PutItem'), 'dynamodb:Query']);
});
