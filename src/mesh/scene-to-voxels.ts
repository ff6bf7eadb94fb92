import { IsolithError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { ALL_SPACE, type Bounds, isEmpty, sizeOf, transformBounds, unite } from '../math/bounds.ts';
import { compose, IDENTITY, parentFromNode, type Transform, transformPoint } from '../math/transform.ts';
import { perAxis, scale, ZERO } from '../math/vector.ts';
import type { SceneDocument } from '../scene/document.ts';
import { applyBrush } from '../voxel/edit/brush.ts';
import { VoxelWorld } from '../voxel/world.ts';
import { DEFAULT_VOXEL_RESOLUTION, type Grid, gridOver } from './grid.ts';
import { boundsToExport } from './surface/mesh-shapes.ts';
import { type PlacedRegion, voxelRegionsOf } from './voxels/regions.ts';
import { cellSidesOf, resample } from './voxels/resample.ts';

export interface VoxelOptions {
  /** Cells along the longest side. Without it, the scene's finest voxels keep their size. */
  readonly resolution?: number;
  readonly bounds?: Bounds;
}

/**
 * A scene's shapes and voxel objects in one world. Where they overlap, later objects cover earlier ones, and all cover
 * shapes. The world of a lone, unturned and uncut object is returned as it is, so treat the result as read-only.
 */
export function sceneToVoxels(document: SceneDocument, { resolution, bounds }: VoxelOptions = {}): VoxelWorld {
  const regions = voxelRegionsOf(document, bounds);
  const shapes = boundsToExport(document, bounds);
  const all = regions.reduce(
    (box, region) => unite(box, transformBounds(region.worldFromObject, region.bounds)),
    shapes,
  );
  if (isEmpty(all)) return new VoxelWorld();
  const [first] = regions;
  if (isEmpty(shapes) && regions.length === 1 && !bounds && isUpright(first.worldFromObject)) {
    const longest = Math.max(...sizeOf(first.bounds));
    if ((resolution ?? longest) === longest && first.world instanceof VoxelWorld) return first.world;
  }

  const { origin, cell } =
    resolution || !first
      ? gridOver(all, resolution ?? DEFAULT_VOXEL_RESOLUTION, LIMITS.resolution)
      : finestGrid(regions, all);
  const placement = { position: scale(origin, -1 / cell), scale: 1 / cell };
  const cellsFromWorld = parentFromNode(placement);
  const world = new VoxelWorld();
  if (!isEmpty(shapes)) {
    const objects = [{ type: 'group', ...placement, children: document.objects } as const];
    applyBrush(
      world,
      { ...document, objects },
      { target: 'all', within: transformBounds(cellsFromWorld, bounds ?? ALL_SPACE) },
    );
  }
  for (const region of regions) resample(region, world, compose(cellsFromWorld, region.worldFromObject));
  return world;
}

/** Whether a transform only moves and scales evenly. */
const isUpright = (matrix: Transform): boolean =>
  matrix[0] > 0 && matrix.subarray(0, 12).every((entry, at) => entry === matrix[0] * IDENTITY[at]);

/** The grid that continues the cells of the object whose cells are smallest. */
function finestGrid(regions: readonly PlacedRegion[], all: Bounds): Pick<Grid, 'origin' | 'cell'> {
  const sideOf = (region: PlacedRegion): number => Math.min(...cellSidesOf(region.worldFromObject));
  const finest = regions.reduce((best, region) => (sideOf(region) < sideOf(best) ? region : best));
  const cell = sideOf(finest);
  const longest = Math.max(...sizeOf(all)) / cell;
  const ownLongest = regions.reduce((most, region) => Math.max(most, ...sizeOf(region.bounds)), 0);
  if (longest > Math.max(LIMITS.resolution, 4 * ownLongest) && regions.some((region) => sideOf(region) > 2 * cell)) {
    throw new IsolithError(
      `At the size of its finest voxels the scene is ${Math.ceil(longest)} cells long. Give a resolution.`,
    );
  }
  const corner = transformPoint(finest.worldFromObject, ZERO);
  return { origin: perAxis((axis) => corner[axis] - cell * Math.round(corner[axis] / cell)), cell };
}
