import { Agent, BedrockModel, type JSONSchema, tool } from '@strands-agents/sdk';
import { MAX_TOKENS, MODEL } from '../jobs.js';
import type { Runner } from './main.js';
import { TOOLS } from './tools.js';

export async function start(): Promise<Runner> {
  // The stand-in serves Converse and not its streaming form.
  const config = { modelId: MODEL, maxTokens: MAX_TOKENS, stream: false };
  const plain = new BedrockModel(config);
  // `auto` marks nothing for Nova in this release, and Nova takes no cache point among the tools.
  const cached = new BedrockModel({ ...config, cacheConfig: { strategy: 'anthropic', toolsTTL: false } });

  return async ({ instructions, tools, prompt, steps, totalTokens, caching }) => {
    const agent = new Agent({
      model: caching ? cached : plain,
      systemPrompt: instructions,
      printer: false,
      tools: tools.map(({ name, description, schema }) =>
        tool({ name, description, inputSchema: schema as JSONSchema, callback: (input) => TOOLS[name]?.(input) ?? '' }),
      ),
    });
    await agent.invoke(prompt, { limits: { turns: steps, totalTokens } });
    return undefined;
  };
}
