import type { Source } from '../../device/program.ts';
import { sdfSource } from '../../sdf/source.ts';
import { voxelTraceSource } from '../../voxel/trace/source.ts';
import scene from './scene.wgsl';

/** Surface ids from this up name voxel objects. */
export const VOXEL_ID = 2 ** 22;

/** `traceNearest`, `traceAny` and `surfaceAt`, over a `DeviceScene`. It takes six storage buffers. */
export const sceneTraceSource: Source = [sdfSource, voxelTraceSource, `const VOXEL_ID: u32 = ${VOXEL_ID};`, scene];
