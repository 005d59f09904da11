import { readFileSync } from 'node:fs';
import { PutItemCommand } from '@aws-sdk/client-dynamodb';
import { expect, it } from 'vitest';
import { listSources } from '../../src/reconcile/records/store.js';
import { ACCOUNT_B, evidence, order } from '../match/base.js';
import { all, attempt, file, part, ruling, summary, useTables } from './harness.js';

const fresh = useTables();

/** The items are as DynamoDB's Scan returns them. The file stands for users' tables, and is never made again. */
async function restore(change = (item: any) => item) {
  const setup = await fresh();
  const dump = readFileSync(new URL('../stored/records-v1.json', import.meta.url), 'utf8');
  for (const item of JSON.parse(dump, (key, value) => (key === 'B' ? Buffer.from(value, 'base64') : value))) {
    await setup.raw.send(new PutItemCommand({ TableName: setup.table, Item: change(item) }));
  }
  return setup;
}

it('opens a table of format 1', async () => {
  const { records, client, table } = await restore();
  const found = (await all(records.list())).map((it) => [it.file, it.status, it.ruling?.action, it.supersededBy]);
  expect(found.sort()).toEqual([
    ['accepted.xml', 'exception', 'accepted', null],
    ['corrected.xml', 'exception', undefined, 'v2'],
    ['corrected.xml', 'matched', undefined, null],
    ['open.xml', 'exception', undefined, null],
    ['stopped.xml', 'stopped', undefined, null],
  ]);
  expect((await records.get(file('stopped.xml')))!.reading).toEqual(evidence(part(4, 5)).reading);
  expect(await records.getNight()).toEqual(summary(2));
  expect(await listSources(client, table)).toEqual(['inbox']);
});

it('goes on from its balances, numbers and accounts', async () => {
  const { records, balance } = await restore();
  const given = evidence({ ...part(1, 60), accounts: [ACCOUNT_B] }, [order({ accounts: [] })]);
  const { codes } = await records.settle(file('new.xml'), given, attempt(3));
  expect(codes).toEqual(['DUPLICATE', 'BANK_DETAILS_CHANGED', 'OVERBILLED']);
  await records.rule('open.xml', ruling('accepted'));
  expect((await balance()).quantities).toEqual({ 1: '60' });
});

it('refuses a later format', async () => {
  const { records } = await restore((item) => ({ ...item, formatVersion: { N: '2' } }));
  await expect(records.standing([file('open.xml')])).rejects.toThrow('Upgrade Curfew');
});
