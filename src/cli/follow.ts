import type { Curfew, Started } from '../client.js';
import { InputError } from '../core/errors.js';
import { Unfinished } from './embedded/memory.js';
import type { Flags } from './flags.js';
import { wasInterrupted } from './interrupt.js';
import { note, show } from './output.js';
import { showProgress } from './progress.js';
import type { Session } from './session.js';
import { requireWorker } from './workers.js';

export async function follow<Result>(
  session: Session,
  curfew: Curfew,
  id: string,
  ifInterrupted?: string,
): Promise<Result> {
  const shown = new AbortController();
  void showProgress(curfew, id, shown.signal);
  try {
    return await session.waitFor(curfew.result<Result>(id), ifInterrupted);
  } finally {
    shown.abort();
  }
}

export interface Followed<Result> {
  id: string;
  result: Result;
  /** It was started by an earlier command that was interrupted. */
  adopted: boolean;
}

async function exists(curfew: Curfew, id: string): Promise<boolean> {
  return curfew.temporal.workflow
    .getHandle(id)
    .describe()
    .then(
      ({ status }) => status.name === 'RUNNING' || status.name === 'COMPLETED',
      () => false,
    );
}

/**
 * Starts a workflow and waits for its result. If the same `command` was interrupted in this folder, it takes that
 * workflow up again instead. With `--detach` it prints the id and returns nothing.
 */
export async function startAndFollow<Result>(
  session: Session,
  curfew: Curfew,
  { command, flags, start }: { command: unknown; flags: Flags; start(): Promise<Started<Result>> },
): Promise<Followed<Result> | undefined> {
  const { taskQueue } = curfew.target;
  if (!session.embedded) await requireWorker(curfew);
  if (flags.detach) {
    const members = session.embedded ? (await session.ask({})).members : undefined;
    if (members && !members.some((member) => member.lasting && member.taskQueue === taskQueue)) {
      throw new InputError(
        '--detach needs a worker that stays: set TEMPORAL_ADDRESS, or run `curfew worker` in this folder.',
      );
    }
    const { id } = await start();
    show(flags, { runId: id }, () => [id]);
    return undefined;
  }

  const unfinished = new Unfinished([command, flags.id, taskQueue]);
  const earlier = await unfinished.adopt();
  const adopted = earlier !== undefined && (await exists(curfew, earlier));
  const id = adopted ? earlier : (await start()).id;
  note(`${adopted ? 'Carrying on with' : 'Started'} ${id}`);
  if (session.embedded) await unfinished.remember(id);
  try {
    const meanwhile = session.embedded ? 'is saved' : 'goes on';
    const message = `Interrupted. ${id} ${meanwhile}: the same command carries on with it, and \`curfew cancel ${id}\` ends it.`;
    const result = await follow<Result>(session, curfew, id, message);
    await unfinished.forget();
    return { id, result, adopted };
  } catch (error) {
    if (wasInterrupted()) await unfinished.remember(id);
    else if (error instanceof InputError) await unfinished.forget();
    throw error;
  }
}
