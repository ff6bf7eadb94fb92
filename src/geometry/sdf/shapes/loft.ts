import * as z from 'zod/mini';
import { finite, optional, positive } from '../../../base/fields.ts';
import { LIMITS } from '../../../base/limits.ts';
import { loftedOf } from '../profiles/lofted.ts';
import { type Profile, profileFields, profileSchema } from '../profiles/profile.ts';
import { faultInBuilding } from '../profiles/remember.ts';
import source from './loft.wgsl';
import { defineShape } from './shape.ts';

function solidOf(node: { profiles: readonly Profile[]; depth: number; z?: readonly number[] }) {
  const { profiles, depth, z = profiles.map((_, index) => depth * (index / (profiles.length - 1) - 0.5)) } = node;
  return loftedOf(node, profiles, ...z);
}

export const loft = defineShape({
  type: 'loft',
  description: 'Profiles one after another along z, each joined to the next by straight lines.',
  fields: {
    profiles: optional(
      z.readonly(z.array(profileSchema).check(z.minLength(2), z.maxLength(LIMITS.loftProfiles))),
      'The flat figures, from −z to +z.',
      [{ type: 'rectangle' }, { type: 'circle', radius: 0.3 }],
    ),
    src: profileFields.src,
    depth: optional(positive, 'Full length along z, which they divide evenly.', 1),
    z: optional(z.readonly(z.array(finite)), 'In place of `depth`, the z of each profile.'),
  },
  positional: ['profiles', 'depth'],
  source,
  gradient: 'cheap',
  bound: 'value',
  cast: true,
  data: (node) => solidOf(node).words,
  bounds: (node) => solidOf(node).bounds,
  check(node) {
    const { z: zs, profiles } = node;
    if (zs && zs.length !== profiles.length) {
      return { key: 'z', message: `expected a number for each of the ${profiles.length} profiles, not ${zs.length}.` };
    }
    const item = zs?.findIndex((value, index) => Math.fround(value) <= Math.fround(zs[index - 1])) ?? -1;
    if (item >= 0) return { key: 'z', item, message: 'expected a number above the one before.' };
    return faultInBuilding(node, 'profiles', () => solidOf(node));
  },
});
