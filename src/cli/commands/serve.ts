import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, messageOf } from '../../core/errors.js';
import { operatorClients } from '../../iam/access.js';
import { RECONCILE_AGENT } from '../../reconcile/night-contract.js';
import type { NightInput } from '../../reconcile/settings.js';
import type { WorkerOptions } from '../../worker.js';
import { DEFAULT_TASK_QUEUE } from '../../workflows/contract.js';
import { LOCAL_RECORDS } from '../embedded/services.js';
import { countFlag, type Flags } from '../flags.js';
import { interrupted } from '../interrupt.js';
import { createTableIfAllowed, openStores } from '../night-stores.js';
import { note, show } from '../output.js';
import { installRuntime } from '../runtime.js';
import { Session } from '../session.js';

const SANDBOX_INVOICES = 24;
const SANDBOX_TABLE = 'curfew-sandbox';

async function serveUntilStopped(
  session: Session,
  night: NightInput,
  options: Partial<WorkerOptions>,
  onReady: (ready: { address?: string; taskQueue: string; tools: string[] }) => void,
): Promise<void> {
  const { agents, worker: settings, temporal } = session.config;
  const { taskQueue = DEFAULT_TASK_QUEUE } = temporal;
  installRuntime({ logLevel: 'info', ...settings });
  const { tools, stopped } = await session.startWorker(
    taskQueue,
    { agents, night },
    { shutdownGrace: '30s', ...options },
  );
  if (session.embedded) await session.announce(taskQueue, { agents, night }, true);
  onReady({ address: (await session.target()).address, taskQueue, tools });
  await Promise.race([interrupted(), session.waitFor(stopped)]);
  note('Finishing the calls under way, for up to 30 s. Ctrl-C again stops at once.');
}

export function worker(flags: Flags & { tools?: string; toolsOnly?: boolean }): Promise<void> {
  const tools = flags.tools?.split(',').map((name) => name.trim());
  if (flags.toolsOnly && !tools) throw new InputError('--tools-only needs --tools NAMES.');
  return Session.with(flags, async (session) => {
    const { night, roles } = session.config;
    // A worker under roles has no right to a table; its tools have.
    if (night.records && !roles) {
      await createTableIfAllowed(await openStores(session)).catch((error) =>
        note(`${night.records}: ${messageOf(error)}`),
      );
    }
    const served = session.embedded ? { records: LOCAL_RECORDS, ...night } : night;
    return serveUntilStopped(session, served, { tools, toolsOnly: flags.toolsOnly }, (ready) =>
      show(flags, ready, () => [
        `The worker is ready, on task queue ${ready.taskQueue}${ready.address ? ` at ${ready.address}` : ''}.`,
      ]),
    );
  });
}

/** A night that needs nothing from the environment, which stays as it is for the user's own agents. */
async function sandboxNight(session: Session): Promise<{ night: NightInput; options: Partial<WorkerOptions> }> {
  const [{ makeNight }, { writeNight }, { clerk }, { startModel }, { startPortal }, { startDynamoDb }] =
    await Promise.all([
      import('../../sandbox/demo/night.js'),
      import('../../sandbox/demo/folder.js'),
      import('../../sandbox/demo/clerk.js'),
      import('../../sandbox/model/server.js'),
      import('../../sandbox/portal.js'),
      import('../../sandbox/dynamodb.js'),
    ]);
  const demo = makeNight({ invoices: SANDBOX_INVOICES });
  const folder = await mkdtemp(join(tmpdir(), 'curfew-sandbox-'));
  session.atEnd(() => rm(folder, { recursive: true }));
  const { invoices, orders } = await writeNight(demo, folder);
  const [model, portal, store] = await Promise.all([
    startModel({ respond: clerk }),
    startPortal(demo.deliveries, { logRequests: false }),
    startDynamoDb(),
  ]);
  for (const standIn of [model, portal, store]) session.atEnd(standIn.close);
  const localTables = { [SANDBOX_TABLE]: store.url };
  const records = `dynamodb://${SANDBOX_TABLE}`;
  const operator = operatorClients({ localTables });
  await createTableIfAllowed({ operator, records, table: SANDBOX_TABLE }).finally(operator.close);
  const night = { invoices, orders, deliveries: portal.url, records };
  return { night, options: { localTables, modelStandIn: { [RECONCILE_AGENT]: model.url } } };
}

export function dev(flags: Flags & { port: string; uiPort: string }): Promise<void> {
  const ports = { port: countFlag(flags.port, '--port', 65_535), uiPort: countFlag(flags.uiPort, '--ui-port', 65_535) };
  return Session.with(flags, async (session) => {
    if (!session.embedded)
      throw new InputError('`curfew dev` runs its own server. With a Temporal address, use `curfew worker`.');
    const [{ uiPort }, { night, options }] = await Promise.all([
      session.ask({ temporal: ports }),
      sandboxNight(session),
    ]);
    const ui = uiPort && `http://127.0.0.1:${uiPort}`;
    return serveUntilStopped(session, night, options, (ready) =>
      show(flags, { ...ready, ui }, () => [
        `Temporal: ${ready.address}`,
        `UI:       ${ui ?? 'none, as another command in this folder started the server'}`,
        'Other curfew commands in this folder join this server. For a night in the sandbox:',
        `  temporal workflow execute --address ${ready.address} --type reconcileNight --task-queue ${ready.taskQueue} --input '{}'`,
      ]),
    );
  });
}
