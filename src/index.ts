import type { Curfew } from './client.js';
import type { ConnectOptions } from './connection.js';
import type { RunningWorker, WorkerOptions } from './worker.js';

export type { ExportedRun } from './client/stopped-runs.js';
export type { BatchOptions, Curfew, InputOf, OutputOf, RunOptions, Started } from './client.js';
export type { DecisionRequest, PendingApproval } from './core/approvals.js';
export type { BreakerStatus } from './core/breaker.js';
export type { Ending } from './core/closing.js';
export { AccessError, InputError, RetryLater, ToolError } from './core/errors.js';
export type { BatchLimits, LimitsInput } from './core/limits.js';
export type { Price } from './core/prices.js';
export type { Attachment } from './core/protocol.js';
export * from './core/result.js';
export type { Agent, CallRequest, OutcomeParts, Tool, ToolContext } from './define.js';
export { defineAgent, defineTool, outcome } from './define.js';
export type { Reach } from './iam/reach.js';
export type { NightResult } from './reconcile/night-contract.js';
export type { NightInput } from './reconcile/settings.js';
export type { BatchStatus, RunStatus } from './workflows/contract.js';
export type { ConnectOptions, RunningWorker, WorkerOptions };

// Every agents file imports this module, so Temporal's libraries load only when one of these is called.

export async function connect(options?: ConnectOptions): Promise<Curfew> {
  return (await import('./client.js')).connect(options);
}

export async function startWorker(options: WorkerOptions): Promise<RunningWorker> {
  return (await import('./worker.js')).startWorker(options);
}
