import { type Command, InvalidArgumentError, Option } from 'commander';
import { IsolithError } from '../base/errors.ts';
import type { SaveOptions } from '../formats/write-scene.ts';
import type { LoadOptions } from '../node/load.ts';
import type { Saved } from '../node/save.ts';
import { figureText, print, printTable, warn } from './messages.ts';
import { addReadFlags, BOX_VALUE, parseBox } from './read-flags.ts';
import { UsageError } from './usage.ts';

export type ConvertOptions = LoadOptions & SaveOptions;

export async function convertFile(input: string, output: string, options: ConvertOptions): Promise<Saved> {
  const [{ load }, { save }, { formatToWrite }] = await Promise.all([
    import('../node/load.ts'),
    import('../node/save.ts'),
    import('../formats/registry.ts'),
  ]);
  try {
    formatToWrite(output);
  } catch (error) {
    throw error instanceof IsolithError ? new UsageError(error.message) : error;
  }
  const scene = await load(input, options);
  try {
    return await save(scene, output, options);
  } finally {
    scene.dispose();
  }
}

function parseSeconds(text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) throw new InvalidArgumentError('Expected a number of seconds.');
  return Number(text);
}

async function run(
  input: string,
  output: string,
  { json, ...flags }: ConvertOptions & { json?: boolean },
): Promise<void> {
  const saved = await convertFile(input, output, { ...flags, onWarning: warn });
  if (json) return print(JSON.stringify(saved));
  for (const file of saved.files) print(file);
  printTable(Object.entries(saved.report).map(([label, value]) => [`  ${label}`, figureText(value)]));
}

export function register(program: Command): void {
  const command = program
    .command('convert')
    .description('Write a file in another format.')
    .argument('<input>', 'A scene, model, voxel file, world folder, mesh or heightmap.')
    .argument('<output>', 'The file to write. Its extension picks the format.');
  addReadFlags(command)
    .option(`--bounds ${BOX_VALUE}`, 'The part of the scene to write. Endless shapes need it.', parseBox)
    .addOption(
      new Option('--unit <unit>', 'The length of 1 in the scene, for meshes.').choices(['mm', 'cm', 'm', 'in']),
    )
    .option('--time <seconds>', 'The moment of an animated scene.', parseSeconds)
    .addOption(
      new Option('--device <kind>', 'Where shapes are sampled.').choices(['auto', 'gpu', 'cpu']).default('auto'),
    )
    .option('--json', 'Print one JSON object.')
    .action(run);
}
