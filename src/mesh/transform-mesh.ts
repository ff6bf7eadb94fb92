import { mirrors, parentFromNode, type Transform } from '../math/transform.ts';
import { scale, type Vec3 } from '../math/vector.ts';
import type { Mesh, Triangles } from './mesh.ts';

// Quarter turns about x between the scene's y-up space and the z-up space of printers and CAD, with exact entries.
export const Z_UP_FROM_Y_UP: Transform = Float64Array.of(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1);
export const Y_UP_FROM_Z_UP: Transform = Float64Array.of(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);

/** The transform to coordinates that count from a point. */
export const fromOrigin = (origin: Vec3): Transform => parentFromNode({ position: scale(origin, -1) });

export function transformPoints(matrix: Transform, points: Float32Array | Float64Array): Float32Array {
  const moved = new Float32Array(points.length);
  const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz, , dx, dy, dz] = matrix;
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    // Adding zero turns -0 into 0, for programs that weld vertices by their bytes.
    moved[at] = xx * x + yx * y + zx * z + dx + 0;
    moved[at + 1] = xy * x + yy * y + zy * z + dy + 0;
    moved[at + 2] = xz * x + yz * y + zz * z + dz + 0;
  }
  return moved;
}

/** Moves the vertices, and keeps the triangles facing outwards under a mirroring. */
export function transformMesh<Shape extends Triangles & Pick<Mesh, 'uvs'>>(mesh: Shape, matrix: Transform): Shape {
  const positions = transformPoints(matrix, mesh.positions);
  const { indices } = mesh;
  if (!mirrors(matrix)) return { ...mesh, positions };
  const opposite = (corner: number): number => corner + 2 - 2 * (corner % 3);
  const uvs = mesh.uvs?.map((_, at, all) => all[2 * opposite(at >> 1) + (at & 1)]);
  return { ...mesh, positions, indices: indices.map((_, corner) => indices[opposite(corner)]), uvs };
}
