// One function a primitive: its main dimensions in order, then any other keys of its node.
import { splat, type Vec3 } from '../../math/vector.ts';
import type { SceneNode } from '../document.ts';
import { Model } from './model.ts';

/** The keys of a node of one type. */
export type OptionsOf<Type extends SceneNode['type']> = Omit<Extract<SceneNode, { type: Type }>, 'type'>;

/** A ball. */
export const sphere = (radius?: number, options?: OptionsOf<'sphere'>): Model =>
  new Model({ type: 'sphere', radius, ...options });

/** A box of these full lengths, or a cube. */
export const box = (size?: Vec3 | number, options?: OptionsOf<'box'>): Model =>
  new Model({ type: 'box', size: size === undefined ? size : splat(size), ...options });

/** A cylinder along y. */
export const cylinder = (radius?: number, height?: number, options?: OptionsOf<'cylinder'>): Model =>
  new Model({ type: 'cylinder', radius, height, ...options });

/** A cylinder along y with round ends, which `height` includes. */
export const capsule = (radius?: number, height?: number, options?: OptionsOf<'capsule'>): Model =>
  new Model({ type: 'capsule', radius, height, ...options });

/** A ring in the xz plane. `radius` reaches the middle of the tube. */
export const torus = (radius?: number, tube?: number, options?: OptionsOf<'torus'>): Model =>
  new Model({ type: 'torus', radius, tube, ...options });

/** Endless ground: everything below y = 0. */
export const plane = (options?: OptionsOf<'plane'>): Model => new Model({ type: 'plane', ...options });

/** The solid of a mesh file, which `load` or `loadAssets` will read. */
export const mesh = (src: string, options?: OptionsOf<'mesh'>): Model => new Model({ type: 'mesh', src, ...options });
