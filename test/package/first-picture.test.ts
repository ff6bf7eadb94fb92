import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.ts';

/** What comes with a world, a texture, a formula or a file, or on first use. */
const LAZY = [
  /^src\/(formats|mesh|three|viewer)\//,
  /^src\/device\/cpu\/compiler\//,
  /^src\/geometry\/(textures\.ts|(voxel|smooth)\/world\.ts)/,
  /^src\/geometry\/(voxel|smooth)\/(edit|field|grid|raycast)\//,
  /^src\/geometry\/voxel\/stream\/(?!is-streamed)/,
  /^src\/geometry\/(voxel|smooth)\/.*\.wgsl/,
  /^src\/geometry\/sdf\/(custom|formula)\//,
  /^src\/material\/texture-image\.ts/,
  /^src\/query\/(collision\/|rays\/whole-queries)/,
  /^src\/render\/textured\//,
  // Using `z` as a value, as in `const { optional } = z`, brings all of Zod.
  /zod\/v4\/locales\//,
];

test('the chunks that every page fetches hold nothing that loads on demand', () => {
  const chunks = ['scene', 'engine', 'renderer'].map((name) => readFileSync(join(ROOT, `dist/web/${name}.js`), 'utf8'));
  const files = Array.from(chunks.join('\n').matchAll(/^\/\/ (\S+\/\S+)$/gm), ([, path]) => path);
  expect(files).toContain('src/query/scene.ts');
  expect(files.filter((path) => LAZY.some((pattern) => pattern.test(path)))).toEqual([]);
});
