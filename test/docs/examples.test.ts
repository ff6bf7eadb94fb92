import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { fromJSONSchema } from 'zod';
import { isolith, ROOT } from '../support/cli.ts';

const cwd = join(ROOT, 'examples');
const names = ['.', 'gallery']
  .flatMap((folder) => readdirSync(join(cwd, folder)).map((name) => join(folder, name)))
  .filter((name) => /\.(ts|jsonc?)$/.test(name));

test.concurrent.each(names)('%s loads, and is not empty', async (name) => {
  const { stdout, stderr } = await isolith(['info', name, '--json'], { cwd });
  expect(stderr).toBe('');
  const { shapes, voxels, size } = JSON.parse(stdout);
  expect(shapes + voxels > 0 || size === null).toBe(true);
  if (name === 'lattice.ts') expect(voxels).toBe(15_625_000);
});

test('the JSON Schema that ships takes the examples, and not a mistake', () => {
  const schema = fromJSONSchema(JSON.parse(readFileSync(join(ROOT, 'dist/scene.schema.json'), 'utf8')));
  const scenes = names
    .filter((name) => !name.endsWith('.ts'))
    .map((name) => parse(readFileSync(join(cwd, name), 'utf8')));
  for (const scene of scenes) expect(schema.safeParse(scene).error).toBeUndefined();
  const mistakes = [{ raduis: 1 }, { radius: -1 }, { position: [1, 2] }, { modifiers: [{ type: 'twist', radius: 1 }] }];
  const accepts = (keys) => schema.safeParse({ objects: [{ type: 'sphere', ...keys }] }).success;
  expect([{ modifiers: [{ type: 'twist' }] }, ...mistakes].map(accepts)).toEqual([true, false, false, false, false]);
});
