import type { Material } from '../../material/material.ts';
import type { VoxelWorld } from '../../voxel/world.ts';
import { hexFromPacked } from '../packed-color.ts';

/** Colours are exact until there are this many entries, then rounded ever more coarsely, so that a palette never fills. */
const ROUNDINGS = [
  { from: 65_000, bits: 1 },
  { from: 50_000, bits: 3 },
  { from: 16_384, bits: 5 },
  { from: 1024, bits: 6 },
];
const LAST_INDEX = 65_535;

/** Gives a world one entry for each pair of material and colour. */
export class ModelPalette {
  readonly #world: VoxelWorld;
  readonly #indices = new Map<Material, Map<number, number>>();
  readonly #uses = [0];
  #count = 0;

  constructor(world: VoxelWorld) {
    this.#world = world;
  }

  indexOf(material: Material, color: number): number {
    let byColor = this.#indices.get(material);
    if (!byColor) {
      byColor = new Map();
      this.#indices.set(material, byColor);
    }
    const index = byColor.get(color) ?? this.#add(material, this.#rounded(color), byColor);
    this.#uses[index]++;
    return index;
  }

  /** The entry that was asked for most often, or 0 if there is none. */
  commonest(): number {
    return this.#uses.indexOf(this.#uses.reduce((most, uses) => Math.max(most, uses)));
  }

  #rounded(color: number): number {
    const bits = ROUNDINGS.find(({ from }) => this.#count >= from)?.bits ?? 8;
    const dropped = 255 >> bits;
    return (color & ~(dropped * 0x010101)) | (((dropped + 1) >> 1) * 0x010101);
  }

  #add(material: Material, color: number, byColor: Map<number, number>): number {
    const known = byColor.get(color);
    if (known || this.#count === LAST_INDEX) return known ?? LAST_INDEX;
    this.#world.setMaterial(++this.#count, { ...material, color: hexFromPacked(color) });
    this.#uses.push(0);
    byColor.set(color, this.#count);
    return this.#count;
  }
}
