import { ChunkMap } from './chunk-map.ts';
import { CHUNK_CELLS } from './layout.ts';

/** A loop over cells shows itself by this many changes in a row to one chunk. */
const RUN_TO_OPEN = 4;
/** 16 MiB of cells. */
const MOST_OPEN = 2048;

/** Chunks that are being changed cell by cell, kept unpacked so that each is packed once and not at every change. */
export class OpenChunks {
  /** One more than each chunk's place in `#cells`. */
  #places = new ChunkMap();
  #cells: Uint16Array[] = [];
  readonly #last = [0, 0, 0];
  #run = 0;

  get isEmpty(): boolean {
    return this.#cells.length === 0;
  }

  get isFull(): boolean {
    return this.#cells.length === MOST_OPEN;
  }

  find(cx: number, cy: number, cz: number): Uint16Array | undefined {
    const place = this.isEmpty ? 0 : this.#places.get(cx, cy, cz);
    return place === 0 ? undefined : this.#cells[place - 1];
  }

  /** Counts a change to a chunk that is not open, and returns whether more are likely to follow. */
  isWorthOpening(cx: number, cy: number, cz: number): boolean {
    const last = this.#last;
    this.#run = last[0] === cx && last[1] === cy && last[2] === cz ? this.#run + 1 : 1;
    last[0] = cx;
    last[1] = cy;
    last[2] = cz;
    return this.#run >= RUN_TO_OPEN;
  }

  /** Returns the chunk's array, for the caller to fill. */
  open(cx: number, cy: number, cz: number): Uint16Array {
    const cells = new Uint16Array(CHUNK_CELLS);
    this.#places.set(cx, cy, cz, this.#cells.push(cells));
    return cells;
  }

  /** Hands over every chunk. None is open any more by the first call of `store`. */
  close(store: (cx: number, cy: number, cz: number, cells: Uint16Array) => void): void {
    const [places, all] = [this.#places, this.#cells];
    this.#places = new ChunkMap();
    this.#cells = [];
    this.#run = 0;
    places.visit((cx, cy, cz, place) => store(cx, cy, cz, all[place - 1]));
  }
}
