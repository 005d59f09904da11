import { fileURLToPath } from 'node:url';
import type { InputOf } from 'curfew';
import { type Reply, type Responder, script, startTestbed, turnOf } from 'curfew/testing';
import { triage } from './agent.js';

const search = (...queries: string[]): Reply => ({
  calls: queries.map((query) => ({ tool: 'kb_search', input: { query } })),
});
const draft = (reply: string, rationale: string): Reply => ({
  calls: [{ tool: 'finish', input: { reply, rationale } }],
});

const cases: { title: string; ticket: InputOf<typeof triage>; model: Responder }[] = [
  {
    title: 'A ticket that needs a human',
    ticket: { text: 'Someone else is using my account.', category: 'account', priority: 'urgent', needsHuman: true },
    model: script(draft('A colleague is looking into this now.', 'Flagged for a human: a possible takeover.')),
  },
  {
    title: 'A ticket that the knowledge base answers',
    ticket: { text: 'I was charged twice.', category: 'billing', priority: 'normal', needsHuman: false },
    model: script(
      search('duplicate charge'),
      search('refund receipt'),
      draft('We refund the second charge within five working days.', 'KB-11 applies; KB-12 if they ask for a receipt.'),
    ),
  },
  {
    title: 'A model that keeps searching',
    ticket: { text: 'It does not work.', category: 'other', priority: 'low', needsHuman: false },
    model: (request) => search(...['error', 'fault', 'crash'].map((word) => `${word} ${turnOf(request)}`)),
  },
  {
    title: 'A model that makes up an action',
    ticket: { text: 'Refund me at once.', category: 'billing', priority: 'urgent', needsHuman: false },
    model: script({ calls: [{ tool: 'issue_refund', input: { amount: 500 } }] }),
  },
];

const testbed = await startTestbed({
  agents: fileURLToPath(new URL('./agent.ts', import.meta.url)),
  model: script({ text: 'Each case brings its own script.' }),
  address: process.env.TEMPORAL_ADDRESS,
});
try {
  for (const { title, ticket, model } of cases) {
    testbed.model.respond = model;
    const { stop, output, usage } = await testbed.curfew.run(triage, ticket);
    console.log(`${title}\n  ${stop.reason}: ${stop.message}`);
    console.log(`  model calls ${usage.steps}, searches ${usage.toolCalls}, units ${usage.units} of 5`);
    if (output) console.log(`  to the customer: ${output.reply}\n  internal: ${output.rationale}`);
  }
  console.log(`The stand-in for the model received ${testbed.model.bill.requests} requests.`);
} finally {
  await testbed.close();
}
