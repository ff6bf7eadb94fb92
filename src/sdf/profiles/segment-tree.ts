import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { type Bounds, EMPTY_BOUNDS, sizeOf } from '../../math/bounds.ts';
import { perAxis, type Vec3 } from '../../math/vector.ts';

export type Segment = readonly [start: Vec3, end: Vec3];

/**
 * A balanced tree of boxes over n segments. Each node is two points. Node i has the children 2i and 2i + 1; nodes from
 * n on are the segments, those before are boxes, and in place of node 0 stands n.
 */
export interface SegmentTree {
  readonly floats: Float32Array;
  readonly bounds: Bounds;
}

const NODE_WORDS = 6;

export const segmentsAlong = (points: readonly Vec3[]): Segment[] =>
  points.slice(1).map((end, index) => [points[index], end]);

export function checkSegmentCount(count: number): void {
  if (count <= LIMITS.outlineSegments) return;
  throw new IsolithError(`An outline or tube needs more than ${LIMITS.outlineSegments} straight segments.`);
}

function boundsOf(segments: readonly Segment[]): Bounds {
  const extreme = (pick: typeof Math.min, initial: Vec3): Vec3 =>
    perAxis((axis) => segments.reduce((most, [start, end]) => pick(most, start[axis], end[axis]), initial[axis]));
  return { min: extreme(Math.min, EMPTY_BOUNDS.min), max: extreme(Math.max, EMPTY_BOUNDS.max) };
}

export function segmentTree(segments: readonly Segment[]): SegmentTree {
  const count = segments.length;
  checkSegmentCount(count);
  const floats = new Float32Array(NODE_WORDS * Math.max(2 * count, 1));
  floats[0] = count;
  const leavesUnder = new Uint32Array(2 * count).fill(1);
  for (let node = count - 1; node > 0; node--) leavesUnder[node] = leavesUnder[2 * node] + leavesUnder[2 * node + 1];
  function fill(node: number, own: Segment[]): void {
    const box = boundsOf(own);
    const [first, second] = node < count ? [box.min, box.max] : own[0];
    floats.set([...first, ...second], NODE_WORDS * node);
    if (node >= count) return;
    const size = sizeOf(box);
    const axis = size.indexOf(Math.max(...size));
    own.sort((a, b) => a[0][axis] + a[1][axis] - b[0][axis] - b[1][axis]);
    fill(2 * node, own.slice(0, leavesUnder[2 * node]));
    fill(2 * node + 1, own.slice(leavesUnder[2 * node]));
  }
  if (count > 0) fill(1, [...segments]);
  return { floats, bounds: boundsOf(segments) };
}

const blocks = new WeakMap<SegmentTree, { key: string; block: Float32Array }>();

/** A shape's data block. Asking again for the last one gives the same array, so that a moved node stores nothing. */
export function withHeader(header: readonly number[], tree: SegmentTree): Float32Array {
  const known = blocks.get(tree);
  if (known?.key === String(header)) return known.block;
  const block = new Float32Array(header.length + tree.floats.length);
  block.set(header);
  block.set(tree.floats, header.length);
  blocks.set(tree, { key: String(header), block });
  return block;
}
