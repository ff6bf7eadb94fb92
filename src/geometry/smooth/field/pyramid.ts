// Distances beyond a smooth world's narrow band, in ever coarser levels. A stroke changes a few blocks of each.
import { getOrInsert } from '../../../base/collections.ts';
import { perAxis, type Vec3 } from '../../../math/vector.ts';
import { CellBox } from '../../voxel/storage/cell-box.ts';
import { Arena } from '../../voxel/storage/record-set.ts';
import type { BlockTable } from './block-table.ts';
import { ClosestPoints, SEED_NUMBERS } from './closest-points.ts';
import { SMOOTH_FIELD } from './field-layout.ts';

/**
 * The 4³ lattice points that a block owns, with x changing fastest and then y. Each has the offset of its closest point
 * in spacings, the normal there, and flags. Only level 1 knows what is inside.
 */
export type Lattice = Float32Array;
export const FLAGS = SEED_NUMBERS;
export const [SEEDED, INSIDE] = [1, 2];
export const POINT_NUMBERS = SEED_NUMBERS + 1;
export const LATTICE_NUMBERS = 64 * POINT_NUMBERS;

/** Every point of a surface is this near to a lattice point, in spacings. */
export const SEED_REACH = 0.875;
const { REACH } = SMOOTH_FIELD;
const BLOCK_WORDS = Math.ceil(5 ** 3 / 2);
const SNORM = 32767;
/** A seed that moves by less has not changed. */
const ROUNDING = 1e-4;
/** Blocks are computed in tiles of 2^this a side, which share their margins. */
const TILE_SHIFT = 3;

const closest = new ClosestPoints();
const seed = new Float32Array(POINT_NUMBERS);
const samples = new Int16Array(2 * BLOCK_WORDS);
const sampleWords = new Uint32Array(samples.buffer);

/** The blocks that the seeds of some blocks can reach, as one box for each tile, or for a stroke one in all. */
function tilesAround(changed: Iterable<Vec3>): Iterable<CellBox> {
  const [tiles, all] = [new Map<string, CellBox>(), new CellBox()];
  for (const [x, y, z] of changed) {
    all.include(x - 2, y - 2, z - 2, 4);
    for (let tz = (z - 2) >> TILE_SHIFT; tz <= (z + 1) >> TILE_SHIFT; tz++) {
      for (let ty = (y - 2) >> TILE_SHIFT; ty <= (y + 1) >> TILE_SHIFT; ty++) {
        for (let tx = (x - 2) >> TILE_SHIFT; tx <= (x + 1) >> TILE_SHIFT; tx++) {
          const box = getOrInsert(tiles, `${tx},${ty},${tz}`, () => new CellBox());
          const within = (at: number, tile: number): number =>
            Math.min(Math.max(at, tile << TILE_SHIFT), ((tile + 1) << TILE_SHIFT) - 1);
          box.include(within(x - 2, tx), within(y - 2, ty), within(z - 2, tz));
          box.include(within(x + 1, tx), within(y + 1, ty), within(z + 1, tz));
        }
      }
    }
  }
  const isSmall = tiles.size > 1 && all.max.every((high, axis) => high - all.min[axis] <= 1.5 * 2 ** TILE_SHIFT);
  return isSmall ? [all] : tiles.values();
}

export class Pyramid {
  readonly blocks = new Arena();
  topLevel = 0;
  /** From level 2 to the one above the top: the blocks that have had seeds. */
  readonly #lattices: Map<string, { at: Vec3; lattice: Lattice }>[] = [];

  /** `latticeOf` gives that of a chunk, which is a block of level 1, or nothing if the chunk is empty. */
  constructor(
    private readonly table: BlockTable,
    private readonly latticeOf: (cx: number, cy: number, cz: number) => Lattice | undefined,
  ) {}

  /** Follows changes to some chunks. Levels are added up to `topLevel`, and never taken away. */
  update(chunks: Iterable<Vec3>, topLevel: number): void {
    let changed = chunks;
    for (let level = 1; level <= Math.max(topLevel, this.topLevel); level++) {
      if (level > Math.max(this.topLevel, 1)) changed = Array.from(this.#lattices[level].values(), ({ at }) => at);
      this.#lattices[level + 1] ??= new Map();
      const above = new Set<Vec3>();
      for (const tile of tilesAround(changed)) this.#compute(level, tile, above);
      changed = above;
    }
    this.topLevel = Math.max(topLevel, this.topLevel);
  }

  /** Adds to `above` the blocks of the next level whose seeds change. */
  #compute(level: number, { min, max }: CellBox, above: Set<Vec3>): void {
    // The corners of the blocks, and one block's width around them.
    const size = perAxis((axis) => 4 * (max[axis] - min[axis]) + 9);
    const signs = new Int8Array(size[0] * size[1] * size[2]).fill(1);
    closest.reset(size);
    for (let z = 0; z < size[2]; z += 4) {
      for (let y = 0; y < size[1]; y += 4) {
        for (let x = 0; x < size[0]; x += 4) {
          const [bx, by, bz] = [min[0] - 1 + x / 4, min[1] - 1 + y / 4, min[2] - 1 + z / 4];
          const lattice =
            level > 1 ? this.#lattices[level].get(`${bx},${by},${bz}`)?.lattice : this.latticeOf(bx, by, bz);
          if (lattice) seedBlock(lattice, x, y, z, signs);
        }
      }
    }
    closest.spread(4);
    for (let bz = min[2]; bz < max[2]; bz++) {
      for (let by = min[1]; by < max[1]; by++) {
        for (let bx = min[0]; bx < max[0]; bx++) {
          const corner: Vec3 = [4 * (bx - min[0] + 1), 4 * (by - min[1] + 1), 4 * (bz - min[2] + 1)];
          const isNear = measureBlock(corner, signs);
          if (this.#store(level, bx, by, bz, isNear)) this.#seedAbove(level, [bx, by, bz], corner, above);
        }
      }
    }
  }

  /** Stores `samples`, or removes the block. Returns false if there was none before either. */
  #store(level: number, x: number, y: number, z: number, isNear: boolean): boolean {
    const { table, blocks } = this;
    const old = table.get(level, x, y, z);
    if (!isNear && old === 0) return false;
    const address = isNear ? old || blocks.allocate(BLOCK_WORDS) : 0;
    if (isNear) {
      blocks.buffer.words.set(sampleWords, address);
      blocks.buffer.touch(address, address + BLOCK_WORDS);
    } else blocks.free(old, BLOCK_WORDS);
    if (address !== old) table.set(level, x, y, z, address);
    return true;
  }

  /** Every other point of a block is one of the next level's. */
  #seedAbove(level: number, block: Vec3, [x, y, z]: Vec3, above: Set<Vec3>): void {
    const [at, lattices] = [perAxis((axis) => block[axis] >> 1), this.#lattices[level + 1]];
    let parent = lattices.get(at.join());
    for (let point = 0; point < 8; point++) {
      const [i, j, k] = [point & 1, (point >> 1) & 1, point >> 2];
      const isFound = closest.read(x + 2 * i, y + 2 * j, z + 2 * k, seed);
      for (let axis = 0; axis < 3; axis++) seed[axis] /= 2;
      seed[FLAGS] = SEEDED;
      if (!isFound || seed[0] ** 2 + seed[1] ** 2 + seed[2] ** 2 > SEED_REACH ** 2) seed.fill(0);
      if (!parent && seed[FLAGS] === 0) continue;
      parent ??= getOrInsert(lattices, at.join(), () => ({ at, lattice: new Float32Array(LATTICE_NUMBERS) }));
      const { lattice } = parent;
      const place =
        POINT_NUMBERS * (2 * (block[0] & 1) + i + 4 * (2 * (block[1] & 1) + j) + 16 * (2 * (block[2] & 1) + k));
      if (seed.every((value, index) => Math.abs(value - lattice[place + index]) < ROUNDING)) continue;
      lattice.set(seed, place);
      above.add(parent.at);
    }
  }
}

function seedBlock(lattice: Lattice, west: number, bottom: number, north: number, signs: Int8Array): void {
  const [width, height, depth] = closest.size;
  for (let point = 0; point < 64; point++) {
    const x = west + (point & 3);
    const y = bottom + ((point >> 2) & 3);
    const z = north + (point >> 4);
    if (x >= width || y >= height || z >= depth) continue;
    const flags = lattice[POINT_NUMBERS * point + FLAGS];
    if (flags & INSIDE) signs[x + width * (y + height * z)] = -1;
    if (flags & SEEDED) closest.seed(x, y, z, lattice, POINT_NUMBERS * point);
  }
}

/** Fills `samples`, and returns whether any is within reach of the surface. */
function measureBlock([west, bottom, north]: Vec3, signs: Int8Array): boolean {
  const [width, height] = closest.size;
  let least: number = REACH;
  for (let z = north, at = 0; z <= north + 4; z++) {
    for (let y = bottom; y <= bottom + 4; y++) {
      for (let x = west; x <= west + 4; x++) {
        const distance = closest.measure(x, y, z);
        least = Math.min(least, distance);
        samples[at++] = (signs[x + width * (y + height * z)] * SNORM * distance) / REACH;
      }
    }
  }
  return least < REACH;
}
