import { TILE_SIDE } from '../terrain/tile.ts';

/** With this much memory, full detail reaches this far. The built-in land then needs about a third of it. */
const TYPICAL = { bytes: 128 * 2 ** 20, reach: 400 };
const LEAST_REACH = TILE_SIDE / 2;

/** How far full detail reaches. It draws in if the land is too intricate for the memory, and goes back out after. */
export class DetailBudget {
  /** Level n reaches to 2ⁿ times this distance. */
  reach: number;
  /** The memory that shown tiles take. */
  spent = 0;
  readonly #bytes: number;
  readonly #fullReach: number;

  constructor(mebibytes: number) {
    this.#bytes = mebibytes * 2 ** 20;
    this.#fullReach = (TYPICAL.reach + TILE_SIDE) * Math.sqrt(this.#bytes / TYPICAL.bytes) - TILE_SIDE;
    this.reach = this.#fullReach;
  }

  get isExceeded(): boolean {
    return this.spent > this.#bytes && this.reach > LEAST_REACH;
  }

  /** Returns whether the reach changed. `isComplete` says that every tile which it calls for is shown. */
  adjust(isComplete: boolean): boolean {
    const before = this.reach;
    if (this.isExceeded) this.reach = Math.max(LEAST_REACH, 0.85 * before);
    else if (isComplete && this.spent < 0.5 * this.#bytes) this.reach = Math.min(this.#fullReach, 1.1 * before);
    return this.reach !== before;
  }
}
