import * as z from 'zod/mini';
import { color, fraction, nonNegative, optional, positive, vec3 } from '../../base/fields.ts';
import { length, subtract, type Vec3, ZERO } from '../../math/vector.ts';
import { direction } from './camera.ts';

export const LIGHT_DEFAULTS = {
  sun: { intensity: 3, angle: 2 },
  point: { intensity: 10, radius: 0 },
  spot: { intensity: 10, radius: 0, angle: 60, softness: 0.2 },
  area: { intensity: 10, size: [1, 1] },
} as const;

const { sun, point, spot, area } = LIGHT_DEFAULTS;
const name = optional(z.string(), 'A label.');
const lamp = { name, position: vec3, color: optional(color, 'Colour of the light.', '#ffffff') };
const target = optional(vec3, 'The point that it faces.', [0, 0, 0]);
const candlepower = 'Irradiance at a distance of 1. It falls off by the inverse square.';
const radius = optional(nonNegative, 'Radius of the bulb. Larger gives softer shadows.', point.radius);

const facesSomewhere = z.refine<{ position: Vec3; target?: Vec3 }>(
  (light) => length(subtract(light.position, light.target ?? ZERO)) > 0,
  { path: ['position'], error: 'the light is at its target, so it faces nowhere' },
);

export const lightSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('sun'),
    name,
    direction: optional(direction, "Towards the sun. By default it follows the sky's `time`, or lights the view well."),
    color: optional(color, 'By default white, or under a sky the colour that the air gives it.'),
    intensity: optional(nonNegative, 'Irradiance on a surface that faces it. At π, white shows as 1.', sun.intensity),
    angle: optional(z.number().check(z.gte(0), z.lte(90)), 'Angular diameter. Larger gives softer shadows.', sun.angle),
  }),
  z.strictObject({
    type: z.literal('point'),
    ...lamp,
    intensity: optional(nonNegative, candlepower, point.intensity),
    radius,
  }),
  z
    .strictObject({
      type: z.literal('spot'),
      ...lamp,
      target,
      intensity: optional(nonNegative, candlepower, spot.intensity),
      radius,
      angle: optional(z.number().check(z.gt(0), z.lte(180)), 'Full angle of the cone.', spot.angle),
      softness: optional(fraction, 'The share of the cone over which the light fades out.', spot.softness),
    })
    .check(facesSomewhere),
  z
    .strictObject({
      type: z.literal('area'),
      ...lamp,
      target,
      intensity: optional(nonNegative, 'Radiance of its front.', area.intensity),
      size: optional(z.readonly(z.tuple([positive, positive])), 'Width and height of the rectangle.', area.size),
    })
    .check(facesSomewhere),
]);

export type Light = Readonly<z.output<typeof lightSchema>>;
