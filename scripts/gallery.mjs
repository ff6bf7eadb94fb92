// Renders the README's pictures and Studio's thumbnails from the built package:
// gallery.mjs [--width N] [--samples N] [--seconds N] [--out FOLDER] [NAME...]
import { mkdir, readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { parseArgs } from 'node:util';
import { createRenderer } from 'isolith';
import { load } from 'isolith/node';
import sharp from 'sharp';

/** Lower than the command line's, because these files are kept in the repository. */
const WEBP_QUALITY = 80;

const { values, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    width: { type: 'string', default: '1600' },
    samples: { type: 'string', default: '256' },
    seconds: { type: 'string' },
    out: { type: 'string', default: 'docs/images/gallery' },
  },
});
const width = Number(values.width);
const height = Math.round((width * 9) / 16);
const timeLimit = values.seconds && Number(values.seconds);
const options = { width, height, quality: 'final', samples: Number(values.samples), timeLimit };
const gallery = (await readdir('examples/gallery')).map((file) => join('examples/gallery', file));
const paths = ['examples/showcase.ts', ...gallery, 'examples/hills.jsonc', 'examples/operations.jsonc'];

await mkdir(values.out, { recursive: true });
const renderer = await createRenderer();
for (const path of paths) {
  const { name } = parse(path);
  if (names.length > 0 && !names.includes(name)) continue;
  const start = performance.now();
  const scene = await load(path);
  const { data } = await renderer.render(scene, options);
  scene.dispose();
  const output = join(values.out, `${name}.webp`);
  const { size } = await sharp(data, { raw: { width, height, channels: 4 } })
    .removeAlpha()
    .webp({ quality: WEBP_QUALITY, smartSubsample: true })
    .toFile(output);
  console.log(`${output}: ${Math.round(size / 1000)} kB in ${((performance.now() - start) / 1000).toFixed(1)} s`);
}
renderer.dispose();
