// The public `math` namespace: what a tool needs to place, aim at and measure nodes as the engine does.
export { type Bounds, centreOf, isEmpty, isFiniteBounds, overlap, sizeOf, transformBounds, unite } from './bounds.ts';
export { hexOf } from './color.ts';
export {
  compose,
  decompose,
  IDENTITY,
  invert,
  mirrors,
  type Placement,
  parentFromNode,
  type Transform,
  transformDirection,
  transformPoint,
} from './transform.ts';
export {
  add,
  clamp,
  cross,
  degrees,
  dot,
  length,
  normalize,
  perAxis,
  radians,
  scale,
  splat,
  subtract,
} from './vector.ts';
