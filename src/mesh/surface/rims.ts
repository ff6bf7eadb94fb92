// Where a wall is only one sample thick, mesh edges lead straight from its top to its bottom, and no vertex lies on the
// narrow face between. Sharpening cannot guess that face, so each such edge first gets a vertex out on the rim.
import { areaNormal } from '../solid/corners.ts';
import { cosineBetween, FACET } from '../solid/faceted.ts';
import { RIM_WORDS } from './layout.ts';
import type { SurfaceVertices } from './sharpen.ts';

/** Normals more than 110° apart. */
const OPPOSED_COSINE = -0.35;

export class Rims {
  /** The kernel's input, with `RIM_WORDS` for each edge. */
  readonly edges: Float32Array;
  readonly #indices: Uint32Array;
  readonly #vertexCount: number;
  readonly #numbers = new Map<number, number>();
  /** The first corner of each triangle that has such an edge. */
  readonly #touched: number[] = [];

  constructor({ positions, facets, paints }: SurfaceVertices, indices: Uint32Array) {
    this.#indices = indices;
    this.#vertexCount = paints.length;
    const areOpposed = (a: number, b: number): boolean => cosineBetween(facets, a, b) < OPPOSED_COSINE;
    for (let first = 0; first < indices.length; first += 3) {
      const a = indices[first];
      const b = indices[first + 1];
      const c = indices[first + 2];
      if (areOpposed(a, b) || areOpposed(b, c) || areOpposed(c, a)) this.#touched.push(first);
    }

    const edges: number[] = [];
    const normal = new Float64Array(3);
    for (const first of this.#touched) {
      areaNormal(positions, indices[first], indices[first + 1], indices[first + 2], normal);
      for (let corner = 0; corner < 3; corner++) {
        const [a, b] = [indices[first + corner], indices[first + ((corner + 1) % 3)]];
        if (!areOpposed(a, b)) continue;
        let number = this.#numbers.get(this.#keyOf(a, b));
        if (number === undefined) {
          number = this.#numbers.size;
          this.#numbers.set(this.#keyOf(a, b), number);
          for (const end of [a, b]) edges.push(positions[3 * end], positions[3 * end + 1], positions[3 * end + 2]);
          edges.push(0, 0, 0);
          for (let axis = 0; axis < 3; axis++)
            edges.push(facets[FACET.FLOATS * a + axis] - facets[FACET.FLOATS * b + axis]);
        }
        for (let axis = 0; axis < 3; axis++) edges[RIM_WORDS * number + 6 + axis] += normal[axis];
      }
    }
    this.edges = Float32Array.from(edges);
  }

  /** The triangles with each of the edges split at its new vertex. Those follow the old vertices, in the edges' order. */
  split(): Uint32Array {
    const old = this.#indices;
    if (this.#numbers.size === 0) return old;
    const indices = new Uint32Array(old.length + 6 * this.#numbers.size);
    indices.set(old);
    let end = old.length;
    const place = (at: number, corners: readonly number[]): void => {
      for (let turn = 0; turn < 3; turn++) {
        const [a, b, c] = [corners[turn], corners[(turn + 1) % 3], corners[(turn + 2) % 3]];
        const number = Math.max(a, b) < this.#vertexCount ? this.#numbers.get(this.#keyOf(a, b)) : undefined;
        if (number === undefined) continue;
        place(at, [a, this.#vertexCount + number, c]);
        end += 3;
        place(end - 3, [this.#vertexCount + number, b, c]);
        return;
      }
      indices.set(corners, at);
    };
    for (const first of this.#touched) place(first, [old[first], old[first + 1], old[first + 2]]);
    return indices;
  }

  #keyOf(a: number, b: number): number {
    return Math.min(a, b) * this.#vertexCount + Math.max(a, b);
  }
}
