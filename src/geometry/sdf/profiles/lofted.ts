// Lays out the wall between a loft's profiles as flat faces. Curves are divided every 2°, to within 1/6,000 of their radius.
import { IsolithError } from '../../../base/errors.ts';
import { LIMITS } from '../../../base/limits.ts';
import { centreOf, inflate, sizeOf } from '../../../math/bounds.ts';
import {
  add,
  clamp,
  cross,
  dot,
  length,
  normalize,
  perAxis,
  scale,
  subtract,
  type Vec3,
} from '../../../math/vector.ts';
import { flattenArc } from './arc.ts';
import { type Block, blockWithTree } from './block.ts';
import type { Loop } from './edge.ts';
import { FACE, Lofted } from './lofted-format.ts';
import { areaOf, least } from './loops.ts';
import { boundsOfArcs, outlineOf } from './outline.ts';
import type { Profile } from './profile.ts';
import { remembering } from './remember.ts';
import { bandBetween, type Rung } from './tiling.ts';

const MOST_HULL_FACES = 2048;
const MOST_SLICES = 8;
/** Slicing stops short of this many faces. */
const SLICED_FACES = 8192;

interface Contour {
  readonly points: readonly Vec3[];
  readonly isHole: boolean;
  /** Its centre and its sides, with its whole profile fitted to a unit square. */
  readonly place: readonly number[];
}

function contoursOf(loops: readonly Loop[], z: number): Contour[] {
  const whole = boundsOfArcs(loops);
  const fitted = ([x, y]: Vec3) => [x / sizeOf(whole)[0], y / sizeOf(whole)[1]];
  return loops.map((loop) => {
    const bounds = boundsOfArcs([loop]);
    return {
      points: loop.flatMap((arc) => flattenArc(arc).slice(0, -1)).map(([x, y]): Vec3 => [x, y, z]),
      isHole: areaOf(loop) < 0,
      place: [subtract(centreOf(bounds), whole.min), sizeOf(bounds)].flatMap(fitted),
    };
  });
}

function census(contours: readonly Contour[]): string {
  const holes = contours.filter(({ isHole }) => isHole).length;
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
  return `${counted(contours.length - holes, 'piece')} and ${counted(holes, 'hole')}`;
}

/** Each contour with the one of the next profile that is most alike in place and size. */
function pairsOf(contours: readonly Contour[], next: readonly Contour[]): Contour[][] {
  const left = new Set(next);
  return contours.map((one) => {
    const alike = [...left].filter(({ isHole }) => isHole === one.isHole);
    const other = least(alike, ({ place }) => Math.hypot(...place.map((value, at) => value - one.place[at])));
    left.delete(other);
    return [one, other];
  });
}

/** A band as thinner ones along z. The boxes of long slanted faces overlap, so that a search would visit most of them. */
function sliced(rungs: readonly Rung[], most: number): Rung[][] {
  const total = (measure: (rung: Rung, before: Rung) => number): number =>
    rungs.slice(1).reduce((sum, rung, index) => sum + measure(rung, rungs[index]), 0);
  const apart = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const slant = total(([back, front]) => apart(back, front));
  const width = total((rung, before) => apart(rung[0], before[0]) + apart(rung[1], before[1]));
  const count = clamp(Math.round((2 * slant) / width), 1, most);
  const levels = Array.from({ length: count + 1 }, (_, level) =>
    rungs.map(([back, front]) => (level === count ? front : add(back, scale(subtract(front, back), level / count)))),
  );
  return levels.slice(1).map((fronts, level) => fronts.map((front, at) => [levels[level][at], front]));
}

function facesOf(levels: readonly Contour[][]): Vec3[][] {
  const odd = levels.findIndex((contours) => contours.length === 0 || census(contours) !== census(levels[0]));
  if (levels[odd]?.length === 0) throw new IsolithError(`profile ${odd} is empty.`);
  if (odd >= 0) {
    const counts = `the first has ${census(levels[0])}, and profile ${odd} has ${census(levels[odd])}`;
    throw new IsolithError(`each needs as many pieces and holes as the others, but ${counts}.`);
  }
  const checkWork = (work: number): void => {
    if (work <= LIMITS.loftPairs) return;
    throw new IsolithError(`they have more than ${LIMITS.loftPairs.toLocaleString('en')} pairs of points to match.`);
  };
  checkWork(levels.length * levels[0].length ** 2);
  const pairs = levels.slice(1).flatMap((next, index) => pairsOf(levels[index], next));
  checkWork(pairs.reduce((sum, [a, b]) => sum + a.points.length * b.points.length, 0));
  const bands = pairs.map(([a, b]) => bandBetween(a.points, b.points));
  const mostSlices = clamp(Math.floor(SLICED_FACES / bands.flat().length), 1, MOST_SLICES);
  return bands
    .flatMap((rungs) => sliced(rungs, mostSlices))
    .flatMap((rungs) => rungs.slice(1).map(([back, front], index) => [rungs[index][0], back, front, rungs[index][1]]));
}

/** Whether every corner is behind every face. Too many faces are not worth the test. */
function isHull(faces: readonly Vec3[][], normals: readonly Vec3[], slop: number): boolean {
  const corners = [...new Set(faces.flat())];
  const isBehind = (normal: Vec3, level: number): boolean => corners.every((at) => dot(normal, at) < level + slop);
  return faces.length <= MOST_HULL_FACES && normals.every((normal, at) => isBehind(normal, dot(normal, faces[at][0])));
}

/** The profiles lie at these `zs`, which rise. */
export const loftedOf = remembering((font, profiles: readonly Profile[], ...zs: number[]): Block => {
  const faces = facesOf(profiles.map((profile, index) => contoursOf(outlineOf(profile, font), zs[index])));
  const boxes = faces.map((corners) => {
    const [min, max] = [Math.min, Math.max].map((pick) => perAxis((axis) => pick(...corners.map((at) => at[axis]))));
    // A point between two corners is rounded, and must not leave the box.
    return inflate({ min, max }, 2e-7 * Math.max(length(min), length(max)));
  });
  const { words, floats, bounds, tree, addressOf } = blockWithTree(boxes, Lofted.wordCount, FACE.WORDS);
  const normals = faces.map(([a, b, c, d]) => normalize(cross(subtract(c, a), subtract(d, b))));
  for (const [index, corners] of faces.entries()) floats.set([...corners, normals[index]].flat(), addressOf(index));
  const isConvex = Number(isHull(faces, normals, 1e-7 * Math.max(...sizeOf(bounds))));
  Lofted.write({ words, floats }, 0, { back: zs[0], front: zs[zs.length - 1], tree, isConvex });
  return { words, bounds };
});
