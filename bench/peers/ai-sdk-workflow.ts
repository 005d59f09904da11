import { temporalProvider } from '@temporalio/ai-sdk/workflow';
import { proxyActivities } from '@temporalio/workflow';
import { generateText, isStepCount, jsonSchema, type ModelMessage, tool } from 'ai';
import { MAX_TOKENS, MODEL, type PeerRun } from '../jobs.js';

// By default Temporal would ask a failing portal for ever. One attempt sends it the fewest requests.
const activities = proxyActivities<Record<string, (input: unknown) => Promise<string>>>({
  startToCloseTimeout: '30s',
  retry: { maximumAttempts: 1 },
});

const CACHE_POINT = { bedrock: { cachePoint: { type: 'default' } } };

function cachedToTheEnd(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((message, at) => ({
    ...message,
    providerOptions: at === messages.length - 1 ? CACHE_POINT : undefined,
  }));
}

export async function agent({ instructions, tools, prompt, steps, totalTokens, caching }: PeerRun): Promise<string> {
  const { text } = await generateText({
    model: temporalProvider.languageModel(MODEL),
    instructions: { role: 'system', content: instructions, providerOptions: caching ? CACHE_POINT : undefined },
    prompt,
    maxOutputTokens: MAX_TOKENS,
    tools: Object.fromEntries(
      tools.map(({ name, description, schema }) => [
        name,
        tool({ description, inputSchema: jsonSchema(schema), execute: (input) => activities[name]?.(input) }),
      ]),
    ),
    prepareStep: ({ messages }) => (caching ? { messages: cachedToTheEnd(messages) } : undefined),
    stopWhen: [
      isStepCount(steps),
      (run) => run.steps.reduce((sum, { usage }) => sum + (usage.totalTokens ?? 0), 0) >= (totalTokens ?? Infinity),
    ],
  });
  return text;
}
