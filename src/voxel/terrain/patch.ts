import { COLUMN_SIDE, type TerrainColumn } from './column.ts';

/** A patch reaches one pillar past the column on each side, for slopes. */
export const PATCH_SIDE = COLUMN_SIDE + 2;

/** Skipping every other cell that is wider than this would lose the peaks of mountains. */
const WIDEST_SKIPPED_CELL = 8;

/** Where a patch holds the value of the pillar at `i + 16 * k`. */
export const patchIndex = (pillar: number): number => (pillar & 15) + 1 + PATCH_SIDE * ((pillar >> 4) + 1);

/** A smooth function over a column's pillars, sampled sparsely and interpolated. Neighbouring columns agree. */
export class Patch {
  readonly values = new Float64Array(PATCH_SIDE * PATCH_SIDE);
  readonly #samples = new Float64Array((PATCH_SIDE + 1) * (PATCH_SIDE + 1));
  readonly field: (x: number, z: number) => number;
  readonly #spacing: number;

  /** `spacing` is the distance between samples in full-detail cells: 1, 2, 4, 8 or 16. */
  constructor(spacing: number, field: (x: number, z: number) => number) {
    this.#spacing = spacing;
    this.field = field;
  }

  cover(column: TerrainColumn): void {
    const step = Math.max(column.cellWidth <= WIDEST_SKIPPED_CELL ? 2 : 1, this.#spacing / column.cellWidth);
    const side = Math.floor((PATCH_SIDE - 1) / step) + 2;
    const samples = step === 1 ? this.values : this.#samples;
    const count = step === 1 ? PATCH_SIDE : side;
    for (let k = 0; k < count; k++) {
      const z = column.zOf(k * step - 1);
      for (let i = 0; i < count; i++) samples[i + count * k] = this.field(column.xOf(i * step - 1), z);
    }
    if (step > 1) this.#interpolate(31 - Math.clz32(step), side);
  }

  #interpolate(shift: number, side: number): void {
    const samples = this.#samples;
    const mask = (1 << shift) - 1;
    const unit = 1 / (1 << shift);
    for (let k = 0; k < PATCH_SIDE; k++) {
      const v = (k & mask) * unit;
      for (let i = 0; i < PATCH_SIDE; i++) {
        const at = (i >> shift) + side * (k >> shift);
        const west = samples[at] + (samples[at + side] - samples[at]) * v;
        const east = samples[at + 1] + (samples[at + side + 1] - samples[at + 1]) * v;
        this.values[i + PATCH_SIDE * k] = west + (east - west) * (i & mask) * unit;
      }
    }
  }
}
