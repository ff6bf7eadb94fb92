// Shapes as a kind of geometry. One instance holds all of a scene's shapes, and a surface's id is its step.
import { hostDevice } from '../../../device/cpu/host-device.ts';
import type { HostBuffer } from '../../../device/host-buffer.ts';
import { radianceOf } from '../../../material/material.ts';
import { type Bounds, inflate, isEmpty, isFiniteBounds, sizeOf } from '../../../math/bounds.ts';
import { IDENTITY } from '../../../math/transform.ts';
import { length, perAxis, subtract, type Vec3 } from '../../../math/vector.ts';
import type {
  Emission,
  Emitter,
  Geometry,
  GeometryKind,
  GeometryScene,
  InstanceChanges,
  RayBudget,
  SurfaceRecord,
} from '../../kind/geometry.ts';
import type { FieldSource } from '../node.ts';
import { TREE_ENTRY_POINTS, type TreeKernels } from '../tree/pruner.ts';
import { DeviceSdf } from './device-sdf.ts';
import type { HostProgram } from './field-programs.ts';
import wgsl from './kind.wgsl';

/** Hits on shapes are not exact, so the boxes of emitters grow by this share. */
const EMITTER_SLACK = 0.004;

export const shapeKind = {
  name: 'Shapes',
  wgsl,
  guard: 'SDF_HAS_SHAPES && sdfGrid.whole != 0u',
  create: (scene) => new ShapeGeometry(scene),
} satisfies GeometryKind;

export class ShapeGeometry extends DeviceSdf implements Geometry {
  #source: FieldSource = { objects: [] };
  #emitters: Emitter[] = [];

  constructor(private readonly scene: GeometryScene) {
    super(scene.device, scene.pool);
  }

  get hasTextures(): boolean {
    return this.field.data.hasTextures;
  }

  get wholeQueries(): Geometry['wholeQueries'] {
    return this.programs.wholeQueries;
  }

  /** A stroke needs a new state in the document, so one that is out of date has no version that could be equal. */
  get editable(): Geometry['editable'] {
    return Array.from(this.field.data.smoothWorlds.values(), (state) => ({
      get version() {
        return state.isCurrent ? 0 : Number.NaN;
      },
    }));
  }

  update({ all }: InstanceChanges<FieldSource>): void {
    this.#source = all[0].content;
  }

  detailFrom(focus: Vec3): number {
    this.#flatten();
    const { detailed, typical, unbounded } = this.field.survey;
    const local = subtract(focus, this.field.origin);
    const gap = perAxis((axis) => Math.max(detailed.min[axis] - local[axis], local[axis] - detailed.max[axis], 0));
    if (unbounded) return typical === Infinity ? 1 : typical;
    return isEmpty(detailed) ? typical : Math.max(typical, length(gap));
  }

  override prepare({ rays }: RayBudget): Promise<void> {
    this.#flatten();
    return super.prepare({ rays });
  }

  prepareSync({ rays }: RayBudget, program: HostProgram): void {
    this.#flatten();
    const kernelOf = (entry: string) => [entry, hostDevice().kernelSync(this.programs.compiled(program), entry)];
    this.prepareWith(rays > 0 ? (Object.fromEntries(TREE_ENTRY_POINTS.map(kernelOf)) as TreeKernels) : undefined, {
      rays,
    });
  }

  refresh(): HostBuffer[] {
    return this.field.data.buffers;
  }

  link(): void {
    this.field.data.link(this.pool);
  }

  emission(): Emission {
    const { field } = this;
    const emitters = field
      .emissiveShapes()
      .filter(({ bounds }) => isFiniteBounds(bounds))
      .map(({ step, bounds, material }) =>
        emitterOf(bounds, radianceOf(material), field.nodeAt(step).type === 'sphere'),
      );
    if (JSON.stringify(emitters) !== JSON.stringify(this.#emitters)) this.#emitters = emitters;
    return {
      placed: [{ emitters: this.#emitters, worldFromObject: IDENTITY }],
      hasTransmission: field.data.hasTransmission,
      hasMirrors: field.data.hasMirrors,
    };
  }

  describe(step: number, { index }: SurfaceRecord): ReturnType<Geometry['describe']> {
    const { field } = this;
    const node: { world?: object } = field.placedAt(step);
    const { world } = node;
    return { material: field.materialAt(step, index), node, path: field.list.pathOf(step), ...(world && { world }) };
  }

  idsUnder(paths: readonly (readonly number[])[]): [number, number][] {
    return this.field.list.stepsUnder(paths);
  }

  protected override place(): void {
    this.scene.place();
  }

  #flatten(): void {
    this.field.update(this.#source, { origin: this.scene.origin });
  }
}

function emitterOf(bounds: Bounds, radiance: number, isRound: boolean): Emitter {
  const [x, y, z] = sizeOf(bounds);
  const isSphere = isRound && Math.abs(x - y) + Math.abs(x - z) < 1e-3 * x;
  const area = isSphere ? Math.PI * x * x : 2 * (x * y + y * z + z * x);
  return { ...inflate(bounds, EMITTER_SLACK * Math.min(x, y, z)), power: radiance * area, isSphere };
}
