import { defineStruct } from '../../device/struct.ts';

/** One grid of one placed object. Its cells are counted from an anchor near the device's origin. */
export const VoxelInstance = defineStruct('VoxelInstance', {
  cellsFromX: 'vec3f',
  cut: 'u32',
  cellsFromY: 'vec3f',
  object: 'u32',
  cellsFromZ: 'vec3f',
  isLevel: 'u32',
  /** Where the device's origin lies, in cells from the anchor. */
  deviceOrigin: 'vec3f',
  anchorInWorld: 'vec3i',
  deviceFromX: 'vec3f',
  deviceFromY: 'vec3f',
  deviceFromZ: 'vec3f',
});

export const VoxelScene = defineStruct('VoxelScene', {
  /** The pool address that nodes count from. */
  records: 'u32',
  /** The first node, or 0 if there are fewer than two instances. */
  root: 'u32',
  /** The pool address of the instance if there is just one, or else 0. */
  only: 'u32',
});
