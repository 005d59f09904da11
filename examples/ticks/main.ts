import { fileURLToPath } from 'node:url';
import type { LimitsInput } from 'curfew';
import { lastToolResults, type Reply, type Responder, script, startTestbed, toolsCalled } from 'curfew/testing';
import { ticks } from './agent.js';

const tick = (...numbers: unknown[]): Reply => ({ calls: numbers.map((n) => ({ tool: 'tick', input: { n } })) });

const obedient: Responder = (request) => {
  const asked = toolsCalled(request).length;
  const refused = lastToolResults(request).some(({ isError }) => isError);
  return refused ? { calls: [{ tool: 'finish', input: { ticks: asked - 1 } }] } : tick(asked + 1);
};

const cases: { limits: LimitsInput; model?: Responder; note?: string; pauseMs?: number }[] = [
  { limits: { steps: 3 } },
  { limits: { toolCalls: 4 }, model: script(tick(1, 2, 3, 4, 5, 6)), note: 'six calls in one turn' },
  { limits: { totalTokens: 2600 } },
  { limits: { outputTokens: 70 } },
  { limits: { usd: 0.003 } },
  { limits: { units: 2 } },
  { limits: { repairs: 1 }, model: script(tick('one')), note: 'a word where a number belongs' },
  { limits: { repairs: 0 }, model: script({ text: 'All done.' }), note: 'prose in place of the output' },
  { limits: { repeats: 2 }, model: script(tick(1)), note: 'the same call every time' },
  { limits: { quotas: { tick: 2 } } },
  { limits: { duration: '3s' }, pauseMs: 20_000, note: 'a tick that takes 20 s' },
];

const testbed = await startTestbed({
  agents: fileURLToPath(new URL('./agent.ts', import.meta.url)),
  model: obedient,
  address: process.env.TEMPORAL_ADDRESS,
});
try {
  for (const { limits, model = obedient, note, pauseMs } of cases) {
    testbed.model.respond = model;
    const before = { ...testbed.model.bill };
    const { stop, usage, observations } = await testbed.curfew.run(ticks, { pauseMs }, { limits });
    const billed = (key: keyof typeof before): number => testbed.model.bill[key] - before[key];

    console.log(`${JSON.stringify(limits)}${note ? `, with ${note}` : ''}\n  ${stop.reason}: ${stop.message}`);
    console.log(`  calls:  ${observations.map(({ status }) => status).join(' ') || 'none'}`);
    // The tokens are the stand-in's own count, and not the run's.
    const tokens = `${billed('inputTokens')} tokens in and ${billed('outputTokens')} out`;
    console.log(`  billed: requests ${billed('requests')}, ${tokens}, $${usage.usd}\n`);
  }
} finally {
  await testbed.close();
}
