import { BRICK_WORDS, distanceOfLevel, levelOfDistance, MOST_CHUNK_WORDS, SAMPLE_CHUNK } from '../../samples/layout.ts';
import type { CellBox } from '../../voxel/storage/cell-box.ts';
import type { StoredChunks } from '../../voxel/storage/chunk-store.ts';
import {
  CHUNK_CELLS,
  childBit,
  countBits,
  EMPTY_CHUNK,
  hasBit,
  lowestBit,
  rankOf,
} from '../../voxel/storage/layout.ts';
import { Arena, RecordSet } from '../../voxel/storage/record-set.ts';
import { chunkKernels } from './chunk-kernels.ts';
import { ChunkJob } from './job.ts';

/** A chunk's samples, in the order of `readChunk`. */
export interface Samples {
  /** In cells, negative inside. They are kept between ±BAND. */
  readonly distances: Float32Array;
  /** 0 outside. */
  readonly materials: Uint32Array;
}

const { LISTED, SOLID, PAINTED, FILL, PLANES, COUNT, COLUMNS, LAYERS, BRICKS } = SAMPLE_CHUNK;

const maskCount = (words: Uint32Array, mask: number): number => countBits(words[mask]) + countBits(words[mask + 1]);

/** The samples of a world's 16³ chunks. Methods that return a chunk also hand over a reference to it. */
export class SampleChunks implements StoredChunks {
  readonly arena = new Arena(MOST_CHUNK_WORDS + 1);
  highestMaterial = 0;
  readonly #records = new RecordSet(this.arena, 0);

  get bytes(): number {
    return this.arena.buffer.words.byteLength + this.#records.indexBytes;
  }

  /** Where host kernels find a chunk, until the next one is stored. */
  heapAddress(chunk: number): number {
    return chunk === EMPTY_CHUNK ? 0 : this.arena.buffer.wordAddress + chunk;
  }

  /** The arrays are shared, and last until any chunk is next read. They may be changed and given to `encode`. */
  decode(chunk: number): Samples {
    const kernels = chunkKernels();
    kernels.job[ChunkJob.offsets.chunk] = this.heapAddress(chunk);
    kernels.expandChunk(1);
    return kernels;
  }

  /** `decode` without the materials. */
  distancesOf(chunk: number): Float32Array {
    const kernels = chunkKernels();
    kernels.job[ChunkJob.offsets.chunk] = this.heapAddress(chunk);
    kernels.expandDistances(1);
    return kernels.distances;
  }

  /** `materials` is an index for each sample, or one for all. */
  encode(distances: ArrayLike<number>, materials: ArrayLike<number> | number): number {
    const kernels = chunkKernels();
    if (distances !== kernels.distances) kernels.distances.set(distances);
    if (typeof materials !== 'number' && materials !== kernels.materials) kernels.materials.set(materials);
    kernels.job[ChunkJob.offsets.material] = typeof materials === 'number' ? materials : 0;
    kernels.compressChunk(1);
    return this.storePacked();
  }

  /** Fills an array of `SAMPLE_VALUES`. */
  readValues(chunk: number, values: Uint16Array): void {
    const { distances, materials } = this.decode(chunk);
    for (let at = 0; at < CHUNK_CELLS; at++) values[at] = levelOfDistance(distances[at]);
    values.set(materials, CHUNK_CELLS);
  }

  fromValues(values: Uint16Array): number {
    const { distances } = chunkKernels();
    for (let at = 0; at < CHUNK_CELLS; at++) distances[at] = distanceOfLevel(values[at]);
    return this.encode(distances, values.subarray(CHUNK_CELLS));
  }

  /** Whether any sample of a chunk is within the band, or any of the brick that holds (x, y, z). */
  isNearSurface(chunk: number, x?: number, y = 0, z = 0): boolean {
    if (chunk === EMPTY_CHUNK) return false;
    const { words } = this.arena.buffer;
    return x === undefined
      ? maskCount(words, chunk + LISTED) > 0
      : hasBit(words, chunk + LISTED, childBit(x >> 2, y >> 2, z >> 2));
  }

  /** Stores the record that a kernel has just packed. Knowing the `highest` index that is new in it spares a search. */
  storePacked(highest?: number): number {
    const { record } = chunkKernels();
    const length = record[LAYERS] >>> 16;
    if (length === 0) return EMPTY_CHUNK;
    const chunk = this.#records.intern(record, 0, length);
    if (highest !== undefined) this.highestMaterial = Math.max(this.highestMaterial, highest);
    else if ((record[FILL] | record[PLANES]) > this.highestMaterial) {
      this.visitMaterials(chunk, (index) => {
        this.highestMaterial = Math.max(this.highestMaterial, index);
      });
    }
    return chunk;
  }

  /** Stores a chunk of another world. */
  copyOf(other: SampleChunks, chunk: number): number {
    chunkKernels().record.set(other.arena.buffer.words.subarray(chunk, chunk + other.#records.lengthOf(chunk)));
    return this.storePacked();
  }

  filledWith(material: number): number {
    if (material === 0) return EMPTY_CHUNK;
    chunkKernels().record.set([0, 0, -1, -1, 0, 0, material, 0, CHUNK_CELLS, -1, 0xffff | (BRICKS << 16), 0]);
    return this.storePacked();
  }

  /** The material of a chunk that is all one and has no surface near; 0 if it is empty, and otherwise undefined. */
  uniformMaterial(chunk: number): number | undefined {
    if (chunk === EMPTY_CHUNK) return 0;
    const { words } = this.arena.buffer;
    return words[chunk + COUNT] === CHUNK_CELLS && words[chunk + LAYERS] >>> 16 === BRICKS
      ? words[chunk + FILL]
      : undefined;
  }

  /** The material of all that is inside, or undefined if they differ. */
  soleMaterial(chunk: number): number | undefined {
    const { words } = this.arena.buffer;
    return words[chunk + PLANES] === 0 ? words[chunk + FILL] : undefined;
  }

  /** One of the materials of a chunk that has samples inside. */
  fillMaterial(chunk: number): number {
    return this.arena.buffer.words[chunk + FILL];
  }

  /** Only the low four bits of each coordinate count. */
  levelAt(chunk: number, x: number, y: number, z: number): number {
    if (chunk === EMPTY_CHUNK) return 255;
    const { words } = this.arena.buffer;
    const brick = childBit(x >> 2, y >> 2, z >> 2);
    if (!hasBit(words, chunk + LISTED, brick)) return hasBit(words, chunk + SOLID, brick) ? 0 : 255;
    const bit = childBit(x, y, z);
    return (
      (words[chunk + BRICKS + BRICK_WORDS * rankOf(words, chunk + LISTED, brick) + (bit >> 2)] >>> (8 * bit)) & 255
    );
  }

  /** 0 for a sample that is outside. */
  materialAt(chunk: number, x: number, y: number, z: number): number {
    if (this.levelAt(chunk, x, y, z) > 127) return 0;
    const { words } = this.arena.buffer;
    const brick = childBit(x >> 2, y >> 2, z >> 2);
    let index = words[chunk + FILL];
    if (!hasBit(words, chunk + PAINTED, brick)) return index;
    let planes = words[chunk + PLANES];
    let mask = chunk + BRICKS + BRICK_WORDS * maskCount(words, chunk + LISTED);
    for (mask += 2 * countBits(planes) * rankOf(words, chunk + PAINTED, brick); planes !== 0; mask += 2) {
      if (hasBit(words, mask, childBit(x, y, z))) index ^= planes & -planes;
      planes &= planes - 1;
    }
    return index;
  }

  visitMaterials(chunk: number, visit: (material: number) => void): void {
    if (this.solidCount(chunk) === 0) return;
    const { words } = this.arena.buffer;
    const [fill, planes] = [words[chunk + FILL], words[chunk + PLANES]];
    /** Halves a set of samples by each plane in turn, which is far quicker than reading each. */
    const split = (samples: number, index: number, rest: number, mask: number): void => {
      if (samples === 0) return;
      if (rest === 0) {
        visit(index);
        return;
      }
      split(samples & ~words[mask], index, rest & (rest - 1), mask + 2);
      split(samples & words[mask], index ^ (rest & -rest), rest & (rest - 1), mask + 2);
    };
    visit(fill);
    const first = chunk + BRICKS + BRICK_WORDS * maskCount(words, chunk + LISTED);
    for (let half = 0; half < 2 * maskCount(words, chunk + PAINTED); half++) {
      split(-1, fill, planes, first + (half & ~1) * countBits(planes) + (half & 1));
    }
  }

  solidCount(chunk: number): number {
    return chunk === EMPTY_CHUNK ? 0 : this.arena.buffer.words[chunk + COUNT];
  }

  include(box: CellBox, cx: number, cy: number, cz: number, chunk: number): void {
    if (this.solidCount(chunk) === 0) return;
    const { words } = this.arena.buffer;
    const [x, y, z] = [words[chunk + COLUMNS] & 0xffff, words[chunk + LAYERS] & 0xffff, words[chunk + COLUMNS] >>> 16];
    box.include(16 * cx + lowestBit(x), 16 * cy + lowestBit(y), 16 * cz + lowestBit(z));
    box.include(16 * cx + 31 - Math.clz32(x), 16 * cy + 31 - Math.clz32(y), 16 * cz + 31 - Math.clz32(z));
  }

  bytesOf(chunk: number): number {
    return chunk === EMPTY_CHUNK ? 0 : 4 * (this.#records.lengthOf(chunk) + 1);
  }

  /** Where `current` has other strokes too, it gains or loses just the solid that lies between `from` and `to`. */
  merge(current: number, from: number, to: number): number {
    const [before, after] = [from, to].map((chunk) => {
      const { distances, materials } = this.decode(chunk);
      return { distances: distances.slice(), materials: materials.slice() };
    });
    const { distances, materials } = this.decode(current);
    for (let at = 0; at < CHUNK_CELLS; at++) {
      const was = before.distances[at];
      const aim = after.distances[at];
      if (distances[at] === was) distances[at] = aim;
      else if (aim < was) distances[at] = Math.min(distances[at], Math.max(aim, -was));
      else if (aim > was) distances[at] = Math.max(distances[at], Math.min(aim, -was));
      if (before.materials[at] !== after.materials[at] || materials[at] === 0)
        materials[at] = after.materials[at] || materials[at];
    }
    return this.encode(distances, materials);
  }

  retain(chunk: number): number {
    return chunk === EMPTY_CHUNK ? chunk : this.#records.retain(chunk);
  }

  release(chunk: number): void {
    if (chunk !== EMPTY_CHUNK) this.#records.release(chunk);
  }
}
