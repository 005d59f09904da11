import { expect, it } from 'vitest';
import { noWrongVerdict, oneRecordEach, paidOnce, withinBudget, withinLimits } from './checks.js';
import { nightWithCopies } from './invoices.js';

const night = nightWithCopies(4, 1);
/** The files are an invoice, its copy, two more that match, and one with a wrong price. */
const records = (...verdicts: string[]): any[] =>
  verdicts.map((verdict, at) => {
    const [status, ...codes] = verdict.split(' ');
    return { file: night.files[at]!.file, status, codes };
  });

it('allows a stopped invoice, and either order of a duplicate pair', () => {
  expect(noWrongVerdict(night, records('stopped', 'matched', 'stopped', 'matched', 'stopped'))).toEqual([]);
  expect(noWrongVerdict(night, records('exception DUPLICATE', 'matched'))).toEqual([]);
});

it('finds a wrong verdict, and a pair that both matched', () => {
  expect(noWrongVerdict(night, records('stopped', 'stopped', 'stopped', 'stopped', 'matched'))).toHaveLength(1);
  expect(noWrongVerdict(night, records('matched', 'matched'))).toHaveLength(1);
});

it('finds a missing record, a second record and a second payment', () => {
  const four = records('stopped', 'stopped', 'stopped', 'stopped');
  expect([...oneRecordEach(night, [...four, four[0]])]).toEqual([
    expect.stringContaining('2 records'),
    expect.stringContaining('0 records'),
  ]);
  expect([...paidOnce(new Map(Object.entries({ once: 1, twice: 2 })))]).toEqual(['twice was paid 2 times.']);
});

it('finds a bill that is past a limit, past a budget, or above what was reported', () => {
  const usage = { inputTokens: 1000, outputTokens: 1000, totalTokens: 2000 };
  const calls: any[] = [{ modelId: 'us.amazon.nova-pro-v1:0', usage }];
  expect([...withinLimits('run', calls, { steps: 1, totalTokens: 2000, outputTokens: 1000, usd: 0.004 })]).toEqual([]);
  expect([...withinLimits('run', calls, { totalTokens: 1999, outputTokens: 999, usd: 0.0039 })]).toHaveLength(3);
  expect([...withinBudget('batch', calls, 0.0039, { usage: { usd: 0.001 } } as any)]).toHaveLength(2);
});
