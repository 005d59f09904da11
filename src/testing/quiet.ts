import { DefaultLogger, Runtime } from '@temporalio/worker';

/** Only the first caller in a process can set Temporal's logger, and it may be the test itself. */
export function quieten(): void {
  try {
    Runtime.install({
      logger: new DefaultLogger('ERROR'),
      telemetryOptions: { logging: { filter: 'ERROR', forward: {} } },
    });
  } catch {}
}
