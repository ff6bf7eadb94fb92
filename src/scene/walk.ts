import type { VoxelWorld } from '../voxel/world.ts';
import { holdsVoxels, type SceneDocument, type SceneNode } from './document.ts';

export type Leaf = Exclude<SceneNode, { type: 'group' }>;

function mapList(nodes: readonly SceneNode[], change: (leaf: Leaf) => SceneNode): readonly SceneNode[] {
  const mapped = nodes.map((node) => mapLeaves(node, change));
  return mapped.every((node, index) => node === nodes[index]) ? nodes : mapped;
}

/** Passes each node that is not a group through `change`, and shares what comes back unchanged. */
export function mapLeaves(node: SceneNode, change: (leaf: Leaf) => SceneNode): SceneNode {
  if (node.type !== 'group') return change(node);
  const children = mapList(node.children, change);
  return children === node.children ? node : { ...node, children };
}

/** `mapLeaves` over a document's definitions and objects. */
export function mapDocumentLeaves(document: SceneDocument, change: (leaf: Leaf) => SceneNode): SceneDocument {
  const names = Object.keys(document.definitions ?? {});
  const defined = Object.values(document.definitions ?? {});
  const [redefined, objects] = [mapList(defined, change), mapList(document.objects, change)];
  if (redefined === defined) return objects === document.objects ? document : { ...document, objects };
  return {
    ...document,
    objects,
    definitions: Object.fromEntries(names.map((name, index) => [name, redefined[index]])),
  };
}

/** Each world that a document holds, once. */
export function worldsOf(document: SceneDocument): VoxelWorld[] {
  const worlds = new Set<VoxelWorld>();
  mapDocumentLeaves(document, (leaf) => {
    if (holdsVoxels(leaf) && leaf.world) worlds.add(leaf.world);
    return leaf;
  });
  return [...worlds];
}
