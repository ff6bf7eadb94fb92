import { finite, optional } from '../../base/fields.ts';
import type { Bounds } from '../../math/bounds.ts';
import { radians } from '../../math/vector.ts';
import { defineWarp } from '../modifier.ts';
import source from './twist.wgsl';

/** The twist is exact out to this multiple of the node's radius, which leaves room for blends. */
const ROOM = 1.2;

const radiusOf = ({ min, max }: Bounds): number => Math.hypot(Math.max(-min[0], max[0]), Math.max(-min[2], max[2]));

export const twist = defineWarp({
  type: 'twist',
  description: 'Twists the node about y.',
  fields: { angle: optional(finite, 'Degrees of turn for each unit of height.', 90) },
  source,
  numbers: ({ angle }, inner) => [radians(angle), ROOM * radiusOf(inner)],
  bounds(_, inner) {
    const radius = radiusOf(inner);
    return { min: [-radius, inner.min[1], -radius], max: [radius, inner.max[1], radius] };
  },
  stretch({ angle }, inner) {
    // At the rim the twist is a shear, and this is a shear's largest singular value.
    const halfShear = (Math.abs(radians(angle)) * ROOM * radiusOf(inner)) / 2;
    return halfShear + Math.hypot(halfShear, 1);
  },
});
