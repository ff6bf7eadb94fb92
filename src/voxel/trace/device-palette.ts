import { HostBuffer } from '../../device/host-buffer.ts';
import { MATERIAL_DEFAULTS } from '../../material/material.ts';
import { MATERIAL_WORDS, storeMaterial } from '../../material/stored-material.ts';
import { linearOf } from '../../math/color.ts';
import { DEFAULT_COLORS, type Palette, type PaletteWatcher, type VoxelBox, type VoxelMaterial } from '../palette.ts';

// An entry is a stored material and then these two words.
/** AIR_BODY, OPAQUE_BODY, or for glass and water one index for all that look the same. */
const ENTRY_BODY = MATERIAL_WORDS;
/** 0 for a whole cube; else where its boxes are in the palette: their number, then a box and its index for each. */
const ENTRY_BOXES = MATERIAL_WORDS + 1;
const ENTRY_WORDS = MATERIAL_WORDS + 2;
const AIR_BODY = 0;
const OPAQUE_BODY = 2 ** 16;

export const paletteSource = Object.entries({ ENTRY_BODY, ENTRY_BOXES, ENTRY_WORDS, AIR_BODY, OPAQUE_BODY })
  .map(([name, value]) => `const ${name}: u32 = ${value};`)
  .join('\n');

/** Five bits for each coordinate: the low corner, then the high one. */
const packBox = ({ min, max }: VoxelBox): number =>
  [...min, ...max].reduce((word, sixteenths, index) => word | (sixteenths << (5 * index)), 0);

const isPlain = (material: VoxelMaterial = {}): boolean =>
  !(material.boxes || material.invisible || material.transmission);

/** A world's materials as kernels read them. */
export class DevicePalette {
  readonly buffer = new HostBuffer(0);
  /** Whether any material is clear, invisible or not a cube, so that a solid cell may not stop a ray. */
  hasDetails = false;
  hasClear = false;
  #entryCount = 0;
  /** The indices that have changed, as long as each can be rewritten alone. */
  #changed: Set<number> | undefined;

  constructor(private readonly palette: Palette) {
    palette.watchers.add(this.#onChange);
  }

  refresh(highestInUse: number): void {
    const highest = Math.max(highestInUse, this.palette.highestIndex);
    if (!this.#changed || highest >= this.#entryCount) this.#writeAll(2 ** (32 - Math.clz32(highest)));
    else if (this.#changed.size === 0) return;
    else for (const index of this.#changed) this.#writeEntry(index, OPAQUE_BODY, 0);
    this.#changed = new Set();
  }

  dispose(): void {
    this.palette.watchers.delete(this.#onChange);
    this.buffer.dispose();
  }

  readonly #onChange: PaletteWatcher = (index, before) => {
    if (isPlain(before) && isPlain(this.palette.materials.get(index))) this.#changed?.add(index);
    else this.#changed = undefined;
  };

  #writeAll(entryCount: number): void {
    const { buffer } = this;
    const { materials } = this.palette;
    this.#entryCount = entryCount;
    this.hasDetails = this.hasClear = false;
    let end = entryCount * ENTRY_WORDS;
    buffer.reserve(end);
    /** For each default colour, an entry that has it already. */
    const defaults: number[] = [];
    for (let index = 1; index < entryCount; index++) {
      if (materials.has(index)) continue;
      defaults[index % DEFAULT_COLORS] ??= this.#writeEntry(index, OPAQUE_BODY, 0);
      const from = defaults[index % DEFAULT_COLORS];
      buffer.words.copyWithin(index * ENTRY_WORDS, from, from + ENTRY_WORDS);
    }
    const bodies = new Map<string, number>();
    for (const [index, material] of materials) {
      const { name, boxes, invisible, ...look } = material;
      let body = invisible ? AIR_BODY : OPAQUE_BODY;
      if (!invisible && look.transmission) {
        const text = JSON.stringify({
          ...MATERIAL_DEFAULTS,
          ...look,
          color: linearOf(look.color ?? MATERIAL_DEFAULTS.color),
        });
        body = bodies.get(text) ?? index;
        bodies.set(text, body);
        this.hasClear = true;
      }
      this.hasDetails ||= !isPlain(material);
      this.#writeEntry(index, body, boxes && !invisible ? end : 0);
      if (!boxes) continue;
      buffer.reserve(end + 1 + 2 * boxes.length);
      buffer.words.set([boxes.length, ...boxes.flatMap((box) => [packBox(box), box.material ?? index])], end);
      end += 1 + 2 * boxes.length;
    }
    buffer.touch(0, end);
  }

  /** Returns where the entry starts. */
  #writeEntry(index: number, body: number, boxes: number): number {
    const start = index * ENTRY_WORDS;
    storeMaterial(this.buffer, start, this.palette.get(index));
    this.buffer.words[start + ENTRY_BODY] = body;
    this.buffer.words[start + ENTRY_BOXES] = boxes;
    this.buffer.touch(start, start + ENTRY_WORDS);
    return start;
  }
}
