import { poolSource } from '../device/pool.ts';
import type { Source } from '../device/program.ts';
import { defineStruct, type WordViews } from '../device/struct.ts';
import { linearOf } from '../math/color.ts';
import { MATERIAL_DEFAULTS, type Material } from './material.ts';
import materialWgsl from './material.wgsl';

const StoredMaterial = defineStruct('StoredMaterial', {
  color: 'vec3f',
  roughness: 'f32',
  emission: 'f32',
  metalness: 'f32',
  specular: 'f32',
  transmission: 'f32',
  ior: 'f32',
  absorption: 'f32',
});

/** The stride of a table of materials. WGSL has it under the same name. */
export const MATERIAL_WORDS = StoredMaterial.wordCount;

export function storeMaterial(target: WordViews, wordOffset: number, material: Material): void {
  const complete = { ...MATERIAL_DEFAULTS, ...material };
  StoredMaterial.write(target, wordOffset, { ...complete, color: linearOf(complete.color) });
}

export const materialSource: Source = [
  poolSource,
  StoredMaterial.wgsl,
  StoredMaterial.poolLoader,
  `const MATERIAL_WORDS: u32 = ${MATERIAL_WORDS};`,
  materialWgsl,
];
