// Feeds each kernel, and unpacks what it gives.
import { FACET } from '../solid/faceted.ts';
import { BRICK_STATE, BRICK_WORDS, EDGE_WORDS, RIM_WORDS, SurfacePoint } from './layout.ts';
import { ALL_INSIDE, ALL_OUTSIDE, type Signs } from './march.ts';
import type { Sampler } from './sampler.ts';
import type { ShapePaints } from './shape-paints.ts';
import type { Sharpener, SurfaceVertices } from './sharpen.ts';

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

const INPUT_WORDS = { placeVertices: EDGE_WORDS, placeRims: RIM_WORDS };
export const NO_VERTICES = { positions: new Float32Array(), facets: new Float32Array(), paints: new Uint32Array() };

/** Returns the old vertices, followed by one for each edge. */
export async function addVertices(
  sampler: Sampler,
  entryPoint: keyof typeof INPUT_WORDS,
  edges: Uint32Array | Float32Array,
  old: SurfaceVertices,
  labeller?: ShapePaints,
): Promise<SurfaceVertices> {
  const words = INPUT_WORDS[entryPoint];
  const [count, oldCount] = [edges.length / words, old.paints.length];
  if (count === 0) return old;
  const positions = new Float32Array(3 * (oldCount + count));
  const facets = new Float32Array(FACET.FLOATS * (oldCount + count));
  const paints = new Uint32Array(oldCount + count);
  positions.set(old.positions);
  facets.set(old.facets);
  paints.set(old.paints);
  const { wordCount, offsets } = SurfacePoint;
  const take = (first: number, output: ArrayBuffer): void => {
    const [floats, bits] = [new Float32Array(output), new Uint32Array(output)];
    for (let at = 0, vertex = oldCount + first; at < floats.length; at += wordCount, vertex++) {
      let offset = 0;
      for (let axis = 0; axis < 3; axis++) {
        const coordinate = floats[at + offsets.position + axis];
        const normal = floats[at + offsets.normal + axis];
        positions[3 * vertex + axis] = coordinate;
        facets[FACET.FLOATS * vertex + axis] = normal;
        offset += coordinate * normal;
      }
      facets[FACET.FLOATS * vertex + FACET.OFFSET] = offset;
      if (labeller) paints[vertex] = labeller.paintOf(bits[at + offsets.material], bits[at + offsets.color]);
    }
  };
  const input = (first: number, size: number): typeof edges => edges.subarray(words * first, words * (first + size));
  await sampler.run({ entryPoint, count, outputWordsEach: wordCount, input, take }, labeller !== undefined);
  return { positions, facets, paints };
}

/** Returns the old positions, followed by the new ones. */
export async function placeFeatures(sampler: Sampler, sharpener: Sharpener, old: Float32Array): Promise<Float32Array> {
  const positions = new Float32Array(old.length + 3 * sharpener.featureCount);
  positions.set(old);
  await sampler.run({
    entryPoint: 'placeFeatures',
    count: sharpener.featureCount,
    outputWordsEach: 3,
    input: (first, count) => sharpener.describeFeatures(first, count),
    take: (first, output) => positions.set(new Float32Array(output), old.length + 3 * first),
  });
  return positions;
}
