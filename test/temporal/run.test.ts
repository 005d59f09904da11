import { afterAll, beforeAll, expect, inject, it } from 'vitest';
import { z } from 'zod';
import { defineAgent, defineTool } from '../../src/index.js';
import { script, startTestbed, type Testbed } from '../../src/testing/index.js';

const echo = defineTool({
  name: 'echo',
  description: 'Echoes.',
  input: z.object({ n: z.number() }),
  run: ({ n }) => n,
});
const agent = defineAgent({ name: 'echoer', instructions: 'Echo.', model: 'us.amazon.nova-pro-v1:0', tools: [echo] });

let bed: Testbed;
beforeAll(async () => {
  const model = script({ calls: [{ tool: 'echo', input: { n: 1 } }] }, { text: 'Echoed.' });
  bed = await startTestbed({ agents: [agent], model, address: inject('address') });
});
afterAll(() => bed.close());

it('stops at a limit, and resumes without repeating a call', async () => {
  const stopped = await bed.curfew.run(agent, 'Go.', { limits: { steps: 1 } });
  expect(stopped.stop.reason).toBe('MAX_STEPS');
  const done = await bed.curfew.resume(stopped.runId, { limits: { steps: 2 } });
  expect(done).toMatchObject({ stop: { reason: 'DONE' }, output: 'Echoed.', usage: { steps: 2, toolCalls: 1 } });
  expect(bed.model.bill.requests).toBe(2);
});
