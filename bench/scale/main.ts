import { Command, count } from '../../test/chaos/rig/flags.js';
import { runRows } from '../figures.js';
import { breaker } from './breaker.js';
import { nights } from './nights.js';
import { conversation, steps } from './runs.js';
import { settled } from './settled.js';

const command = new Command('npm run scale --')
  .description('Run Curfew at ten times its usual load.')
  .option('--invoices <n>', 'nights: the large night, beside one a tenth as large', count, 3000)
  .option('--concurrency <n>', 'nights: runs at once', count, 20)
  .option('--settled <n>', 'settled: invoices that earlier nights matched', count, 30_000)
  .option('--steps <n>', 'steps: in the one run', count, 1000)
  .option('--reports <n>', 'breaker: reports sent to it', count, 20_000)
  .option('--megabytes <n>', 'conversation: the tool results that the model asks for', count, 3);

await runRows(command, { nights, settled, steps, breaker, conversation });
