import type { ModelCall } from '../../src/sandbox/model/model.js';

/** Micro-dollars for a thousand tokens: input, output, cache read, cache write. Not taken from the code under test. */
const RATES: Record<string, number[]> = {
  'us.amazon.nova-pro-v1:0': [800, 3200, 200, 800],
  'global.anthropic.claude-sonnet-4-6': [3000, 15_000, 300, 3750],
  'global.anthropic.claude-sonnet-5-5': [2000, 10_000, 100, 2500],
  'us.anthropic.claude-haiku-4-5-20251001-v1:0': [1100, 5500, 110, 1375],
};

export const PRICED_MODELS = Object.keys(RATES);

/** What the endpoint would charge for the calls that it received. */
export function billedUsd(calls: ModelCall[]) {
  let nanoUsd = 0;
  for (const { modelId, usage } of calls) {
    if (!usage) continue;
    const tokens = [usage.inputTokens, usage.outputTokens, usage.cacheReadInputTokens, usage.cacheWriteInputTokens];
    for (const [kind, count = 0] of tokens.entries()) nanoUsd += count * RATES[modelId]![kind]!;
  }
  return nanoUsd / 1e9;
}
