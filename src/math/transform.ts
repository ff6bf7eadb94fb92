import { mat4, quat, vec3 } from 'gl-matrix';
import { degrees, perAxis, type Quaternion, splat, type Vec3, ZERO } from './vector.ts';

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

type Four = [number, number, number, number];

const newQuaternion = (): Four => [0, 0, 0, 1];
const newTransform = (): Transform => new Float64Array(16);

export const IDENTITY: Transform = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);

export const quaternionOf = ({ rotation = ZERO, quaternion }: Placement): Quaternion =>
  (quaternion
    ? quat.normalize(newQuaternion(), quaternion)
    : quat.fromEuler(newQuaternion(), ...rotation, 'xyz')) as Four;

/** The rotation `first` followed by `second`. */
export const turnedBy = (second: Quaternion, first: Quaternion): Quaternion =>
  quat.multiply(newQuaternion(), second, first) as Four;

/** Turns at a steady rate, the short way round. */
export const slerp = (from: Quaternion, to: Quaternion, share: number): Quaternion =>
  quat.slerp(newQuaternion(), quaternionOf({ quaternion: from }), quaternionOf({ quaternion: to }), share) as Four;

export function parentFromNode(placement: Placement, out = newTransform()): Transform {
  const { position = ZERO, scale = 1 } = placement;
  return mat4.fromRotationTranslationScale(out, quaternionOf(placement), position, splat(scale)) as Transform;
}

export const compose = (aFromB: Transform, bFromC: Transform): Transform =>
  mat4.multiply(newTransform(), aFromB, bFromC) as Transform;

/** All zeros if there is no inverse. */
export const invert = (aFromB: Transform, out = newTransform()): Transform =>
  (mat4.invert(out, aFromB) as Transform) ?? out.fill(0);

export const mirrors = (transform: Transform): boolean => mat4.determinant(transform) < 0;

export const transformPoint = (transform: Transform, point: Vec3): Vec3 =>
  vec3.transformMat4([0, 0, 0], point, transform) as [number, number, number];

/** One coordinate of the point that starts at `points[at]`, after a transform. */
export const transformedCoordinate = (matrix: Transform, points: ArrayLike<number>, at: number, axis: number): number =>
  matrix[axis] * points[at] + matrix[4 + axis] * points[at + 1] + matrix[8 + axis] * points[at + 2] + matrix[12 + axis];

export const transformDirection = (transform: Transform, [x, y, z]: Vec3): Vec3 =>
  perAxis((axis) => transform[axis] * x + transform[4 + axis] * y + transform[8 + axis] * z);

/** Where a transform takes the unit vectors along x, y and z. */
export const axesOf = (matrix: Transform): Vec3[] => [0, 4, 8].map((at) => perAxis((axis) => matrix[at + axis]));

/** The lengths of a cell's three edges after a transform. */
export const cellSidesOf = (matrix: Transform): Vec3 =>
  perAxis((axis) => Math.hypot(matrix[4 * axis], matrix[4 * axis + 1], matrix[4 * axis + 2]));

/** The inverse of `parentFromNode`, less any shear. The scale has the signs of `like` if it can. */
export function decompose(matrix: Transform, like: number | Vec3 = 1): Record<'position' | 'rotation' | 'scale', Vec3> {
  const [signs, sides] = [splat(like).map(Math.sign), cellSidesOf(matrix)];
  if (signs[0] * signs[1] * signs[2] < 0 !== mirrors(matrix)) signs[0] *= -1;
  const scale = perAxis((axis) => signs[axis] * sides[axis]);
  const [x, y, z] = axesOf(matrix).map((column, axis) => column.map((entry) => entry / scale[axis]));
  const level = Math.hypot(z[1], z[2]);
  const tilt = Math.atan2(z[0], level);
  const isLocked = level < 1e-7;
  const angles = isLocked
    ? [Math.atan2(y[2], y[1]), tilt, 0]
    : [Math.atan2(-z[1], z[2]), tilt, Math.atan2(-y[0], x[0])];
  return { position: transformPoint(matrix, ZERO), rotation: perAxis((axis) => degrees(angles[axis])), scale };
}
