import { HostBuffer } from '../../device/host-buffer.ts';
import { MATERIAL_DEFAULTS } from '../../material/material.ts';
import { MATERIAL_WORDS, storeMaterial } from '../../material/stored-material.ts';
import type { Palette, VoxelBox } from '../palette.ts';

// An entry is a stored material and then these two words.
/** AIR_BODY, OPAQUE_BODY, or for glass and water the lowest index that looks the same. */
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

/** A world's materials as kernels read them. */
export class DevicePalette {
  readonly buffer = new HostBuffer(0);
  /** Whether any material is clear, invisible or not a cube, so that a solid cell may not stop a ray. */
  hasDetails = false;
  hasClear = false;
  #entryCount = 0;
  #version = -1;

  constructor(private readonly palette: Palette) {}

  refresh(highestInUse: number): void {
    const { palette, buffer } = this;
    const highest = Math.max(highestInUse, palette.highestIndex);
    if (palette.version === this.#version && highest < this.#entryCount) return;
    this.#version = palette.version;
    this.#entryCount = 2 ** (32 - Math.clz32(highest));
    this.hasDetails = this.hasClear = false;
    const bodies = new Map<string, number>();
    let end = this.#entryCount * ENTRY_WORDS;
    buffer.reserve(end);
    for (let index = 1; index < this.#entryCount; index++) {
      const { name, boxes, invisible, ...look } = palette.get(index);
      let body = invisible ? AIR_BODY : OPAQUE_BODY;
      if (!invisible && look.transmission) {
        const text = JSON.stringify({ ...MATERIAL_DEFAULTS, ...look });
        body = bodies.get(text) ?? index;
        bodies.set(text, body);
        this.hasClear = true;
      }
      this.hasDetails ||= body !== OPAQUE_BODY || boxes !== undefined;
      storeMaterial(buffer, index * ENTRY_WORDS, look);
      buffer.words[index * ENTRY_WORDS + ENTRY_BODY] = body;
      buffer.words[index * ENTRY_WORDS + ENTRY_BOXES] = boxes && !invisible ? end : 0;
      if (!boxes) continue;
      buffer.reserve(end + 1 + 2 * boxes.length);
      buffer.words.set([boxes.length, ...boxes.flatMap((box) => [packBox(box), box.material ?? index])], end);
      end += 1 + 2 * boxes.length;
    }
    buffer.touch(0, end);
  }
}
