import { defineStruct } from '../../device/struct.ts';

/** The frame before this one. Its camera's fields are as in `Stage`, in this frame's device space. */
export const Past = defineStruct('Past', {
  cameraPosition: 'vec3f',
  projection: 'u32',
  cameraRight: 'vec3f',
  /** How many frames of light, and of colour, may be kept. With 0 the past is ignored. */
  lightFrames: 'f32',
  cameraUp: 'vec3f',
  colorFrames: 'f32',
  cameraForward: 'vec3f',
  /** Whether it had the same camera and size. */
  isSame: 'u32',
  halfSize: 'vec2f',
  shift: 'vec2f',
  pictureSize: 'vec2f',
  /** The number of the present frame. */
  frame: 'u32',
});

export const Grid = defineStruct('Grid', {
  /** The world's origin, in device space. */
  origin: 'vec3f',
  spacing: 'f32',
});
