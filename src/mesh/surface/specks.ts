import { heightOver, type Surface, VERTEX_FLOATS } from './vertices.ts';

/** The vertices around three samples. */
const SPECK_VERTICES = 14;
/** A bubble that is on average thinner than this many cells is a piece of a crack that the samples cannot follow. */
const CRACK_WIDTH = 0.5;
const LARGEST_CRACK_VERTICES = 8192;

/** Where a knife edge or a crack thins out, sampling cuts off crumbs and bubbles. This drops their triangles. */
export function dropSpecks(surface: Surface): void {
  const [vertices, indices] = [surface.vertices.view(), surface.indices.view()];
  const pieceOf = piecesOf(indices, vertices.length / VERTEX_FLOATS);
  const sizes = new Uint32Array(pieceOf.length);
  // How far the tangent planes are from one point, on average, is 3 × volume ÷ area, or 1.5 times a sheet's thickness.
  const heights = new Float32Array(pieceOf.length);
  let largest = 0;
  for (let vertex = 0; vertex < pieceOf.length; vertex++) {
    const piece = pieceOf[vertex];
    if (++sizes[piece] > largest) largest = sizes[piece];
    heights[piece] -= heightOver(vertices, vertex, piece);
  }
  const isSpeck = (piece: number): boolean =>
    sizes[piece] < largest &&
    (sizes[piece] <= SPECK_VERTICES ||
      (sizes[piece] <= LARGEST_CRACK_VERTICES &&
        heights[piece] < 0 &&
        -heights[piece] < 1.5 * CRACK_WIDTH * sizes[piece]));
  let kept = 0;
  for (let corner = 0; corner < indices.length; corner += 3) {
    if (isSpeck(pieceOf[indices[corner]])) continue;
    for (let offset = 0; offset < 3; offset++) indices[kept++] = indices[corner + offset];
  }
  surface.indices.length = kept;
}

/** For each vertex, the lowest vertex that it is connected to. */
function piecesOf(indices: Uint32Array, vertexCount: number): Uint32Array {
  const parents = new Uint32Array(vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) parents[vertex] = vertex;
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = parents[indices[corner]];
    const b = parents[indices[corner + 1]];
    const c = parents[indices[corner + 2]];
    if (a !== b) unite(parents, a, b);
    if (a !== c) unite(parents, a, c);
  }
  for (let vertex = 0; vertex < vertexCount; vertex++) parents[vertex] = parents[parents[vertex]];
  return parents;
}

/** Climbs from both vertices at once, and hangs what it passes on the lower parent (Rem's algorithm). */
function unite(parents: Uint32Array, first: number, second: number): void {
  let a = first;
  let b = second;
  while (parents[a] !== parents[b]) {
    const higher = parents[a] > parents[b] ? a : b;
    b = a + b - higher;
    a = parents[higher];
    parents[higher] = parents[b];
    if (a === higher) return;
  }
}
