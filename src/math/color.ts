import { perAxis, type Vec3 } from './vector.ts';

/** sRGB: `#rgb`, `#rrggbb`, or three numbers from 0 to 1. */
export type Color = string | Vec3;

export const linearFromSrgb = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

export const srgbFromLinear = (value: number): number =>
  value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;

export function srgbOf(color: Color): Vec3 {
  if (typeof color !== 'string') return color;
  const digits = color.length === 4 ? 1 : 2;
  const channel = (axis: number): string => color.slice(1 + axis * digits, 1 + (axis + 1) * digits);
  return perAxis((axis) => Number.parseInt(channel(axis), 16) / (16 ** digits - 1));
}

export function linearOf(color: Color): Vec3 {
  const srgb = srgbOf(color);
  return perAxis((axis) => linearFromSrgb(srgb[axis]));
}

export function hexOf(color: Color): string {
  const bytes = srgbOf(color).map((value) => Math.round(value * 255));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** The brightness of a linear colour. */
export const luminanceOf = ([red, green, blue]: Vec3): number => 0.2126 * red + 0.7152 * green + 0.0722 * blue;
