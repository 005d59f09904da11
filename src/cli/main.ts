#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf } from '../core/errors.js';
import { Interrupted } from './interrupt.js';
import { EXIT, note, printJson } from './output.js';
import { program } from './program.js';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
// A reader that has seen enough, as `head` has, is no fault.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.finished : EXIT.badInput;
  note(error instanceof Interrupted ? error.message : `curfew: ${messageOf(error)}`);
  if (process.argv.includes('--json')) printJson({ error: messageOf(error) });
  if (error instanceof Interrupted) return EXIT.interrupted;
  return (error as Error | undefined)?.name === 'InputError' ? EXIT.badInput : EXIT.fault;
}

await program()
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = exitCodeFor(error);
  });
// An agents file may hold timers or sockets open, so the process ends itself once its output is written.
process.stdout.write('', () => process.exit());
