import * as z from 'zod/mini';
import { color, finite, fraction, nonNegative, optional, positive } from '../../base/fields.ts';

export const DEFAULT_HAZE = 0.2;

const intensity = optional(nonNegative, 'Multiplies its radiance.', 1);

export const environmentSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('sky'),
    time: optional(z.number().check(z.gte(0), z.lte(24)), 'Hour of the day. The sun rises at 6 and sets at 18.'),
    rotation: optional(finite, "Turns the sun's path around y. At 0 it rises at +x and is towards +z at noon.", 0),
    haze: optional(fraction, '0 is clear mountain air.', DEFAULT_HAZE),
    intensity,
  }),
  z.strictObject({
    type: z.literal('color'),
    color: optional(color, 'The same from all sides.', '#ffffff'),
    intensity,
  }),
  z.strictObject({
    type: z.literal('gradient'),
    top: color,
    horizon: optional(color, 'By default, halfway between the other two.'),
    bottom: color,
    intensity,
  }),
  z.strictObject({
    type: z.literal('image'),
    src: z.string().check(z.minLength(1)),
    rotation: optional(finite, 'Turns it around y. At 0 the middle of the picture is towards -z.', 0),
    intensity,
  }),
]);

/** Linear radiance in latitude and longitude, top row first. */
export interface EnvironmentPicture {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  readonly data: Float32Array;
}

/** What surrounds the scene. Once loaded, an image carries its `picture`. */
export type Environment = Readonly<z.output<typeof environmentSchema>> & { readonly picture?: EnvironmentPicture };

export const FOG_DEFAULTS = { color: '#eeeeee', height: 0, anisotropy: 0.5 } as const;

export const fogSchema = z.strictObject({
  density: nonNegative,
  color: optional(color, 'The share of the light that it scatters and does not absorb.', FOG_DEFAULTS.color),
  height: optional(finite, 'The level at and below which it has its full density.', FOG_DEFAULTS.height),
  falloff: optional(positive, 'The climb over which it thins to 1/e. By default 1 / (4 · density).'),
  anisotropy: optional(
    z.number().check(z.gte(-0.95), z.lte(0.95)),
    'Above 0 it glows towards lights.',
    FOG_DEFAULTS.anisotropy,
  ),
});

/** Mist that thins with height. `density` is the share of light lost per unit of length. */
export type Fog = Readonly<z.output<typeof fogSchema>>;
