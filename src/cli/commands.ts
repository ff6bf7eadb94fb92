import type { Command } from 'commander';
import { register as convert } from './convert.ts';
import { register as doctor } from './doctor.ts';
import { register as farm } from './farm.ts';
import { register as info } from './info.ts';
import { register as render } from './render.ts';
import { register as studio } from './studio.ts';

/** Every command, in the order of the help. Each only declares itself, and imports its work when it is run. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  // One a line.
  render,
  info,
  convert,
  studio,
  farm,
  doctor,
];
