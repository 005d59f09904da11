/** What the night's workflow has done for it. Each operation holds only the rights that it needs. */
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Json, Operation, OperationContext } from '../../index.js';
import type { Ledger } from '../ledger/index.js';
import type { NightOperations } from '../night-contract.js';
import {
  invoicesAt,
  ledgerAt,
  sourcesAt,
  type TrustedSettings,
  usesInvoices,
  usesLedger,
  usesOrders,
} from '../places.js';
import { folderNameOf, reportNight } from '../report/night-report.js';
import { isS3, readOptionsOf, sourceOf } from '../settings.js';
import type { InvoicePage } from '../sources/invoice-source.js';
import { isSameSource } from '../sources/invoices.js';
import type { Attempt } from '../types.js';
import { type Checking, continueRound, countByRound } from './check.js';
import { watchReturns } from './returns.js';
import { undecidedIn } from './rounds.js';
import { takeIn } from './take-in.js';

const PAGE_SIZE = 2500;
/** A page of this size fits one payload beside the night's other state. */
const PAGE_BYTES = 500_000;
const STOPS_IN_A_COMMIT = 200;

type Rules = Omit<Operation, 'name' | 'run'>;

function operation<Name extends keyof NightOperations>(
  name: Name,
  rules: Rules,
  run: (input: NightOperations[Name]['input'], ctx: OperationContext) => Promise<NightOperations[Name]['output']>,
): Operation {
  return { name, timeout: '10m', ...rules, run };
}

/** The first store names the breaker. */
function uses(first: Rules, second: Rules): Rules {
  return { ...first, reach: [...(first.reach ?? []), ...(second.reach ?? [])] };
}

/** The earlier names of a folder: those that lead to it, and those that lead nowhere since its project was moved. */
async function formerNamesOf(source: string, ledger: Ledger): Promise<string[]> {
  const former: string[] = [];
  for (const { source: other } of isS3(source) ? [] : await ledger.sources()) {
    if (other === source || isS3(other)) continue;
    if (isSameSource(other, source) || (!existsSync(other) && basename(other) === basename(source))) former.push(other);
  }
  return former;
}

function withinPayload({ submissions, more }: InvoicePage): InvoicePage {
  let bytes = 0;
  const fitting = submissions.filter((submission) => {
    bytes += Buffer.byteLength(JSON.stringify(submission));
    return bytes <= PAGE_BYTES;
  });
  return { submissions: fitting, more: more || fitting.length < submissions.length };
}

function stopped(night: string, runId: string | null, stop: Attempt['stop']): Attempt {
  const stoppedAt = runId ? 'an unknown step' : 'not started';
  return { night, runId, at: new Date().toISOString(), stop, stoppedAt, usd: 0, log: [] };
}

export function nightOperations(settings: TrustedSettings, reports: string | undefined): Operation[] {
  const source = sourceOf(settings.invoices);
  const ledger = usesLedger(settings, 'write');
  const ledgerAndOrders = uses(ledger, usesOrders(settings));
  const checking = (ctx: OperationContext, atOnce: number): Checking => {
    return { settings, ledger: ledgerAt(settings, ctx), sources: sourcesAt(settings, ctx), atOnce, signal: ctx.signal };
  };

  return [
    operation('check_sources', { dependency: usesOrders(settings).dependency }, (_input, ctx) =>
      sourcesAt(settings, ctx)
        .check(ctx.signal)
        .then(
          () => ({}),
          (error: Error) => (error.name === 'InputError' ? { refused: error.message } : Promise.reject(error)),
        ),
    ),
    operation('list_invoices', usesInvoices(settings, 'list'), ({ after }, ctx) =>
      invoicesAt(settings, ctx).list(after, PAGE_SIZE, ctx.signal).then(withinPayload),
    ),
    operation('skip_known', ledger, ({ night, ...page }, ctx) =>
      ledgerAt(settings, ctx).listFiles({ night, source }, page),
    ),
    // One file may hold a hundred pages for OCR.
    operation(
      'take_in',
      { ...uses(usesInvoices(settings, 'read'), ledger), timeout: '2h' },
      async ({ night, files }, ctx) => {
        const stores = { invoices: invoicesAt(settings, ctx), ledger: ledgerAt(settings, ctx) };
        return takeIn(files, { night, source, ...stores, ...readOptionsOf(settings), signal: ctx.signal });
      },
    ),
    operation('watch_returns', ledgerAndOrders, (request, ctx) => watchReturns(request, checking(ctx, request.atOnce))),
    operation('close_listing', ledger, async ({ night }, ctx) => {
      const opened = ledgerAt(settings, ctx);
      const { trusted: _trusted, ...kept } = settings;
      const formerSources = await formerNamesOf(source, opened);
      return countByRound(
        await opened.closeListing({ night, source }, { formerSources, settings: kept as Json }),
        true,
      );
    }),
    operation('check_invoices', ledgerAndOrders, (request, ctx) =>
      continueRound(request, checking(ctx, request.atOnce)),
    ),
    operation('record_stopped', ledger, async ({ night, runs }, ctx) => {
      await ledgerAt(settings, ctx).stop(
        runs.map(({ id, runId, stop }) => ({ id, attempt: stopped(night, runId, stop) })),
      );
      return null;
    }),
    operation('finish_night', ledger, async (ending, ctx) => {
      const { night, stop } = ending;
      const opened = ledgerAt(settings, ctx);
      const neverStarted = stop.reason === 'DONE' ? [] : undecidedIn(source, await opened.open());
      const ids = neverStarted.filter(({ state }) => state === 'unchecked').map(({ id }) => id);
      while (ids.length > 0) {
        await opened.stop(ids.splice(0, STOPS_IN_A_COMMIT).map((id) => ({ id, attempt: stopped(night, null, stop) })));
      }
      const { statuses, settledEarlier } = await opened.endNight({ ...ending, source });
      const paths = reports && (await reportNight(opened, night, join(reports, folderNameOf(ending))));
      return { statuses, settledEarlier, report: paths ? paths.html : undefined };
    }),
  ];
}
