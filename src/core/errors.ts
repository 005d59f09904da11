/**
 * Errors are told apart by `name`, not by class: an agent file may load its own copy of this package.
 */

/** A tool's answer that the thing asked for cannot be had ("no such order"). The model reads the message. */
export class ToolError extends Error {
  override readonly name = 'ToolError';
}

/** A dependency's fault that says when to come back, as HTTP's `Retry-After` does. */
export class RetryLater extends Error {
  override readonly name = 'RetryLater';

  constructor(
    message: string,
    readonly retryAfterMs: number,
  ) {
    super(message);
  }
}

/** A call that lacks the rights that it needs. It is not retried, and does not count against the dependency. */
export class AccessError extends Error {
  override readonly name = 'AccessError';
}

/** Bad usage or input. The message names the cause; the command line exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}
