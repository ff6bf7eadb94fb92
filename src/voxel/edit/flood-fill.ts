import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { ALL_SPACE, type Bounds } from '../../math/bounds.ts';
import { perAxis, type Vec3 } from '../../math/vector.ts';
import type { VoxelWorld } from '../world.ts';
import { cellsIn, checkCell, holdsCells, indexOf, type MaterialChoice, partIn } from './region.ts';

export interface FloodOptions {
  /** The most cells to fill: 4,194,304 by default. A flood that would go further is an error, and changes nothing. */
  readonly limit?: number;
  /** The flood stops at the sides of this region, which may be infinite. */
  readonly within?: Bounds;
}

const DEFAULT_LIMIT = 2 ** 22;
/** Where each axis's four bits are in the index of a chunk's cell. */
const SHIFTS = [0, 8, 4];

interface FloodedChunk {
  readonly at: Vec3;
  readonly cells: Uint16Array;
  readonly isReached: Uint8Array;
  /** Cells that the flood has reached and not yet left. */
  readonly front: number[];
  /** The cells that may be flooded, on each axis, counted from the chunk's corner. */
  readonly low: Vec3;
  readonly high: Vec3;
  readonly neighbours: (FloodedChunk | null)[];
}

/**
 * Gives a new material to the cell at `start` and to every cell of the same material, or equally empty, that is joined
 * to it by faces. Returns how many cells changed.
 */
export function floodFill(
  world: VoxelWorld,
  start: Vec3,
  material: MaterialChoice,
  options: FloodOptions = {},
): number {
  const { limit = DEFAULT_LIMIT } = options;
  const within = cellsIn(options.within ?? ALL_SPACE);
  checkCell('The start of a flood', start);
  if (!(limit >= 1 && limit <= LIMITS.floodCells)) {
    throw new IsolithError(`A flood's limit is from 1 to ${LIMITS.floodCells.toLocaleString('en')}, not ${limit}.`);
  }
  if (start.some((value, axis) => value < within.min[axis] || value >= within.max[axis])) return 0;
  const target = world.get(...start);
  if (material === target) return 0;

  const flood = new Flood(world, target, within);
  if (!flood.spread(start, limit)) {
    throw new IsolithError(
      `The flood from (${start.join(', ')}) reaches more than ${limit.toLocaleString('en')} cells, so nothing was ` +
        'filled. Close the space, or give `within` or a higher `limit`.',
    );
  }
  const index = indexOf(world, material);
  if (index === target) return 0;
  for (const { at, cells, isReached } of flood.chunks.values()) {
    for (let cell = 0; cell < cells.length; cell++) if (isReached[cell]) cells[cell] = index;
    world.writeChunk(...at, cells);
  }
  return flood.count;
}

/** Finds joined cells a chunk at a time, without changing the world. */
class Flood {
  readonly chunks = new Map<string, FloodedChunk>();
  count = 0;
  /** Chunks with a front, oldest first, which keeps an open flood compact. */
  readonly #active = new Set<FloodedChunk>();

  constructor(
    private readonly world: VoxelWorld,
    private readonly target: number,
    private readonly within: Bounds,
  ) {}

  /** Returns false if there are more than `limit` cells. */
  spread([x, y, z]: Vec3, limit: number): boolean {
    this.#enter(this.#chunkAt([x >> 4, y >> 4, z >> 4]), (x & 15) + 16 * ((z & 15) + 16 * (y & 15)));
    for (const chunk of this.#active) {
      for (let cell = chunk.front.pop(); cell !== undefined; cell = chunk.front.pop()) this.#leave(chunk, cell);
      this.#active.delete(chunk);
      if (this.count > limit) return false;
    }
    return true;
  }

  #leave(chunk: FloodedChunk, cell: number): void {
    for (let axis = 0; axis < 3; axis++) {
      const step = 1 << SHIFTS[axis];
      const place = (cell >> SHIFTS[axis]) & 15;
      if (place > chunk.low[axis]) this.#enter(chunk, cell - step);
      else if (place === 0) this.#enter(this.#neighbour(chunk, axis, 0), cell + 15 * step);
      if (place + 1 < chunk.high[axis]) this.#enter(chunk, cell + step);
      else if (place === 15) this.#enter(this.#neighbour(chunk, axis, 1), cell - 15 * step);
    }
  }

  #enter(chunk: FloodedChunk | null, cell: number): void {
    if (!chunk || chunk.isReached[cell] || chunk.cells[cell] !== this.target) return;
    chunk.isReached[cell] = 1;
    this.count++;
    if (chunk.front.push(cell) === 1) this.#active.add(chunk);
  }

  #neighbour(chunk: FloodedChunk, axis: number, side: 0 | 1): FloodedChunk | null {
    const slot = 2 * axis + side;
    if (chunk.neighbours[slot] === undefined) {
      chunk.neighbours[slot] = this.#chunkAt(perAxis((other) => chunk.at[other] + (other === axis ? 2 * side - 1 : 0)));
    }
    return chunk.neighbours[slot];
  }

  /** Null if the chunk lies outside the region. */
  #chunkAt(at: Vec3): FloodedChunk | null {
    const part = partIn(this.within, at);
    if (!holdsCells(part)) return null;
    const chunk = this.chunks.get(at.join()) ?? {
      at,
      cells: this.world.readChunk(...at),
      isReached: new Uint8Array(4096),
      front: [],
      low: perAxis((axis) => part.min[axis] - 16 * at[axis]),
      high: perAxis((axis) => part.max[axis] - 16 * at[axis]),
      neighbours: [],
    };
    this.chunks.set(at.join(), chunk);
    return chunk;
  }
}
