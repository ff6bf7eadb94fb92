import { IsolithError } from '../../../base/errors.ts';
import { inflate } from '../../../base/inflate.ts';
import { LIMITS } from '../../../base/limits.ts';
import { StateTable } from '../block-state.ts';
import { parseNbt } from '../nbt/parse.ts';
import { ifPresent, required } from '../nbt/tags.ts';
import { expandLz4Stream } from './lz4.ts';
import { REGION_SIDE } from './region.ts';
import { SECTION_CELLS, SectionReader } from './sections.ts';

export interface StoredChunk {
  /** In chunks. */
  readonly x: number;
  readonly z: number;
  readonly compression: number;
  readonly bytes: Uint8Array;
}

export interface Batch {
  readonly chunks: readonly StoredChunk[];
  /** Whether the region's place is known. If not, x and z are within the region, and each chunk tells the rest. */
  readonly isPlaced: boolean;
}

export interface DecodedBatch {
  /** The block states that the numbers in `sections` and `cells` stand for. */
  readonly states: readonly string[];
  /** Four numbers each: x, y and z in chunks, then the state of every cell, or MIXED for the next section in `cells`. */
  readonly sections: Int32Array;
  readonly cells: Uint16Array;
  readonly faults: readonly { x: number; z: number; reason: string }[];
}

export const MIXED = -1;

function expand({ compression, bytes }: StoredChunk): Uint8Array | Promise<Uint8Array> {
  if (compression === 1) return inflate(bytes, 'gzip', LIMITS.minecraftChunkBytes);
  if (compression === 2) return inflate(bytes, 'deflate', LIMITS.minecraftChunkBytes);
  if (compression === 3) return bytes;
  if (compression === 4) return expandLz4Stream(bytes, LIMITS.minecraftChunkBytes);
  throw new IsolithError(`Its compression, type ${compression}, is not one of the game's four.`);
}

/** Decodes chunks. One that is damaged adds a fault and none of its blocks. */
export default async function decodeBatch({ chunks, isPlaced }: Batch): Promise<DecodedBatch> {
  const table = new StateTable();
  const reader = new SectionReader(table);
  const sections: number[] = [];
  const faults = [];
  let cells = new Uint16Array(0);
  let cellCount = 0;

  function roomForSection(): Uint16Array {
    if (cellCount === cells.length) {
      const grown = new Uint16Array(Math.max(2 * cellCount, 10 * SECTION_CELLS * chunks.length));
      grown.set(cells);
      cells = grown;
    }
    cellCount += SECTION_CELLS;
    return cells.subarray(cellCount - SECTION_CELLS, cellCount);
  }

  for (const chunk of chunks) {
    const before = { sections: sections.length, cellCount };
    try {
      const root = parseNbt(await expand(chunk));
      const level = ifPresent(root, 'Level', 'compound') ?? root;
      const regionStart = (name: string): number => (isPlaced ? 0 : required(level, name, 'number') & -REGION_SIDE);
      for (const { y, blocks } of reader.sectionsOf(level)) {
        if (typeof blocks === 'function') blocks(roomForSection());
        const fill = typeof blocks === 'number' ? blocks : MIXED;
        sections.push(chunk.x + regionStart('xPos'), y, chunk.z + regionStart('zPos'), fill);
      }
    } catch (error) {
      if (!(error instanceof IsolithError)) throw error;
      faults.push({ x: chunk.x, z: chunk.z, reason: error.message });
      sections.length = before.sections;
      cellCount = before.cellCount;
    }
  }
  return { states: table.states, sections: Int32Array.from(sections), cells: cells.subarray(0, cellCount), faults };
}
