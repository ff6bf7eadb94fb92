// A colour as one number, 0xRRGGBB in sRGB, so that millions of them fit in a typed array.
import { type Color, linearFromSrgb, srgbFromLinear, srgbOf } from '../math/color.ts';
import { clamp } from '../math/vector.ts';

/** The linear value of each sRGB byte. */
export const LINEAR_FROM_BYTE = Float32Array.from({ length: 256 }, (_, byte) => linearFromSrgb(byte / 255));

export const byteFromLinear = (value: number): number => Math.round(255 * srgbFromLinear(clamp(value, 0, 1)));

/** Channel 0 is red. */
export const channelOf = (packed: number, channel: number): number => (packed >> (16 - 8 * channel)) & 255;

export const packColor = (color: Color): number =>
  srgbOf(color).reduce((packed, value) => (packed << 8) | Math.round(255 * value), 0);

export const hexFromPacked = (packed: number): string => `#${packed.toString(16).padStart(6, '0')}`;
