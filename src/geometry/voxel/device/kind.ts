// Voxel worlds as a kind of geometry. Endless terrain is drawn as one world for each level of detail (LOD), and these
// move with the focus. So is a streamed world, whose LODs are read for each view. A surface's id is the index of its drawn world.
import { notLoaded } from '../../../base/errors.ts';
import type { HostBuffer } from '../../../device/host-buffer.ts';
import { ALL_SPACE, EMPTY_BOUNDS } from '../../../math/bounds.ts';
import { compose, invert, parentFromNode, type Transform, transformPoint } from '../../../math/transform.ts';
import { clamp, perAxis, splat, type Vec3 } from '../../../math/vector.ts';
import type {
  Emission,
  Emitter,
  Geometry,
  GeometryKind,
  GeometryScene,
  Instance,
  InstanceChanges,
  RayBudget,
  SurfaceRecord,
} from '../../kind/geometry.ts';
import { isStreamed } from '../stream/is-streamed.ts';
import type { StreamedWorld, WorldView } from '../stream/streamed-world.ts';
import { isEndless } from '../terrain/is-endless.ts';
import type { TerrainWorld } from '../terrain/terrain-world.ts';
import type { VoxelWorld } from '../world.ts';
import { DeviceVoxels } from './device-voxels.ts';
import { WorldEmitters } from './emitters.ts';

/** Voxels keep their cells in integers, and tolerate an origin this many times farther off than shapes do. */
const LEEWAY = 4;

/** What this kind reads of a `voxels` or `terrain` node. */
export interface WorldNode {
  readonly type: string;
  readonly name?: string;
  readonly src?: string;
  readonly world?: VoxelWorld;
}

/** A world, or one LOD of it whose cells are `scale` times as large. */
interface DrawnWorld {
  readonly instance: Instance<WorldNode>;
  readonly world: VoxelWorld;
  readonly worldFromObject: Transform;
  readonly scale: Vec3;
  /** Set if it holds the overhangs of that world. */
  readonly owner?: VoxelWorld;
}

export const voxelKind: GeometryKind = {
  name: 'Voxels',
  wgsl: () => import('./kind.wgsl'),
  guard: '(voxelHeader.scene.only | voxelHeader.scene.root) != 0u',
  nodes: {
    types: ['voxels', 'terrain'],
    bounds: ({ world }: WorldNode, toFrame) =>
      (toFrame ? world?.drawnBounds() : isEndless(world) ? ALL_SPACE : world?.bounds()) ?? EMPTY_BOUNDS,
  },
  create: (scene) => new VoxelGeometry(scene),
};

export const holdsWorld = (instance: Instance): instance is Instance<WorldNode> => instance.kind === voxelKind;

export function worldOf({ content: { world, src, type } }: Instance<WorldNode>): VoxelWorld {
  if (world) return world;
  throw notLoaded(src ? `"${src}"` : `A ${type} node`);
}

function lodsOf(instance: Instance<WorldNode>, worldFromObject: Transform, view?: WorldView): DrawnWorld[] {
  const whole = { instance, world: worldOf(instance), worldFromObject, scale: splat(1) };
  const lods = (isEndless(whole.world) ? whole.world.layers.slice(1) : (view?.layers ?? [])).map(({ world, scale }) => {
    return { instance, world, scale, worldFromObject: compose(instance.worldFromObject, parentFromNode({ scale })) };
  });
  return [whole, ...lods];
}

export class VoxelGeometry extends DeviceVoxels implements Geometry {
  editable: readonly VoxelWorld[] = [];
  isStreaming = false;
  readonly #byId = new Map<number, DrawnWorld[]>();
  readonly #views = new Map<VoxelWorld, WorldView>();
  #instances: readonly Instance<WorldNode>[] = [];
  #placed: readonly DrawnWorld[] = [];
  /** Those, and then their overhangs. */
  #drawn: readonly DrawnWorld[] = [];
  #overhanging: readonly VoxelWorld[] = [];
  /** The first place where each world stands. Streaming and the search for emitters follow that one. */
  #objectFromWorld = new Map<VoxelWorld, Transform>();
  #smallestCell = Infinity;
  /** What the placements were made from. Thousands take longer to list than to draw. */
  #shown: readonly unknown[] = [];

  constructor(private readonly scene: GeometryScene) {
    super();
  }

  get wholeQueries(): Geometry['wholeQueries'] {
    return this.editable[0]?.wholeQueries;
  }

  update({ all, added, changed, removed }: InstanceChanges<WorldNode>): void {
    if (added.length + changed.length + removed.length === 0) return;
    this.#instances = all;
    for (const { id } of removed) this.#byId.delete(id);
    this.#list([...added, ...changed]);
    for (const world of this.#views.keys()) if (!this.#objectFromWorld.has(world)) this.#releaseView(world);
  }

  /** Lists the drawn worlds, and those of some instances afresh. */
  #list(instances: readonly Instance<WorldNode>[]): void {
    const fresh = instances.map((one) => lodsOf(one, this.worldFromGrid(one), this.#views.get(worldOf(one))));
    for (const lods of fresh) this.#byId.set(lods[0].instance.id, lods);
    this.#drawn = this.#placed = this.#instances.flatMap(({ id }) => this.#byId.get(id) ?? []);
    this.#overhanging = [];
    this.#objectFromWorld.clear();
    this.#smallestCell = Infinity;
    for (const { world, worldFromObject: matrix } of this.#drawn) {
      if (!this.#objectFromWorld.has(world)) this.#objectFromWorld.set(world, invert(matrix));
      this.#smallestCell = Math.min(this.#smallestCell, Math.hypot(matrix[0], matrix[1], matrix[2]));
    }
    this.editable = [...this.#objectFromWorld.keys()];
  }

  detailFrom(): number {
    return LEEWAY * this.#smallestCell;
  }

  async prepare(budget: RayBudget): Promise<void> {
    const { focus, realTime } = budget;
    for (const world of this.editable.filter(isStreamed)) await this.#readView(world, budget);
    const foci = this.#terrainFoci(focus);
    if (!realTime) for (const [terrain, cell] of foci) await terrain.settle(cell);
    this.isStreaming = realTime === true && foci.filter(([terrain, cell]) => !terrain.follow(cell)).length > 0;
  }

  prepareSync({ focus }: RayBudget): void {
    this.editable.find(isStreamed)?.refuse('be queried');
    for (const [terrain, cell] of this.#terrainFoci(focus)) terrain.ensureFocus(cell);
  }

  override refresh(): HostBuffer[] {
    this.#addOverhangs();
    const { cuts, origin } = this.scene;
    const causes = [this.#drawn, cuts, origin];
    if (causes.some((cause, index) => cause !== this.#shown[index])) {
      const placed = this.#drawn.map(({ world, worldFromObject, instance: { cutaway = '', content } }) => {
        return {
          world,
          worldFromObject,
          cut: cuts.get(cutaway) ?? 0,
          isLod: isEndless(content.world) || isStreamed(content.world),
        };
      });
      this.show(placed, origin);
      this.#shown = causes;
    }
    return super.refresh();
  }

  emission(focus: Vec3): Emission {
    const found = new Map<VoxelWorld, WorldEmitters>();
    for (const [world, matrix] of this.#objectFromWorld)
      found.set(world, WorldEmitters.of(world, transformPoint(matrix, focus)));
    return {
      placed: this.#drawn.map(({ world, worldFromObject }) => ({
        emitters: this.emittersOf(world, found.get(world)?.emitters ?? []),
        worldFromObject,
      })),
      hasTransmission: [...found.values()].some(({ hasTransmission }) => hasTransmission),
      hasMirrors: [...found.values()].some(({ hasMirrors }) => hasMirrors),
    };
  }

  /** With the world to edit, and the full-detail cell in it. */
  describe(id: number, { position, cell, index }: SurfaceRecord) {
    const { instance, world, scale, owner } = this.#drawn[id];
    if (owner) {
      const voxel = owner.overhangs()?.ownerOf(cell) as Vec3;
      const material = owner.palette.get(owner.get(...voxel));
      return { material, node: instance.content, path: instance.path, voxel, world: owner };
    }
    const local = world === instance.content.world ? cell : transformPoint(invert(instance.worldFromObject), position);
    const voxel = perAxis((axis) =>
      clamp(Math.floor(local[axis]), cell[axis] * scale[axis], (cell[axis] + 1) * scale[axis] - 1),
    );
    return {
      material: world.material(index),
      node: instance.content,
      path: instance.path,
      voxel,
      world: worldOf(instance),
    };
  }

  idsUnder(paths: readonly (readonly number[])[]): [number, number][] {
    return this.#drawn.flatMap(({ instance: { path } }, id): [number, number][] =>
      paths.some((above) => above.every((index, depth) => index === path[depth])) ? [[id, id + 1]] : [],
    );
  }

  override dispose(): void {
    super.dispose();
    for (const world of this.#views.keys()) this.#releaseView(world);
  }

  /** From the space that kernels traverse. */
  protected worldFromGrid(instance: Instance<WorldNode>): Transform {
    return instance.worldFromObject;
  }

  /** A world's emitters in that space, from its emissive cells. */
  protected emittersOf(_world: VoxelWorld, cells: readonly Emitter[]): readonly Emitter[] {
    return cells;
  }

  async #readView(world: StreamedWorld, { view, realTime, reading }: RayBudget): Promise<void> {
    if (realTime || !view) return world.refuse(view ? 'be drawn in real time' : 'be queried');
    const instances = this.#instances.filter(({ content }) => content.world === world);
    const placements = instances.map(({ worldFromObject }) => worldFromObject);
    const previous = this.#views.get(world);
    const next = await world.viewFor(view, placements, previous, reading);
    this.#views.set(world, next);
    if (next !== previous) this.#list(instances);
  }

  #releaseView(world: VoxelWorld): void {
    const view = this.#views.get(world);
    if (view && isStreamed(world)) world.release(view);
    this.#views.delete(world);
  }

  /** An edit may give a world its first. */
  #addOverhangs(): void {
    const overhanging = this.editable.filter((world) => world.overhangs()?.drawn);
    if (overhanging.length === this.#overhanging.length) return;
    this.#overhanging = overhanging;
    const overhangs = this.#placed.flatMap((placed) => {
      const world = placed.scale[0] === 1 && placed.world.overhangs()?.drawn;
      return world ? { ...placed, world, owner: placed.world } : [];
    });
    for (const { world, owner } of overhangs)
      this.#objectFromWorld.set(world, this.#objectFromWorld.get(owner) as Transform);
    this.#drawn = [...this.#placed, ...overhangs];
  }

  /** Each endless terrain, with the focus in its cells. */
  #terrainFoci(focus: Vec3): [TerrainWorld, Vec3][] {
    return [...this.#objectFromWorld].flatMap(([world, matrix]): [TerrainWorld, Vec3][] =>
      isEndless(world) ? [[world, transformPoint(matrix, focus)]] : [],
    );
  }
}
