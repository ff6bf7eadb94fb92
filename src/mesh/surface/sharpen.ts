// Marching cubes cuts off sharp edges. Its vertices lie on the surface and know their normals, so a mesh edge whose
// ends disagree is split where their tangent planes meet, and a triangle with three such edges gets a corner (after
// Attene et al., "Edge-Sharpener"). Unlike there, the field confirms each new point.
import { GrowingArray } from '../growing-array.ts';
import { nextCorner, squaredDistance } from '../solid/corners.ts';
import { cosineBetween, distanceFromFacet, FACET, type FacetedMesh, FLAT_TOLERANCE } from '../solid/faceted.ts';
import { FEATURE_WORDS } from './layout.ts';

/** Normals that differ by more than 20°, or an end more than a fifth of a cell off the other's plane. */
const SHARP = { cosine: 0.94, height: 0.2 };
/** Where both ends lie in tight curves, an edge that bends this little is most likely just another piece of them. */
const SHARP_IN_CURVES = { cosine: 0.8, height: 0.4 };
const FLAT_COSINE = 0.999999;
/** How far a corner may lie from its tangent plane. On a curve, the mean error is under half of it. */
const CURVED_TOLERANCE = 0.05;
/** Normals 6° apart on one edge: a curve so tight that its triangles are all needed. */
const TIGHT_COSINE = 0.995;
const NONE = -1;

/** Vertices on the surface. Vertex i's tangent plane is facet i, whose tolerance is still to be set. */
export type SurfaceVertices = Pick<FacetedMesh, 'positions' | 'facets' | 'paints'>;

export class Sharpener {
  readonly #vertices: SurfaceVertices;
  readonly #indices: Uint32Array;
  /** For each new vertex: the two or three old ones whose planes meet there, and the next that starts at the first. */
  readonly #features = new GrowingArray(Uint32Array);
  readonly #firstFeature: Int32Array;
  /** For each triangle, a bit for each sharp edge. */
  readonly #sharpEdges: Uint8Array;
  readonly #isTight: Uint8Array;
  #triangleCount: number;

  constructor(vertices: SurfaceVertices, indices: Uint32Array) {
    this.#vertices = vertices;
    this.#indices = indices;
    this.#firstFeature = new Int32Array(vertices.paints.length).fill(NONE);
    this.#isTight = new Uint8Array(vertices.paints.length);
    this.#sharpEdges = new Uint8Array(indices.length / 3);
    for (let at = FACET.TOLERANCE; at < vertices.facets.length; at += FACET.FLOATS)
      vertices.facets[at] = FLAT_TOLERANCE;
    this.#triangleCount = this.#sharpEdges.length;
    for (let at = 0; at < indices.length; at += 3) {
      const bends =
        this.#surveyEdge(indices[at], indices[at + 1]) |
        this.#surveyEdge(indices[at + 1], indices[at + 2]) |
        this.#surveyEdge(indices[at + 2], indices[at]);
      this.#sharpEdges[at / 3] = bends;
    }
    for (let triangle = 0; triangle < this.#sharpEdges.length; triangle++)
      if (this.#sharpEdges[triangle]) this.#judge(triangle);
  }

  get featureCount(): number {
    return this.#features.length / 4;
  }

  /** The kernel's input for a run of the new vertices. */
  describeFeatures(first: number, count: number): Float32Array {
    const { positions, facets } = this.#vertices;
    const words = new Float32Array(FEATURE_WORDS * count);
    for (let feature = 0; feature < count; feature++) {
      for (let plane = 0; plane < 3; plane++) {
        const vertex = this.#features.values[4 * (first + feature) + plane] | 0;
        for (let axis = 0; axis < 3 && vertex !== NONE; axis++) {
          words[FEATURE_WORDS * feature + 6 * plane + axis] = positions[3 * vertex + axis];
          words[FEATURE_WORDS * feature + 6 * plane + 3 + axis] = facets[FACET.FLOATS * vertex + axis];
        }
      }
    }
    return words;
  }

  /** `positions` holds the old vertices, then the new ones. Each triangle takes the facet of an old corner of its own. */
  split(positions: Float32Array): FacetedMesh {
    const old = this.#indices;
    const indices = new Uint32Array(3 * this.#triangleCount);
    const facetOf = new Int32Array(this.#triangleCount);
    let count = 0;
    const add = (owner: number, second: number, third: number): void => {
      indices[3 * count] = owner;
      indices[3 * count + 1] = second;
      indices[3 * count + 2] = third;
      facetOf[count++] = owner;
    };
    for (let triangle = 0; triangle < this.#sharpEdges.length; triangle++) {
      const sharp = this.#sharpEdges[triangle];
      // Turned so that (a, b) is the edge that is unlike the other two.
      const first = 3 * triangle + (sharp === 2 || sharp === 5 ? 1 : sharp === 4 || sharp === 3 ? 2 : 0);
      const a = old[first];
      const b = old[nextCorner(first)];
      const c = old[nextCorner(nextCorner(first))];
      if (sharp === 0) add(a, b, c);
      else if ((sharp & (sharp - 1)) === 0) {
        const ab = this.#vertexOn(a, b);
        add(a, ab, c);
        add(b, c, ab);
      } else if (sharp === 7) {
        const [ab, bc, ca, corner] = [
          this.#vertexOn(a, b),
          this.#vertexOn(b, c),
          this.#vertexOn(c, a),
          this.#find(a, b, c),
        ];
        add(a, ab, corner);
        add(a, corner, ca);
        add(b, bc, corner);
        add(b, corner, ab);
        add(c, ca, corner);
        add(c, corner, bc);
      } else {
        const bc = this.#vertexOn(b, c);
        const ca = this.#vertexOn(c, a);
        const fromA = squaredDistance(positions, a, bc) < squaredDistance(positions, b, ca);
        add(c, ca, bc);
        add(a, b, fromA ? bc : ca);
        add(fromA ? a : b, bc, ca);
      }
    }
    return { ...this.#vertices, positions, indices, facetOf, smoothCount: this.#firstFeature.length };
  }

  /** A 1 for each vertex, old or new, that is worth trying to remove. */
  removable(): Uint8Array {
    const isTight = this.#isTight;
    const { values } = this.#features;
    const flags = new Uint8Array(isTight.length + this.featureCount);
    for (let vertex = 0; vertex < isTight.length; vertex++) flags[vertex] = 1 - isTight[vertex];
    for (let feature = 0; feature < this.featureCount; feature++) {
      flags[isTight.length + feature] = flags[values[4 * feature]] & flags[values[4 * feature + 1]];
    }
    return flags;
  }

  /** Notes how the surface bends along an edge. Returns 1 if it bends so much that it may be sharp. */
  #surveyEdge(a: number, b: number): number {
    const mesh = this.#vertices;
    const cosine = cosineBetween(mesh.facets, a, b);
    if (
      cosine < SHARP.cosine ||
      distanceFromFacet(mesh, a, b) > SHARP.height ||
      distanceFromFacet(mesh, b, a) > SHARP.height
    )
      return 1;
    if (cosine < FLAT_COSINE) mesh.facets[FACET.FLOATS * a + FACET.TOLERANCE] = CURVED_TOLERANCE;
    if (cosine < TIGHT_COSINE) this.#isTight[a] = 1;
    return 0;
  }

  #judge(triangle: number): void {
    const a = this.#indices[3 * triangle];
    const b = this.#indices[3 * triangle + 1];
    const c = this.#indices[3 * triangle + 2];
    const ab = this.#judgeEdge(a, b);
    const bc = this.#judgeEdge(b, c);
    const ca = this.#judgeEdge(c, a);
    this.#sharpEdges[triangle] = ab | (bc << 1) | (ca << 2);
    this.#triangleCount += ab + bc + ca === 3 ? 5 : ab + bc + ca;
    if (ab + bc + ca === 3) this.#addFeature(a, b, c);
  }

  /** Returns 1 if the edge is sharp. Each edge comes once in either direction. */
  #judgeEdge(a: number, b: number): number {
    const mesh = this.#vertices;
    const { cosine, height } = this.#isTight[a] & this.#isTight[b] ? SHARP_IN_CURVES : SHARP;
    if (
      cosineBetween(mesh.facets, a, b) >= cosine &&
      distanceFromFacet(mesh, a, b) <= height &&
      distanceFromFacet(mesh, b, a) <= height
    )
      return 0;
    if (a < b) this.#addFeature(a, b, NONE);
    return 1;
  }

  #addFeature(a: number, b: number, c: number): void {
    this.#features.push3(a, b, c);
    this.#features.push(this.#firstFeature[a]);
    this.#firstFeature[a] = this.featureCount - 1;
  }

  #vertexOn(a: number, b: number): number {
    return a < b ? this.#find(a, b, NONE) : this.#find(b, a, NONE);
  }

  #find(a: number, b: number, c: number): number {
    const { values } = this.#features;
    let feature = this.#firstFeature[a];
    while (values[4 * feature + 1] !== b || (values[4 * feature + 2] | 0) !== c) feature = values[4 * feature + 3];
    return this.#firstFeature.length + feature;
  }
}
