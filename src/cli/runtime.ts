import { DefaultLogger, type LogEntry, type Logger, type LogLevel, Runtime } from '@temporalio/worker';
import { messageOf } from '../core/errors.js';
import type { Config } from './config.js';

/** Every tool's queue has a Temporal worker with no workflows, which is as intended. */
const EXPECTED = /^(No workflows registered|No Nexus services registered|Worker state changed)/;

function writeLine({ level, message, timestampNanos, meta }: LogEntry): void {
  if (EXPECTED.test(message)) return;
  const time = new Date(Number(timestampNanos / 1_000_000n)).toISOString();
  const plain = (key: string, value: unknown): unknown => {
    if (key === 'taskToken' || key === 'options') return undefined;
    return value instanceof Error ? messageOf(value) : typeof value === 'bigint' ? String(value) : value;
  };
  process.stderr.write(`${JSON.stringify({ time, level, message, ...meta }, plain)}\n`);
}

/** The SDK's own buckets end at 10 s, well short of a tool's timeout. */
const histogramBucketOverrides = {
  curfew_tool_latency_ms: [10, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000],
};

let installed = false;

/** Logs are JSON lines on standard error. The command, not the SDK, decides what a signal means. */
export function installRuntime({
  logLevel = 'error',
  metrics,
}: Pick<Config['worker'], 'logLevel' | 'metrics'> = {}): Logger {
  if (installed) return Runtime.instance().logger;
  installed = true;
  const bindAddress = metrics?.replace(/^(localhost:)?(?=\d+$)/i, '127.0.0.1:');
  return Runtime.install({
    logger: new DefaultLogger(logLevel.toUpperCase() as LogLevel, writeLine),
    shutdownSignals: [],
    telemetryOptions: {
      // At their own debug level, the SDK's native parts log payloads.
      logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} },
      ...(bindAddress && {
        metrics: { prometheus: { bindAddress, countersTotalSuffix: true, histogramBucketOverrides } },
      }),
    },
  }).logger;
}
