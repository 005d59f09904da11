import { DefaultLogger, type LogEntry, type LogLevel, Runtime } from '@temporalio/worker';
import { messageOf } from '../core/errors.js';
import type { Config } from './config.js';

/** Every tool's queue has a Temporal worker with no workflows, which is as intended. */
const EXPECTED = /^(No workflows registered|Worker state changed)/;

function writeLine({ level, message, timestampNanos, meta }: LogEntry): void {
  if (EXPECTED.test(message)) return;
  const time = new Date(Number(timestampNanos / 1_000_000n)).toISOString();
  const plain = (key: string, value: unknown): unknown => {
    if (key === 'taskToken' || key === 'options') return undefined;
    return value instanceof Error ? messageOf(value) : typeof value === 'bigint' ? String(value) : value;
  };
  process.stderr.write(`${JSON.stringify({ time, level, message, ...meta }, plain)}\n`);
}

let installed = false;

/** Logs are JSON lines on standard error. The command, not the SDK, decides what a signal means. */
export function installRuntime({
  logLevel = 'error',
  metrics,
}: Pick<Config['worker'], 'logLevel' | 'metrics'> = {}): void {
  if (installed) return;
  installed = true;
  const bindAddress = metrics?.includes(':') ? metrics : `127.0.0.1:${metrics}`;
  Runtime.install({
    logger: new DefaultLogger(logLevel.toUpperCase() as LogLevel, writeLine),
    shutdownSignals: [],
    telemetryOptions: {
      // At their own debug level, the SDK's native parts log payloads.
      logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} },
      ...(metrics && { metrics: { prometheus: { bindAddress, countersTotalSuffix: true } } }),
    },
  });
}
