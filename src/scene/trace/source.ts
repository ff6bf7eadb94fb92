import { replacePiece, type Source } from '../../device/program.ts';
import { sdfSource } from '../../sdf/source.ts';
import voxelSurface from '../../voxel/trace/voxel-surface.wgsl';
import noVoxels from './no-voxels.wgsl';
import scene from './scene.wgsl';

/** Surface ids from this up name voxel objects. */
export const VOXEL_ID = 2 ** 22;

/** `traceNearest`, `traceAny` and `surfaceAt`, over a `DeviceScene`. It takes six storage buffers. Compile it with `DeviceScene.kernel`. */
export const sceneTraceSource: Source = [
  sdfSource,
  voxelSurface,
  noVoxels,
  `const VOXEL_ID: u32 = ${VOXEL_ID};`,
  scene,
];

/** A source that includes `sceneTraceSource`, with the traversal of voxels in place of its stand-in. */
export const withVoxels = (source: Source, traversal: Source): Source => replacePiece(source, noVoxels, traversal);
