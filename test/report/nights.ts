import type { Finding, Invoice, InvoiceRecord, NightSummary } from '../../src/reconcile/types.js';

export const NIGHT = 'night-2026-03-03';
export const at = (minutes: number) => new Date(Date.parse('2026-03-03T02:00:00Z') + minutes * 60_000).toISOString();

const call = (tool: string, durationMs: number) => ({ tool, status: 'ok' as const, durationMs });
const step = { status: 'ok' as const, durationMs: 0, inputTokens: 0, outputTokens: 0, usd: 0 };

export function record(
  file: string,
  change: Partial<InvoiceRecord> = {},
  invoice: Partial<Invoice> = {},
): InvoiceRecord {
  return {
    formatVersion: 1,
    file,
    version: 'v1',
    status: 'matched',
    codes: [],
    stopReason: 'DONE',
    findings: [],
    remarks: [],
    checksNotMade: [],
    reading: {
      method: 'text',
      doubts: [],
      invoice: {
        documentType: 'invoice',
        invoiceNumber: 'BF-501',
        issueDate: '2026-03-02',
        supplier: 'Brindlewick Fasteners Ltd',
        supplierTaxIds: [],
        buyer: null,
        buyerTaxIds: [],
        payee: null,
        accounts: [],
        currency: 'EUR',
        netTotal: '1000.00',
        taxTotal: '200.00',
        grossTotal: '1200.00',
        prepaid: null,
        rounding: null,
        previousBalance: null,
        amountDue: '1200.00',
        orderReference: 'PO-1042',
        orderReferences: [],
        pricesIncludeTax: false,
        allowances: [],
        charges: [],
        lines: [],
        ...invoice,
      },
    },
    orderIds: [invoice.orderReference ?? 'PO-1042'],
    attempt: {
      night: NIGHT,
      runId: `${NIGHT}/1`,
      at: at(1),
      stop: { reason: 'DONE', message: 'Finished.' },
      stoppedAt: null,
      usd: 0.004,
      log: [
        { ...step, step: 0, calls: [call('read_invoice', 84)] },
        {
          ...step,
          step: 1,
          durationMs: 2140,
          inputTokens: 2600,
          outputTokens: 410,
          usd: 0.004,
          calls: [call('find_order', 12), call('confirm_delivery', 230)],
        },
      ],
    },
    history: [],
    ruling: null,
    supersededBy: null,
    ...change,
  };
}

export const FINDINGS: Finding[] = [
  {
    code: 'PRICE_MISMATCH',
    message: 'Brackets are billed above the agreed price.',
    expected: '10.00',
    found: '10.18',
    source: 'order PO-1042, line 1',
    tolerance: '0.05',
  },
  { code: 'NOT_DELIVERED', message: 'Nothing has been accepted.', expected: '0', found: '100', source: 'portal' },
  {
    code: 'BANK_DETAILS_CHANGED',
    message: 'The account is not on file.',
    expected: 'GB29NWBK60161331926819',
    found: 'GB33BUKB20201555555555',
    source: 'order PO-1042',
  },
];

export const held = (...findings: Finding[]): Partial<InvoiceRecord> => ({
  status: 'exception',
  codes: findings.map(({ code }) => code),
  findings,
});

export function attempted(record: InvoiceRecord, attempt: Partial<InvoiceRecord['attempt']>): InvoiceRecord {
  return { ...record, attempt: { ...record.attempt, ...attempt } };
}

export function summary(records: InvoiceRecord[], change: Partial<NightSummary> = {}): NightSummary {
  const tonight = records.filter(({ attempt }) => attempt.night === NIGHT);
  const count = (status: string) => records.filter((record) => record.status === status).length;
  const steps = tonight.filter(({ attempt }) => attempt.usd > 0).length;
  return {
    formatVersion: 1,
    night: NIGHT,
    source: 's3://payables/invoices',
    startedAt: at(0),
    endedAt: at(70),
    stop: { reason: 'DONE', message: 'Finished.' },
    usage: {
      steps,
      toolCalls: steps * 3,
      inputTokens: steps * 2600,
      outputTokens: steps * 410,
      usd: steps * 0.004,
      units: 0,
      elapsedMs: 70 * 60_000,
    },
    budgetUsd: 25,
    statuses: { matched: count('matched'), exception: count('exception'), stopped: count('stopped') },
    settledEarlier: records.length - tonight.length,
    outages: [],
    ...change,
  };
}

const SUPPLIERS = [
  'Brindlewick Fasteners Ltd',
  'Möllenbach Stahl GmbH',
  'Quillon Papeterie SARL',
  'Tarnbrook Tooling Ltd',
];
const OUTAGE = { dependency: 'portal', openedAt: at(21), errorKind: 'HTTP 500' };

/** The portal fails after two fifths of the invoices. Every twentieth invoice is an exception. */
export function outageNight(size: number, ending: 'recovered' | 'down'): [NightSummary, InvoiceRecord[]] {
  const stop = {
    reason: 'DEPENDENCY_UNAVAILABLE' as const,
    message: 'The deadline came while portal was down.',
    dependency: 'portal',
  };
  const records = Array.from({ length: size }, (_, n) => {
    const file = `2026-03/invoice-${String(n).padStart(5, '0')}.pdf`;
    const isLate = n >= size * 0.4;
    if (isLate && ending === 'down') {
      const change = { status: 'stopped' as const, stopReason: stop.reason, reading: null, orderIds: [] };
      return attempted(record(file, change), {
        at: at(70),
        stop,
        stoppedAt: 'not started',
        runId: null,
        usd: 0,
        log: [],
      });
    }
    const invoice = {
      supplier: SUPPLIERS[(n % 7) % 4]!,
      currency: n % 7 === 3 ? 'GBP' : 'EUR',
      invoiceNumber: `26-${4100 + n}`,
      orderReference: `PO-${1042 + n}`,
      grossTotal: (((n * 79_193) % 400_000) / 100 + 60).toFixed(2),
    };
    const verdict = n % 20 === 0 ? held(FINDINGS[(n / 20) % 3]!) : {};
    return attempted(record(file, verdict, invoice), { at: at((n / size) * 52 + (isLate ? 18 : 0)) });
  });
  const change = ending === 'down' ? { stop, outages: [OUTAGE] } : { outages: [{ ...OUTAGE, closedAt: at(39) }] };
  return [summary(records, change), records];
}
