// Which cell centres lie inside a model. The three lines through a centre each cast a vote, and a line that went in
// through a hole and so does not come out again abstains. Holes, overlapping parts and reversed triangles therefore
// leave no streaks, as they do when one direction's parity decides.
import type { Vec3 } from '../../math/vector.ts';
import type { Grid } from '../grid.ts';
import { forEachCrossing, forEachTriangle, newCrossing } from './crossings.ts';
import type { Model } from './model.ts';

const ABSTAINS = 0;
const BY_WINDING = 1;
const BY_PARITY = 2;

export class Interior {
  readonly #size: Vec3;
  readonly #firstLine: Vec3;
  /** Where each line's crossings start. */
  readonly #starts: Uint32Array;
  /** Twice the first cell past the crossing, plus 1 if it leaves the solid. In order along each line. */
  readonly #crossings: Uint16Array;
  readonly #rules: Uint8Array;

  constructor(model: Model, grid: Grid) {
    const [width, height, depth] = grid.size;
    this.#size = grid.size;
    this.#firstLine = [0, height * depth, (height + width) * depth];
    this.#rules = new Uint8Array(this.#firstLine[2] + width * height);
    const starts = new Uint32Array(this.#rules.length + 1);
    this.#scan(model, grid, (line) => starts[line]++);
    for (let line = 1; line < starts.length; line++) starts[line] += starts[line - 1];
    const crossings = new Uint16Array(starts[starts.length - 1]);
    this.#scan(model, grid, (line, crossing) => {
      crossings[--starts[line]] = crossing;
    });
    this.#starts = starts;
    this.#crossings = crossings;
    for (let line = 0; line < this.#rules.length; line++) this.#rules[line] = this.#sortAndJudge(line);
  }

  contains(x: number, y: number, z: number): boolean {
    const size = this.#size;
    if (x < 0 || y < 0 || z < 0 || x >= size[0] || y >= size[1] || z >= size[2]) return false;
    const votes = this.#vote(y + size[1] * z, x) + this.#vote(this.#firstLine[1] + z + size[2] * x, y);
    return votes === 2 || (votes > -1 && votes + this.#vote(this.#firstLine[2] + x + size[0] * y, z) > 0);
  }

  #scan(model: Model, grid: Grid, visit: (line: number, crossing: number) => void): void {
    const crossing = newCrossing();
    const record = (): void => {
      const { axis, u, v, depth, direction } = crossing;
      const width = grid.size[(axis + 1) % 3];
      if (u >= width || v >= grid.size[(axis + 2) % 3]) return;
      visit(this.#firstLine[axis] + u + width * v, 2 * Math.round(depth) + (direction > 0 ? 0 : 1));
    };
    forEachTriangle(model, grid, (corners) => forEachCrossing(corners, crossing, record));
  }

  #sortAndJudge(line: number): number {
    const crossings = this.#crossings;
    const [start, end] = [this.#starts[line], this.#starts[line + 1]];
    let leaving = 0;
    let sorted = true;
    for (let at = start; at < end; at++) {
      leaving += crossings[at] & 1;
      if (at > start && crossings[at] < crossings[at - 1]) sorted = false;
    }
    if (!sorted) crossings.subarray(start, end).sort();
    if (2 * leaving === end - start) return BY_WINDING;
    return (end - start) % 2 === 0 ? BY_PARITY : ABSTAINS;
  }

  /** 1 for inside, -1 for outside. */
  #vote(line: number, cell: number): number {
    const rule = this.#rules[line];
    if (rule === ABSTAINS) return 0;
    const crossings = this.#crossings;
    let winding = 0;
    for (let at = this.#starts[line]; at < this.#starts[line + 1] && crossings[at] >> 1 <= cell; at++) {
      winding += 1 - 2 * (crossings[at] & 1);
    }
    return (rule === BY_WINDING ? winding : winding & 1) === 0 ? -1 : 1;
  }
}
