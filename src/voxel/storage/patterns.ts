// A pattern tells a ray what each of the 64 children of a chunk or brick is, in one halfword. It depends only on which
// children are there, so a world has far fewer patterns than records, and most edits find theirs already made.
import type { Arena } from './arena.ts';
import { CHILD_LISTED, CHILD_SOLID, PATTERN_BEFORE_RECORD } from './layout.ts';
import { RecordSet } from './record-set.ts';

const TABLE_WORDS = 32;
const KEY_WORDS = 4;

/** For a range of children along an axis, at index first + 4 · last: their bits in one word of a mask. */
const rangeBits = (stride: number, repeat: number, skipped = 0): Int32Array =>
  Int32Array.from({ length: 16 }, (_, range) => {
    let bits = 0;
    for (let at = Math.max(range & 3, skipped); at <= range >> 2 && stride * (at - skipped) < 32; at++) {
      bits |= repeat << (stride * (at - skipped));
    }
    return bits;
  });

/** Stores the patterns of one world's records. */
export class Patterns {
  readonly #arena: Arena;
  readonly #records: RecordSet;
  readonly #key = new Uint32Array(KEY_WORDS);
  readonly #children = new Uint16Array(64);
  readonly #worths = new Float32Array(64);
  readonly #columns = rangeBits(1, 0x11111111);
  readonly #rows = rangeBits(4, 0x000f000f);
  readonly #lowLayers = rangeBits(16, 0xffff);
  readonly #highLayers = rangeBits(16, 0xffff, 2);

  constructor(arena: Arena) {
    this.#arena = arena;
    this.#records = new RecordSet(arena, TABLE_WORDS);
  }

  get indexBytes(): number {
    return this.#records.indexBytes;
  }

  /** Gives a new record its pattern. Its mask of non-empty children comes first, and that of listed ones at `listed`. */
  attach(record: number, listed: number): void {
    const { buffer } = this.#arena;
    const key = this.#key;
    for (let half = 0; half < 2; half++) {
      key[half] = buffer.words[record + half];
      key[2 + half] = buffer.words[record + listed + half];
    }
    const pattern = this.#records.intern(key, KEY_WORDS);
    const table = pattern - 1 - TABLE_WORDS;
    if (this.#records.hasOneReference(pattern)) this.#describe(table);
    buffer.words[record - PATTERN_BEFORE_RECORD] = table;
  }

  /** Call it before the record is freed. */
  detach(record: number): void {
    this.#records.release(this.#arena.buffer.words[record - PATTERN_BEFORE_RECORD] + TABLE_WORDS + 1);
  }

  #describe(table: number): void {
    const key = this.#key;
    const children = this.#children;
    const worths = this.#worths.fill(0);
    for (let bit = 0, rank = 0; bit < 64; bit++) {
      if ((key[2 + (bit >> 5)] >>> bit) & 1) children[bit] = CHILD_SOLID | CHILD_LISTED | rank++;
      else if ((key[bit >> 5] >>> bit) & 1) children[bit] = CHILD_SOLID;
      else if (worths[bit] === 0) this.#growBox(bit);
    }
    const { words } = this.#arena.buffer;
    for (let bit = 0; bit < TABLE_WORDS; bit++) words[table + bit] = children[bit] | (children[bit + 32] << 16);
  }

  /** Grows an empty box from a child, a side at a time, and gives it to each child in it that has no better one. */
  #growBox(bit: number): void {
    let x = 5 * (bit & 3);
    let z = 5 * ((bit >> 2) & 3);
    let y = 5 * (bit >> 4);
    for (let before = -1; before !== x + 16 * z + 256 * y; ) {
      before = x + 16 * z + 256 * y;
      if (x < 12 && this.#isEmpty(x + 4, y, z)) x += 4;
      if (x & 3 && this.#isEmpty(x - 1, y, z)) x--;
      if (z < 12 && this.#isEmpty(x, y, z + 4)) z += 4;
      if (z & 3 && this.#isEmpty(x, y, z - 1)) z--;
      if (y < 12 && this.#isEmpty(x, y + 4, z)) y += 4;
      if (y & 3 && this.#isEmpty(x, y - 1, z)) y--;
    }
    const gaps = (x | (y << 4) | (z << 8)) ^ 0xccc;
    const worth = 1 / (1 / sideOf(x) + 0.5 / sideOf(y) + 1 / sideOf(z));
    const layer = this.#columns[x] & this.#rows[z];
    for (let half = 0; half < 2; half++) {
      for (let bits = layer & (half ? this.#highLayers : this.#lowLayers)[y]; bits !== 0; bits &= bits - 1) {
        const child = 32 * half + 31 - Math.clz32(bits & -bits);
        if (worth <= this.#worths[child]) continue;
        this.#worths[child] = worth;
        this.#children[child] = gaps;
      }
    }
  }

  #isEmpty(x: number, y: number, z: number): boolean {
    const solid = (this.#key[0] & this.#lowLayers[y]) | (this.#key[1] & this.#highLayers[y]);
    return (solid & this.#columns[x] & this.#rows[z]) === 0;
  }
}

const sideOf = (range: number): number => (range >> 2) - (range & 3) + 1;
