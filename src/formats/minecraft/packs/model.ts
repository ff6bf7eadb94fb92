// Block models in the game's JSON form. Lengths are in sixteenths of a block; north is −z and east is +x.
import type { Vec3 } from '../../../math/vector.ts';

export const FACES = ['down', 'up', 'north', 'south', 'west', 'east'] as const;
export type FaceName = (typeof FACES)[number];

export interface Face {
  /** A texture's id, or `#` and a key of the model's `textures`. */
  readonly texture: string;
  /** Left, top, right and bottom, in sixteenths of the whole picture. By default, where the face lies in the block. */
  readonly uv?: readonly [number, number, number, number];
  /** Turns the picture clockwise by 0, 90, 180 or 270 degrees. */
  readonly rotation?: number;
  /** A neighbour that covers this side of the block hides the face. */
  readonly cullface?: string;
  /** From 0 up, the face takes the block's tint. */
  readonly tintindex?: number;
  /** A fixed tint, as `#rrggbb`. Only the built-in models have one. */
  readonly tint?: string;
}

/** In degrees: `angle` about `axis`, or else about x, then y, then z. */
export interface ElementRotation {
  readonly origin: Vec3;
  readonly axis?: 'x' | 'y' | 'z';
  readonly angle?: number;
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
  /** Stretches the element so that it spans as much of the block as before. */
  readonly rescale?: boolean;
}

export interface Element {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly rotation?: ElementRotation;
  readonly faces: { readonly [Name in FaceName]?: Face };
  /** A light level from 0 to 15. */
  readonly light_emission?: number;
  /** False where the game lights every face alike. */
  readonly shade?: boolean;
}

export interface Model {
  readonly parent?: string;
  readonly textures?: Readonly<Record<string, string>>;
  readonly elements?: readonly Element[];
}

/** A model's turn about the block's centre: clockwise, in degrees, about x, then y, then z. */
export interface Turn {
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
  /** Keeps the textures lined up with the world while the model turns. It needs right angles. */
  readonly uvlock?: boolean;
}

export interface Variant extends Turn {
  /** An id, or for a built-in block the model itself. */
  readonly model: Model | string;
  /** Its share of the blocks, among variants that are chosen at random. */
  readonly weight?: number;
}

/** An id with its namespace. */
export const fullId = (id: string): string => (id.includes(':') ? id : `minecraft:${id}`);
