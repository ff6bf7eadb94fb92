// Points on a sharp edge are found one by one, so neighbours can coincide or swap places, which folds the triangle
// between them over. Turning or collapsing one of its edges undoes the fold and leaves the edge where it is.
import { squaredDistance } from '../solid/corners.ts';
import { formBorder, isSound, REMOVED } from '../solid/faceted.ts';
import type { Fan } from '../solid/fan.ts';

const FACING_COSINE = 0.6;
const TURNED_COSINE = 0.9;
const LEAST_HEIGHT = 0.0005;
/** Repairs that stray farther than this, in cells, may give up a sharp edge to undo a fold. */
const KEEPS_EDGES_UP_TO = 0.1;

export class Untangler {
  readonly #fan: Fan;
  #tangled: number[] = [];

  constructor(fan: Fan) {
    this.#fan = fan;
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
        if (this.#fan.moveTo(indices[corner]) && !this.#turnEdge(triangle)) this.#collapse(tolerance, left);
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

  /** Mends a triangle of the fan by cutting it and its neighbour the other way, if they are of one face. */
  #turnEdge(triangle: number): boolean {
    const fan = this.#fan;
    const { starts, ends, facetOf, centre, mesh } = fan;
    let index = 0;
    while (fan.triangleAt(index) !== triangle) index++;
    const other = fan.beside(index);
    return (
      !formBorder(mesh, facetOf[index], facetOf[other]) &&
      isSound(mesh, facetOf[index], centre, starts[other], ends[index], TURNED_COSINE, LEAST_HEIGHT) &&
      isSound(mesh, facetOf[other], ends[index], starts[other], starts[index], TURNED_COSINE, LEAST_HEIGHT) &&
      fan.turnEdge(index)
    );
  }

  /** Collapses the fan's centre into the neighbour that leaves the fewest folds, if they are no more than now. */
  #collapse(tolerance: number, left: Set<number>): void {
    const fan = this.#fan;
    const { starts, ends, facetOf, count, centre, mesh } = fan;
    const firstTarget = centre >= mesh.smoothCount && tolerance <= KEEPS_EDGES_UP_TO ? mesh.smoothCount : 0;
    let fewest = -1;
    let best = -1;
    for (let choice = 0; choice < count && fewest !== 0; choice++) {
      const target = starts[choice];
      const isClose = squaredDistance(mesh.positions, centre, target) < tolerance * tolerance;
      if (!isClose && (target < firstTarget || !fan.planesHold(target, tolerance))) continue;
      if (fan.facesAway(target)) continue;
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
