import { CHUNK_CELLS, CHUNK_SIZE } from '../storage/layout.ts';
import type { VoxelWorld } from '../world.ts';
import { LAYER_CELLS, TerrainColumn, type TerrainGenerator } from './column.ts';
import type { TerrainSettings } from './settings.ts';

/** Terrain is generated in tiles of 4 × 4 columns. A tile of level n has cells that are 2ⁿ wide. */
export const TILE_CHUNKS = 4;
export const TILE_SIDE = TILE_CHUNKS * CHUNK_SIZE;

export interface TileAddress {
  readonly level: number;
  readonly x: number;
  readonly z: number;
}

/** The chunks of a tile that are not empty, in a form that moves between threads without a copy. */
export interface TileCells {
  /** Four numbers a chunk: its coordinates, then the index that fills it, or MIXED. */
  readonly chunks: Int32Array;
  /** The cells of the mixed chunks, one after another. */
  readonly cells: Uint16Array;
}

const MIXED = -1;

/** The first cell, and the one after the last, along an axis that has `length` cells. */
export const extentOf = (length: number): [number, number] => [-(length >> 1), length - (length >> 1)];

/** Runs a generator over tiles, on whichever thread it was made. */
export class TileMaker {
  readonly #settings: Required<TerrainSettings>;
  readonly #generator: TerrainGenerator;
  readonly #columns: TerrainColumn[] = [];
  #mixed?: Uint16Array;

  constructor(settings: Required<TerrainSettings>, generator: TerrainGenerator) {
    this.#settings = settings;
    this.#generator = generator;
  }

  make({ level, x, z }: TileAddress): TileCells {
    const height = this.#settings.size[1];
    this.#columns[level] ??= new TerrainColumn(height, level);
    this.#mixed ??= new Uint16Array(TILE_CHUNKS ** 2 * Math.ceil(height / CHUNK_SIZE) * CHUNK_CELLS);
    const column = this.#columns[level];
    const pairs = new Int32Array(column.cells.buffer);
    const chunks: number[] = [];
    let end = 0;
    for (let cz = z * TILE_CHUNKS; cz < (z + 1) * TILE_CHUNKS; cz++) {
      for (let cx = x * TILE_CHUNKS; cx < (x + 1) * TILE_CHUNKS; cx++) {
        if (!this.#generate(column, cx, cz)) continue;
        for (let start = 0; start < column.cells.length; start += CHUNK_CELLS) {
          const index = uniformIndex(pairs, start / 2);
          if (index !== 0) chunks.push(cx, start / CHUNK_CELLS, cz, index);
          if (index !== MIXED) continue;
          this.#mixed.set(column.cells.subarray(start, start + CHUNK_CELLS), end);
          end += CHUNK_CELLS;
        }
      }
    }
    return { chunks: new Int32Array(chunks), cells: this.#mixed.slice(0, end) };
  }

  /** Returns false if the whole column lies outside the terrain. */
  #generate(column: TerrainColumn, cx: number, cz: number): boolean {
    const { size, endless } = this.#settings;
    column.x = cx * CHUNK_SIZE * column.cellWidth;
    column.z = cz * CHUNK_SIZE * column.cellWidth;
    const within = (start: number, length: number): number[] =>
      endless ? [0, CHUNK_SIZE] : extentOf(length).map((end) => end - start);
    const [[west, east], [north, south]] = [within(column.x, size[0]), within(column.z, size[2])];
    if (east <= 0 || south <= 0 || west >= CHUNK_SIZE || north >= CHUNK_SIZE) return false;
    column.cells.fill(0);
    this.#generator.generate(column);
    column.cells.fill(0, LAYER_CELLS * column.layerCount);
    for (let pillar = 0; pillar < LAYER_CELLS; pillar++) {
      const [i, k] = [pillar & 15, pillar >> 4];
      if (i < west || i >= east || k < north || k >= south) column.fillPillar(pillar, 0, column.layerCount, 0);
    }
    return true;
  }
}

/** Looks at a chunk's cells two at a time. */
function uniformIndex(pairs: Int32Array, start: number): number {
  const first = pairs[start];
  if (first >>> 16 !== (first & 0xffff)) return MIXED;
  for (let at = start; at < start + CHUNK_CELLS / 2; at += 4) {
    const differences =
      (pairs[at] ^ first) | (pairs[at + 1] ^ first) | (pairs[at + 2] ^ first) | (pairs[at + 3] ^ first);
    if (differences !== 0) return MIXED;
  }
  return first & 0xffff;
}

/** Stores a tile in a world, past any overriding methods. Returns the bytes that its chunks take there. */
export function putTile({ cells: store }: VoxelWorld, { chunks, cells }: TileCells): number {
  let bytes = 0;
  for (let at = 0, start = 0; at < chunks.length; at += 4) {
    const index = chunks[at + 3];
    const chunk =
      index === MIXED
        ? store.chunks.encode(cells.subarray(start, start + CHUNK_CELLS))
        : store.chunks.filledWith(index);
    if (index === MIXED) start += CHUNK_CELLS;
    bytes += store.chunks.bytesOf(chunk);
    store.put(chunks[at], chunks[at + 1], chunks[at + 2], chunk);
  }
  return bytes;
}

/** Empties all that `putTile` may have stored for a terrain of this height. */
export function clearTile({ cells: store }: VoxelWorld, { x, z }: TileAddress, height: number): void {
  for (let cy = 0; cy * CHUNK_SIZE < height; cy++) {
    for (let cz = z * TILE_CHUNKS; cz < (z + 1) * TILE_CHUNKS; cz++) {
      for (let cx = x * TILE_CHUNKS; cx < (x + 1) * TILE_CHUNKS; cx++) store.put(cx, cy, cz, 0);
    }
  }
}
