import { type Client, WithStartWorkflowOperation, WorkflowNotFoundError } from '@temporalio/client';
import type { Admission, Applicant, BreakerStatus, Report } from '../core/breaker.js';
import { type BreakerInput, breakerId, QUERIES, SIGNALS, UPDATES } from '../workflows/contract.js';

const REACH_WITHIN_MS = 15_000;

/** The messages that a worker sends to one breaker. Each rejects if the breaker cannot be reached. */
export interface BreakerLink {
  admit(applicants: Applicant[]): Promise<Admission>;
  report(report: Report): Promise<void>;
  /** Undefined for a breaker that has never been needed. */
  status(): Promise<BreakerStatus | undefined>;
}

export async function queryBreaker(client: Client, id: string): Promise<BreakerStatus | undefined> {
  try {
    const handle = client.workflow.getHandle(id);
    return await client.withDeadline(Date.now() + REACH_WITHIN_MS, () => handle.query<BreakerStatus>(QUERIES.status));
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}

/** Whichever message comes first starts the breaker, so one that was terminated is replaced at once. */
export function linkToBreaker(client: Client, taskQueue: string, input: BreakerInput): BreakerLink {
  const workflowId = breakerId(taskQueue, input.dependency);
  const start = { workflowId, taskQueue, args: [input], staticSummary: `Breaker for \`${input.dependency}\`` };
  const soon = <Result>(send: () => Promise<Result>): Promise<Result> =>
    client.withDeadline(Date.now() + REACH_WITHIN_MS, send);
  return {
    admit: (applicants) =>
      soon(() =>
        client.workflow.executeUpdateWithStart(UPDATES.admit, {
          args: [{ applicants, coolOffMs: input.coolOffMs }],
          startWorkflowOperation: new WithStartWorkflowOperation('breaker', {
            ...start,
            workflowIdConflictPolicy: 'USE_EXISTING',
          }),
        }),
      ),
    async report(report) {
      await soon(() =>
        client.workflow.signalWithStart('breaker', { ...start, signal: SIGNALS.report, signalArgs: [report] }),
      );
    },
    status: () => queryBreaker(client, workflowId),
  };
}
