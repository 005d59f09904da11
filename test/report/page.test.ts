import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { renderHtml } from '../../src/reconcile/report/html.js';
import type { InvoiceRecord, NightSummary } from '../../src/reconcile/types.js';
import { folderWith } from '../sources/files.js';
import { at, attempted, FINDINGS, held, outageNight, record, summary } from './nights.js';

const executablePath = process.env.PATH?.split(delimiter)
  .map((dir) => join(dir, 'chromium'))
  .find(existsSync);

describe.skipIf(!executablePath)('the page in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] });
  }, 60_000);
  afterAll(() => browser.close());

  /** Fails the test on a script error, a breach of the page's policy, or any request but the page's own. */
  async function open(night: NightSummary, records: InvoiceRecord[], timeZone = 'UTC') {
    const url = pathToFileURL(
      join(folderWith({ 'report.html': renderHtml(night, records, timeZone) }), 'report.html'),
    ).href;
    const page = await browser.newPage({ offline: true });
    const events: string[] = [];
    page.on('request', (request) => events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', (error) => events.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(events).toEqual([url]);
    });
    await page.goto(url);
    const text = async (selector: string) => (await page.innerText(selector)).replace(/\s+/g, ' ');
    return { page, text };
  }

  test('tells of an outage that the night waited out', async () => {
    const { page, text } = await open(...outageNight(100, 'recovered'), 'Europe/Berlin');
    expect(await text('h1')).toBe('Finished, after an outage of the supplier portal');
    expect(await text('#happened')).toContain('down from 03:21 to 03:39 (18 min). Its calls failed with HTTP 500');
    expect(await text('#todo')).not.toContain('again');
    expect(await text('#counts')).toContain('95 matched 5 exceptions 0 stopped');
    expect(await text('#spend')).toContain('$0.40 of $25.00');
    // The axis is 1,000 units for 70 minutes.
    expect(await page.getAttribute('rect.outage', 'width')).toBe('257');
  });

  test('gives the cause, the time and what to do when the outage outlasts the night', async () => {
    const { page, text } = await open(...outageNight(100, 'down'));
    expect(await text('h1')).toBe('Stopped early: the supplier portal was down');
    expect(await text('#happened')).toMatch(/from 02:21, and was still down.*HTTP 500.*60 invoices without a verdict/);
    expect(await text('#todo')).toMatch(/curfew breaker.*Run the same command again/);
    await page.selectOption('#status', 'stopped');
    await page.click('summary');
    expect(await text('.detail')).toContain('It was not started.');
  });

  test.each([
    ['BUDGET_EXHAUSTED', '--budget above $25.00'],
    ['DEADLINE', 'longer --deadline'],
  ] as const)('names the flag for %s', async (reason, advice) => {
    const { text } = await open(summary([], { stop: { reason, message: 'A limit.' } }), []);
    expect(await text('#todo')).toContain(advice);
  });

  test('does not call a night finished well when files lack a verdict or a record', async () => {
    const stop = { reason: 'MODEL_ERROR' as const, message: 'Access to the model was denied.' };
    const records = [attempted(record('a', { status: 'stopped' }), { stop })];
    const { text } = await open(summary([...records, record('b')]), records);
    expect(await text('h1')).toBe('Finished, with 2 invoices left to try again');
    expect(await text('#happened')).toMatch(
      /MODEL_ERROR: Access to the model was denied. No record was written for 1 file/,
    );
  });

  test('opens for an empty night of no length', async () => {
    const { page, text } = await open(summary([], { endedAt: at(0) }), []);
    expect(await text('#happened')).toContain('The source holds no files.');
    expect(await page.innerHTML('main')).not.toMatch(/NaN|undefined|Infinity/);
  });

  test('shows an exception in full, and keeps earlier nights apart', async () => {
    const ruling = { action: 'accepted' as const, by: 'payables', reason: 'Agreed by phone', at: at(-600) };
    const records = [
      record("it's.pdf", { ...held(FINDINGS[0]!), checksNotMade: ['No account is on file.'] }),
      attempted(record('old.pdf', { ...held(FINDINGS[1]!), ruling }), { night: 'before' }),
    ];
    const { page, text } = await open(summary(records), records);
    expect(await text('#values')).toContain('Matched Held EUR 0.00 1,200.00');
    expect(await text('.foot')).toBe('Showing 1 of 1. 1 more from earlier nights.');
    await page.click('summary');
    const detail = await text('.detail');
    for (const part of [
      'Expected 10.00 Found 10.18',
      'tolerance 0.05',
      'Goes to Buyer',
      'No account is on file.',
      '1 confirm_delivery ok 230 ms',
      `curfew accept 'it'\\''s.pdf' --reason`,
    ])
      expect(detail).toContain(part);

    await page.check('#earlier');
    await page.selectOption('#status', 'accepted');
    await page.click('summary');
    expect(await text('.detail')).toContain('Accepted by payables on Mon 2 Mar 2026: Agreed by phone');
  });

  test('filters 33,000 invoices with a hundred on the page', async () => {
    const { page, text } = await open(...outageNight(33_000, 'recovered'));
    expect(await page.locator('details').count()).toBe(100);
    await page.click('#more');
    expect(await text('#shown')).toBe('Showing 200 of 33,000.');
    await page.click('#show-waiting');
    expect(await text('#shown')).toBe('Showing 100 of 1,650.');
    await page.selectOption('#code', 'NOT_DELIVERED');
    expect(await text('#shown')).toBe('Showing 100 of 550.');
    await page.fill('#text', 'MOLLENBACH invoice-00260');
    expect(await text('#shown')).toBe('Showing 1 of 1.');
  });

  test('keeps markup from an invoice as text', async () => {
    const markup = `"'></script></title><!--<script>console.log(1)</script><img src=x>`;
    const finding = { ...FINDINGS[0]!, message: markup, expected: markup, found: 'GB\u202e21', source: markup };
    const records = [record(markup, held(finding), { supplier: markup, currency: markup, invoiceNumber: markup })];
    const stop = { reason: 'DEPENDENCY_UNAVAILABLE' as const, message: markup, dependency: markup };
    const outages = [{ dependency: markup, errorKind: markup, openedAt: at(1) }];
    const { page, text } = await open(summary(records, { source: markup, stop, outages }), records);
    await page.click('summary');
    for (const part of ['h1', '#happened', '#values', 'summary', '.finding'])
      expect(await text(part)).toContain(markup);
    expect(await text('.finding')).toContain('GB\uFFFD21');
    expect(await page.locator('img, script').count()).toBe(2);
  });
});
