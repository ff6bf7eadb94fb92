// Readers take only what can be drawn. A file that is written from such a world lacks the rest, and must say so.
import type { SceneDocument } from '../scene/document.ts';
import { worldsOf } from '../scene/walk.ts';
import type { VoxelWorld } from '../voxel/world.ts';

/** What a world's file held besides, as nouns: "other frames". */
export const unreadParts = new WeakMap<VoxelWorld, readonly string[]>();

/** How many frames a world's file has, where its frames are separate models. */
export const frameCounts = new WeakMap<VoxelWorld, number>();

export const unreadPartsOf = (document: SceneDocument): string[] => [
  ...new Set(worldsOf(document).flatMap((world) => unreadParts.get(world) ?? [])),
];
