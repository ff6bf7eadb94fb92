import { ALL_SPACE } from '../../math/bounds.ts';
import { defineShape } from '../shape.ts';
import source from './plane.wgsl';

export const plane = defineShape({
  type: 'plane',
  description: 'Endless ground: everything below y = 0.',
  fields: {},
  source,
  convex: true,
  size: () => [],
  bounds: () => ({ min: ALL_SPACE.min, max: [Infinity, 0, Infinity] }),
});
