import { setTimeout as sleep } from 'node:timers/promises';
import type { Curfew } from '../client.js';
import type { ConnectOptions } from '../connection.js';
import { connect } from '../index.js';

const WORKFLOW_QUEUE = 1;
const ACTIVITY_QUEUE = 2;
/** A poll lasts a minute at most, so a worker that has not polled for longer is gone. */
const POLL_MS = 75_000;
const STARTING_WORKER_MS = 3000;

export async function hasWorker(
  { temporal }: Curfew,
  taskQueue: string,
  kind: 'workflows' | 'activities',
): Promise<boolean> {
  const { pollers } = await temporal.workflowService.describeTaskQueue({
    namespace: temporal.options.namespace,
    taskQueue: { name: taskQueue },
    taskQueueType: kind === 'workflows' ? WORKFLOW_QUEUE : ACTIVITY_QUEUE,
  });
  return pollers.some((poller) => Date.now() - Number(poller.lastAccessTime?.seconds ?? 0) * 1000 < POLL_MS);
}

export function noWorker(taskQueue: string): string {
  return `No worker serves the task queue ${taskQueue}. Start one with \`curfew worker\`.`;
}

export async function requireWorker(curfew: Curfew, taskQueue: string = curfew.target.taskQueue): Promise<void> {
  const giveUpAt = Date.now() + STARTING_WORKER_MS;
  while (!(await hasWorker(curfew, taskQueue, 'workflows'))) {
    if (Date.now() > giveUpAt) throw new Error(noWorker(taskQueue));
    await sleep(300);
  }
}

/** Nothing may stay open on a task queue that nobody will serve again. */
export async function endAllOn(target: ConnectOptions): Promise<void> {
  const curfew = await connect(target);
  const { workflow } = curfew.temporal;
  for await (const { workflowId } of workflow.list({
    query: `TaskQueue = '${target.taskQueue}' AND ExecutionStatus = 'Running'`,
  })) {
    await workflow
      .getHandle(workflowId)
      .terminate('Its command has ended.')
      .catch(() => {});
  }
  await curfew.close();
}
