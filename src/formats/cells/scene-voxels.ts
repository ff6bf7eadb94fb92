import { IsolithError } from '../../base/errors.ts';
import { holdsVoxels } from '../../scene/document.ts';
import type { VoxelWorld } from '../../voxel/world.ts';
import type { WriteRequest } from '../format.ts';

/** The scene as one grid of cells, for the formats that hold nothing else. */
export async function sceneVoxels({ document }: WriteRequest): Promise<{ world: VoxelWorld; dropped: string[] }> {
  const [node, ...others] = document.objects;
  if (node && others.length === 0 && holdsVoxels(node) && node.world) return { world: node.world, dropped: [] };
  throw new IsolithError('Only a scene of one voxel object can be written in this format.');
}
