// Positions on a device are f32, so they count from an origin that stays near whoever is looking.
import { isEmpty } from '../../math/bounds.ts';
import { length, perAxis, subtract, type Vec3 } from '../../math/vector.ts';
import type { SdfField } from '../../sdf/field/field.ts';
import type { VoxelObject } from './placed-worlds.ts';

/** Voxels keep their cells in integers, and tolerate an origin this many times farther off than shapes do. */
const VOXEL_LEEWAY = 4;

/** How far the focus may stray from the origin: `leeway` times the finest detail that can be seen from it. */
export function originRange(field: SdfField, objects: readonly VoxelObject[], focus: Vec3, leeway: number): number {
  const { detailed, typical, unbounded } = field.survey;
  const local = subtract(focus, field.origin);
  const gap = perAxis((axis) => Math.max(detailed.min[axis] - local[axis], local[axis] - detailed.max[axis], 0));
  let detail = isEmpty(detailed) || unbounded ? typical : Math.max(typical, length(gap));
  if (unbounded && detail === Infinity) detail = 1;
  for (const { worldFromObject: matrix } of objects) {
    detail = Math.min(detail, VOXEL_LEEWAY * Math.hypot(matrix[0], matrix[1], matrix[2]));
  }
  return leeway * detail;
}
