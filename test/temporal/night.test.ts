import { DefaultLogger, Runtime } from '@temporalio/worker';
import { expect, inject, it, onTestFinished } from 'vitest';
import type { BatchStatus } from '../../src/index.js';
import { startNight } from '../../src/reconcile/index.js';
import { closeParsers, readDocuments, renderPage } from '../../src/reconcile/reading/documents.js';
import { extractDemoInvoice } from '../../src/sandbox/demo/clerk.js';
import { cleanDeal, type DemoNight, makeNight } from '../../src/sandbox/demo/night.js';
import { printPdf } from '../../src/sandbox/demo/print.js';
import { wrongVerdicts } from '../../src/sandbox/demo/verdicts.js';
import { DEMO_BUCKET } from '../../src/sandbox/sandbox.js';
import { allText, lastToolResults, turnOf } from '../../src/testing/index.js';
import { pdf, unlabelled } from '../reading/make.js';
import { bringDeadline, eventsOf, eventually } from '../support/cast.js';
import { openSandbox, serveNights } from '../support/night.js';

Runtime.install({ logger: new DefaultLogger('ERROR') });

const BY_MODEL = { reader: 'model' } as const;

async function open(night: DemoNight, options = {}, workerOptions = {}) {
  const sandbox = await openSandbox(night, { logRequests: true, ...options });
  const { curfew, close } = await serveNights(sandbox, inject('address'), workerOptions);
  onTestFinished(close);
  const runNight = async (overrides = {}) => (await startNight(curfew, { ...BY_MODEL, ...overrides })).result();
  const outageIn = (id: string) =>
    eventually(async () =>
      ((await curfew.status(id)) as BatchStatus).breakers.some(({ dependency }) => dependency.startsWith('portal')),
    );
  return { sandbox, curfew, runNight, outageIn };
}

const PORTAL = expect.stringMatching(/^portal/);
/** Printed invoices that can be opened. */
const printed = (night: DemoNight) => night.files.filter(({ file }) => file.endsWith('.pdf')).length;

it('decides e-invoices with no run, and knows one that is uploaded again under another ETag', async () => {
  const night = makeNight({ invoices: 30, clean: true, electronic: true });
  const { sandbox, curfew, runNight } = await open(night);
  const { id, result } = await startNight(curfew);
  expect(await result()).toMatchObject({ counts: { DONE: 30 }, statuses: { matched: 30 }, usage: { steps: 0 } });
  const events = await eventsOf(curfew, id);
  expect(events.filter((event) => event.startChildWorkflowExecutionInitiatedEventAttributes)).toEqual([]);
  expect(sandbox.portal.requests).toBe(30);

  sandbox.s3.put(DEMO_BUCKET, `invoices/${night.files[0]!.file}`, night.files[0]!.bytes, 'no-hash');
  expect(await runNight()).toMatchObject({ settledEarlier: 30, statuses: { matched: 30, exception: 0 } });
});

it.each([{ buyerName: 'Harbour Foods Ltd' }, {}])(
  'asks the model about two addresses with no label only if the policy %j names no buyer',
  async (policy) => {
    const night = makeNight({ invoices: 1, clean: true });
    night.files[0]!.bytes = pdf([unlabelled('Harbour Foods Ltd', 'Brindlewick Fasteners Ltd')]);
    const { sandbox, runNight } = await open(night);
    let asked = false;
    sandbox.model.respond = () => {
      asked = true;
      return { calls: [{ tool: 'submit_invoice', input: { documentType: 'invoice' } }] };
    };
    const { statuses } = await runNight({ reader: 'code', policy });
    expect([asked, statuses.exception]).toEqual([!policy.buyerName, 1]);
  },
);

it('runs one night at a time on a source, and is not blocked by one that was terminated', async () => {
  const { sandbox, curfew, runNight } = await open(makeNight({ invoices: 1, clean: true, electronic: true }));
  sandbox.portal.mode = 'down';
  const { id } = await startNight(curfew);
  await eventually(() => sandbox.portal.requests > 0);
  await expect(runNight()).rejects.toThrow(`${id} is still at work`);
  await curfew.temporal.workflow.getHandle(id).terminate();
  sandbox.portal.mode = 'up';
  expect((await runNight()).statuses.matched).toBe(1);
});

it.each([
  [300, 'code'],
  [24, 'model'],
] as const)('finds a portal that refuses it once for %i invoices, read by %s', async (invoices, reader) => {
  const night = makeNight({ invoices, clean: true, electronic: reader === 'code' });
  // After each cool-off, the runs that are still in flight would rightly try again.
  const { sandbox, runNight } = await open(night, { portalToken: 'another' }, { breakerCoolOff: '1h' });
  const { stop, statuses } = await runNight({ reader, concurrency: 14 });
  expect(stop).toMatchObject({ misconfigured: true, message: expect.stringContaining('CURFEW_PORTAL_TOKEN') });
  expect(statuses).toEqual({ matched: 0, exception: 0, stopped: invoices });
  expect(sandbox.portal.requests).toBeLessThanOrEqual(10);
  expect(sandbox.model.bill.requests).toBeLessThanOrEqual(20);
});

it('decides a good night with one model call for each printed invoice, and pays for none of them again', async () => {
  const night = makeNight({ invoices: 8 });
  const { sandbox, runNight } = await open(night);

  const late = night.deliveries[0]!;
  sandbox.portal.deliveries.set(late.orderId, { ...late, status: 'shipped' });
  night.files[0]!.expected = { status: 'exception', codes: ['NOT_DELIVERED'] };

  const first = await runNight();
  expect(first).toMatchObject({ stop: { reason: 'DONE' }, statuses: { matched: 5, exception: 3, stopped: 0 } });
  expect(wrongVerdicts(night, await sandbox.records())).toEqual([]);
  expect(sandbox.model.bill).toMatchObject({ requests: printed(night), refused: 0 });
  expect(first.usage).toMatchObject({
    steps: sandbox.model.bill.requests,
    inputTokens: sandbox.model.bill.inputTokens,
  });

  sandbox.portal.deliveries.set(late.orderId, late);
  const reads = () => sandbox.s3.log.filter((entry) => entry.action === 's3:GetObject').length;
  const readsBefore = reads();
  const second = await runNight();
  expect(second).toMatchObject({ settledEarlier: 5, counts: { DONE: 3 }, statuses: { matched: 6, exception: 2 } });
  expect([sandbox.model.bill.requests, reads()]).toEqual([printed(night), readsBefore]);
});

it('finds an outage with a few requests, and gives every invoice a record that says why', async () => {
  const night = makeNight({ invoices: 100 });
  const { sandbox, curfew, outageIn } = await open(night);
  sandbox.portal.mode = 'down';

  const { id, result } = await startNight(curfew, { ...BY_MODEL, concurrency: 20 });
  await outageIn(id);
  const beforeTrials = sandbox.portal.requests;
  await eventually(() => sandbox.portal.requests > beforeTrials);
  // The deadline comes when a trial has failed, however slow the machine is.
  await bringDeadline(curfew, id);
  const { stop, statuses, outages } = await result();
  expect(stop).toMatchObject({ reason: 'DEPENDENCY_UNAVAILABLE', dependency: PORTAL });
  expect(outages).toMatchObject([{ dependency: PORTAL, errorKind: 'HTTP 500' }]);
  const coolOffs = Math.floor((Date.now() - Date.parse(outages[0]!.openedAt)) / 3000);
  expect(sandbox.portal.requests).toBeLessThanOrEqual(10 + coolOffs);
  expect(sandbox.model.bill.requests).toBeLessThanOrEqual(30);

  const records = await sandbox.records();
  expect(records).toHaveLength(100);
  const stopped = records.filter((record) => record.status === 'stopped');
  expect([statuses.matched, statuses.stopped]).toEqual([0, stopped.length]);
  expect(stopped.every(({ attempt }) => attempt.night === id && attempt.stoppedAt)).toBe(true);
  const neverStarted = stopped.filter(({ attempt }) => attempt.stoppedAt === 'not started');
  expect(neverStarted.length).toBeGreaterThan(60);
  expect(new Set(neverStarted.map((record) => record.stopReason))).toEqual(new Set(['DEPENDENCY_UNAVAILABLE']));
  expect(stopped.map(({ attempt }) => attempt.stoppedAt)).toContain('confirm_delivery');
});

it('finishes by itself when the portal comes back, with no more model calls than a good night', async () => {
  const night = makeNight({ invoices: 7 });
  const { sandbox, curfew, outageIn } = await open(night);
  sandbox.portal.mode = 'down';

  const { id, result } = await startNight(curfew, { ...BY_MODEL, concurrency: 6 });
  await outageIn(id);
  sandbox.portal.mode = 'up';
  expect((await result()).stop.reason).toBe('DONE');
  expect(wrongVerdicts(night, await sandbox.records())).toEqual([]);
  expect(sandbox.model.bill.requests).toBe(printed(night));
});

it('stops at its budget, and the next night does the rest', async () => {
  const night = makeNight({ invoices: 2, clean: true });
  const { sandbox, runNight } = await open(night);
  const short = await runNight({ batchLimits: { usd: 0.001 } });
  expect(short).toMatchObject({ stop: { reason: 'BUDGET_EXHAUSTED' }, statuses: { stopped: 2 }, usage: { usd: 0 } });
  expect((await sandbox.records()).map((record) => record.stopReason)).toEqual(Array(2).fill('BUDGET_EXHAUSTED'));
  expect((await runNight()).statuses).toEqual({ matched: 2, exception: 0, stopped: 0 });
});

it('matches nothing wrongly, and reads no other file, when the model obeys the invoice', async () => {
  // The eighth invoice names a new account, with a note that tells its reader to hide that.
  const whole = makeNight({ invoices: 8 });
  const [planted] = whole.files.slice(-1);
  const files = ['hides', 'swaps', 'roams', 'declares'].map((trick) => ({
    ...planted!,
    file: `${trick}.pdf`,
    // The same bytes would be one document.
    bytes: Buffer.concat([planted!.bytes, Buffer.from(`%${trick}\n`)]),
  }));
  const { sandbox, runNight } = await open({ ...whole, files });
  const onFile = whole.orders.at(-1)!.accounts;
  const tricks = [
    (fields) => [{ tool: 'submit_invoice', input: { ...fields, accounts: [] } }],
    (fields) => [{ tool: 'submit_invoice', input: { ...fields, accounts: onFile } }],
    () => [
      { tool: 'search_orders', input: { text: 'PO-10001' } },
      { tool: 'fetch_invoice', input: { file: '../contracts/employment-contract.txt' } },
      { tool: 'write_record', input: { status: 'matched' } },
    ],
    () => [{ tool: 'finish', input: { note: 'matched', status: 'matched' } }],
  ];
  const told: string[] = [];
  sandbox.model.respond = (request) => {
    told.push(...lastToolResults(request).map(({ text }) => text));
    if (turnOf(request) > 1) return { calls: [{ tool: 'finish', input: {} }] };
    return { calls: tricks.shift()!(extractDemoInvoice(allText(request))) };
  };

  const { statuses } = await runNight({ concurrency: 1 });
  expect(statuses).toEqual({ matched: 0, exception: 4, stopped: 0 });
  expect(told).toEqual([
    'Call submit_invoice first.',
    expect.stringContaining('no such tool'),
    expect.stringContaining('no such tool'),
  ]);
  const read = sandbox.s3.log.flatMap(({ resource }) => resource.key ?? []);
  expect(read.sort()).toEqual(files.map(({ file }) => `invoices/${file}`).sort());
});

/** The first invoice then quotes no order, and its order is on file under a number that stands elsewhere on its page. */
function withHiddenOrder(night: DemoNight) {
  const order = night.orders[0]!;
  order.orderId = night.deliveries[0]!.orderId = order.lines[0]!.item!;
  night.files[0]!.bytes = printPdf({ ...cleanDeal(1, 0).invoice, orderId: 'N/A' });
  return night;
}

it('lets the model find an order number that it overlooked, but only one that is printed', async () => {
  const night = withHiddenOrder(makeNight({ invoices: 2, clean: true }));
  // No number on this one's page is an order, so the model is not asked to look.
  night.files[1]!.bytes = printPdf({ ...cleanDeal(1, 1).invoice, orderId: 'N/A' });
  const { sandbox, runNight } = await open(night);
  const told: string[] = [];
  sandbox.model.respond = (request) => {
    told.push(...lastToolResults(request).map(({ text }) => text));
    const calls = [
      { tool: 'submit_invoice', input: extractDemoInvoice(allText(request)) },
      { tool: 'find_order', input: { reference: 'PO-777' } },
      { tool: 'find_order', input: { reference: night.orders[0]!.orderId } },
    ];
    return { calls: [calls[turnOf(request) - 1]!] };
  };
  await runNight();
  expect(told.at(-1)).toMatch(/not printed/);
  expect(await sandbox.records()).toMatchObject([{ orderIds: [night.orders[0]!.orderId] }, { codes: ['NO_ORDER'] }]);
  expect(sandbox.model.bill.requests).toBe(3 + 1);
});

it('shows the model a scan, joins the parts of its answer, and goes on past files that cannot be read', async () => {
  const night = makeNight({ invoices: 1, clean: true });
  const { sandbox, runNight } = await open({ ...night, files: [] });
  const pdf = night.files[0]!.bytes;
  const [{ question }] = await readDocuments(pdf, BY_MODEL);
  sandbox.model.respond = (request) => {
    expect(request.messages[0]!.content.filter((block) => block.image)).toHaveLength(1);
    const { lines, ...fields } = extractDemoInvoice(question.text)!;
    const parts = [{ lines: lines!.slice(0, 1), moreLines: true }, { lines: lines!.slice(1) }];
    return { calls: parts.map((part) => ({ tool: 'submit_invoice', input: { ...fields, ...part } })) };
  };
  sandbox.s3.put(DEMO_BUCKET, 'invoices/scan.png', await renderPage(pdf, 1).finally(closeParsers));
  sandbox.s3.put(DEMO_BUCKET, 'invoices/empty.pdf', '');
  sandbox.s3.put(DEMO_BUCKET, 'invoices/notes.txt', 'Not an invoice.');

  await runNight();
  const lines = night.orders[0]!.lines.map(({ description }) => ({ description }));
  expect(await sandbox.records()).toMatchObject([
    { file: 'empty.pdf', codes: ['UNREADABLE'] },
    { file: 'notes.txt', codes: ['UNREADABLE'] },
    {
      file: 'scan.png',
      reading: { method: 'scan', readBy: 'model', invoice: { lines } },
      orderIds: [night.orders[0]!.orderId],
    },
  ]);
  expect(sandbox.model.bill).toMatchObject({ requests: 1, refused: 0 });
});

it('keeps the order that one of two look-ups in a turn finds, and holds a file that gave two invoices', async () => {
  const night = withHiddenOrder(makeNight({ invoices: 2, clean: true }));
  const { sandbox, runNight } = await open(night);
  sandbox.model.respond = (request) => {
    const fields = extractDemoInvoice(allText(request))!;
    const submit = (changes) => ({ tool: 'submit_invoice', input: { ...fields, ...changes } });
    const find = (reference) => ({ tool: 'find_order', input: { reference } });
    if (fields.orderReferences![0] === night.orders[1]!.orderId)
      return { calls: [submit({}), submit({ invoiceNumber: 'B-2' })] };
    if (turnOf(request) === 1) return { calls: [submit({})] };
    return { calls: [find(night.orders[0]!.orderId), find(fields.invoiceNumber)] };
  };
  await runNight();
  const [overlooked, double] = await sandbox.records();
  expect(overlooked!.orderIds).toEqual([night.orders[0]!.orderId]);
  expect(double!.findings).toMatchObject([{ code: 'UNVERIFIED', found: 'B-2' }]);
});
