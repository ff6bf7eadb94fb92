import * as z from 'zod/mini';
import { finite, fraction, optional } from '../../base/fields.ts';
import { EASINGS, type Easing } from './easing.ts';

/** Numbers, vectors and colours travel smoothly. Other text, and true and false, switch at the keyframe. */
export type KeyframeValue = number | string | boolean | readonly number[];

export interface Keyframe {
  /** In seconds. */
  readonly time: number;
  readonly value: KeyframeValue;
  /** How the value travels from this keyframe to the next. The default is `linear`. */
  readonly easing?: Easing;
}

/** Keyframes in order of time, by the key that they drive: `radius`, `position`, `material.roughness`. */
export type Tracks = Readonly<Record<string, readonly Keyframe[]>>;

export type Animated<Subject> = Subject & { readonly animate?: Tracks };

const keyframeSchema = z.strictObject({
  time: finite,
  value: z.union([finite, z.string(), z.boolean(), z.array(finite)]),
  easing: optional(
    z.union([z.enum(EASINGS), z.tuple([fraction, fraction, fraction, fraction])]),
    'How the value travels to the next keyframe: a name, or the four numbers of a cubic Bézier curve.',
    'linear',
  ),
});

export const tracksSchema = z.record(z.string(), z.array(keyframeSchema).check(z.minLength(1)));

/** A copy of `subject` with the value at a path such as `material.roughness` or `position.1` replaced. */
export function withValue<Subject>(subject: Subject, path: readonly string[], value: unknown): Subject {
  if (path.length === 0) return value as Subject;
  const [key, ...rest] = path;
  const inner = withValue((subject as Record<string, unknown> | undefined)?.[key], rest, value);
  return Array.isArray(subject)
    ? (Object.assign([...subject], { [key]: inner }) as Subject)
    : { ...subject, [key]: inner };
}
