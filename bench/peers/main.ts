/** A peer's process. It says when it is ready, and answers each job with how long it took. */
import { inParallel } from '../../src/core/parallel.js';
import type { PeerJob, PeerRun, Timed } from '../jobs.js';
import { runOf } from './tools.js';

/** Resolves when the run has ended, with its workflow id if it has one. */
export type Runner = (run: PeerRun) => Promise<string | undefined>;

const { start } = await (process.argv[2] === 'Strands' ? import('./strands.js') : import('./ai-sdk.js'));
const run = await start();

process.on('disconnect', () => process.exit());
process.on('message', async (job: PeerJob) => {
  const startedAt = performance.now();
  const ids = await inParallel(job.prompts, (prompt) => run(runOf(job, prompt)), job.atOnce);
  process.send?.({ ms: performance.now() - startedAt, ids } satisfies Timed);
});
process.send?.('ready');
