// Viewers take one normal and one colour a vertex, so a vertex on a sharp edge or between paints is needed more than once.
import { GrowingArray } from './growing-array.ts';
import type { Mesh } from './mesh.ts';
import { channelOf, LINEAR_FROM_BYTE } from './packed-color.ts';
import { areaNormal, lengthOf, listCorners, NO_CORNER, triangleOf } from './solid/corners.ts';

/** Triangles within 40° of each other, and 24 steps on each channel, share a vertex. */
const SMOOTH_COSINE = 0.766;
const SMOOTH_STEPS = 24;

export interface Shaded {
  readonly positions: Float32Array<ArrayBuffer>;
  readonly normals: Float32Array<ArrayBuffer>;
  /** Linear RGB. */
  readonly colors?: Float32Array<ArrayBuffer>;
  readonly indices: Uint32Array<ArrayBuffer>;
}

/** Some of a mesh's triangles, with vertices of their own. `scratch` has a zero for each vertex, and is left so. */
export function shade(mesh: Mesh, triangles: Uint32Array, scratch: Uint32Array): Shaded {
  const sources = new GrowingArray(Uint32Array);
  const indices = new Uint32Array(3 * triangles.length);
  const faces = new Float32Array(4 * triangles.length);
  const normal = new Float64Array(3);
  triangles.forEach((triangle, index) => {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = mesh.indices[3 * triangle + corner];
      if (scratch[vertex] === 0) sources.push(vertex);
      scratch[vertex] ||= sources.length;
      indices[3 * index + corner] = scratch[vertex] - 1;
    }
    areaNormal(
      mesh.positions,
      mesh.indices[3 * triangle],
      mesh.indices[3 * triangle + 1],
      mesh.indices[3 * triangle + 2],
      normal,
    );
    const area = lengthOf(normal);
    for (let axis = 0; axis < 3; axis++) faces[4 * index + axis] = area > 0 ? normal[axis] / area : Number(axis === 1);
    faces[4 * index + 3] = Math.max(area, 1e-30);
  });

  const colorOf = (index: number): number => mesh.colors?.[triangles[index]] ?? 0;
  function areAlike(a: number, b: number): boolean {
    for (let channel = 0; channel < 3; channel++) {
      if (Math.abs(channelOf(colorOf(a), channel) - channelOf(colorOf(b), channel)) > SMOOTH_STEPS) return false;
    }
    return (
      faces[4 * a] * faces[4 * b] + faces[4 * a + 1] * faces[4 * b + 1] + faces[4 * a + 2] * faces[4 * b + 2] >
      SMOOTH_COSINE
    );
  }

  const [positions, normals, colors] = [0, 1, 2].map(() => new GrowingArray(Float32Array));
  const { first, later } = listCorners(indices, sources.length);
  const color = new Float64Array(3);
  const isDone = new Uint8Array(indices.length);
  for (let vertex = 0; vertex < sources.length; vertex++) {
    const at = 3 * sources.values[vertex];
    scratch[sources.values[vertex]] = 0;
    for (let leader = first[vertex]; leader !== NO_CORNER; leader = later[leader]) {
      if (isDone[leader]) continue;
      let total = 0;
      for (let axis = 0; axis < 3; axis++) normal[axis] = color[axis] = 0;
      for (let corner = leader; corner !== NO_CORNER; corner = later[corner]) {
        const index = triangleOf(corner);
        if (isDone[corner] || !areAlike(triangleOf(leader), index)) continue;
        // Weighing by area keeps a large flat face flat where it runs into a fillet.
        const weight = faces[4 * index + 3];
        for (let axis = 0; axis < 3; axis++) {
          normal[axis] += weight * faces[4 * index + axis];
          color[axis] += weight * LINEAR_FROM_BYTE[channelOf(colorOf(index), axis)];
        }
        total += weight;
        isDone[corner] = 1;
        indices[corner] = positions.length / 3;
      }
      const length = lengthOf(normal);
      positions.push3(mesh.positions[at], mesh.positions[at + 1], mesh.positions[at + 2]);
      normals.push3(normal[0] / length, normal[1] / length, normal[2] / length);
      if (mesh.colors) colors.push3(color[0] / total, color[1] / total, color[2] / total);
    }
  }
  return { positions: positions.view(), normals: normals.view(), colors: mesh.colors && colors.view(), indices };
}
