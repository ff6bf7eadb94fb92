import type { Triangles } from '../mesh.ts';

/** A facet is a unit normal, its plane's distance from the origin, and how far a corner may stray from that plane. */
export const FACET = { NORMAL: 0, OFFSET: 3, TOLERANCE: 4, FLOATS: 5 } as const;

/** The tolerance of a facet on a flat face, in cells. */
export const FLAT_TOLERANCE = 1 / 256;

/**
 * A closed manifold, measured in cells, in which each triangle remembers a tangent plane of the true surface. Edits
 * are judged against those planes and not against earlier triangles, so errors never add up.
 */
export interface FacetedMesh extends Triangles {
  readonly facets: Float32Array;
  /** A label for each facet. Borders between labels are kept. */
  readonly paints: Uint32Array;
  /** Each triangle's facet, or `REMOVED`. */
  readonly facetOf: Int32Array;
  /** Below this, vertex i lies on a smooth face and facet i is its own. The others lie on sharp edges. */
  readonly smoothCount: number;
}

export const REMOVED = -1;

/** The cosine of the angle between two facets' normals. */
export function cosineBetween(facets: Float32Array, a: number, b: number): number {
  const p = FACET.FLOATS * a;
  const q = FACET.FLOATS * b;
  return facets[p] * facets[q] + facets[p + 1] * facets[q + 1] + facets[p + 2] * facets[q + 2];
}

export function distanceFromFacet(
  { positions, facets }: Pick<FacetedMesh, 'positions' | 'facets'>,
  facet: number,
  vertex: number,
): number {
  const p = FACET.FLOATS * facet;
  const at = 3 * vertex;
  return Math.abs(
    facets[p] * positions[at] +
      facets[p + 1] * positions[at + 1] +
      facets[p + 2] * positions[at + 2] -
      facets[p + FACET.OFFSET],
  );
}

/** Whether two facets meet at over 25°, or differ in paint, so that the edge between them has to stay. */
export const formBorder = ({ facets, paints }: FacetedMesh, a: number, b: number): boolean =>
  cosineBetween(facets, a, b) < 0.906 || paints[a] !== paints[b];

export interface PaintedTriangles extends Triangles {
  /** A label for each triangle. */
  readonly paints: Uint32Array;
}

/** Leaves out removed triangles and the vertices that only they used. */
export function compact({ positions, indices, paints, facetOf }: FacetedMesh): PaintedTriangles {
  const renumbered = new Uint32Array(positions.length / 3);
  let triangleCount = 0;
  for (let triangle = 0; triangle < facetOf.length; triangle++) {
    if (facetOf[triangle] === REMOVED) continue;
    triangleCount++;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) renumbered[indices[corner]] = 1;
  }
  let vertexCount = 0;
  for (let vertex = 0; vertex < renumbered.length; vertex++) vertexCount += renumbered[vertex];
  const keptPositions = new Float32Array(3 * vertexCount);
  for (let vertex = 0, kept = 0; vertex < renumbered.length; vertex++) {
    if (renumbered[vertex] === 0) continue;
    for (let axis = 0; axis < 3; axis++) keptPositions[3 * kept + axis] = positions[3 * vertex + axis];
    renumbered[vertex] = kept++;
  }
  const keptIndices = new Uint32Array(3 * triangleCount);
  const keptPaints = new Uint32Array(triangleCount);
  for (let triangle = 0, kept = 0; triangle < facetOf.length; triangle++) {
    if (facetOf[triangle] === REMOVED) continue;
    for (let corner = 0; corner < 3; corner++)
      keptIndices[3 * kept + corner] = renumbered[indices[3 * triangle + corner]];
    keptPaints[kept++] = paints[facetOf[triangle]];
  }
  return { positions: keptPositions, indices: keptIndices, paints: keptPaints };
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
