// Endless terrain is drawn as several voxel objects, one for each level of detail, that move with the focus.
import { ALL_SPACE, type Bounds } from '../../math/bounds.ts';
import { compose, invert, parentFromNode, transformPoint } from '../../math/transform.ts';
import { clamp, perAxis, type Vec3 } from '../../math/vector.ts';
import { isEndless } from '../../voxel/terrain/is-endless.ts';
import type { TerrainWorld } from '../../voxel/terrain/terrain-world.ts';
import type { VoxelWorld } from '../../voxel/world.ts';
import type { VoxelObject } from './placed-worlds.ts';

/** A voxel object as it is drawn. For a far level, `whole` is the terrain and `scale` the size of a cell in its cells. */
export interface DrawnObject extends VoxelObject {
  readonly isLevel?: boolean;
  readonly coarse?: { readonly whole: VoxelObject; readonly scale: Vec3 };
}

export const withFarLevels = (objects: readonly VoxelObject[]): DrawnObject[] =>
  objects.flatMap((whole): DrawnObject[] => {
    if (!isEndless(whole.world)) return [whole];
    const far = whole.world.layers.slice(1).map(({ world, scale }) => ({
      ...whole,
      world,
      worldFromObject: compose(whole.worldFromObject, parentFromNode({ scale })),
      isLevel: true,
      coarse: { whole, scale },
    }));
    return [{ ...whole, isLevel: true }, ...far];
  });

/** Each endless terrain, with the focus in its cells. One that is placed several times follows its first place. */
export function fociOf(objects: readonly VoxelObject[], focus: Vec3): [TerrainWorld, Vec3][] {
  const foci = new Map<TerrainWorld, Vec3>();
  for (const { world, worldFromObject } of objects) {
    if (isEndless(world) && !foci.has(world)) foci.set(world, transformPoint(invert(worldFromObject), focus));
  }
  return [...foci];
}

/** A box around all that may be drawn of a world. */
export const drawnBounds = (world: VoxelWorld): Bounds => (isEndless(world) ? ALL_SPACE : world.bounds());

/** The world to edit for a hit, and the full-detail cell in it. */
export function cellOfHit(object: DrawnObject, cell: Vec3, position: Vec3): { world: VoxelWorld; voxel: Vec3 } {
  if (!object.coarse) return { voxel: cell, world: object.world };
  const { whole, scale } = object.coarse;
  const local = transformPoint(invert(whole.worldFromObject), position);
  const within = (axis: number): number =>
    clamp(Math.floor(local[axis]), cell[axis] * scale[axis], (cell[axis] + 1) * scale[axis] - 1);
  return { voxel: perAxis(within), world: whole.world };
}
