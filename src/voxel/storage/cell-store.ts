import { CellBox } from './cell-box.ts';
import { ChunkMap } from './chunk-map.ts';
import { Chunks, EMPTY_CHUNK } from './chunks.ts';
import { CHUNK_SIZE, hasBit } from './layout.ts';

/** Told of each change while both chunks can still be read. */
export type ChunkWatcher = (cx: number, cy: number, cz: number, before: number, after: number) => void;

/** The cells of a world. Coordinates are trusted here; `VoxelWorld` checks them. */
export class CellStore {
  chunks = new Chunks();
  map = new ChunkMap();
  readonly watchers = new Set<ChunkWatcher>();
  solidCount = 0;
  version = 0;
  /** False during changes that journals and listeners must ignore. */
  isTracked = true;
  #bounds: CellBox | undefined;

  /** Puts a chunk in place, taking over the caller's reference to it. */
  put(cx: number, cy: number, cz: number, chunk: number): void {
    const before = this.map.get(cx, cy, cz);
    if (chunk !== before) {
      this.map.set(cx, cy, cz, chunk);
      this.solidCount += this.chunks.solidCount(chunk) - this.chunks.solidCount(before);
      this.version++;
      // A chunk with a cell to spare on every side cannot have moved the bounds.
      if (!this.#bounds?.contains(16 * cx - 1, 16 * cy - 1, 16 * cz - 1, CHUNK_SIZE + 2)) this.#bounds = undefined;
      for (const watcher of this.watchers) watcher(cx, cy, cz, before, chunk);
    }
    this.chunks.release(before);
  }

  /** Frees every chunk at once. Watchers are not told: they find that `chunks` has been replaced. */
  clear(): void {
    this.chunks.arena.buffer.dispose();
    this.chunks = new Chunks();
    this.map = new ChunkMap();
    this.solidCount = 0;
    this.version++;
    this.#bounds = undefined;
  }

  materialAt(x: number, y: number, z: number): number {
    return this.chunks.materialAt(this.map.get(x >> 4, y >> 4, z >> 4), x, y, z);
  }

  /** The smallest box around the solid cells. */
  bounds(): CellBox {
    if (this.#bounds) return this.#bounds;
    const box = new CellBox();
    this.map.visit((cx, cy, cz, chunk) => this.includeCells(box, cx, cy, cz, chunk));
    this.#bounds = box;
    return box;
  }

  /** Grows a box to hold the solid cells of a chunk. */
  includeCells(box: CellBox, cx: number, cy: number, cz: number, chunk: number): void {
    if (chunk === EMPTY_CHUNK || box.contains(16 * cx, 16 * cy, 16 * cz, CHUNK_SIZE)) return;
    const { words } = this.chunks.arena.buffer;
    for (let bit = 0; bit < 64; bit++) {
      if (!hasBit(words, chunk, bit)) continue;
      const x = 16 * cx + 4 * (bit & 3);
      const y = 16 * cy + 4 * (bit >> 4);
      const z = 16 * cz + (bit & 12);
      if (box.contains(x, y, z, 4)) continue;
      const brick = this.chunks.partAt(chunk, bit);
      if (brick < 0) box.include(x, y, z, 4);
      else includeMask(box, x, y, z, words[brick], words[brick + 1]);
    }
  }
}

const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);
const highestBit = (word: number): number => 31 - Math.clz32(word);

/** Grows a box to hold the cells of a brick's mask, by folding the mask onto each axis. */
function includeMask(box: CellBox, x: number, y: number, z: number, low: number, high: number): void {
  const layers = low | high;
  const rows = (layers | (layers >>> 16)) & 0xffff;
  const columns = (rows | (rows >> 4) | (rows >> 8) | (rows >> 12)) & 15;
  const first = low ? lowestBit(low) : 32 + lowestBit(high);
  const last = high ? 32 + highestBit(high) : highestBit(low);
  box.include(x + lowestBit(columns), y + (first >> 4), z + (lowestBit(rows) >> 2));
  box.include(x + highestBit(columns), y + (last >> 4), z + (highestBit(rows) >> 2));
}
