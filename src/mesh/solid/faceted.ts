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
}

export const REMOVED = -1;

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
