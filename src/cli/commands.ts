import type { Command } from 'commander';
import { register as convert } from './convert.ts';
import { register as doctor } from './doctor.ts';
import { register as info } from './info.ts';

/** Every command, in the order of the help. Each only declares itself, and imports its work when it is run. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  // One a line.
  info,
  convert,
  doctor,
];
