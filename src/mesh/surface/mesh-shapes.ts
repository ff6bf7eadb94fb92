// From a field to a closed, manifold mesh. Kernels do all that evaluates the field, and the host joins the points:
//
//   signs near the surface → marching cubes → sharp edges and corners → untangle → simplify
//
// Marching cubes makes a manifold, and each later step only splits or collapses edges in ways that keep one.
import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Device } from '../../device/device.ts';
import { ALL_SPACE, type Bounds, inflate, isEmpty, isFiniteBounds, overlap, sizeOf } from '../../math/bounds.ts';
import { parentFromNode } from '../../math/transform.ts';
import { fieldBounds } from '../../sdf/measure.ts';
import type { FieldSource } from '../../sdf/node.ts';
import { gridOver, padGrid } from '../grid.ts';
import type { PlacedMesh } from '../mesh.ts';
import { compact, FACET, type FacetedMesh } from '../solid/faceted.ts';
import { Fan } from '../solid/fan.ts';
import { simplify } from '../solid/simplify.ts';
import { BRICK_STATE, BRICK_WORDS, EDGE_WORDS, SurfacePoint } from './layout.ts';
import { ALL_INSIDE, ALL_OUTSIDE, march, type Signs } from './march.ts';
import { Sampler } from './sampler.ts';
import { ShapePaints } from './shape-paints.ts';
import { Sharpener, type SurfaceVertices } from './sharpen.ts';
import { withoutSpecks } from './specks.ts';
import { untangle } from './untangle.ts';

const DEFAULT_RESOLUTION = 256;
/** Cells around the shapes. The fractions keep faces at round coordinates, and on diagonals, away from samples. */
const PADDING = [2.5137, 2.4629, 2.4171] as const;

export interface MeshOptions {
  /** Cells along the longest side. */
  readonly resolution?: number;
  readonly bounds?: Bounds;
  /** What will carry colours, if anything. Colours on vertices need small triangles wherever they change. */
  readonly colors?: 'triangles' | 'vertices';
  readonly signal?: AbortSignal;
  progress?(fraction: number): void;
}

/** The box around the shapes that lie within `bounds`. It may be empty. */
export function boundsToExport(shapes: FieldSource, bounds = ALL_SPACE): Bounds {
  const box = overlap(fieldBounds(shapes), bounds);
  if (isEmpty(box) || isFiniteBounds(box)) return box;
  throw new IsolithError(
    'A shape is unbounded. Give bounds for the part to write (--bounds), or intersect it with a box.',
  );
}

/** Undefined if no surface is found. */
export async function meshShapes(
  device: Device,
  shapes: FieldSource,
  options: MeshOptions = {},
): Promise<PlacedMesh | undefined> {
  const { resolution = DEFAULT_RESOLUTION, bounds = ALL_SPACE, colors, progress } = options;
  const box = boundsToExport(shapes, bounds);
  if (Math.min(...sizeOf(box)) <= 0) return undefined;
  const grid = padGrid(gridOver(box, resolution, LIMITS.resolution), PADDING);
  const sampler = new Sampler(device, grid, overlap(inflate(box, grid.cell), bounds), options.signal);
  try {
    await sampler.load(shapes);
    const { edges, indices } = march(await findSigns(sampler));
    if (indices.length === 0) return undefined;
    progress?.(0.3);
    const paints = new ShapePaints(sampler.sdf.field.data.materials);
    const vertices = await placeVertices(sampler, edges, colors && paints);
    progress?.(0.5);
    const sharpener = new Sharpener(vertices, withoutSpecks({ positions: vertices.positions, indices }));
    const mesh = sharpener.split(await placeFeatures(sampler, sharpener, vertices.positions));
    progress?.(0.7);
    const fan = new Fan(mesh);
    untangle(fan, vertices.paints.length);
    const removable = sharpener.removable();
    if (colors === 'vertices') keepPaintBorders(mesh, removable);
    simplify(fan, removable);
    const { paints: labels, ...triangles } = compact(mesh);
    return {
      mesh: { name: 'shapes', ...triangles, ...paints.looksOf(labels) },
      worldFromMesh: parentFromNode({ position: grid.origin, scale: grid.cell }),
      isClosed: true,
    };
  } finally {
    sampler.sdf.dispose();
  }
}

async function findSigns(sampler: Sampler): Promise<Signs> {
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

async function placeVertices(sampler: Sampler, edges: Uint32Array, labeller?: ShapePaints): Promise<SurfaceVertices> {
  const count = edges.length / EDGE_WORDS;
  const positions = new Float32Array(3 * count);
  const facets = new Float32Array(FACET.FLOATS * count);
  const paints = new Uint32Array(count);
  const { wordCount, offsets } = SurfacePoint;
  const take = (first: number, output: ArrayBuffer): void => {
    const [floats, words] = [new Float32Array(output), new Uint32Array(output)];
    for (let at = 0, vertex = first; at < floats.length; at += wordCount, vertex++) {
      let offset = 0;
      for (let axis = 0; axis < 3; axis++) {
        const coordinate = floats[at + offsets.position + axis];
        const normal = floats[at + offsets.normal + axis];
        positions[3 * vertex + axis] = coordinate;
        facets[FACET.FLOATS * vertex + axis] = normal;
        offset += coordinate * normal;
      }
      facets[FACET.FLOATS * vertex + FACET.OFFSET] = offset;
      if (labeller) paints[vertex] = labeller.paintOf(words[at + offsets.material], words[at + offsets.color]);
    }
  };
  const input = (first: number, size: number): Uint32Array =>
    edges.subarray(EDGE_WORDS * first, EDGE_WORDS * (first + size));
  await sampler.run(
    { entryPoint: 'placeVertices', count, outputWordsEach: wordCount, input, take },
    labeller !== undefined,
  );
  return { positions, facets, paints };
}

/** Returns the old positions, followed by the new ones. */
async function placeFeatures(sampler: Sampler, sharpener: Sharpener, old: Float32Array): Promise<Float32Array> {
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

/** Keeps the vertices where paints meet and those next to them, so that no long triangle has corners of two colours. */
function keepPaintBorders({ indices, paints, facetOf }: FacetedMesh, removable: Uint8Array): void {
  const seen = new Int32Array(removable.length).fill(-1);
  const onBorder = new Uint8Array(removable.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const [vertex, facet] = [indices[corner], facetOf[Math.floor(corner / 3)]];
    if (facet < 0) continue;
    if (seen[vertex] >= 0 && paints[seen[vertex]] !== paints[facet]) onBorder[vertex] = 1;
    seen[vertex] = facet;
  }
  for (let corner = 0; corner < indices.length; corner += 3) {
    if (!(onBorder[indices[corner]] | onBorder[indices[corner + 1]] | onBorder[indices[corner + 2]])) continue;
    for (let offset = 0; offset < 3; offset++) removable[indices[corner + offset]] = 0;
  }
}
