import { createTerrain } from '../voxel/terrain/terrain.ts';
import { TerrainWorld } from '../voxel/terrain/terrain-world.ts';
import type { VoxelWorld } from '../voxel/world.ts';
import type { SceneNode, TerrainNode } from './document.ts';
import { checkNode } from './schema/check-node.ts';
import { SceneError } from './schema/scene-error.ts';
import { trust } from './schema/trust.ts';
import type { Leaf } from './walk.ts';

/** Whether a terrain node's world is there, and was made from its settings as they are now. */
export const isGenerated = (node: TerrainNode): boolean =>
  node.world instanceof TerrainWorld && node.world.generates(node);

/** What has been changed by hand in a generated world. */
export const editsOf = (world?: VoxelWorld): Uint8Array | undefined =>
  world instanceof TerrainWorld ? world.saveEdits() : undefined;

export const isEndless = (world?: VoxelWorld): world is TerrainWorld =>
  world instanceof TerrainWorld && world.settings.endless;

const isBuiltIn = (world: VoxelWorld): boolean => world instanceof TerrainWorld && world.generates(world.settings);

/** Gives a terrain node the world of its settings. Edits to its earlier world carry over. */
export function withTerrain(leaf: Leaf, onCreate: (world: VoxelWorld) => void): SceneNode {
  // Endless land can be saved only as its settings.
  if (leaf.type === 'voxels' && isEndless(leaf.world) && isBuiltIn(leaf.world)) {
    return checkNode({ ...leaf, ...leaf.world.settings, type: 'terrain' });
  }
  // Edits that are still in a file wait for loading.
  if (leaf.type !== 'terrain' || isGenerated(leaf) || (leaf.src && !leaf.world)) return leaf;
  if (leaf.world && !isBuiltIn(leaf.world)) {
    throw new SceneError('a terrain node makes its own world. Place another one with a "voxels" node.');
  }
  const world = createTerrain(leaf, { edits: editsOf(leaf.world) });
  onCreate(world);
  return trust({ ...leaf, world });
}
