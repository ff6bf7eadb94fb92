// Single rays through the kernel that also draws the picture. The ray is moved next to each grid, and the distance
// worked out, in f64, so that the kernel's f32 only has to cover the grid itself.

import { IsolithError } from '../../../base/errors.ts';
import { checkOptions, defineOptions, unchecked } from '../../../base/options.ts';
import { hostDevice } from '../../../device/cpu/host-device.ts';
import { HostBuffer } from '../../../device/host-buffer.ts';
import type { CompiledProgram } from '../../../device/program.ts';
import { scale, type Vec3 } from '../../../math/vector.ts';
import { CHUNK_SIZE } from '../storage/layout.ts';
import { VoxelGrid } from '../trace/records.ts';
import type { TraceableWorld } from '../trace/traceable-world.ts';
import { RayQuery } from './query.ts';
import compiled from './raycast.program.ts?wasm';

/** Where a ray meets a world. */
export interface VoxelRayHit {
  /** The cell that was hit. */
  readonly voxel: Vec3;
  /** The outward normal of the face, so `voxel + normal` is the cell in front of it. */
  readonly normal: Vec3;
  /** In cells, whatever the length of the direction. It is 0 from inside a solid cell. */
  readonly distance: number;
  /** The point of the hit. */
  readonly position: Vec3;
  /** The material index of what was hit. */
  readonly index: number;
}

/** How far a ray may go: a number, as `Scene.raycast` takes it, or `{ maxDistance }`. */
export type RayReach = number | { readonly maxDistance?: number };

const reachOptions = /* @__PURE__ */ defineOptions({ maxDistance: unchecked() });

export function maxDistanceOf(reach?: RayReach): number | undefined {
  if (typeof reach !== 'object' || reach === null) return reach;
  // The whole check takes a fifth as long as a short ray, so only another key leads to it.
  for (const key in reach) {
    if (key === 'exclude') throw new IsolithError('A world has no nodes to exclude. Use the raycast of its scene.');
    if (key !== 'maxDistance') checkOptions("A world's raycast", reachOptions, reach);
  }
  return reach.maxDistance;
}

/** A ray from further outside a grid than this starts again this far from it. */
const APPROACH = 64;
/** The spacing of f32 just below a chunk's side. */
const LEAST_STEP = 2 ** -20;

/** The `raycast` of a program that answers a `RayQuery`. */
export function openRayKernel(program: CompiledProgram) {
  const device = hostDevice();
  const query = device.createBuffer(4 * RayQuery.wordCount, 'ray query');
  const { words, floats } = device.view(query);
  const run = device.bind(device.kernelSync(program, 'raycast'), { query, pool0: device.heap });
  return { run, floats, ints: new Int32Array(words.buffer, words.byteOffset, words.length), at: RayQuery.offsets };
}

export type RayKernel = ReturnType<typeof openRayKernel>;

let shared: RayKernel | undefined;

/** Rounds a coordinate in [0, 16) to f32 without letting it land on a cell's face. */
function roundWithinCell(value: number): number {
  const rounded = Math.fround(value);
  return rounded === value || rounded !== Math.floor(rounded)
    ? rounded
    : rounded + Math.sign(value - rounded) * LEAST_STEP;
}

/** How far the ray goes before it is between two planes of an axis. */
const entryOn = (low: number, high: number, origin: number, direction: number): number =>
  origin < low
    ? (low - origin) / Math.max(direction, 0)
    : origin > high
      ? (origin - high) / Math.max(-direction, 0)
      : 0;

export class Raycaster {
  readonly #records = new HostBuffer(0);
  /** The version of the world that each record was written for. */
  readonly #versions: number[] = [];

  /**
   * `version` rises with every change to the world, which must be up to date. The axes are written out, because
   * making vectors would take as long as a short ray does.
   */
  cast(world: TraceableWorld, version: number, origin: Vec3, direction: Vec3, maxDistance: number): VoxelRayHit | null {
    const ox = origin[0];
    const oy = origin[1];
    const oz = origin[2];
    let length = Math.sqrt(direction[0] ** 2 + direction[1] ** 2 + direction[2] ** 2);
    if (!(length > 1e-150 && length < 1e150 && Number.isFinite(ox + oy + oz) && maxDistance >= 0)) {
      length = checkedLength(origin, direction, maxDistance);
    }
    const dx = direction[0] / length;
    const dy = direction[1] / length;
    const dz = direction[2] / length;
    const { run, floats, ints, at } = this.kernel;

    let nearest: VoxelRayHit | null = null;
    let far = maxDistance;
    for (let place = 0; place < world.grids.length; place++) {
      const { solid, corner } = world.grids[place];
      const { min, max } = solid;
      const entry = Math.max(
        entryOn(min[0], max[0], ox, dx),
        entryOn(min[1], max[1], oy, dy),
        entryOn(min[2], max[2], oz, dz),
      );
      // It is infinite for a ray that heads away, and for a grid with nothing in it.
      if (entry > far || entry === Infinity) continue;
      const skipped = Math.max(entry - APPROACH, 0);
      const x = ox + dx * skipped;
      const y = oy + dy * skipped;
      const z = oz + dz * skipped;
      if (skipped > 0 && (isBeside(x, min[0], max[0]) || isBeside(y, min[1], max[1]) || isBeside(z, min[2], max[2]))) {
        continue;
      }
      // The kernel counts from the corner of the ray's own chunk.
      const anchorX = CHUNK_SIZE * Math.floor(x / CHUNK_SIZE);
      const anchorY = CHUNK_SIZE * Math.floor(y / CHUNK_SIZE);
      const anchorZ = CHUNK_SIZE * Math.floor(z / CHUNK_SIZE);
      floats[at.origin] = roundWithinCell(x - anchorX);
      floats[at.origin + 1] = roundWithinCell(y - anchorY);
      floats[at.origin + 2] = roundWithinCell(z - anchorZ);
      floats[at.direction] = dx;
      floats[at.direction + 1] = dy;
      floats[at.direction + 2] = dz;
      floats[at.far] = Math.min(1.00001 * (far - skipped) + 1e-4, 1e29);
      ints[at.grid] = this.#recordAt(place, world, version);
      ints[at.anchor] = anchorX - CHUNK_SIZE * corner[0];
      ints[at.anchor + 1] = anchorY - CHUNK_SIZE * corner[1];
      ints[at.anchor + 2] = anchorZ - CHUNK_SIZE * corner[2];
      run(1);
      if (ints[at.index] === 0) continue;
      const hit = this.answer(origin, [dx, dy, dz], skipped, [anchorX, anchorY, anchorZ]);
      if (hit.distance > far) continue;
      far = hit.distance;
      nearest = hit;
    }
    return nearest;
  }

  dispose(): void {
    this.#records.dispose();
  }

  protected get kernel(): RayKernel {
    shared ??= openRayKernel(compiled);
    return shared;
  }

  /**
   * The hit that the kernel has found on a ray of length 1, which it traced from `skipped` on. Only the face comes from
   * the kernel. The distance to it is worked out again in f64.
   */
  protected answer(origin: Vec3, direction: Vec3, _skipped: number, anchor: Vec3): VoxelRayHit {
    const { floats, ints, at } = this.kernel;
    const axis = ints[at.axis];
    const plane = floats[at.plane] + anchor[axis];
    const along = direction[axis];
    const distance = along === 0 ? 0 : Math.max((plane - origin[axis]) / along, 0);
    const side = along < 0 ? 1 : -1;
    const onFace = distance > 0 ? axis : -1;
    return {
      voxel: [
        (anchor[0] + ints[at.cell]) | 0,
        (anchor[1] + ints[at.cell + 1]) | 0,
        (anchor[2] + ints[at.cell + 2]) | 0,
      ],
      normal: [axis === 0 ? side : 0, axis === 1 ? side : 0, axis === 2 ? side : 0],
      distance,
      position: [
        onFace === 0 ? plane : origin[0] + direction[0] * distance,
        onFace === 1 ? plane : origin[1] + direction[1] * distance,
        onFace === 2 ? plane : origin[2] + direction[2] * distance,
      ],
      index: ints[at.index],
    };
  }

  /** The heap address of a grid's record. Only those that a ray comes near are brought up to date. */
  #recordAt(place: number, world: TraceableWorld, version: number): number {
    const offset = place * VoxelGrid.wordCount;
    if (this.#versions[place] !== version) {
      const grid = world.grids[place];
      this.#records.reserve(world.grids.length * VoxelGrid.wordCount);
      VoxelGrid.write(this.#records, offset, world.recordOf(grid, scale(grid.corner, CHUNK_SIZE), heapAddressOf));
      this.#versions[place] = version;
    }
    return this.#records.wordAddress + offset;
  }
}

const heapAddressOf = (buffer: HostBuffer): number => buffer.wordAddress;

/** Whether a ray that should now be APPROACH from a box is too far off on this axis to meet it. */
const isBeside = (coordinate: number, low: number, high: number): boolean =>
  coordinate < low - 2 * APPROACH || coordinate > high + 2 * APPROACH;

/** The slow path: refuses a bad ray, and measures a direction whose square overflows or vanishes. */
export function checkedLength(origin: Vec3, direction: Vec3, maxDistance: number): number {
  const isPoint = (vector: Vec3): boolean => [0, 1, 2].every((axis) => Number.isFinite(vector[axis]));
  if (!isPoint(origin)) throw new IsolithError(`A ray's origin must be three finite numbers, not [${origin}].`);
  const length = Math.hypot(direction[0], direction[1], direction[2]);
  if (!isPoint(direction) || length === 0) {
    throw new IsolithError(`A ray's direction must be three finite numbers, not all zero, but it is [${direction}].`);
  }
  if (!(maxDistance >= 0)) throw new IsolithError(`A ray's maxDistance must be 0 or more, not ${maxDistance}.`);
  return length;
}
