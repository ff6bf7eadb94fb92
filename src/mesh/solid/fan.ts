import { areaNormal, lengthOf, listCorners, NO_CORNER, triangleOf } from './corners.ts';
import { FACET, type FacetedMesh, FLAT_TOLERANCE, REMOVED } from './faceted.ts';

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
    const { positions, facets } = this.mesh;
    const x = positions[3 * vertex];
    const y = positions[3 * vertex + 1];
    const z = positions[3 * vertex + 2];
    for (let index = 0; index < this.count; index++) {
      const at = FACET.FLOATS * this.facetOf[index];
      const distance = Math.abs(facets[at] * x + facets[at + 1] * y + facets[at + 2] * z - facets[at + FACET.OFFSET]);
      const tolerance = Math.max(facets[at + FACET.TOLERANCE], least);
      if (distance > tolerance && !(distance < NOISY_PLANE && this.#continuesFlat(index, vertex, tolerance)))
        return false;
    }
    return true;
  }

  /** Collapses the centre into a neighbour, unless the mesh would then be no manifold. */
  collapseInto(target: number): boolean {
    if (!this.#sharesOnlyTwoNeighbours(target)) return false;
    const { indices, facetOf } = this.mesh;
    for (let index = 0; index < this.count; index++) {
      const corner = this.#corners[index];
      if (this.starts[index] === target || this.ends[index] === target) facetOf[triangleOf(corner)] = REMOVED;
      else {
        indices[corner] = target;
        this.#later[corner] = this.#first[target];
        this.#first[target] = corner;
      }
    }
    this.#first[this.centre] = NO_CORNER;
    return true;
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

/**
 * Whether triangle (a, b, c) faces the way that its facet does, to within an angle with this cosine, and is at least
 * `height` cells high over its longer side at `a`.
 */
export function isSound(
  mesh: FacetedMesh,
  facet: number,
  a: number,
  b: number,
  c: number,
  cosine: number,
  height: number,
): boolean {
  const { positions, facets } = mesh;
  const ux = positions[3 * b] - positions[3 * a];
  const uy = positions[3 * b + 1] - positions[3 * a + 1];
  const uz = positions[3 * b + 2] - positions[3 * a + 2];
  const vx = positions[3 * c] - positions[3 * a];
  const vy = positions[3 * c + 1] - positions[3 * a + 1];
  const vz = positions[3 * c + 2] - positions[3 * a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const at = FACET.FLOATS * facet;
  const facing = x * facets[at] + y * facets[at + 1] + z * facets[at + 2];
  const least = facing * facing;
  return (
    facing > 0 &&
    least >= cosine * cosine * (x * x + y * y + z * z) &&
    least >= height * height * (ux * ux + uy * uy + uz * uz) &&
    least >= height * height * (vx * vx + vy * vy + vz * vz)
  );
}
