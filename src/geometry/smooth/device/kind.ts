// Smooth worlds as a kind of geometry. The nodes, grids and instances are those of voxels, and the kernels their own.
import { compose, type Transform } from '../../../math/transform.ts';
import type { Emitter, GeometryKind, Instance } from '../../kind/geometry.ts';
import { VoxelGeometry, voxelKind, type WorldNode } from '../../voxel/device/kind.ts';
import { isSmooth } from '../is-smooth.ts';
import type { SmoothWorld } from '../world.ts';

export const smoothKind: GeometryKind = {
  name: 'Smooth',
  wgsl: () => import('./kind.wgsl'),
  guard: '(smoothHeader.scene.only | smoothHeader.scene.root) != 0u',
  nodes: voxelKind.nodes,
  takes: ({ world }: WorldNode) => isSmooth(world),
  create: (scene) => new SmoothGeometry(scene),
};

class SmoothGeometry extends VoxelGeometry {
  protected override readonly headerName = 'smoothHeader';

  protected override worldFromGrid({ worldFromObject, content }: Instance<WorldNode>): Transform {
    return compose(worldFromObject, (content.world as SmoothWorld).objectFromSamples);
  }

  protected override emittersOf(world: SmoothWorld, cells: readonly Emitter[]): readonly Emitter[] {
    return world.surfaceEmitters(cells);
  }
}
