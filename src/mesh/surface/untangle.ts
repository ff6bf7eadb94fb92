// Points on a sharp edge are found one by one, so neighbours can coincide or swap places, which folds the triangle
// between them over. Collapsing such a triangle undoes the fold and leaves the edge where it is.
import { squaredDistance } from '../solid/corners.ts';
import { REMOVED } from '../solid/faceted.ts';
import { type Fan, isSound } from '../solid/fan.ts';

const FACING_COSINE = 0.3;
const LEAST_HEIGHT = 0.0005;
/** Repairs that stray farther than this, in cells, may give up a sharp edge to undo a fold. */
const KEEPS_EDGES_UP_TO = 0.1;

export class Untangler {
  readonly #fan: Fan;
  readonly #firstSharp: number;
  #tangled: number[] = [];

  /** Vertices from `firstSharp` on lie on sharp edges. */
  constructor(fan: Fan, firstSharp: number) {
    this.#fan = fan;
    this.#firstSharp = firstSharp;
    for (let triangle = 0; triangle < fan.mesh.facetOf.length; triangle++) {
      if (this.#isTangled(triangle)) this.#tangled.push(triangle);
    }
  }

  /** One round of repairs, which may stray this many cells from the surface. */
  repair(tolerance: number): void {
    const { indices } = this.#fan.mesh;
    const left = new Set<number>();
    for (const triangle of this.#tangled) {
      for (let corner = 3 * triangle; corner < 3 * triangle + 3 && this.#isTangled(triangle); corner++) {
        if (this.#fan.moveTo(indices[corner])) this.#collapse(tolerance, left);
      }
      if (this.#isTangled(triangle)) left.add(triangle);
    }
    this.#tangled = [...left];
  }

  #isTangled(triangle: number): boolean {
    const { mesh } = this.#fan;
    const { indices, facetOf } = mesh;
    const at = 3 * triangle;
    return (
      facetOf[triangle] !== REMOVED &&
      !isSound(mesh, facetOf[triangle], indices[at], indices[at + 1], indices[at + 2], FACING_COSINE, LEAST_HEIGHT)
    );
  }

  /** Collapses the fan's centre into the neighbour that leaves the fewest folds, if they are no more than now. */
  #collapse(tolerance: number, left: Set<number>): void {
    const fan = this.#fan;
    const { starts, ends, facetOf, count, centre, mesh } = fan;
    const firstTarget = centre >= this.#firstSharp && tolerance <= KEEPS_EDGES_UP_TO ? this.#firstSharp : 0;
    let fewest = -1;
    let best = -1;
    for (let choice = 0; choice < count && fewest !== 0; choice++) {
      const target = starts[choice];
      const isClose = squaredDistance(mesh.positions, centre, target) < tolerance * tolerance;
      if (!isClose && (target < firstTarget || !fan.planesHold(target, tolerance))) continue;
      if (fewest < 0) {
        fewest = 1;
        for (let index = 0; index < count; index++) if (this.#isTangled(fan.triangleAt(index))) fewest++;
      }
      let folds = 0;
      for (let index = 0; index < count && folds < fewest; index++) {
        if (starts[index] === target || ends[index] === target) continue;
        if (!isSound(mesh, facetOf[index], target, starts[index], ends[index], FACING_COSINE, LEAST_HEIGHT)) folds++;
      }
      if (folds >= fewest) continue;
      best = target;
      fewest = folds;
    }
    if (best < 0 || !fan.collapseInto(best) || fewest === 0) return;
    for (let index = 0; index < count; index++)
      if (this.#isTangled(fan.triangleAt(index))) left.add(fan.triangleAt(index));
  }
}
