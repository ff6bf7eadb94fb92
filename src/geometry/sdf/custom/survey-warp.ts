// Finds where a custom warp puts a node, and how much it stretches it.
import { IsolithError } from '../../../base/errors.ts';
import { type Bounds, centreOf, inflate, isEmpty, sizeOf } from '../../../math/bounds.ts';
import { add, dot, length, perAxis, scale, type Vec3, ZERO } from '../../../math/vector.ts';
import { findBounds } from './find-bounds.ts';
import type { Implicit, Probe } from './probe.ts';
import { sampleSlopes, searchSlope } from './slope.ts';

/** The function is followed this far beyond its bounds, as a share of their shortest side. */
const ROOM = 0.1;
/** The search for the most stretch goes on until intervals allow no more than this many times what it found. */
const MARGIN = 1.2;
const LEAST_STRETCH = 1e-6;

const AXES = [0, 1, 2];
const gradientAt = (numbers: ArrayLike<number>, at: number): Vec3 => perAxis((axis) => numbers[at + axis]);

/** The most that a matrix lengthens a vector, by power iteration from its longest row. */
function spectralNorm(rows: readonly Vec3[]): number {
  let vector = rows.reduce((longest, row) => (length(row) > length(longest) ? row : longest));
  for (let turn = 0; turn < 8; turn++) {
    const unit = scale(vector, 1 / (length(vector) || 1));
    vector = rows.reduce((sum, row) => add(sum, scale(row, dot(row, unit))), ZERO);
  }
  return Math.sqrt(length(vector));
}

/** Negative at the points that the warp takes into a box. */
function preimageOf(probe: Probe, box: Bounds): Implicit {
  const [centre, half] = [centreOf(box), scale(sizeOf(box), 0.5)];
  return {
    get work() {
      return probe.work;
    },
    sample(point) {
      const results = probe.sample(point);
      const beyond = AXES.map((axis) => Math.abs(results[4 * axis + 3] - centre[axis]) - half[axis]);
      const axis = Math.max(beyond.indexOf(Math.max(...beyond)), 0);
      return [...gradientAt(results, 4 * axis), Math.max(...beyond)];
    },
    enclose(cell) {
      const results = probe.enclose(cell);
      const offsets = AXES.map((axis) => [3, 7].map((at) => results[8 * axis + at] - centre[axis]));
      const least = Math.max(...offsets.map(([low, high], axis) => Math.max(low, -high, 0) - half[axis]));
      const greatest = offsets.map(([low, high], axis) => Math.max(-low, high) - half[axis]);
      const rows = AXES.filter((axis) => !(greatest[axis] < least));
      const slopes = perAxis((by) =>
        Math.max(...rows.map((row) => Math.max(-results[8 * row + by], results[8 * row + 4 + by]))),
      );
      return [...scale(slopes, -1), least, ...slopes, Math.max(...greatest)];
    },
  };
}

/** A stand-in whose slope is the warp's stretch, and whose range is how far its result can move. */
function stretchOf(probe: Probe): Implicit {
  return {
    get work() {
      return probe.work;
    },
    sample(point) {
      const results = probe.sample(point);
      return [spectralNorm(AXES.map((row) => gradientAt(results, 4 * row))), 0, 0, 0];
    },
    enclose(cell) {
      const results = probe.enclose(cell);
      const halfOf = (sign: number) =>
        AXES.map((row) => perAxis((by) => (results[8 * row + 4 + by] + sign * results[8 * row + by]) / 2));
      const bound = spectralNorm(halfOf(1)) + Math.hypot(...halfOf(-1).flat());
      return [0, 0, 0, 0, bound, 0, 0, length(perAxis((row) => results[8 * row + 7] - results[8 * row + 3]))];
    },
  };
}

/** `inner` holds the node before the warp. */
export function surveyWarp(
  probe: Probe,
  inner: Bounds,
  given?: Bounds,
): { bounds: Bounds; domain: Bounds; stretch: number } {
  const bounds = given ?? findBounds(preimageOf(probe, inner));
  if (!bounds) throw new IsolithError('The warp makes its node endless, or cannot be shown not to. Set its bounds.');
  if (isEmpty(bounds)) return { bounds, domain: inner, stretch: 1 };
  const domain = inflate(bounds, ROOM * Math.min(...sizeOf(bounds)));
  const stretches = stretchOf(probe);
  const most = searchSlope(stretches, domain, sampleSlopes(stretches, domain)(1) || 0, { margin: MARGIN });
  return { bounds, domain, stretch: Math.max(MARGIN * most, LEAST_STRETCH) };
}
