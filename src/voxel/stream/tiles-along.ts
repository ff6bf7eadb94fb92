import { normalize, type Vec3 } from '../../math/vector.ts';
import { TILE_SIDE } from '../terrain/tile.ts';

/** A full-detail tile that a ray passes over, with the distance at which it leaves and the range of y that it spans. */
export interface CrossedTile {
  readonly x: number;
  readonly z: number;
  readonly leave: number;
  readonly low: number;
  readonly high: number;
}

/** The tiles under the first `reach` of a ray, in order. */
export function* tilesAlong(origin: Vec3, heading: Vec3, reach: number): Generator<CrossedTile> {
  const direction = normalize(heading);
  const tile = origin.map((value) => Math.floor(value / TILE_SIDE));
  const exit = (axis: number): number =>
    direction[axis] === 0
      ? Infinity
      : ((tile[axis] + (direction[axis] > 0 ? 1 : 0)) * TILE_SIDE - origin[axis]) / direction[axis];
  for (let enter = 0; ; ) {
    const axis = exit(0) < exit(2) ? 0 : 2;
    const leave = Math.min(exit(axis), reach);
    const [from, to] = [enter, leave].map((distance) => origin[1] + distance * direction[1]);
    yield { x: tile[0], z: tile[2], leave, low: Math.min(from, to), high: Math.max(from, to) };
    if (leave >= reach) return;
    tile[axis] += Math.sign(direction[axis]);
    enter = leave;
  }
}
