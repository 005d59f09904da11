import { expect, it } from 'vitest';
import { evidence, order } from '../match/base.js';
import { all, attempt, file, part, stopped, useTables } from './harness.js';

const fresh = useTables();

it('case 6: a second part invoice takes what is left', async () => {
  const { records } = await fresh();
  await records.settle(file('february'), evidence(part(500, 40)), attempt(1));
  const record = await records.settle(file('march'), evidence(part(501, 60)), attempt(2));
  expect(record).toMatchObject({ status: 'matched', remarks: ['0 left to bill of 100 on order PO-1042, line 1.'] });
});

it('case 15: what was only shipped matches the next night, on the same record', async () => {
  const { records } = await fresh();
  const shipped = evidence(
    {},
    [order()],
    [{ orderId: 'PO-1042', source: 'portal', kind: 'nothing', status: 'shipped' }],
  );
  expect((await records.settle(file('a'), shipped, attempt(1))).findings).toMatchObject([
    { code: 'NOT_DELIVERED', source: 'portal (shipped)' },
  ]);
  await records.settle(file('a'), evidence(), attempt(2));
  expect(await all(records.list())).toMatchObject([
    { status: 'matched', history: [{ night: 'night-1', status: 'exception', codes: ['NOT_DELIVERED'] }] },
  ]);
});

it('case 16: two invoices at once cannot share one balance', async () => {
  const { records, balance } = await fresh();
  const both = await Promise.all([500, 501].map((n) => records.settle(file(`${n}`), evidence(part(n, 60)), attempt())));
  expect(both.map((record) => record.codes.join()).sort()).toEqual(['', 'OVERBILLED']);
  expect((await balance()).quantities).toEqual({ 1: '60' });
});

it('case 17: the same number in another spelling is a duplicate, and names the first', async () => {
  const { records } = await fresh();
  await records.settle(file('first.pdf'), evidence(part(501, 40)), attempt());
  const second = evidence({ ...part(7, 10), invoiceNumber: 'bf 501' });
  expect((await records.settle(file('second.pdf'), second, attempt())).findings).toMatchObject([
    { code: 'DUPLICATE', source: 'first.pdf' },
  ]);
});

it('case 18: a run that starts again bills once', async () => {
  const { records, balance } = await fresh();
  const first = await records.settle(file('a'), evidence(), attempt());
  expect(await records.settle(file('a'), evidence(), attempt(2))).toEqual(first);
  expect(await all(records.list())).toEqual([first]);
  expect((await balance()).quantities).toEqual({ 1: '100' });
});

it("case 19: another supplier's number is no duplicate", async () => {
  const { records } = await fresh();
  const other = evidence({ supplier: 'Other Ltd', supplierTaxIds: ['GB222'], orderReferences: ['PO-7'] }, [
    order({ orderId: 'PO-7', supplier: 'Other Ltd', supplierTaxId: 'GB222' }),
  ]);
  expect((await records.settle(file('other'), other, attempt())).status).toBe('matched');
  expect((await records.settle(file('a'), evidence(), attempt())).status).toBe('matched');
});

it('case 30: a stopped run uses no balance', async () => {
  const { records } = await fresh();
  await records.recordStopped([{ submission: file('a'), reading: evidence().reading, attempt: stopped() }]);
  expect(await records.get(file('a'))).toMatchObject({
    status: 'stopped',
    codes: [],
    stopReason: 'DEPENDENCY_UNAVAILABLE',
  });
  expect((await records.settle(file('b'), evidence(part(1, 100)), attempt())).status).toBe('matched');
});
