import { type Arena, MAX_BLOCK_WORDS } from './arena.ts';
import { BRICK_PALETTE, cellOffset, countBits, hasBit, lowestBit, MAX_MATERIAL, rankOf } from './layout.ts';
import { Nodes } from './nodes.ts';
import type { Patterns } from './patterns.ts';

const bitsForPalette = (length: number): number => (length > 16 ? 8 : length > 4 ? 4 : length > 2 ? 2 : length - 1);
const indicesOffset = (paletteLength: number): number => BRICK_PALETTE + 1 + (paletteLength >> 1);

/** The 4³ bricks of one world, palette-packed and stored once each. */
export class Bricks extends Nodes {
  /** No brick has ever held a higher material. */
  highestMaterial = 0;
  readonly #arena: Arena;
  readonly #record = new Uint32Array(MAX_BLOCK_WORDS);
  readonly #palette = new Uint16Array(64);
  readonly #indices = new Uint8Array(64);
  /** Where each material was last put in a palette, by its low bits. A stale or shared entry only costs a search. */
  readonly #hints = new Uint8Array(1024);

  constructor(arena: Arena, patterns: Patterns) {
    super(arena, patterns, 0);
    this.#arena = arena;
  }

  /** Stores the brick whose corner is at `corner` in a chunk's cells. It must have a solid cell. */
  encode(cells: Uint16Array, corner: number): number {
    const record = this.#record;
    const palette = this.#palette;
    const indices = this.#indices;
    let paletteLength = 0;
    let solids = 0;
    let previous = 0;
    let index = 0;
    for (let half = 0; half < 2; half++) {
      let mask = 0;
      for (let row = 0; row < 32; row += 4) {
        const start = corner + cellOffset(32 * half + row);
        for (let x = 0; x < 4; x++) {
          const material = cells[start + x];
          if (material === 0) continue;
          if (material !== previous) {
            previous = material;
            index = this.#placeInPalette(material, paletteLength);
            if (index === paletteLength) paletteLength++;
          }
          mask |= 1 << (row + x);
          indices[solids++] = index;
        }
      }
      record[half] = mask;
    }

    const bits = bitsForPalette(paletteLength);
    let length = BRICK_PALETTE;
    record[length++] = paletteLength | (bits << 8) | (palette[0] << 16);
    for (let entry = 1; entry < paletteLength; entry += 2) {
      record[length++] = palette[entry] | (entry + 1 < paletteLength ? palette[entry + 1] << 16 : 0);
    }
    for (let solid = 0; bits > 0 && solid < solids; ) {
      let word = 0;
      for (let shift = 0; shift < 32 && solid < solids; shift += bits) word |= indices[solid++] << shift;
      record[length++] = word;
    }
    return this.intern(record, length);
  }

  /** Writes a brick's solid cells into a chunk's cells, and leaves the others as they are. */
  decode(brick: number, cells: Uint16Array, corner: number): void {
    const { words } = this.#arena.buffer;
    const header = words[brick + BRICK_PALETTE];
    const bits = (header >> 8) & 255;
    const indices = brick + indicesOffset(header & 255);
    let position = 0;
    for (let half = 0; half < 2; half++) {
      for (let mask = words[brick + half] | 0; mask !== 0; mask &= mask - 1, position += bits) {
        const bit = 32 * half + lowestBit(mask);
        const index = bits && (words[indices + (position >> 5)] >>> position) & ~(-1 << bits);
        cells[corner + cellOffset(bit)] = this.paletteEntry(brick, index);
      }
    }
  }

  materialAt(brick: number, bit: number): number {
    const { words } = this.#arena.buffer;
    if (!hasBit(words, brick, bit)) return 0;
    const header = words[brick + BRICK_PALETTE];
    const bits = (header >> 8) & 255;
    if (bits === 0) return header >>> 16;
    const position = bits * rankOf(words, brick, bit);
    const word = words[brick + indicesOffset(header & 255) + (position >> 5)];
    return this.paletteEntry(brick, (word >>> position) & ~(-1 << bits));
  }

  paletteLength(brick: number): number {
    return this.#arena.buffer.words[brick + BRICK_PALETTE] & 255;
  }

  paletteEntry(brick: number, index: number): number {
    const halfword = index + 1;
    return (this.#arena.buffer.words[brick + BRICK_PALETTE + (halfword >> 1)] >>> (halfword << 4)) & MAX_MATERIAL;
  }

  solidCount(brick: number): number {
    const { words } = this.#arena.buffer;
    return countBits(words[brick]) + countBits(words[brick + 1]);
  }

  /** Stores a brick that is full of one material. */
  encodeFull(material: number): number {
    const record = this.#record;
    record[0] = record[1] = 0xffffffff;
    record[BRICK_PALETTE] = 1 | (material << 16);
    return this.intern(record, BRICK_PALETTE + 1);
  }

  /** Finds a material among the palette's first `length` entries, or puts it after them. */
  #placeInPalette(material: number, length: number): number {
    const palette = this.#palette;
    const hint = this.#hints[material & 1023];
    if (hint < length && palette[hint] === material) return hint;
    let index = 0;
    while (index < length && palette[index] !== material) index++;
    palette[index] = material;
    this.#hints[material & 1023] = index;
    if (material > this.highestMaterial) this.highestMaterial = material;
    return index;
  }
}
