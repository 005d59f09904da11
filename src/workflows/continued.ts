import { workflowInfo } from '@temporalio/workflow';
import { isObject } from '../core/json.js';

/** The state that the previous execution handed over. Input that a person typed is never taken for it. */
export function continuedState<State>(input: unknown): State | undefined {
  const continued = workflowInfo().continuedFromExecutionRunId !== undefined && isObject(input);
  return continued ? (input.continued as State | undefined) : undefined;
}
