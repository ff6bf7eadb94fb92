import type { HostBuffer } from '../../device/host-buffer.ts';
import { perAxis, type Vec3 } from '../../math/vector.ts';
import { CellBox } from '../storage/cell-box.ts';
import type { CellStore } from '../storage/cell-store.ts';
import type { ChunkVisitor } from '../storage/chunk-map.ts';
import { EMPTY_CHUNK } from '../storage/chunks.ts';
import {
  FIRST_EMPTY_WORD,
  type GridWords,
  growBoxes,
  regionToGrow,
  SHRINK_COST,
  SMALLEST_BOXES,
  shrinkBoxes,
} from './empty-boxes.ts';

/**
 * A dense view of a box of a world's chunks, which is what rays walk through. It answers for the chunks of its core,
 * and also shows one more on every side, so that a ray can tell whether a body of glass ends at the core's edge.
 */
export class ChunkGrid implements GridWords {
  /** The coordinates of the first chunk. */
  readonly corner: Vec3;
  readonly size: Vec3;
  readonly words: Uint32Array;
  /** A box of cells around all that is solid in the core. It does not shrink. */
  readonly solid: CellBox;
  /** Where boxes may be smaller than they could be, and how much has been spent on edits since they were grown. */
  #stale = new CellBox();
  #spent = 0;
  /** Chunks that are about to stop being empty: x, y, z and the chunk. */
  #added: number[] = [];

  static wordCount(core: CellBox): number {
    return 2 * core.volume(1);
  }

  constructor(
    private readonly cells: CellStore,
    readonly core: CellBox,
    private readonly buffer: HostBuffer,
    /** Where the grid's words start in the buffer. */
    readonly offset: number,
  ) {
    this.corner = perAxis((axis) => core.min[axis] - 1);
    this.size = perAxis((axis) => core.side(axis) + 2);
    this.words = buffer.words.subarray(offset, offset + ChunkGrid.wordCount(core));
    this.#fill();
    this.solid = cells.boundsOf((visit) => this.#visitCore(visit));
    this.#stale.include(0, 0, 0);
    this.#stale.include(this.size[0] - 1, this.size[1] - 1, this.size[2] - 1);
    this.#grow();
  }

  touch(start: number, end: number): void {
    this.buffer.touch(this.offset + start, this.offset + end);
  }

  /** Takes note of a chunk's new contents, if the grid shows it. Call `settle` before tracing. */
  update(cx: number, cy: number, cz: number, chunk: number): void {
    const { corner, size } = this;
    const x = cx - corner[0];
    const y = cy - corner[1];
    const z = cz - corner[2];
    if (x < 0 || y < 0 || z < 0 || x >= size[0] || y >= size[1] || z >= size[2]) return;
    if (this.core.contains(cx, cy, cz)) this.cells.includeCells(this.solid, cx, cy, cz, chunk);
    const wasEmpty = this.words[this.indexOf(x, y, z)] >= FIRST_EMPTY_WORD;
    if (wasEmpty !== (chunk === EMPTY_CHUNK)) {
      this.#stale.include(x, y, z);
      this.#spent += SHRINK_COST;
    }
    if (!wasEmpty) this.#write(x, y, z, chunk);
    else if (chunk !== EMPTY_CHUNK) this.#added.push(x, y, z, chunk);
  }

  /** Makes the empty boxes right again. They are regrown once the edits have cost as much as that does. */
  settle(): void {
    if (this.#spent === 0) return;
    const regrow = this.#spent >= regionToGrow(this, this.#stale);
    const added = this.#added;
    for (let index = 0; index < added.length; index += 4) {
      this.#write(added[index], added[index + 1], added[index + 2], added[index + 3]);
      if (!regrow) shrinkBoxes(this, added[index], added[index + 1], added[index + 2]);
    }
    added.length = 0;
    if (regrow) this.#grow();
  }

  /** Where the word of a chunk is, counted from the corner. */
  indexOf(x: number, y: number, z: number): number {
    return x + this.size[0] * (z + this.size[2] * y);
  }

  #write(x: number, y: number, z: number, chunk: number): void {
    for (let index = this.indexOf(x, y, z); index < this.words.length; index += this.words.length / 2) {
      this.words[index] = chunk === EMPTY_CHUNK ? SMALLEST_BOXES : chunk;
      this.touch(index, index + 1);
    }
  }

  #fill(): void {
    const { corner, size, words } = this;
    const { map } = this.cells;
    let index = 0;
    for (let cy = corner[1]; cy < corner[1] + size[1]; cy++) {
      for (let cz = corner[2]; cz < corner[2] + size[2]; cz++) {
        for (let cx = corner[0]; cx < corner[0] + size[0]; cx++) words[index++] = map.get(cx, cy, cz) || SMALLEST_BOXES;
      }
    }
    words.copyWithin(index, 0, index);
    this.touch(0, words.length);
  }

  #visitCore(visit: ChunkVisitor): void {
    const { corner, size, words } = this;
    for (let y = 1; y < size[1] - 1; y++) {
      for (let z = 1; z < size[2] - 1; z++) {
        for (let x = 1, row = this.indexOf(0, y, z); x < size[0] - 1; x++) {
          if (words[row + x] < FIRST_EMPTY_WORD) visit(corner[0] + x, corner[1] + y, corner[2] + z, words[row + x]);
        }
      }
    }
  }

  #grow(): void {
    growBoxes(this, this.#stale);
    this.#stale = new CellBox();
    this.#spent = 0;
  }
}
