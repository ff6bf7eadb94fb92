#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { IsolithError } from '../base/errors.ts';
import { OptionError } from '../node/batch/option-error.ts';
import { COMMANDS } from './commands.ts';
import { tell } from './messages.ts';

const [FAILED, BAD_USAGE] = [1, 2];

function report(error: unknown): number {
  // Commander has printed its message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
  const { message = String(error), stack = message }: Partial<Error> = Object(error);
  if (process.env.ISOLITH_DEBUG) tell(stack);
  else if (error instanceof IsolithError) tell(`error: ${message}`);
  else tell(`error: ${message} (This was not expected. Set ISOLITH_DEBUG=1 to see where it happened.)`);
  return error instanceof OptionError ? BAD_USAGE : FAILED;
}

for (const stream of [process.stdout, process.stderr]) {
  // A reader such as `head` may stop listening. Files that are being written still get finished.
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || stream === process.stderr) return;
    process.exitCode = report(new IsolithError(`Cannot print the result: ${error.message}`));
  });
}
process.on('uncaughtException', (error) => process.exit(report(error)));

const program = new Command('isolith').description(description).version(version).exitOverride();
for (const register of COMMANDS) register(program);

// No top-level await: a user's model imports chunks that would wait for this module.
program.parseAsync().catch((error) => {
  process.exitCode = report(error);
});
