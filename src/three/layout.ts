import { defineStruct } from '../device/struct.ts';

/** A frame on its way to three.js. The vectors are those of `LocalCamera.lens`. */
export const Handover = defineStruct('Handover', {
  across: 'vec3f',
  startDepth: 'f32',
  upward: 'vec3f',
  /** Pixels from one row of the output to the next. */
  stride: 'u32',
  ahead: 'vec3f',
  size: 'vec2u',
});
