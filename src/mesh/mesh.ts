import { tooLargeToWrite } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import type { VoxelMaterial } from '../geometry/voxel/world.ts';
import { MATERIAL_DEFAULTS } from '../material/material.ts';
import type { Transform } from '../math/transform.ts';
import type { Vec3 } from '../math/vector.ts';
import { packColor } from './packed-color.ts';

export interface Triangles {
  readonly positions: Float32Array;
  /** Three vertices a triangle, anticlockwise as seen from outside. */
  readonly indices: Uint32Array;
}

export interface LabelledTriangles extends Triangles {
  /** A number for each triangle that stands for its material. */
  readonly labels: Uint32Array;
}

/** Triangles that Isolith made, with y up. */
export interface Mesh extends Triangles {
  readonly name: string;
  readonly materials: readonly VoxelMaterial[];
  /** Each triangle's index in `materials`. */
  readonly materialOf: Uint16Array | Uint32Array;
  /** Where materials have textures, each corner's place in its image. One copy of that runs from 0 to 1, with v down. */
  readonly uvs?: Float32Array;
  /**
   * In place of `uvs`, each triangle's entry in a palette, and each entry's u and v. The mesh is then of rectangles,
   * each two triangles and four vertices in a row.
   */
  readonly palette?: { readonly entryOf: Uint16Array | Uint32Array; readonly uvs: Float32Array };
  /** Set if it has faces that enclose nothing, such as those behind glass. */
  readonly isOpen?: boolean;
  /** Each triangle's colour as 0xRRGGBB in sRGB, where colours blend. The materials are then white. */
  readonly colors?: Uint32Array;
}

/** A mesh that is measured in cells, and where it stands. */
export interface PlacedMesh {
  readonly mesh: Mesh;
  readonly worldFromMesh: Transform;
  /** Whether it was built to be a closed manifold. */
  readonly isClosed: boolean;
  /** The farthest that it was measured to stray from the true surface, in the scene's units. */
  readonly error?: number;
}

/** How a caller follows long work, and stops it. */
export interface Monitor {
  readonly signal?: AbortSignal;
  /** From 0 to 1. */
  progress?(fraction: number): void;
}

// Corner c is vertex indices[c] of triangle c / 3.
export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);
export const triangleOf = (corner: number): number => (corner / 3) | 0;

export const pointOf = (positions: Float32Array, vertex: number): Vec3 => [
  positions[3 * vertex],
  positions[3 * vertex + 1],
  positions[3 * vertex + 2],
];

export const sumOver = <Item>(meshes: readonly Item[], measure: (mesh: Item) => number): number =>
  meshes.reduce((total, mesh) => total + measure(mesh), 0);

/** Writes the triangle's normal, whose length is twice its area. */
export function areaNormal(positions: Float32Array, a: number, b: number, c: number, normal: Float64Array): void {
  const ux = positions[3 * b] - positions[3 * a];
  const uy = positions[3 * b + 1] - positions[3 * a + 1];
  const uz = positions[3 * b + 2] - positions[3 * a + 2];
  const vx = positions[3 * c] - positions[3 * a];
  const vy = positions[3 * c + 1] - positions[3 * a + 1];
  const vz = positions[3 * c + 2] - positions[3 * a + 2];
  normal[0] = uy * vz - uz * vy;
  normal[1] = uz * vx - ux * vz;
  normal[2] = ux * vy - uy * vx;
}

export const lengthOf = (vector: Float64Array): number =>
  Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);

export function checkMeshSize(triangles: number): void {
  if (triangles <= LIMITS.exportedTriangles) return;
  const limit = LIMITS.exportedTriangles.toLocaleString('en');
  throw tooLargeToWrite(`The mesh would pass the limit of ${limit} triangles.`);
}

export function triangleColors({ colors, materials, materialOf }: Mesh): Uint32Array {
  if (colors) return colors;
  const palette = materials.map(({ color = MATERIAL_DEFAULTS.color }) => packColor(color));
  const byTriangle = new Uint32Array(materialOf.length);
  for (let triangle = 0; triangle < materialOf.length; triangle++) byTriangle[triangle] = palette[materialOf[triangle]];
  return byTriangle;
}

/** Each vertex takes the colour of one of its triangles. */
export function vertexColors(mesh: Mesh): Uint32Array {
  const byTriangle = triangleColors(mesh);
  const colors = new Uint32Array(mesh.positions.length / 3);
  const { indices } = mesh;
  for (let corner = 0; corner < indices.length; corner++) colors[indices[corner]] = byTriangle[triangleOf(corner)];
  return colors;
}

/** For each material, the triangles that have it. */
export function trianglesByMaterial({
  materials,
  materialOf,
}: Pick<Mesh, 'materialOf'> & { materials: readonly unknown[] }): Uint32Array[] {
  const counts = new Uint32Array(materials.length);
  for (let triangle = 0; triangle < materialOf.length; triangle++) counts[materialOf[triangle]]++;
  const lists = Array.from(counts, (count) => new Uint32Array(count));
  for (let triangle = materialOf.length - 1; triangle >= 0; triangle--) {
    lists[materialOf[triangle]][--counts[materialOf[triangle]]] = triangle;
  }
  return lists;
}

/** Numbers the distinct labels in the order in which they first occur. */
export function numberLabels(labels: Uint32Array): { distinct: number[]; numbers: Uint32Array } {
  const known = new Map<number, number>();
  const numbers = new Uint32Array(labels.length);
  for (let at = 0; at < labels.length; at++) {
    const number = at > 0 && labels[at] === labels[at - 1] ? numbers[at - 1] : known.get(labels[at]);
    if (number === undefined) known.set(labels[at], known.size);
    numbers[at] = number ?? known.size - 1;
  }
  return { distinct: [...known.keys()], numbers };
}
