import { MATERIAL_DEFAULTS, type Material } from '../../material/material.ts';
import { hexOf, srgbFromLinear } from '../../math/color.ts';
import { perAxis } from '../../math/vector.ts';
import type { SdfField } from '../../sdf/field/field.ts';
import type { VoxelWorld } from '../world.ts';
import { OWN_COLOR } from './brush-layout.ts';

/** Mixed colours are rounded to 6 bits a channel, and to one bit fewer each time that this many have been added. */
const COLORS_A_STEP = 8192;
const FINEST_BITS = 6;
const COARSEST_BITS = 3;

/** Keys that hold objects, such as a pattern, make the colour vary from place to place. */
const isFlatEntry = ([key, value]: [string, unknown]): boolean => key === 'color' || typeof value !== 'object';

export const isFlat = (material: Material): boolean => Object.entries(material).every(isFlatEntry);

/** Gives the materials of a brush's own shapes indices in a world. */
export class BrushPalette {
  readonly #indices = new Map<Material, Map<number, number>>();
  #mixedCount = 0;
  #last = { step: -1, color: -1, index: 0 };

  constructor(
    private readonly world: VoxelWorld,
    private readonly field: SdfField,
  ) {}

  /** `step` and `color` are one entry of `brushPaint`. */
  indexFor(step: number, color: number): number {
    const last = this.#last;
    if (step === last.step && color === last.color) return last.index;
    const material = this.field.materialAt(step);
    const known = this.#indices.get(material) ?? new Map<number, number>();
    if (known.size === 0) this.#indices.set(material, known);
    const bits = Math.max(COARSEST_BITS, FINEST_BITS - Math.floor(this.#mixedCount / COLORS_A_STEP));
    const key = color === OWN_COLOR ? color : roundColor(color, bits);
    const index = known.get(key) ?? this.#add(material, key);
    known.set(key, index);
    this.#last = { step, color, index };
    return index;
  }

  #add(material: Material, color: number): number {
    const flat = Object.fromEntries(Object.entries(material).filter(isFlatEntry));
    if (color === OWN_COLOR) return this.world.addMaterial({ color: MATERIAL_DEFAULTS.color, ...flat });
    this.#mixedCount++;
    return this.world.addMaterial({
      ...flat,
      color: hexOf(perAxis((channel) => srgbFromLinear((((color >> (8 * channel)) & 255) / 255) ** 2))),
    });
  }
}

function roundColor(color: number, bits: number): number {
  const levels = 2 ** bits - 1;
  const round = (shift: number): number =>
    Math.round((Math.round((((color >> shift) & 255) * levels) / 255) * 255) / levels) << shift;
  return round(0) | round(8) | round(16);
}
