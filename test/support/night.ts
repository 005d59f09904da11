import { operatorClients } from '../../src/iam/access.js';
import { openRecords } from '../../src/reconcile/records/store.js';
import { currentRecords } from '../../src/reconcile/report/night-report.js';
import type { DemoNight } from '../../src/sandbox/demo/night.js';
import { stockSandbox } from '../../src/sandbox/demo/stock.js';
import { type SandboxOptions, startSandbox } from '../../src/sandbox/sandbox.js';

/** A sandbox with its tables filled. It points this process's AWS clients at itself, so one can be open at a time. */
export async function openSandbox(night: DemoNight, options: Omit<SandboxOptions, 'night'> = {}) {
  const sandbox = await startSandbox({ night, ...options });
  Object.assign(process.env, sandbox.env);
  const settings = await stockSandbox(sandbox, night);
  async function records() {
    const operator = operatorClients();
    const store = openRecords(operator.dynamodb('records'), 'records', { source: sandbox.invoices });
    return currentRecords(store).finally(() => operator.close());
  }
  return { ...sandbox, settings, records };
}
