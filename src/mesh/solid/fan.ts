import { areaNormal, lengthOf, listCorners, NO_CORNER, nextCorner, triangleOf } from './corners.ts';
import { cosineBetween, distanceFromFacet, FACET, type FacetedMesh, FLAT_TOLERANCE, REMOVED } from './faceted.ts';

/** A vertex with more triangles than this stays. */
export const MOST_TRIANGLES = 48;
/** In cells. */
const NOISY_PLANE = 0.5;

/**
 * A cursor on the triangles around one vertex, which it can collapse into a neighbour. The neighbour does not move,
 * so every vertex stays on the true surface.
 */
export class Fan {
  centre = 0;
  count = 0;
  /** Triangle i is (centre, starts[i], ends[i]), and has the facet facetOf[i]. They are in no particular order. */
  readonly starts = new Int32Array(MOST_TRIANGLES);
  readonly ends = new Int32Array(MOST_TRIANGLES);
  readonly facetOf = new Int32Array(MOST_TRIANGLES);
  readonly mesh: FacetedMesh;
  readonly #corners = new Int32Array(MOST_TRIANGLES);
  readonly #normal = new Float64Array(3);
  readonly #first: Int32Array;
  readonly #later: Int32Array;

  constructor(mesh: FacetedMesh) {
    const { first, later } = listCorners(mesh.indices, mesh.positions.length / 3);
    this.mesh = mesh;
    this.#first = first;
    this.#later = later;
  }

  /** Returns false if the vertex is gone or has too many triangles. */
  moveTo(centre: number): boolean {
    const { indices, facetOf } = this.mesh;
    const later = this.#later;
    let count = 0;
    for (let corner = this.#first[centre], kept = NO_CORNER; corner !== NO_CORNER; corner = later[corner]) {
      const triangle = triangleOf(corner);
      if (facetOf[triangle] === REMOVED) {
        if (kept === NO_CORNER) this.#first[centre] = later[corner];
        else later[kept] = later[corner];
        continue;
      }
      if (count === MOST_TRIANGLES) return false;
      const place = corner - 3 * triangle;
      this.#corners[count] = corner;
      this.starts[count] = indices[place === 2 ? corner - 2 : corner + 1];
      this.ends[count] = indices[place === 0 ? corner + 2 : corner - 1];
      this.facetOf[count++] = facetOf[triangle];
      kept = corner;
    }
    this.centre = centre;
    this.count = count;
    return count > 0;
  }

  triangleAt(index: number): number {
    return triangleOf(this.#corners[index]);
  }

  /** Whether a vertex is within tolerance of every triangle's plane, where no tolerance is less than `least`. */
  planesHold(vertex: number, least: number): boolean {
    const { mesh, facetOf } = this;
    for (let index = 0; index < this.count; index++) {
      const distance = distanceFromFacet(mesh, facetOf[index], vertex);
      if (distance <= least) continue;
      const tolerance = mesh.facets[FACET.FLOATS * facetOf[index] + FACET.TOLERANCE];
      if (distance > tolerance && !(distance < NOISY_PLANE && this.#continuesFlat(index, vertex, tolerance)))
        return false;
    }
    return true;
  }

  /** At a knife edge the far face is within any tolerance, but no triangle may reach over to a vertex on it. */
  facesAway(target: number): boolean {
    const { starts, ends, facetOf, count, mesh } = this;
    for (let index = 0; index < count && target < mesh.smoothCount; index++) {
      if (cosineBetween(mesh.facets, facetOf[index], target) < 0 && starts[index] !== target && ends[index] !== target)
        return true;
    }
    return false;
  }

  /** Collapses the centre into a neighbour, unless the mesh would then be no manifold. */
  collapseInto(target: number): boolean {
    if (!this.#sharesOnlyTwoNeighbours(target)) return false;
    const { facetOf } = this.mesh;
    for (let index = 0; index < this.count; index++) {
      const corner = this.#corners[index];
      if (this.starts[index] === target || this.ends[index] === target) facetOf[triangleOf(corner)] = REMOVED;
      else this.#link(corner, target);
    }
    this.#first[this.centre] = NO_CORNER;
    return true;
  }

  /** The other triangle at the edge from the centre to `starts[index]`. */
  beside(index: number): number {
    let other = 0;
    while (this.ends[other] !== this.starts[index]) other++;
    return other;
  }

  /** Swaps the edge to `starts[index]` for the other diagonal of its two triangles, unless that is an edge already. */
  turnEdge(index: number): boolean {
    const { indices, facetOf } = this.mesh;
    const other = this.beside(index);
    const [left, right] = [this.ends[index], this.starts[other]];
    for (let corner = this.#first[left]; corner !== NO_CORNER; corner = this.#later[corner]) {
      if (facetOf[triangleOf(corner)] !== REMOVED && indices[nextCorner(corner)] === right) return false;
    }
    this.#moveCorner(nextCorner(this.#corners[index]), right);
    this.#moveCorner(this.#corners[other], left);
    return true;
  }

  #moveCorner(corner: number, vertex: number): void {
    const [first, later, old] = [this.#first, this.#later, this.mesh.indices[corner]];
    if (first[old] === corner) first[old] = later[corner];
    else {
      let before = first[old];
      while (later[before] !== corner) before = later[before];
      later[before] = later[corner];
    }
    this.#link(corner, vertex);
  }

  #link(corner: number, vertex: number): void {
    this.mesh.indices[corner] = vertex;
    this.#later[corner] = this.#first[vertex];
    this.#first[vertex] = corner;
  }

  /** A normal from finite differences strays far from a wide flat face. The triangle that has grown there does not. */
  #continuesFlat(index: number, vertex: number, tolerance: number): boolean {
    if (tolerance > FLAT_TOLERANCE) return false;
    const { positions } = this.mesh;
    const normal = this.#normal;
    areaNormal(positions, this.centre, this.starts[index], this.ends[index], normal);
    let height = 0;
    for (let axis = 0; axis < 3; axis++)
      height += normal[axis] * (positions[3 * vertex + axis] - positions[3 * this.centre + axis]);
    return Math.abs(height) < 0.25 * tolerance * lengthOf(normal);
  }

  #sharesOnlyTwoNeighbours(target: number): boolean {
    const { indices, facetOf } = this.mesh;
    const { starts, count } = this;
    let shared = 0;
    let targetCount = 0;
    for (let corner = this.#first[target]; corner !== NO_CORNER; corner = this.#later[corner]) {
      const triangle = triangleOf(corner);
      if (facetOf[triangle] === REMOVED) continue;
      targetCount++;
      const neighbour = indices[corner === 3 * triangle + 2 ? corner - 2 : corner + 1];
      for (let index = 0; index < count; index++) if (starts[index] === neighbour) shared++;
    }
    // A tetrahedron passes the first test, and would fold flat.
    return shared === 2 && count + targetCount > 6;
  }
}
