import { MATERIAL_DEFAULTS, type Material } from '../../material/material.ts';
import { srgbOf } from '../../math/color.ts';

/** The eye is keenest on green. */
const CHANNEL_WEIGHTS = [0.6, 0.8, 0.5];

/** A material as a point, such that near points look alike. Glowing or being clear counts for more than any colour. */
export function appearanceOf(material: Material): number[] {
  const { color, roughness, metalness, transmission, emission } = { ...MATERIAL_DEFAULTS, ...material };
  const channels = srgbOf(color).map((value, channel) => value * CHANNEL_WEIGHTS[channel]);
  return [...channels, 0.05 * roughness, 0.3 * metalness, 2 * transmission, 2 * Math.min(emission, 1)];
}

/** The position in `candidates` of the one that is nearest to `point`. */
export function nearest(point: readonly number[], candidates: readonly (readonly number[])[]): number {
  let [best, least] = [0, Infinity];
  for (let index = 0; index < candidates.length; index++) {
    let distance = 0;
    for (let axis = 0; axis < point.length; axis++) distance += (point[axis] - candidates[index][axis]) ** 2;
    if (distance < least) [best, least] = [index, distance];
  }
  return best;
}
