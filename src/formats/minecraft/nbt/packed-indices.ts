import { IsolithError } from '../../../base/errors.ts';

export const badIndex = (index: number): IsolithError =>
  new IsolithError(`The blocks are damaged: entry ${index} is not in the palette.`);

/**
 * Palette indices packed into longs, from each long's low bits up. They run on from one long into the next in
 * litematics and before Minecraft 1.16; later, each long is padded. Where the two differ, so does the array's length.
 */
export class PackedIndices {
  readonly #longs: DataView;
  readonly #palette: Uint16Array;
  readonly #bits: number;
  /** How many bits of each long hold indices. */
  readonly #usedBits: number;
  #byte = 0;
  #bit = 0;

  constructor(longs: DataView, count: number, palette: Uint16Array, leastBits: number) {
    const bits = Math.max(leastBits, 32 - Math.clz32(Math.max(palette.length - 1, 0)));
    const perPaddedLong = Math.floor(64 / bits);
    const length = longs.byteLength / 8;
    const isSpanning = length === Math.ceil((count * bits) / 64);
    if (!isSpanning && length !== Math.ceil(count / perPaddedLong)) {
      throw new IsolithError(`The blocks are damaged: ${length} longs do not hold ${count} indices of ${bits} bits.`);
    }
    this.#longs = longs;
    this.#palette = palette;
    this.#bits = bits;
    this.#usedBits = isSpanning ? 64 : perPaddedLong * bits;
  }

  /** Fills `out` with the palette's entries for the next indices. */
  read(out: Uint16Array): void {
    const longs = this.#longs;
    const palette = this.#palette;
    const bits = this.#bits;
    const usedBits = this.#usedBits;
    const mask = (1 << bits) - 1;
    let byte = this.#byte;
    let bit = this.#bit;
    for (let at = 0; at < out.length; ) {
      const high = longs.getInt32(byte);
      const low = longs.getInt32(byte + 4);
      for (; bit < usedBits && at < out.length; bit += bits, at++) {
        // Shifts wrap at 32, so each of these takes `bit` within its own word.
        let index = bit < 32 ? (low >>> bit) | ((high << 1) << ~bit) : high >>> bit;
        if (bit + bits > 64) index |= longs.getInt32(byte + 12) << -bit;
        index &= mask;
        if (index >= palette.length) throw badIndex(index);
        out[at] = palette[index];
      }
      if (bit >= usedBits) {
        bit -= usedBits;
        byte += 8;
      }
    }
    this.#byte = byte;
    this.#bit = bit;
  }
}
