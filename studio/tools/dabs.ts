// Puts shapes into a voxel world. A large one goes in a box at a time, so that no piece of the work is long.
import {
  type Bounds,
  carve,
  fill,
  math,
  paint,
  Scene,
  type SceneNode,
  type VoxelMaterial,
  type VoxelWorld,
} from 'isolith';
import type { LongEdit } from '../state/long-edit.ts';
import { boundsOf } from '../state/placement.ts';

export type Mode = 'add' | 'erase' | 'paint';

export interface Dab {
  readonly mode: Mode;
  /** In the world's cells. It may use the scene's materials and definitions. */
  readonly shape: SceneNode;
  /** By default, the shape's own. */
  readonly material?: VoxelMaterial;
}

/** In cells, and a whole number of chunks. */
const BOX_SIDE = 64;
/** More would be past the library's limit on one edit, so the shape is left whole for it to clip or refuse. */
const MOST_BOXES = 2 ** 17;

/** They cover the part of a shape that is inside `limit`. */
function boxesFor(shape: SceneNode, limit?: Bounds): readonly (Bounds | undefined)[] {
  const bounds = boundsOf([shape]);
  if (!bounds || Math.max(...math.sizeOf(bounds)) <= BOX_SIDE) return [limit];
  const first = math.perAxis((axis) => Math.floor(bounds.min[axis] / BOX_SIDE));
  const [width, height, depth] = math.perAxis((axis) => Math.ceil(bounds.max[axis] / BOX_SIDE) - first[axis]);
  if (width * height * depth > MOST_BOXES) return [limit];
  // Upwards first, because endless terrain is generated in columns.
  const boxes = Array.from({ length: width * height * depth }, (_, index) => {
    const column = Math.floor(index / height);
    const min = math.scale(math.add(first, [column % width, index % height, Math.floor(column / width)]), BOX_SIDE);
    return { min, max: math.add(min, math.splat(BOX_SIDE)) };
  });
  return limit ? boxes.map((box) => math.overlap(box, limit)).filter((box) => !math.isEmpty(box)) : boxes;
}

/** Returns how many cells changed. None outside `limit` does. */
export async function applyDabs(
  { scene, each }: LongEdit,
  world: VoxelWorld,
  dabs: readonly Dab[],
  limit?: Bounds,
): Promise<number> {
  const { materials, definitions } = scene.at(scene.time);
  const pieces = await each(dabs, (dab) => {
    const brush = new Scene({ materials, definitions, objects: [dab.shape] });
    return boxesFor(dab.shape, limit).map((within) => ({ ...dab, brush, within }));
  });
  const counts = await each(pieces.flat(), ({ mode, brush, material, within }) =>
    mode === 'erase'
      ? carve(world, brush, { within })
      : (mode === 'add' ? fill : paint)(world, brush, material, { within }),
  );
  return counts.reduce((sum, count) => sum + count, 0);
}
