import { getOrInsert } from '../../../base/collections.ts';
import { MATERIAL_DEFAULTS } from '../../../material/material.ts';
import { hexOf, linearOf, srgbFromLinear } from '../../../math/color.ts';
import { perAxis } from '../../../math/vector.ts';
import { isFlat } from '../../voxel/edit/brush-field.ts';
import type { VoxelWorld } from '../../voxel/world.ts';
import { MIX_STEPS } from './job.ts';

/** Mixed colours are rounded to 6 bits a channel, and to one bit fewer each time that a world gains this many materials. */
const MATERIALS_A_STEP = 8192;
const MOST_REMEMBERED = 2 ** 16;

/** A sample has one material, so those between two are added to the world: the nearer of them, in a mixed colour. */
class MaterialMixer {
  readonly #mixed = new Map<number, number>();
  /** The palette's, after the last mix. */
  #version = -1;

  constructor(private readonly world: VoxelWorld) {}

  /** `share` is that of `over`, in `MIX_STEPS`. */
  mix(under: number, over: number, share: number): number {
    if (share === 0 || share === MIX_STEPS || under === over) return share === 0 ? under : over;
    const { palette, materials } = this.world;
    if (this.#version !== palette.version || this.#mixed.size > MOST_REMEMBERED) this.#mixed.clear();
    const key = (under * 2 ** 16 + over) * MIX_STEPS + share;
    let index = this.#mixed.get(key);
    if (index === undefined) {
      index = this.#add(under, over, share / MIX_STEPS);
      // Past each step, colours are rounded otherwise.
      if (materials.size % MATERIALS_A_STEP === 0) this.#mixed.clear();
      else this.#mixed.set(key, index);
      this.#version = palette.version;
    }
    return index;
  }

  #add(under: number, over: number, weight: number): number {
    const { world } = this;
    const pair = [world.material(under), world.material(over)];
    const nearer = Number(weight >= 0.5);
    // A pattern or a texture has no one colour to mix.
    if (!pair.every(isFlat)) return nearer ? over : under;
    const [from, to] = pair.map(({ color = MATERIAL_DEFAULTS.color }) => linearOf(color));
    const levels = 2 ** Math.max(3, 6 - Math.floor(world.materials.size / MATERIALS_A_STEP)) - 1;
    const srgb = perAxis((channel) => srgbFromLinear(from[channel] + weight * (to[channel] - from[channel])));
    const color = hexOf(perAxis((channel) => Math.round(srgb[channel] * levels) / levels));
    return world.addMaterial({ ...pair[nearer], color });
  }
}

const mixers = new WeakMap<VoxelWorld, MaterialMixer>();

/** Strokes in a row mix the same pairs, so a world keeps its mixer. */
export const mixerOf = (world: VoxelWorld): MaterialMixer => getOrInsert(mixers, world, () => new MaterialMixer(world));
