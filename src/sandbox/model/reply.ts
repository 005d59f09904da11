import type { Block, ConverseBody, TokenUsage } from './converse.js';

export const ERROR_STATUS = {
  ValidationException: 400,
  ServiceQuotaExceededException: 400,
  AccessDeniedException: 403,
  ResourceNotFoundException: 404,
  ModelTimeoutException: 408,
  ModelErrorException: 424,
  ThrottlingException: 429,
  ModelNotReadyException: 429,
  InternalServerException: 500,
  ServiceUnavailableException: 503,
} as const;
export type BedrockError = keyof typeof ERROR_STATUS;

export interface Answer {
  text?: string;
  /** A call without an `id` is given a new one. */
  calls?: { tool: string; input: unknown; id?: string }[];
  /** Raw blocks, sent ahead of `text` and `calls`. */
  content?: Block[];
  /** By default `tool_use` or `end_turn`. An answer that passes `maxTokens` always stops with `max_tokens`. */
  stopReason?: string;
  /** Figures to report and bill in place of the counted ones. `null` bills the call and reports nothing. */
  usage?: Partial<TokenUsage> | null;
  /** On top of the stand-in's own latency. */
  delayMs?: number;
}

export type Reply =
  | Answer
  /** `billed` puts the request's input on the bill. */
  | { error: BedrockError; message?: string; billed?: boolean; delayMs?: number }
  /** The answer is billed, and then the connection is lost. */
  | (Answer & { drop: true })
  /** Nothing is billed, and nothing ever comes back. */
  | { hang: true };

/** Plays the model. If it throws, the caller gets a `ValidationException` with the error's message. */
export type Responder = (request: ConverseBody, context: { modelId: string }) => Reply | Promise<Reply>;
