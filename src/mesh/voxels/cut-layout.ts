import { defineStruct } from '../../device/struct.ts';

/** A chunk's low corner and a cell's edges in device space, the cutaway's tape, and where a pruned one may go. */
export const CutJob = defineStruct('CutJob', {
  corner: 'vec3f',
  tape: 'u32',
  alongX: 'vec3f',
  free: 'u32',
  alongY: 'vec3f',
  alongZ: 'vec3f',
});
