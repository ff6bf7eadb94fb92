import type { Command } from 'commander';
import { parseSeconds } from './flag-values.ts';
import { addRenderFlags } from './render-flags.ts';

export function register(program: Command): void {
  addRenderFlags(program.command('render').description('Draw pictures, animations and sprite sheets.'))
    .option('--watch', 'Renders again whenever an input, or a file that it uses, changes.')
    .option('--checkpoint <time>', 'The shortest time between checkpoints. 5s by default.', parseSeconds)
    .option('--no-checkpoint', 'Neither keeps checkpoints nor resumes from one.')
    .action(async (inputs, flags) => (await import('./run-render.ts')).runRender(inputs, flags));
}
