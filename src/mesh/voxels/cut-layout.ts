import { defineStruct } from '../../device/struct.ts';

/** A chunk's low corner and a cell's edges in device space, and the cutaway's tape. */
export const CutJob = defineStruct('CutJob', {
  corner: 'vec3f',
  tape: 'u32',
  alongX: 'vec3f',
  alongY: 'vec3f',
  alongZ: 'vec3f',
});
