import { CellBox } from './cell-box.ts';
import { ChunkMap, type ChunkVisitor } from './chunk-map.ts';
import { Chunks, EMPTY_CHUNK } from './chunks.ts';
import { CHUNK_SIZE, hasBit, indexInChunk, lowestBit } from './layout.ts';
import { OpenChunks } from './open-chunks.ts';

/** Told of each change while both chunks can still be read. */
export type ChunkWatcher = (cx: number, cy: number, cz: number, before: number, after: number) => void;

/** The cells of a world. Coordinates are trusted here; `VoxelWorld` checks them. */
export class CellStore {
  chunks = new Chunks();
  /** Told of each change at once. */
  readonly watchers = new Set<ChunkWatcher>();
  /** Told of each change by the next `flush`, which lets runs of single cells be gathered. */
  readonly recorders = new Set<ChunkWatcher>();
  /** False during changes that journals and listeners must ignore. */
  isTracked = true;
  readonly #open = new OpenChunks();
  #map = new ChunkMap();
  #solidCount = 0;
  #version = 0;
  #bounds: CellBox | undefined;

  get map(): ChunkMap {
    this.flush();
    return this.#map;
  }

  get solidCount(): number {
    this.flush();
    return this.#solidCount;
  }

  get version(): number {
    this.flush();
    return this.#version;
  }

  /** Packs the chunks that `set` has left open. */
  flush(): void {
    if (!this.#open.isEmpty) this.#open.close((cx, cy, cz, cells) => this.put(cx, cy, cz, this.chunks.encode(cells)));
  }

  /** Puts a chunk in place, taking over the caller's reference to it. */
  put(cx: number, cy: number, cz: number, chunk: number): void {
    this.flush();
    this.#replace(cx, cy, cz, chunk);
  }

  materialAt(x: number, y: number, z: number): number {
    const open = this.#open.find(x >> 4, y >> 4, z >> 4);
    return open ? open[indexInChunk(x, y, z)] : this.chunks.materialAt(this.#map.get(x >> 4, y >> 4, z >> 4), x, y, z);
  }

  set(x: number, y: number, z: number, material: number): void {
    const cx = x >> 4;
    const cy = y >> 4;
    const cz = z >> 4;
    let open = this.#open.find(cx, cy, cz);
    if (!open) {
      const chunk = this.#map.get(cx, cy, cz);
      if (this.chunks.materialAt(chunk, x, y, z) === material) return;
      if (this.watchers.size > 0 || !this.#open.isWorthOpening(cx, cy, cz)) {
        this.#replace(cx, cy, cz, this.chunks.withCell(chunk, x, y, z, material));
        return;
      }
      if (this.#open.isFull) this.flush();
      open = this.#open.open(cx, cy, cz);
      this.chunks.decode(chunk, open);
    }
    open[indexInChunk(x, y, z)] = material;
  }

  /** Frees every chunk at once. Nobody is told: they find that `chunks` has been replaced. */
  clear(): void {
    this.#open.close(() => {});
    this.chunks.arena.buffer.dispose();
    this.chunks = new Chunks();
    this.#map = new ChunkMap();
    this.#solidCount = 0;
    this.#version++;
    this.#bounds = undefined;
  }

  /** The smallest box around the solid cells. */
  bounds(): CellBox {
    const { map } = this;
    this.#bounds ??= this.boundsOf((visit) => map.visit(visit));
    return this.#bounds;
  }

  /** The smallest box around the solid cells of the chunks that `each` visits. */
  boundsOf(each: (visit: ChunkVisitor) => void): CellBox {
    const box = new CellBox();
    each((cx, cy, cz) => box.include(cx, cy, cz));
    // The bounds reach into the outermost chunks at least, so only those need a closer look.
    for (let axis = 0; axis < 3; axis++) {
      box.min[axis] = 16 * box.min[axis] + 15;
      box.max[axis] = 16 * box.max[axis] - 15;
    }
    each((cx, cy, cz, chunk) => this.includeCells(box, cx, cy, cz, chunk));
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

  #replace(cx: number, cy: number, cz: number, chunk: number): void {
    const before = this.#map.get(cx, cy, cz);
    if (chunk !== before) {
      this.#map.set(cx, cy, cz, chunk);
      this.#solidCount += this.chunks.solidCount(chunk) - this.chunks.solidCount(before);
      this.#version++;
      // A chunk with a cell to spare on every side cannot have moved the bounds.
      if (!this.#bounds?.contains(16 * cx - 1, 16 * cy - 1, 16 * cz - 1, CHUNK_SIZE + 2)) this.#bounds = undefined;
      for (const recorder of this.recorders) recorder(cx, cy, cz, before, chunk);
      for (const watcher of this.watchers) watcher(cx, cy, cz, before, chunk);
    }
    this.chunks.release(before);
  }
}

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
