// What a kind of geometry gives the engine. The kinds are listed in geometry/kinds.ts.
import type { Bindings, Device } from '../../device/device.ts';
import type { HostBuffer } from '../../device/host-buffer.ts';
import type { Pool } from '../../device/pool.ts';
import type { CompiledProgram, Constants, Source } from '../../device/program.ts';
import type { Material } from '../../material/material.ts';
import type { Bounds } from '../../math/bounds.ts';
import type { Transform } from '../../math/transform.ts';
import type { Vec2, Vec3 } from '../../math/vector.ts';

/** One placement of some geometry. */
export interface Instance<Content = unknown> {
  /** Stays the same through edits of the document. */
  readonly id: number;
  readonly kind: GeometryKind;
  readonly content: Content;
  readonly worldFromObject: Transform;
  /** The nearest one named on the way down to it. */
  readonly material?: string | Material;
  /** Child indices from the scene's `objects` down to its node, or to the `instance` node that placed it. */
  readonly path: readonly number[];
  /** Names the shapes that cut it, if any do. It is one of `FieldSource.cutaways`. */
  readonly cutaway?: string;
}

/** Instances in the scene's order, and how they differ from the last ones. */
export type InstanceChanges<Content = unknown> = Readonly<
  Record<'all' | 'added' | 'changed' | 'removed', readonly Instance<Content>[]>
>;

export interface GeometryKind {
  /** Its WGSL declares `intersect<name>`, `occluded<name>` and `surface<name>`, as hit.wgsl describes. */
  readonly name: string;
  /** A function loads it on demand. */
  readonly wgsl: Source | (() => Promise<{ default: Source }>);
  /** A condition in that WGSL, false if there is nothing to hit. The CPU device's programs hold every kind. */
  readonly guard: string;
  /** The types of the nodes that are each an instance, and the box of one in its own space. */
  readonly nodes?: { readonly types: readonly string[]; bounds(node: object, toFrame: boolean): Bounds };
  /** Where an earlier kind has the same types of node: whether a node is this kind's. */
  takes?(node: object): boolean;
  create(scene: GeometryScene): Geometry;
}

/** What the kinds in one scene share. */
export interface GeometryScene {
  readonly device: Device;
  readonly pool: Pool;
  /** The world position of device space's zero. */
  readonly origin: Vec3;
  /** The address of each cutaway's grid of cutters. The map is replaced when they change. */
  readonly cuts: ReadonlyMap<string, number>;
  /** Puts the buffers of every kind in the pool. */
  place(): void;
}

/** A camera in world space, as a `ResolvedCamera` has it, and the height of its picture in pixels. */
export interface View extends Readonly<Record<'position' | 'right' | 'up' | 'forward', Vec3>> {
  readonly projection: 'perspective' | 'orthographic' | 'panorama';
  readonly halfSize: Vec2;
  readonly shift: Vec2;
  readonly rows: number;
}

/** Ways to watch and cut short the reading of a streamed world, which is then drawn as far as it has come. */
export interface ReadingControl {
  readonly signal?: AbortSignal;
  onProgress?(done: number): void;
}

export interface RayBudget {
  /** Where the rays start, in world space. */
  readonly focus: Vec3;
  /** About how many rays will be traced, which decides how much is worth building. */
  readonly rays: number;
  /** Draws streamed geometry as far as it has arrived, instead of waiting for all of it. */
  readonly realTime?: boolean;
  /** What a picture sees. Queries have none. */
  readonly view?: View;
  readonly reading?: ReadingControl;
}

/** Something emissive, and the box around it. */
export interface Emitter extends Bounds {
  /** Radiance times area. */
  readonly power: number;
  /** Whether it is a sphere that fills its box. */
  readonly isSphere?: boolean;
}

export interface Emission {
  /** A list of emitters is replaced only when they change. */
  readonly placed: readonly { readonly emitters: readonly Emitter[]; readonly worldFromObject: Transform }[];
  /** Whether light may have to pass through some material. */
  readonly hasTransmission: boolean;
  /** Whether some material is a smooth metal. */
  readonly hasMirrors?: boolean;
}

/** From a `Surface`, with the position in world space. */
export interface SurfaceRecord {
  readonly position: Vec3;
  readonly cell: Vec3;
  readonly index: number;
}

/** The instances of one kind on a device. The ids of its surfaces count from 0. */
export interface Geometry {
  readonly bindings: Bindings;
  readonly constants: Constants;
  /** What can be edited in place, with no new document. */
  readonly editable?: readonly { readonly version: number }[];
  /** Whether more is arriving, so that a later update will show more. */
  readonly isStreaming?: boolean;
  /** Whether it needs the kernels that draw textures and block models. */
  readonly hasTextures?: boolean;
  /** The program of whole-queries.ts, if the queries for shapes will not do. */
  readonly wholeQueries?: CompiledProgram;
  update(instances: InstanceChanges): void;
  /** The size of the finest detail that can be seen from a point, which f32 positions must resolve. */
  detailFrom(focus: Vec3): number;
  /** Builds what rays need. */
  prepare(budget: RayBudget): Promise<void>;
  /** The same on the host device, where `program` holds the kernels that it takes. */
  prepareSync(budget: RayBudget, program: { source: Source; compiled: CompiledProgram }): void;
  /** Takes in edits, and returns the buffers to place in the pool. */
  refresh(): readonly HostBuffer[];
  /** Writes the records that hold pool addresses. */
  link?(pool: Pool): void;
  /** Where there are too many emitters to list, those near the focus. */
  emission(focus: Vec3): Emission;
  /** What a query tells of a surface. */
  describe(id: number, surface: SurfaceRecord): { node: object; path: readonly number[]; material: Material };
  /** The ids of the surfaces of some nodes, each given by its child indices, as rising ranges. */
  idsUnder(paths: readonly (readonly number[])[]): [first: number, end: number][];
  dispose(): void;
}
