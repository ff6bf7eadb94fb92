// Everything goes to three.js as textures of three bytes a texel, which is what passes intact through a canvas.
import { defineStruct } from '../device/struct.ts';

/** A picture on its way to three.js. */
export const Handover = defineStruct('Handover', {
  /** That of `LocalCamera`. */
  depthAxis: 'vec3f',
  /** Texels from one row of the output to the next. */
  stride: 'u32',
  size: 'vec2u',
  /** The size of the frame that is read, which for a light's share may differ. */
  inputSize: 'vec2u',
  /** Tiles in a row of the output, and the one for a light's share. */
  columns: 'u32',
  tile: 'u32',
  /** For a shadow map: the depths between which things cast shadows, and how many texels its filter reaches. */
  depthRange: 'vec2f',
  filterRadius: 'f32',
});

/** The tiles of a frame's atlas. */
export const TILE = {
  /** The square root of the colour over its peak. */
  COLORS: 0,
  /** The peak, the coverage, and the square root of the share of its depth by which a point must rise to clear the surface. */
  EXTRAS: 1,
  /** From where rays start, along the camera's axis. The most significant byte is first. */
  DEPTHS: 2,
  /** From here, for each light: the square root of the share of the colour that is left without it. */
  UNLIT: 3,
} as const;

/** Depths and brightnesses are stored as logarithms. A code of 0 to 1 stands for 2 ^ (code × RANGE − BIAS). */
export const LOG_DEPTH = { RANGE: 64, BIAS: 24 } as const;
export const LOG_PEAK = { RANGE: 32, BIAS: 16 } as const;

/** The dot product of this and a depth's bytes is its exponent, before the bias. */
export const DEPTH_DIGITS = [8, 16, 24].map((bits) => LOG_DEPTH.RANGE / 2 ** bits) as [number, number, number];
