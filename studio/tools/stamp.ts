// Turns the selected shapes into voxels, where they stand.
import { carve, fill, math, type NodeHandle, paint, type SceneNode, VoxelWorld } from 'isolith';
import { notify } from '../state/notices.ts';
import { ancestorsOf, ORIGIN, outermost, placementOf, worldBounds } from '../state/placement.ts';
import { edit, select, selection } from '../state/project.ts';
import { stillNode } from '../state/subject.ts';
import { withBrush } from './brush.ts';
import { activeWorld, holdsVoxels, worldOf } from './brush-settings.ts';

/** Cells along the longest side of a stamp that starts a new world. */
const NEW_CELLS = 48;

/** The node inside its ancestors' placements and materials. */
function inWorldSpace(handle: NodeHandle): SceneNode {
  return ancestorsOf(handle).reduce<SceneNode>(
    (inner, above) => {
      const { position, rotation, quaternion, scale, material, color } = stillNode(above);
      return { type: 'group', position, rotation, quaternion, scale, material, color, children: [inner] };
    },
    { ...stillNode(handle), hidden: undefined },
  );
}

/** Undoes each placement above the cells in turn. One placement could not, where they shear. */
function inCellSpace(node: SceneNode, voxels: NodeHandle): SceneNode {
  return [voxels, ...ancestorsOf(voxels)].reduceRight<SceneNode>((inner, above) => {
    const { position = ORIGIN, rotation, quaternion, scale = 1 } = stillNode(above);
    const unturn = placementOf(math.invert(math.parentFromNode({ rotation, quaternion }))).rotation;
    const steps = [
      { position: math.scale(position, -1) },
      { rotation: unturn },
      { scale: math.perAxis((axis) => 1 / math.splat(scale)[axis]) },
    ];
    return steps.reduce<SceneNode>((child, step) => ({ type: 'group', ...step, children: [child] }), inner);
  }, node);
}

export const stampable = (handles: readonly NodeHandle[]): NodeHandle[] =>
  handles.filter(({ node }) => !holdsVoxels(node));

/** A cutter carves, and a painter paints. The shapes are then removed. */
export function stampSelected(): void {
  const shapes = outermost(stampable(selection.peek()));
  const bounds = worldBounds(shapes);
  if (!bounds) {
    notify('Select a shape that has an end, to stamp it.', 'warning');
    return;
  }
  const stamped = edit('Stamp', (scene) => {
    const scale = Number((Math.max(...math.sizeOf(bounds)) / NEW_CELLS).toPrecision(2));
    const target = activeWorld.peek() ?? scene.add({ type: 'voxels', world: new VoxelWorld(), scale });
    let count = 0;
    for (const shape of shapes) {
      const apply = shape.node.op === 'subtract' ? carve : shape.node.op === 'paint' ? paint : fill;
      count += withBrush(inCellSpace(inWorldSpace(shape), target), (brush) =>
        apply(worldOf(target) as VoxelWorld, brush),
      );
    }
    if (count === 0) throw new Error('The stamp would change no voxel. Is the shape smaller than a cell?');
    for (const shape of shapes) scene.remove(shape);
    notify(`Stamped ${count.toLocaleString('en')} voxels.`);
    return target;
  });
  if (stamped) select([stamped]);
}
