/** Finds the state from which a stopped run goes on. */
import type { Client } from '@temporalio/client';
import { parseRunState } from '../activities/stored-run.js';
import { decodePayloads } from '../codec/decode.js';
import { InputError } from '../core/errors.js';
import { isObject } from '../core/json.js';
import type { RunState } from '../core/run-state.js';
import { childId, QUERIES, type ResumeInput } from '../workflows/contract.js';
import { explained, query } from './requests.js';

/** A stopped run as a file. It holds the conversation, so it is as private as the run's data. */
export interface ExportedRun {
  format: 'curfew-run';
  formatVersion: 1;
  runId: string;
  state: RunState;
}

export interface StoppedRun {
  id: string;
  state: RunState;
  /** The execution on this server that holds the state. */
  execution?: string;
}

/** A resume that was refused has no state of its own, and must not hide the one that it was given. */
async function behindRefusal(client: Client, id: string, execution: string): Promise<StoppedRun> {
  const { events } = await client.workflow.getHandle(id, execution).fetchHistory();
  const payloads = events?.[0]?.workflowExecutionStartedEventAttributes?.input?.payloads;
  const [start] = await decodePayloads(client.options.loadedDataConverter, payloads);
  const resume = (start as Partial<ResumeInput> | undefined)?.resume;
  if (!resume) throw new InputError(`${id} was refused at its start, so there is nothing to continue.`);
  if ('state' in resume) return { id, state: parseRunState(resume.state) };
  return { id, execution: resume.execution, state: await query(client, id, QUERIES.state, resume.execution) };
}

export async function stoppedRun(client: Client, id: string): Promise<StoppedRun> {
  const { status, type, runId: execution } = await explained(id, client.workflow.getHandle(id).describe());
  if (type !== 'agentRun')
    throw new InputError(`${id} is a ${type}, not a run. A batch's runs have ids like ${childId(id, 0)}.`);
  if (status.name === 'RUNNING') throw new InputError(`${id} is still running. Wait for it, or cancel it first.`);
  if (status.name === 'FAILED') return behindRefusal(client, id, execution);
  return { id, execution, state: await query(client, id, QUERIES.state, execution) };
}

export function parseExport(file: unknown): ExportedRun {
  if (!isObject(file) || file.format !== 'curfew-run' || typeof file.runId !== 'string') {
    throw new InputError('This is not a run that `curfew export` saved.');
  }
  if (file.formatVersion !== 1) {
    throw new InputError(`formatVersion is ${JSON.stringify(file.formatVersion)}, and this release reads version 1.`);
  }
  return { format: 'curfew-run', formatVersion: 1, runId: file.runId, state: parseRunState(file.state) };
}

/** Going on from a file that this server has already resumed would repeat finished calls. */
export async function latestOf(client: Client, file: ExportedRun): Promise<StoppedRun> {
  const { runId: id, state } = parseExport(file);
  const here = await stoppedRun(client, id).catch((error: Error) => {
    if ((error.cause as Error | undefined)?.name === 'WorkflowNotFoundError') return undefined;
    throw error;
  });
  return here?.state.key === state.key && here.state.resumes > state.resumes ? here : { id, state };
}
