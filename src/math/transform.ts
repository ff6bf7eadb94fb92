import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { type Quaternion, radians, splat, type Vec3, ZERO } from './vector.ts';

/** An affine transform as a column-major 4 × 4 matrix, in f64. */
export type Transform = Float64Array;

/** How a node sits in its parent: scale first, then rotation, then position. */
export interface Placement {
  readonly position?: Vec3;
  /** Euler XYZ in degrees, as in three.js. */
  readonly rotation?: Vec3;
  readonly quaternion?: Quaternion;
  readonly scale?: number | Vec3;
}

export const IDENTITY: Transform = mat4d.identity();

export function quaternionOf({ rotation = ZERO, quaternion }: Placement): Quaternion {
  const [x, y, z, w] = quaternion
    ? quatd.normalize([...quaternion])
    : quatd.fromEuler(radians(rotation[0]), radians(rotation[1]), radians(rotation[2]), 'xyz');
  return [x, y, z, w];
}

export function parentFromNode(placement: Placement): Transform {
  const matrix = mat4d.fromQuat([...quaternionOf(placement)]);
  mat4d.scale(matrix, [...splat(placement.scale ?? 1)], matrix);
  matrix.set(placement.position ?? ZERO, 12);
  return matrix;
}

export const compose = (aFromB: Transform, bFromC: Transform): Transform => mat4d.multiply(aFromB, bFromC);
export const invert = (aFromB: Transform): Transform => mat4d.inverse(aFromB);

export function transformPoint(transform: Transform, point: Vec3): Vec3 {
  const [x, y, z] = vec3d.transformMat4([...point], transform);
  return [x, y, z];
}

export function transformDirection(transform: Transform, direction: Vec3): Vec3 {
  const [x, y, z] = vec3d.transformMat4Upper3x3([...direction], transform);
  return [x, y, z];
}
