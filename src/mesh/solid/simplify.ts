// Removes the vertices that the shape does not need, in passes that each take out about half of those left. There is
// no priority queue: any collapse within tolerance is as good as another, and a pass runs through memory in order.
import { areaNormal, lengthOf, squaredDistance } from './corners.ts';
import { formBorder, isSound } from './faceted.ts';
import { type Fan, MOST_TRIANGLES } from './fan.ts';

/** How far, in cells, a sharp edge or a border between paints may move. */
const BORDER_TOLERANCE = 0.02;
const FACING_COSINE = 0.9;
const LEAST_HEIGHT = 0.2;
const SLIVER_HEIGHT = 0.001;
/** Passes end once one removes less than this share of the vertices that are left. */
const WORTHWHILE_SHARE = 0.01;

const FIXED = 0;
const WAITING = 1;
const SETTLED = 2;
/** It took in a neighbour during this pass. Doing so twice would make long, thin triangles. */
const GREW = 3;

/** `removable` has a 1 for each vertex that may go, and is overwritten. */
export function simplify(fan: Fan, removable: Uint8Array): void {
  const states = removable;
  const collapser = new Collapser(fan, states);
  for (let left = states.length, removed = left; removed > WORTHWHILE_SHARE * left; left -= removed) {
    removed = 0;
    for (let vertex = 0; vertex < states.length; vertex++) {
      if (states[vertex] === WAITING && collapser.remove(vertex)) removed++;
    }
    for (let vertex = 0; vertex < states.length; vertex++) if (states[vertex] === GREW) states[vertex] = WAITING;
  }
}

class Collapser {
  readonly #fan: Fan;
  readonly #states: Uint8Array;
  readonly #targets = new Int32Array(MOST_TRIANGLES);
  readonly #costs = new Float64Array(MOST_TRIANGLES);
  readonly #normal = new Float64Array(3);

  constructor(fan: Fan, states: Uint8Array) {
    this.#fan = fan;
    this.#states = states;
  }

  remove(vertex: number): boolean {
    const fan = this.#fan;
    const states = this.#states;
    const targets = this.#targets;
    const costs = this.#costs;
    states[vertex] = SETTLED;
    if (!fan.moveTo(vertex)) return false;
    const count = this.#listTargets();
    for (let index = 0; index < count; index++) {
      costs[index] =
        squaredDistance(fan.mesh.positions, vertex, targets[index]) * (states[targets[index]] === GREW ? 4 : 1);
    }
    for (let left = count; left > 0; left--) {
      let best = 0;
      for (let index = 1; index < left; index++) if (costs[index] < costs[best]) best = index;
      const target = targets[best];
      targets[best] = targets[left - 1];
      costs[best] = costs[left - 1];
      if (!fan.planesHold(target, 0) || !this.#staysSound(target) || fan.facesAway(target) || !fan.collapseInto(target))
        continue;
      for (let index = 0; index < fan.count; index++) {
        if (states[fan.starts[index]] === SETTLED) states[fan.starts[index]] = WAITING;
      }
      if (states[target] !== FIXED) states[target] = GREW;
      states[vertex] = FIXED;
      return true;
    }
    return false;
  }

  /** Any neighbour will do on a smooth face. On a straight border only the two along it will, and at a corner none. */
  #listTargets(): number {
    const { starts, facetOf, count, centre, mesh } = this.#fan;
    const targets = this.#targets;
    let smooth = true;
    for (let index = 1; index < count && smooth; index++) smooth = !formBorder(mesh, facetOf[0], facetOf[index]);
    let borders = 0;
    for (let index = 0; index < count && !smooth; index++) {
      if (formBorder(mesh, facetOf[index], facetOf[this.#fan.beside(index)])) targets[borders++] = starts[index];
    }
    if (borders === 0) {
      for (let index = 0; index < count; index++) targets[index] = starts[index];
      return count;
    }
    if (borders !== 2) return 0;
    areaNormal(mesh.positions, centre, targets[0], targets[1], this.#normal);
    const span = Math.sqrt(squaredDistance(mesh.positions, targets[0], targets[1]));
    return lengthOf(this.#normal) <= BORDER_TOLERANCE * span ? 2 : 0;
  }

  #staysSound(target: number): boolean {
    const { starts, ends, facetOf, count, centre, mesh } = this.#fan;
    for (let index = 0; index < count; index++) {
      const start = starts[index];
      const end = ends[index];
      const facet = facetOf[index];
      if (start === target || end === target) continue;
      if (isSound(mesh, facet, target, start, end, FACING_COSINE, LEAST_HEIGHT)) continue;
      // A sliver may stay one, or a cluster of close vertices could never be taken apart.
      if (isSound(mesh, facet, centre, start, end, 0, 1.5 * LEAST_HEIGHT)) return false;
      if (!isSound(mesh, facet, target, start, end, FACING_COSINE, SLIVER_HEIGHT)) return false;
    }
    return true;
  }
}
