import { clamp, dot, normalize, perAxis, scale, type Vec3 } from '../../math/vector.ts';

/** The part of a body that lies in a box of the body's own space, during a span of time. */
export interface Piece {
  readonly centre: Vec3;
  readonly half: Vec3;
  readonly start: number;
  readonly end: number;
}

const BISECTIONS = 24;

/** The point of a piece's box that is nearest to `point`. */
export const nearestIn = ({ centre, half }: Piece, point: Vec3): Vec3 =>
  perAxis((axis) => clamp(point[axis], centre[axis] - half[axis], centre[axis] + half[axis]));

export const withinRadius = (point: Vec3, radius = Infinity): Vec3 =>
  dot(point, point) > radius * radius ? scale(normalize(point), radius) : point;

/** The point of a piece that lies farthest against a unit normal. Ties go outwards from the body's centre. */
export function foremostPoint({ centre, half }: Piece, normal: Vec3, radius = Infinity): Vec3 {
  const side = (axis: number): number => Math.sign(Math.abs(normal[axis]) > 1e-5 ? -normal[axis] : centre[axis]);
  const corner = perAxis((axis) => centre[axis] + side(axis) * half[axis]);
  if (dot(corner, corner) <= radius * radius) return corner;
  // On a sphere it is where a point that leaves the centre against the normal, held in the box, reaches the radius.
  const held = (axis: number, share: number): number =>
    clamp((-normal[axis] * radius * share) / (1 - share), centre[axis] - half[axis], centre[axis] + half[axis]);
  let share = 0;
  for (let turn = 0, step = 0.5; turn < BISECTIONS; turn++, step /= 2) {
    const next = share + step;
    if (held(0, next) ** 2 + held(1, next) ** 2 + held(2, next) ** 2 <= radius * radius) share = next;
  }
  return perAxis((axis) => held(axis, share));
}
