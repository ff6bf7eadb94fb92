// The game draws an outline as an inverted hull: a box of unshaded faces that look inwards, so that only the far ones
// show. Rays get into such a box and never out, which leaves it black, or white if anything in it glows.
import { getOrInsert } from '../../../base/collections.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../../../math/vector.ts';
import type { BakedQuad } from '../packs/bake.ts';

export interface Hull {
  readonly faces: readonly BakedQuad[];
  /** In sixteenths of a block. */
  readonly diagonal: number;
}

const keyOf = (point: Vec3): string => point.map((value) => Math.round(64 * value)).join();

/** The inverted hulls among some quads. */
export function hullsOf(quads: readonly BakedQuad[]): Hull[] {
  const planes = quads
    .filter((quad) => quad.isUnshaded)
    .map((quad) => {
      const [a, b, c, d] = quad.corners;
      return { quad, centre: scale(add(a, c), 0.5), normal: normalize(cross(subtract(b, a), subtract(d, a))) };
    });
  // Faces that look straight at each other, by the point between them.
  const facing = new Map<string, BakedQuad[]>();
  for (const one of planes) {
    for (const other of planes) {
      if (dot(one.normal, other.normal) > -0.999) continue;
      const gap = subtract(other.centre, one.centre);
      if (dot(gap, one.normal) < 0.999 * length(gap) + 1e-6) continue;
      getOrInsert(facing, keyOf(add(one.centre, scale(gap, 0.5))), () => []).push(one.quad);
    }
  }
  return [...facing.values()].flatMap((faces) => {
    const corners = faces.flatMap((face) => face.corners);
    if (faces.length !== 6 || new Set(corners.map(keyOf)).size !== 8) return [];
    return { faces, diagonal: Math.max(...corners.map((corner) => length(subtract(corner, corners[0])))) };
  });
}
