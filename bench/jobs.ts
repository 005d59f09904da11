/** What every side is given alike. It imports nothing, as it is also part of a peer's workflow bundle. */

export const MODEL = 'us.amazon.nova-pro-v1:0';
export const MAX_TOKENS = 4096;
export const LOOP_INSTRUCTIONS = 'Call work as the task says, and then answer.';
export const WORK_DESCRIPTION = 'Does one piece of the task.';

/** The first message of a loop, as JSON. The stand-in plays it from this alone. */
export interface Task {
  calls: number;
  /** The length of each tool result. */
  chars: number;
  /** How much the model writes beside each call. */
  says?: number;
  /** In place of `work`, with `input`. */
  tool?: string;
  input?: object;
}

export function resultFor({ piece, chars }: { piece: number; chars: number }): string {
  return `Piece ${piece} `.padEnd(chars, 'is done. ');
}

export interface ToolSpec {
  name: string;
  description: string;
  schema: object;
}

/** One run of a peer's agent. */
export interface PeerRun {
  instructions: string;
  tools: ToolSpec[];
  prompt: string;
  steps: number;
  totalTokens?: number;
  caching: boolean;
}

export interface PeerJob extends Pick<PeerRun, 'steps' | 'totalTokens'> {
  agent: 'invoice' | 'loop';
  prompts: string[];
  atOnce: number;
}

/** `ids` are workflow ids, where there are any. */
export interface Timed {
  ms: number;
  ids: (string | undefined)[];
}
