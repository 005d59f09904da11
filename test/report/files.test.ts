import { readdirSync, readFileSync, statSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { renderCsv } from '../../src/reconcile/report/csv.js';
import { totalsOf } from '../../src/reconcile/report/totals.js';
import { writeReport } from '../../src/reconcile/report/write.js';
import { folderWith } from '../sources/files.js';
import { at, attempted, FINDINGS, held, record, summary } from './nights.js';

const exception = held(FINDINGS[0]!);
const ruled = (action: 'accepted' | 'dismissed') => ({
  ...exception,
  ruling: { action, by: 'ap', reason: 'agreed', at: at(400) },
});

test('totals are exact, by currency, and a credit does not shrink what is held', () => {
  const records = [
    record('a', {}, { grossTotal: '90071992547409.93' }),
    record('b', {}, { grossTotal: '0.1' }),
    record('c', exception),
    record('d', exception, { documentType: 'credit-note', grossTotal: '120.00' }),
    record('e', exception, { grossTotal: '-5' }),
    record('f', ruled('accepted'), { grossTotal: '7' }),
    record('g', ruled('dismissed')),
    record('h', { status: 'stopped' }),
    record('i', { ...exception, reading: null }),
    record('j', {}, { currency: 'JPY', grossTotal: '500' }),
  ];
  expect(totalsOf(records)).toEqual({
    counts: { matched: 3, exception: 6, stopped: 1 },
    waiting: 4,
    withoutValue: 1,
    currencies: [
      { currency: 'EUR', matched: '90071992547410.03', held: '1200.00', creditsHeld: '125.00', accepted: '7.00' },
      { currency: 'JPY', matched: '500', held: '0', creditsHeld: '0', accepted: '0' },
    ],
  });
});

test.each([
  ['=1+1', "'=1+1"],
  [' @SUM(A1)', "' @SUM(A1)"],
  ['\t+1', "' +1"],
  ['-2+3', "'-2+3"],
  ['a;=1+1', "a;'=1+1"],
  ['a\n=1', 'a =1'],
  ['A "B", C', 'A "B", C'],
])('the CSV keeps %j as text, and amounts as numbers', (supplier, cell) => {
  const records = [record('a', exception, { supplier, grossTotal: '-5.00' })];
  const rows = parse([...renderCsv(summary(records), records)].join(''), { bom: true, columns: true });
  expect(rows).toMatchObject([
    { file: 'a', supplier: cell, gross_total: '-5.00', expected: '10.00', goes_to: 'Buyer' },
  ]);
});

test('the files are for their owner alone, and the JSON holds every record', async () => {
  const dir = folderWith({ 'report.html': 'an older report' });
  const records = [record('a'), attempted(record('b', exception), { night: 'before' })];
  const paths = await writeReport(dir, summary(records), records);
  expect(readdirSync(dir).sort()).toEqual(['report.csv', 'report.html', 'report.json']);
  for (const path of Object.values(paths)) expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(JSON.parse(readFileSync(paths.json, 'utf8'))).toEqual({
    formatVersion: 1,
    night: summary(records),
    invoices: records,
    totals: { tonight: totalsOf(records.slice(0, 1)), earlier: totalsOf(records.slice(1)) },
  });
});
