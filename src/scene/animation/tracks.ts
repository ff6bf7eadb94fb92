import type { Easing } from './easing.ts';

/** A number, a vector, a quaternion or a colour. */
export type KeyframeValue = number | string | readonly number[];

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
