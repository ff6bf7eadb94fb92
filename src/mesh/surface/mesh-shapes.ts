// From a field to a closed, manifold mesh. Kernels do all that evaluates the field, and the host joins the points:
//
//   signs near the surface → marching cubes → rims of thin walls → sharp edges and corners → untangle → simplify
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
import { compact, type FacetedMesh } from '../solid/faceted.ts';
import { Fan } from '../solid/fan.ts';
import { simplify } from '../solid/simplify.ts';
import { march } from './march.ts';
import { addVertices, findSigns, NO_VERTICES, placeFeatures } from './passes.ts';
import { Rims } from './rims.ts';
import { Sampler } from './sampler.ts';
import { ShapePaints } from './shape-paints.ts';
import { Sharpener } from './sharpen.ts';
import { withoutSpecks } from './specks.ts';
import { Untangler } from './untangle.ts';

const DEFAULT_RESOLUTION = 256;
/** Cells around the shapes. The fractions keep faces at round coordinates, and on diagonals, away from samples. */
const PADDING = [2.5137, 2.4629, 2.4171] as const;

/** How far, in cells, each round of untangling may stray. Simplifying comes between, and clears many folds itself. */
const CAREFUL_REPAIRS = [0.01, 0.01];
const LAST_REPAIRS = [0.01, 0.1, 0.3, 0.6];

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
    const crossings = await addVertices(sampler, 'placeVertices', edges, NO_VERTICES, colors && paints);
    progress?.(0.5);
    const rims = new Rims(crossings, withoutSpecks(crossings, indices));
    const vertices = await addVertices(sampler, 'placeRims', rims.edges, crossings, colors && paints);
    const sharpener = new Sharpener(vertices, rims.split());
    const mesh = sharpener.split(await placeFeatures(sampler, sharpener, vertices.positions));
    progress?.(0.7);
    const fan = new Fan(mesh);
    const untangler = new Untangler(fan);
    for (const tolerance of CAREFUL_REPAIRS) untangler.repair(tolerance);
    const removable = sharpener.removable();
    if (colors === 'vertices') keepPaintBorders(mesh, removable);
    simplify(fan, removable);
    for (const tolerance of LAST_REPAIRS) untangler.repair(tolerance);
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
