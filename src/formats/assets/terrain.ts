import type { AssetHolder } from '../../scene/assets.ts';
import type { TerrainNode } from '../../scene/document.ts';
import type { VoxelWorld } from '../../voxel/world.ts';
import type { Task } from '../format.ts';

/** Generates a terrain node's world. Most files have none, so the generator is loaded on demand. */
export async function terrainFor(node: AssetHolder, edits: Uint8Array | undefined, task: Task): Promise<VoxelWorld> {
  const { generateTerrainInBackground } = await import('../../scene/generate-terrain.ts');
  return generateTerrainInBackground(node as TerrainNode, { edits, signal: task.signal, onProgress: task.progress });
}
