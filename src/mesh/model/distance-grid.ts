// A model's signed distance at a grid's cell centres. It is exact beside the surface, and farther out each centre
// takes over its neighbours' nearest points.
import { LIMITS } from '../../base/limits.ts';
import { type Bounds, centreOf, inflate, sizeOf } from '../../math/bounds.ts';
import { add, scale, splat } from '../../math/vector.ts';
import { MeshHeader, type MeshSamples } from '../../sdf/shapes/mesh.ts';
import { DEFAULT_VOXEL_RESOLUTION, type Grid, gridOver, padGrid } from '../grid.ts';
import { checkCoverage } from './crossings.ts';
import { Interior } from './interior.ts';
import { type Model, modelBounds } from './model.ts';
import { NearestPoints, UNKNOWN } from './nearest-points.ts';

const MARGIN_CELLS = 3;
/** Just over half a cell's diagonal: the least half thickness at which a sheet has no holes between samples. */
const SHEET_RADIUS = 0.9;

export function sampleDistances(model: Model, resolution = DEFAULT_VOXEL_RESOLUTION): MeshSamples {
  const bounds = modelBounds(model);
  const grid = padGrid(gridOver(bounds, resolution, LIMITS.meshShapeResolution), splat(MARGIN_CELLS));
  checkCoverage(model, grid);
  const inside = insideFlags(model, grid);
  const nearest = new NearestPoints(model, grid);
  const nearInside = dilated(inside, grid);
  const nearOutside = dilated(
    inside.map((flag) => 1 - flag),
    grid,
  );

  const sheets: number[] = [];
  for (let at = 0; at < inside.length; at++) {
    if (!nearInside[at] && nearest.squares[at] < 0.3) sheets.push(at);
    // Triangles deep inside, as where parts overlap, are no surface.
    if (!nearOutside[at]) nearest.squares[at] = UNKNOWN;
  }
  forEachNeighbourPair(grid, (a, b, axis) => {
    if (inside[a] !== inside[b]) nearest.closeHole(a, b, axis);
  });
  nearest.spread();

  const distances = nearest.squares;
  for (let at = 0; at < distances.length; at++) distances[at] = Math.sqrt(distances[at]) * (inside[at] ? -1 : 1);
  for (const at of sheets) nearest.addBall(at, SHEET_RADIUS, distances);
  limitSlopes(distances, grid);
  return packSamples(distances, grid, inflate(bounds, grid.cell));
}

/** Divides by the steepest slope of the trilinear interpolation, which is at a cell's corner and at most √3. */
function packSamples(distances: Float32Array, { origin, cell, size }: Grid, bounds: Bounds): MeshSamples {
  const [row, slice] = [size[0], size[0] * size[1]];
  const rise = (at: number, stride: number): number =>
    Math.max(
      Math.abs(distances[at] - (distances[at - stride] ?? distances[at])),
      Math.abs(distances[at] - (distances[at + stride] ?? distances[at])),
    );
  let steepest = 1;
  for (let at = 0; at < distances.length; at++) {
    steepest = Math.max(steepest, rise(at, 1) ** 2 + rise(at, row) ** 2 + rise(at, slice) ** 2);
  }
  const factor = cell / Math.sqrt(Math.min(steepest, 3));
  const block = new Float32Array(MeshHeader.wordCount + distances.length);
  for (let at = 0; at < distances.length; at++) block[MeshHeader.wordCount + at] = factor * distances[at];
  MeshHeader.write({ floats: block, words: new Uint32Array(block.buffer) }, 0, {
    first: add(origin, splat(cell / 2)),
    spacing: cell,
    counts: size,
    centre: centreOf(bounds),
    halfSize: scale(sizeOf(bounds), 0.5),
  });
  return { block, bounds };
}

function insideFlags(model: Model, grid: Grid): Uint8Array {
  const interior = new Interior(model, grid);
  const [width, height, depth] = grid.size;
  const flags = new Uint8Array(width * height * depth);
  for (let z = 0, at = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) flags[at++] = interior.contains(x, y, z) ? 1 : 0;
  }
  return flags;
}

/** Visits each sample with its next neighbour along x, then all along y, then z, in rising order or else falling. */
function forEachNeighbourPair(
  { size }: Grid,
  visit: (a: number, b: number, axis: number) => void,
  falling = false,
): void {
  const total = size[0] * size[1] * size[2];
  for (let axis = 0, stride = 1; axis < 3; stride *= size[axis++]) {
    const span = stride * size[axis];
    for (let start = 0; start < total; start += span) {
      if (falling) for (let at = start + span - 1; at >= start + stride; at--) visit(at, at - stride, axis);
      else for (let at = start; at < start + span - stride; at++) visit(at, at + stride, axis);
    }
  }
}

/** Flags every sample that has a flagged one among the 27 around it. */
function dilated(flags: Uint8Array, grid: Grid): Uint8Array {
  const result = flags.slice();
  const pull = (to: number, from: number): void => {
    result[to] |= result[from];
  };
  forEachNeighbourPair(grid, pull);
  forEachNeighbourPair(grid, pull, true);
  return result;
}

/** Shrinks values until neighbours differ by at most one cell, on which the shape's Lipschitz bound rests. */
function limitSlopes(distances: Float32Array, grid: Grid): void {
  forEachNeighbourPair(grid, (a, b) => {
    const step = Math.abs(distances[a] - distances[b]);
    if (step <= 1 || distances[a] < 0 === distances[b] < 0) return;
    distances[a] /= step;
    distances[b] /= step;
  });
  const follow = (from: number, to: number): void => {
    const most = Math.abs(distances[from]) + 1;
    if (Math.abs(distances[to]) > most) distances[to] = most * Math.sign(distances[to]);
  };
  forEachNeighbourPair(grid, follow);
  forEachNeighbourPair(grid, follow, true);
}
