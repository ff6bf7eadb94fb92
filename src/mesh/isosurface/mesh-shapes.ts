// From a field to a closed, manifold mesh. Kernels do all that evaluates the field or edits every part of the mesh:
//
//   signs near the surface → marching cubes → rims of thin walls → sharp feature recovery → untangling → decimation
//
// The signs come from an octree that adapts to a tolerance, or from a uniform grid of a given resolution. Marching cubes
// makes a manifold, and each later step only splits or collapses edges in ways that keep one.

import { getOrInsert } from '../../base/collections.ts';
import { IsolithError, OptionError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Device } from '../../device/device.ts';
import { distanceScaleOf } from '../../geometry/sdf/field/frame.ts';
import { fieldBounds } from '../../geometry/sdf/field/measure.ts';
import { childrenOf, type FieldSource, type SdfNode } from '../../geometry/sdf/node.ts';
import { isSmoothShape, type SmoothShape } from '../../geometry/sdf/shapes/smooth.ts';
import { FRACTAL_SHAPE } from '../../geometry/sdf/vocabulary.ts';
import { ALL_SPACE, type Bounds, inflate, isEmpty, isFiniteBounds, overlap, sizeOf } from '../../math/bounds.ts';
import { parentFromNode } from '../../math/transform.ts';
import { clamp } from '../../math/vector.ts';
import { gridOfCells, gridOver, padGrid } from '../grid.ts';
import { boundsOfPlaced } from '../manifold.ts';
import type { Monitor, PlacedMesh } from '../mesh.ts';
import { deviceToSimplifyOn, simplify } from '../simplify/simplify.ts';
import { type AdaptedSurface, AdaptiveMesher, type Budget } from './adaptive.ts';
import { lockLabelBorders } from './curvature.ts';
import { extendCusps } from './cusps.ts';
import { EDGE_WORDS } from './kernel-io.ts';
import { type Bricks, boundsOfBricks, marchingCubes } from './marching-cubes.ts';
import { MaterialLabeller } from './material-labels.ts';
import { type Accuracy, Sampler } from './sampler.ts';
import { emptySurface, type SharpSurface, sharpen } from './sharpen.ts';
import { dropSmallComponents } from './small-components.ts';
import { subdivideToTolerance } from './subdivide.ts';

/** Cells around the shapes. The fractions keep faces at round coordinates, and on diagonals, away from samples. */
const PADDING = [2.5137, 2.4629, 2.4171] as const;
/** As shares of the longest side. The finest leaves that split are half as wide as the least feature. */
const DEFAULT_TOLERANCE = 1 / 4000;
const FINEST = 1 / 4096;
/** In a smooth world's cells. A finer mesh would only follow the rounding of its samples. */
const SMOOTH_TOLERANCE = 1 / 16;
/** The cells along the octree's grid. A dent of a fifth of a cell can hide, so a coarse tolerance allows fewer. */
const ADAPTIVE_GRID = { least: 64, most: 256, tolerancesInCell: 5 };
/** The share of the tolerance that probes may find. The rest is for what lies between them. */
const AIM = 0.88;
/** A fractal has detail without end, and a function may. Whoever names a tolerance will wait longer for it. */
const BUDGETS = {
  ofFractal: { fineNodes: 2 ** 18, coarseRoughLeaves: 2 ** 13 },
  ofFunction: { fineNodes: 2 ** 22, coarseRoughLeaves: 2 ** 16 },
  byDefault: { fineNodes: 2 ** 22, coarseRoughLeaves: Infinity },
  withTolerance: { fineNodes: 2 ** 24, coarseRoughLeaves: Infinity },
};
/** About the most triangles of the uniform grid that a surface gets if it is too rough for the octree. */
const ROUGH_TRIANGLES = { byDefault: 2 ** 21, withTolerance: 2 ** 24 };
/** A box that is still shrinking after this many tries is closing in on a point. */
const MOST_ATTEMPTS = 12;
/** The least share of the grid's length that the surface has to span. */
const LOOSEST_FIT = 0.8;
/** The share of the progress that comes before simplifying. */
const CONTOURING = 0.7;

const TOO_ROUGH = 'too rough';

export interface MeshOptions extends Monitor {
  /** Cells along the longest side of a uniform grid, in place of a tolerance. */
  readonly resolution?: number;
  /** The most that the mesh may stray from the surface, in the scene's units. */
  readonly tolerance?: number;
  readonly bounds?: Bounds;
  /** What will carry colours, if anything. Colours on vertices need small triangles wherever they change. */
  readonly colors?: 'triangles' | 'vertices';
  /** Keeps textures, and gives their coordinates. Otherwise each becomes its mean colour. */
  readonly textures?: boolean;
  warn?(message: string): void;
}

/** The box around the shapes that lie within `bounds`. It may be empty. */
export function boundsToExport(shapes: FieldSource, bounds = ALL_SPACE): Bounds {
  const box = overlap(fieldBounds(shapes), bounds);
  if (isEmpty(box) || isFiniteBounds(box)) return box;
  throw new IsolithError('A shape is unbounded.', {
    code: 'ENDLESS_SHAPE',
    advice: 'Give bounds for the part to write (--bounds), or intersect it with a box.',
  });
}

/**
 * Undefined if no surface is found. The shapes may be one part of a whole, whose `occupiedBounds` are the `frame`. They
 * then get the detail that they would have in a mesh of that whole.
 */
export async function meshShapes(
  device: Device,
  shapes: FieldSource,
  options: MeshOptions = {},
  frame?: Bounds,
): Promise<PlacedMesh | undefined> {
  const found = await withSampler(device, shapes, options, frame, async (sampler, bricks, box) => ({
    placed: await meshGrid(device, sampler, bricks, options),
    box,
  }));
  if (found?.placed === TOO_ROUGH) return meshRough(device, shapes, options, frame ?? found.box);
  if (!found?.placed || frame || options.resolution) return found?.placed;
  // Within a thin cutter the field stays small, so bricks cannot tell that it is empty there. The mesh can.
  const side = longestSide(found.box);
  const tight = inflate(boundsOfPlaced(found.placed), side / ADAPTIVE_GRID.least);
  if (longestSide(tight) > side / 2) return found.placed;
  return meshShapes(device, shapes, { ...options, bounds: overlap(tight, options.bounds ?? ALL_SPACE) });
}

/** Meshes on as fine a uniform grid as there is room for. Its cell is the error, since detail of that size is lost. */
async function meshRough(
  device: Device,
  shapes: FieldSource,
  { tolerance, ...options }: MeshOptions,
  frame: Bounds,
): Promise<PlacedMesh | undefined> {
  const { least, most } = ADAPTIVE_GRID;
  const count = await withSampler(device, shapes, { ...options, resolution: least }, frame, async (sampler, bricks) => {
    return marchingCubes(await sampler.findSigns(bricks)).indices.length / 3;
  });
  // At worst the surface fills space.
  const growth = Math.cbrt(ROUGH_TRIANGLES[tolerance ? 'withTolerance' : 'byDefault'] / (count ?? 0));
  const resolution = clamp(Math.floor(least * growth), least, most);
  const placed = await meshShapes(device, shapes, { ...options, resolution }, frame);
  warnOfLostDetail({ ...options, tolerance });
  return placed && { ...placed, error: longestSide(frame) / resolution };
}

function warnOfLostDetail({ tolerance, warn }: MeshOptions): void {
  const hint = tolerance ? '' : ' A tolerance or a resolution of your own allows more.';
  warn?.(`The shapes have more detail than a mesh has room for, so the finest is left out.${hint}`);
}

function budgetOf(sampler: Sampler, { tolerance }: MeshOptions): Budget {
  if (tolerance) return BUDGETS.withTolerance;
  if (sampler.sdf.field.usage.shapes.has(FRACTAL_SHAPE)) return BUDGETS.ofFractal;
  return sampler.hasFunctions ? BUDGETS.ofFunction : BUDGETS.byDefault;
}

/** A box that holds the surface, and is not much longer. Undefined if there is none. */
export const occupiedBounds = (
  device: Device,
  shapes: FieldSource,
  options: MeshOptions,
): Promise<Bounds | undefined> =>
  withSampler(device, shapes, options, undefined, async (_sampler, _bricks, box) => box);

/** Fits a grid to the surface. Bounds come from the nodes' data, and know little of what cuts leave. */
async function withSampler<Result>(
  device: Device,
  shapes: FieldSource,
  options: MeshOptions,
  frame: Bounds | undefined,
  use: (sampler: Sampler, bricks: Bricks, box: Bounds) => Promise<Result>,
): Promise<Result | undefined> {
  const { resolution, tolerance, bounds = ALL_SPACE, signal } = options;
  if (resolution && tolerance) throw new OptionError('Give a resolution or a tolerance, not both.');
  let box = boundsToExport(shapes, overlap(bounds, frame ?? ALL_SPACE));
  for (let attempt = 0; attempt < MOST_ATTEMPTS && Math.min(...sizeOf(box)) > 0; attempt++) {
    const side = longestSide(frame ?? box);
    const usual = Math.max(DEFAULT_TOLERANCE * side, SMOOTH_TOLERANCE * smoothCellOf(shapes));
    const { cell } = gridOver(
      frame ?? box,
      resolution ?? adaptiveResolution(side, tolerance ?? usual),
      LIMITS.resolution,
    );
    const aim = resolution ? 0 : AIM * (tolerance ?? usual);
    const accuracy: Accuracy = { tolerance: aim / cell, finest: (FINEST * side) / cell };
    const grid = padGrid(gridOfCells(box, cell), PADDING);
    const sampler = new Sampler(device, grid, overlap(inflate(box, cell), bounds), accuracy, signal);
    try {
      await sampler.load(shapes);
      const bricks = await sampler.classifyBricks();
      const occupied = overlap(box, boundsOfBricks(bricks, grid));
      if (frame || longestSide(occupied) > LOOSEST_FIT * side) {
        checkTolerance(side, tolerance);
        return await use(sampler, bricks, box);
      }
      box = occupied;
    } finally {
      sampler.sdf.dispose();
    }
  }
  return undefined;
}

/** The finest cell of the smooth worlds among some shapes, in the scene's units, or 0 if there are none. */
export function smoothCellOf({ objects, definitions }: FieldSource): number {
  const known = new Map<SdfNode, number>();
  const finestIn = (nodes: readonly SdfNode[]): number =>
    nodes.reduce(
      (finest, node) => Math.min(finest, node.hidden ? Infinity : distanceScaleOf(node) * cellOf(node)),
      Infinity,
    );
  const cellOf = (node: SdfNode): number => {
    if (node.type === 'group' || node.type === 'instance')
      return getOrInsert(known, node, () => finestIn(childrenOf(node, definitions)));
    return isSmoothShape(node) ? (node as SmoothShape).state.cellSize : Infinity;
  };
  const finest = finestIn(objects);
  return finest < Infinity ? finest : 0;
}

export const longestSide = (box: Bounds): number => Math.max(...sizeOf(box));

async function meshGrid(
  device: Device,
  sampler: Sampler,
  bricks: Bricks,
  options: MeshOptions,
): Promise<PlacedMesh | typeof TOO_ROUGH | undefined> {
  const { colors, signal } = options;
  const { grid } = sampler;
  const progress = (fraction: number): void => options.progress?.(CONTOURING * fraction);
  const labeller = new MaterialLabeller(sampler.sdf.field.data.materials, options.textures);
  const { tolerance } = sampler.accuracy;
  const surface: AdaptedSurface | undefined = tolerance
    ? await new AdaptiveMesher(sampler, budgetOf(sampler, options), colors && labeller).run(progress)
    : await uniformSurface(sampler, bricks, progress, colors && labeller);
  if (!surface) return TOO_ROUGH;
  if (surface.indices.length === 0) return undefined;
  if (colors === 'vertices') lockLabelBorders(surface);
  progress(1);
  const dense = {
    vertices: surface.vertices.view(),
    indices: surface.indices.view(),
    scales: surface.scales.view(),
    limit: tolerance,
    smoothCount: surface.smoothCount,
    extent: Math.max(...grid.size),
  };
  const simplified = await simplify(deviceToSimplifyOn(device, dense), dense, signal);
  if (tolerance && sampler.hasFunctions && !surface.isCutShort) await extendCusps(sampler, simplified);
  const { error, ...plain } = tolerance
    ? await subdivideToTolerance(sampler, simplified, surface.isCutShort)
    : { ...simplified, error: undefined };
  if (surface.isCutShort) warnOfLostDetail(options);
  else if (options.tolerance && (error ?? 0) * grid.cell > options.tolerance) {
    options.warn?.('The mesh strays past the tolerance in places. The report says how far.');
  }
  const { labels, isSplit, ...triangles } = labeller.hasTextures
    ? await (await import('./project-textures.ts')).projectTextures(sampler, labeller, plain)
    : { ...plain, isSplit: false };
  return {
    mesh: { name: 'shapes', ...triangles, ...labeller.materialsOf(labels) },
    worldFromMesh: parentFromNode({ position: grid.origin, scale: grid.cell }),
    isClosed: !isSplit,
    error: error === undefined ? error : error * grid.cell,
  };
}

function adaptiveResolution(side: number, tolerance: number): number {
  const { least, most, tolerancesInCell } = ADAPTIVE_GRID;
  return clamp(Math.ceil(side / (tolerancesInCell * tolerance)), least, most);
}

function checkTolerance(side: number, tolerance = Infinity): void {
  if (side <= LIMITS.tolerances * tolerance) return;
  const [long, least] = [side, side / LIMITS.tolerances].map((length) => Number(length.toPrecision(3)));
  throw new IsolithError(`The shapes are ${long} long, so the tolerance must be over ${least}, not ${tolerance}.`);
}

async function uniformSurface(
  sampler: Sampler,
  bricks: Bricks,
  progress: (fraction: number) => void,
  labeller?: MaterialLabeller,
): Promise<SharpSurface> {
  const { edges, indices } = marchingCubes(await sampler.findSigns(bricks));
  progress(0.4);
  const surface = emptySurface(indices, edges.length / EDGE_WORDS);
  await sampler.addVertices('placeVertices', edges, surface, labeller);
  progress(0.7);
  dropSmallComponents(surface);
  return sharpen(sampler, surface, labeller);
}
