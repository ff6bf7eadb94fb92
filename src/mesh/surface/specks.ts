import type { Triangles } from '../mesh.ts';
import { areaNormal, lengthOf } from '../solid/corners.ts';

/** The triangles around three samples. */
const SPECK_TRIANGLES = 24;
/** A bubble that is on average thinner than this many cells is a piece of a crack that the samples cannot follow. */
const CRACK_WIDTH = 0.5;
const LARGEST_CRACK_TRIANGLES = 16_384;

/** Where a knife edge or a crack thins out, sampling cuts off crumbs and bubbles. Returns the indices without them. */
export function withoutSpecks({ positions, indices }: Triangles): Uint32Array {
  const pieceOf = piecesOf(indices, positions.length / 3);
  const sizes = new Uint32Array(pieceOf.length);
  let largest = 0;
  for (let corner = 0; corner < indices.length; corner += 3)
    largest = Math.max(largest, ++sizes[pieceOf[indices[corner]]]);
  if (3 * largest === indices.length || largest <= SPECK_TRIANGLES) return indices;

  const volumes = new Float32Array(pieceOf.length);
  const areas = new Float32Array(pieceOf.length);
  const normal = new Float64Array(3);
  for (let corner = 0; corner < indices.length; corner += 3) {
    const vertex = indices[corner];
    const piece = pieceOf[vertex];
    if (sizes[piece] > LARGEST_CRACK_TRIANGLES) continue;
    areaNormal(positions, vertex, indices[corner + 1], indices[corner + 2], normal);
    areas[piece] += lengthOf(normal) / 2;
    for (let axis = 0; axis < 3; axis++) {
      volumes[piece] += (normal[axis] * (positions[3 * vertex + axis] - positions[3 * piece + axis])) / 6;
    }
  }
  let kept = 0;
  for (let corner = 0; corner < indices.length; corner += 3) {
    const piece = pieceOf[indices[corner]];
    const isCrack = volumes[piece] < 0 && -2 * volumes[piece] < CRACK_WIDTH * areas[piece];
    if (sizes[piece] <= SPECK_TRIANGLES || (isCrack && sizes[piece] < largest)) continue;
    for (let offset = 0; offset < 3; offset++) indices[kept++] = indices[corner + offset];
  }
  return indices.subarray(0, kept);
}

/** For each vertex, the lowest vertex that it is connected to. */
function piecesOf(indices: Uint32Array, vertexCount: number): Uint32Array {
  const parents = new Uint32Array(vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) parents[vertex] = vertex;
  const rootOf = (start: number): number => {
    let vertex = start;
    while (parents[vertex] !== vertex) {
      parents[vertex] = parents[parents[vertex]];
      vertex = parents[vertex];
    }
    return vertex;
  };
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = rootOf(indices[corner]);
    const b = rootOf(indices[corner + 1]);
    const c = rootOf(indices[corner + 2]);
    const lowest = Math.min(a, b, c);
    parents[a] = lowest;
    parents[b] = lowest;
    parents[c] = lowest;
  }
  for (let vertex = 0; vertex < vertexCount; vertex++) parents[vertex] = parents[parents[vertex]];
  return parents;
}
