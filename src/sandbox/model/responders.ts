import { type Block, blocksWithin, type ConverseBody } from './converse.js';
import type { Reply, Responder } from './reply.js';

/** 1 until the conversation holds an assistant message. */
export function turnOf(request: ConverseBody): number {
  return request.messages.filter((message) => message.role === 'assistant').length + 1;
}

/** The text of the system prompt, the messages and their tool results. */
export function allText(request: ConverseBody): string {
  return textOf([...(request.system ?? []), ...request.messages.flatMap((message) => message.content)]);
}

export function textOf(blocks: Block[]): string {
  return blocksWithin(blocks)
    .flatMap((block) => block.text ?? (block.json === undefined ? [] : JSON.stringify(block.json)))
    .join('\n');
}

/** The tools that the conversation has called so far, in order. */
export function toolsCalled(request: ConverseBody): string[] {
  return request.messages.flatMap((message) => message.content.flatMap((block) => block.toolUse?.name ?? []));
}

/** The results that the newest message brings. */
export function lastToolResults(request: ConverseBody): { tool: string; text: string; isError: boolean }[] {
  const uses = request.messages.at(-2)?.content.flatMap((block) => block.toolUse ?? []) ?? [];
  const results = request.messages.at(-1)?.content.flatMap((block) => block.toolResult ?? []) ?? [];
  return results.map((result) => ({
    tool: uses.find((use) => use.toolUseId === result.toolUseId)?.name ?? '',
    text: textOf(result.content),
    isError: result.status === 'error',
  }));
}

/** One reply for each turn of a conversation; the last one repeats. Any number of runs can share a script. */
export function script(...replies: [Reply, ...Reply[]]): Responder {
  return (request) => replies[Math.min(turnOf(request), replies.length) - 1] as Reply;
}
