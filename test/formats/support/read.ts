import { IsolithError } from '../../../src/base/errors.ts';
import { FORMATS } from '../../../src/formats/index.ts';

export async function read(name, bytes, options = {}) {
  const format = FORMATS.find((f) => f.recognise?.(bytes));
  const warnings = [];
  const document = await (await format.reader())({
    name,
    bytes,
    isFolder: false,
    options,
    warn: (m) => warnings.push(m),
    progress() {},
  });
  return { world: document.objects[0].world, warnings };
}

export function sizeOf(world) {
  const { min, max } = world.bounds();
  return max.map((high, axis) => Math.max(high - min[axis], 0));
}

/** How many cells there are for each key of a material. */
export function tally(world, keyOf) {
  const counts = new Float64Array(65536);
  const cells = new Uint16Array(4096);
  for (const chunk of world.chunks()) {
    world.readChunk(...chunk, cells);
    for (let cell = 0; cell < 4096; cell++) counts[cells[cell]]++;
  }
  const totals = {};
  for (const [index, material] of world.materials) {
    if (counts[index] > 0) totals[keyOf(material)] = (totals[keyOf(material)] ?? 0) + counts[index];
  }
  return totals;
}
