import { WORD } from '../field/step.ts';
import { CELL } from './layout.ts';

/** The tapes that the host writes at the start of a tree. */
export class TapeTable {
  /** Address 0 stays unused, so that it can mean none. */
  wordCount = 1;
  readonly #addresses = new Map<Uint32Array, number>();

  /** Returns the cell word that names a tape. The same array is stored once. */
  add(tape: Uint32Array): number {
    if (tape.length === 0) return CELL.EMPTY;
    tape[tape.length - 1] |= WORD.LAST;
    if (tape.length === 1) return tape[0];
    return CELL.TAPE + this.place(tape);
  }

  /** Stores any words as they are, and returns their address. */
  place(words: Uint32Array): number {
    const address = this.#addresses.get(words) ?? this.wordCount;
    this.#addresses.set(words, address);
    this.wordCount = Math.max(this.wordCount, address + words.length);
    return address;
  }

  words(): Uint32Array {
    const words = new Uint32Array(this.wordCount);
    for (const [tape, address] of this.#addresses) words.set(tape, address);
    return words;
  }
}
