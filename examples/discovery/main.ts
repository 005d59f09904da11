import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Curfew, ExportedRun, RunResult } from 'curfew';
import { lastToolResults, type Reply, type Responder, script, startTestbed, turnOf } from 'curfew/testing';
import { discovery } from './agent.js';

const call = (tool: string, input: object): Reply => ({ calls: [{ tool, input }] });
const sku = 'TS-200';
const request = { need: 'temperature sensors for a boiler room', protocol: 'Modbus', quantity: 10 };

const plan = script(
  call('search_catalogue', { query: 'temperature sensor' }),
  {
    calls: [
      { tool: 'get_product', input: { sku } },
      { tool: 'check_protocol', input: { sku, protocol: 'Modbus' } },
    ],
  },
  call('request_quote', { sku, quantity: 10 }),
);
const planner: Responder = (conversation, context) => {
  const quote = lastToolResults(conversation).find(({ tool }) => tool === 'request_quote');
  return quote ? call('finish', { sku, totalUsd: JSON.parse(quote.text).totalUsd }) : plan(conversation, context);
};
const rewording: Responder = (conversation) =>
  call('search_catalogue', { query: `${'very '.repeat(turnOf(conversation))}good temperature sensor` });

function show({ stop, observations, output, usage }: RunResult<unknown>): void {
  const calls = observations.map(({ tool, decision }) => (decision ? `${tool} (approved by ${decision.by})` : tool));
  console.log(`  ${stop.reason}: ${stop.message}\n  model calls ${usage.steps}; ${calls.join(', ')}`);
  if (output) console.log(`  output: ${JSON.stringify(output)}`);
}

/** Plays the person, who would run `curfew approve ID`. */
async function approveWhenAsked(curfew: Curfew, id: string): Promise<void> {
  for (;;) {
    const status = await curfew.status(id);
    if (status.kind !== 'run' || status.stop) return;
    const [asked] = status.approvals;
    if (asked) {
      console.log(`  waiting for a person: ${asked.tool} ${JSON.stringify(asked.input)}`);
      await curfew.approve(id, { callId: asked.callId, by: 'purchasing' });
      return;
    }
    await sleep(200);
  }
}

const testbed = await startTestbed({
  agents: fileURLToPath(new URL('./agent.ts', import.meta.url)),
  model: rewording,
  address: process.env.TEMPORAL_ADDRESS,
});
const { curfew, model } = testbed;
try {
  console.log('A planner that rewords one search');
  show(await curfew.run(discovery, request));

  console.log('A sound planner, allowed only two steps');
  model.respond = planner;
  const stopped = await curfew.run(discovery, request, { limits: { steps: 2 } });
  show(stopped);

  console.log('The same run, exported and resumed with eight');
  const file = JSON.stringify(await curfew.export(stopped.runId));
  const resumed = await curfew.startResume(JSON.parse(file) as ExportedRun, { limits: { steps: 8 } });
  await approveWhenAsked(curfew, resumed.id);
  show(await resumed.result());
  console.log(`The stand-in for the model received ${model.bill.requests} requests.`);
} finally {
  await testbed.close();
}
