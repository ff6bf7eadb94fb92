// Feeds each kernel, and unpacks what it gives.
import { BRICK_STATE, BRICK_WORDS, EDGE_WORDS, FEATURE_WORDS, RIM_WORDS } from './layout.ts';
import { ALL_INSIDE, ALL_OUTSIDE, type Signs } from './march.ts';
import type { Sampler } from './sampler.ts';
import type { ShapePaints } from './shape-paints.ts';
import { BEND, BEND_AT, PAINT, type Surface, VERTEX_FLOATS } from './vertices.ts';

export async function findSigns(sampler: Sampler): Promise<Signs> {
  const counts = sampler.bricks;
  const slots = new Int32Array(counts[0] * counts[1] * counts[2]);
  const found: number[] = [];
  const isLast = (brick: number): boolean =>
    (brick + 1) % counts[0] === 0 ||
    (Math.floor(brick / counts[0]) + 1) % counts[1] === 0 ||
    brick >= slots.length - counts[0] * counts[1];
  await sampler.run({
    entryPoint: 'classifyBricks',
    count: slots.length,
    outputWordsEach: 1,
    take(first, output) {
      const states = new Uint32Array(output);
      for (let index = 0; index < states.length; index++) {
        const brick = first + index;
        if (states[index] === BRICK_STATE.MIXED && !isLast(brick)) slots[brick] = found.push(brick) - 1;
        else slots[brick] = states[index] === BRICK_STATE.INSIDE ? ALL_INSIDE : ALL_OUTSIDE;
      }
    },
  });
  const mixed = Uint32Array.from(found);
  const rows = new Uint8Array(4 * BRICK_WORDS * mixed.length);
  await sampler.run({
    entryPoint: 'sampleBricks',
    count: mixed.length,
    invocationsEach: 4,
    outputWordsEach: BRICK_WORDS,
    input: (first, count) => mixed.subarray(first, first + count),
    take: (first, output) => rows.set(new Uint8Array(output), 4 * BRICK_WORDS * first),
  });
  return { counts, slots, mixed, rows };
}

const INPUT_WORDS = { placeVertices: EDGE_WORDS, placeRims: RIM_WORDS, placeFeatures: FEATURE_WORDS };

/** Appends a vertex for each item of the kernel's input. */
export async function addVertices(
  sampler: Sampler,
  entryPoint: keyof typeof INPUT_WORDS,
  items: Uint32Array | Float32Array,
  { vertices }: Surface,
  paints?: ShapePaints,
): Promise<void> {
  const words = INPUT_WORDS[entryPoint];
  const take = (_: number, output: ArrayBuffer): void => {
    const [floats, bits] = [new Float32Array(output), new Uint32Array(output)];
    for (let at = 0; paints && at < floats.length; at += VERTEX_FLOATS) {
      bits[at + PAINT] = paints.paintOf(floats[at + BEND_AT], bits[at + PAINT]);
      floats[at + BEND_AT] = BEND.FLAT;
    }
    vertices.append(floats);
  };
  const input = (first: number, size: number): typeof items => items.subarray(words * first, words * (first + size));
  const count = items.length / words;
  await sampler.run({ entryPoint, count, outputWordsEach: VERTEX_FLOATS, input, take }, paints !== undefined);
}
