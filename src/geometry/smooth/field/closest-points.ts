// A closest-point transform on a box of lattice points: those near a surface know their closest point of it, and hand it
// on along y, x and z in turn, as a separable distance transform does (Saito and Toriwaki 1994). Lengths are in spacings.
import type { Vec3 } from '../../../math/vector.ts';
import { SMOOTH_FIELD } from './field-layout.ts';

/** No point is handed on farther than this. */
const { REACH } = SMOOTH_FIELD;
/** A seed stands for a disc of the surface, so that distances between seeds do not ripple. Its radius, squared. */
const DISC = 1;
/** A position, and a unit normal. */
export const SEED_NUMBERS = 6;

export class ClosestPoints {
  size: Vec3 = [0, 0, 0];
  /** For each point, at x + size.x · (y + size.y · z): where its seed is in `#seeds`, or 0 for none. */
  #closest = new Int32Array(0);
  #spare = new Int32Array(0);
  #squares = new Float32Array(0);
  #seeds = new Float32Array(0);
  #end = 0;

  reset(size: Vec3): void {
    const count = size[0] * size[1] * size[2];
    if (count > this.#closest.length) {
      [this.#closest, this.#spare, this.#squares] = [
        new Int32Array(count),
        new Int32Array(count),
        new Float32Array(count),
      ];
      this.#seeds = new Float32Array(SEED_NUMBERS * (count + 1));
    }
    this.#closest.fill(0, 0, count);
    [this.size, this.#end] = [size, SEED_NUMBERS];
  }

  /** `source` holds, from `at` on, the offset of the point's closest point and the normal there. */
  seed(x: number, y: number, z: number, source: Float32Array, at: number): void {
    const [seeds, seed] = [this.#seeds, this.#end];
    seeds[seed] = x + source[at];
    seeds[seed + 1] = y + source[at + 1];
    seeds[seed + 2] = z + source[at + 2];
    for (let axis = 3; axis < SEED_NUMBERS; axis++) seeds[seed + axis] = source[at + axis];
    this.#closest[x + this.size[0] * (y + this.size[1] * z)] = seed;
    this.#end += SEED_NUMBERS;
  }

  /** Leaves out the points within `margin` of the box's sides, which only lend their seeds. */
  spread(margin: number): void {
    this.#spreadAlong(1, margin, 0, 0);
    this.#spreadAlong(0, margin, 0, margin);
    this.#spreadAlong(2, margin, margin, margin);
  }

  /** The distance from a point to the surface, up to `REACH`. */
  measure(x: number, y: number, z: number): number {
    const seed = this.#closest[x + this.size[0] * (y + this.size[1] * z)];
    if (seed === 0) return REACH;
    const seeds = this.#seeds;
    const dx = x - seeds[seed];
    const dy = y - seeds[seed + 1];
    const dz = z - seeds[seed + 2];
    const height = dx * seeds[seed + 3] + dy * seeds[seed + 4] + dz * seeds[seed + 5];
    return Math.min(Math.sqrt(Math.max(height * height, dx * dx + dy * dy + dz * dz - DISC)), REACH);
  }

  /** Writes a point's closest point as `seed` takes it. Returns false if it has none. */
  read(x: number, y: number, z: number, target: Float32Array): boolean {
    const seed = this.#closest[x + this.size[0] * (y + this.size[1] * z)];
    for (let at = 0; at < SEED_NUMBERS; at++) target[at] = this.#seeds[seed + at];
    target[0] -= x;
    target[1] -= y;
    target[2] -= z;
    return seed !== 0;
  }

  /** Earlier passes have left nothing within `marginX` and `marginY` of those sides. */
  #spreadAlong(axis: number, margin: number, marginX: number, marginY: number): void {
    const [from, to, squares, seeds] = [this.#closest, this.#spare, this.#squares, this.#seeds];
    const [width, height, depth] = this.size;
    const [stride, length] = [[1, width, width * height][axis], this.size[axis]];
    to.fill(0, 0, width * height * depth);
    squares.fill((REACH + 1) ** 2, 0, width * height * depth);
    for (let z = 0; z < depth; z++) {
      for (let y = marginY; y < height - marginY; y++) {
        for (let x = marginX, at = x + width * (y + height * z); x < width - marginX; x++, at++) {
          const seed = from[at];
          if (seed === 0) continue;
          const dx = x - seeds[seed];
          const dy = y - seeds[seed + 1];
          const dz = z - seeds[seed + 2];
          const along = axis === 0 ? dx : axis === 1 ? dy : dz;
          const place = axis === 0 ? x : axis === 1 ? y : z;
          const aside = dx * dx + dy * dy + dz * dz - along * along;
          const last = Math.min(REACH, length - 1 - margin - place);
          for (
            let step = Math.max(-REACH, margin - place), target = at + step * stride;
            step <= last;
            step++, target += stride
          ) {
            const square = aside + (along + step) * (along + step);
            if (square >= squares[target]) continue;
            squares[target] = square;
            to[target] = seed;
          }
        }
      }
    }
    [this.#closest, this.#spare] = [to, from];
  }
}
