import type { Device } from '../../device/device.ts';
import type { Program } from '../../device/program.ts';
import type { StructValues } from '../../device/struct.ts';
import { DeviceSdf } from '../../geometry/sdf/device/device-sdf.ts';
import type { FieldSource } from '../../geometry/sdf/node.ts';
import {
  CUSTOM_SHAPE,
  INTERPRETED_SHAPES,
  MESH_SHAPE,
  SMOOTH_SHAPE,
  shapeIndexOf,
} from '../../geometry/sdf/vocabulary.ts';
import type { Bounds } from '../../math/bounds.ts';
import { add, clamp, perAxis, scale, splat, type Vec3 } from '../../math/vector.ts';
import { inBatches } from '../batches.ts';
import type { Grid } from '../grid.ts';
import { CURVATURE, CURVATURE_AT, LABEL, type Surface, VERTEX_FLOATS } from '../surface-vertex.ts';
import source from './isosurface.program.ts';
import {
  BRICK,
  BRICK_STATE,
  BRICK_WORDS,
  CREASE_WORDS,
  DEVIATION_WORDS,
  EDGE_WORDS,
  FEATURE_WORDS,
  LEAF_WORDS,
  MeshJob,
  RAY_WORDS,
  RIM_WORDS,
  SEGMENT_WORDS,
  TRIANGLE_WORDS,
} from './kernel-io.ts';
import { ALL_INSIDE, ALL_OUTSIDE, type Bricks, type Signs } from './marching-cubes.ts';
import type { MaterialLabeller } from './material-labels.ts';
import type { Octree } from './octree.ts';

const PROGRAM: Program = { name: 'mesh', source, precompiled: () => import('./isosurface.program.ts?wasm') };

/** In cells: the width of the tree's leaves, and how far from the surface the kernels need true values. */
const LEAF = 4;
const MARGIN = 1.5;
/** Invocations in one dispatch. A CPU device's results are best read while in cache. */
const BATCH = { accelerated: { least: 2 ** 16, most: 2 ** 20 }, plain: { least: 2 ** 9, most: 2 ** 15 } };

const INPUT_WORDS = {
  placeVertices: EDGE_WORDS,
  placeOnSegments: SEGMENT_WORDS,
  placeRims: RIM_WORDS,
  placeFeatures: FEATURE_WORDS,
};
const CORNERS_EACH = {
  measureTriangles: TRIANGLE_WORDS / 3,
  measureCreases: CREASE_WORDS / 3,
  findTips: RAY_WORDS / 3,
};
/** Shapes whose features show from afar. Any other formula may hold holes of any size, anywhere. */
const SIMPLE_SHAPES =
  `sphere box cylinder capsule torus plane ellipsoid cone roundCone prism pyramid octahedron boxFrame
  torusArc tube helix gyroid menger thread`
    .split(/\s+/)
    .map((type) => shapeIndexOf({ type }))
    .reduce((bits, index) => (index < 32 ? bits | (1 << index) : bits), 0);

/** In cells, as `MeshJob` has them. On a uniform grid the tolerance is 0. */
export interface Accuracy {
  readonly tolerance: number;
  readonly finest: number;
}

/** As `MeshJob` has them. */
type Switches = Partial<Record<'withMaterials' | 'seeksEdges' | 'isThorough', boolean>>;

/** One kernel, run over a list of items. */
interface Pass {
  /** The mesher's own by default. */
  readonly program?: Program;
  readonly entryPoint:
    | 'projectTextures'
    | 'classifyBricks'
    | 'sampleBricks'
    | 'classifyLeaves'
    | 'classifyPoints'
    | keyof typeof CORNERS_EACH
    | keyof typeof INPUT_WORDS;
  readonly count: number;
  readonly invocationsEach?: number;
  /** About how many plain invocations an item is worth. */
  readonly cost?: number;
  readonly outputWordsEach: number;
  input?(first: number, count: number): Uint32Array | Float32Array;
  take(first: number, output: ArrayBuffer): void;
}

/** A field, pruned over a grid whose samples are at its cells' low corners, and the kernels that read it. */
export class Sampler {
  /** Bricks along each axis, with one more than the samples need. */
  readonly #bricks: Vec3;
  readonly sdf: DeviceSdf;
  readonly #job: StructValues<{ origin: 'vec3f'; cell: 'f32'; low: 'vec3f'; high: 'vec3f' }>;

  /** The solid is cut off outside `box`. */
  constructor(
    private readonly device: Device,
    readonly grid: Grid,
    box: Bounds,
    readonly accuracy: Accuracy,
    readonly signal?: AbortSignal,
  ) {
    const { origin, cell, size } = grid;
    const inCells = (point: Vec3): Vec3 => perAxis((axis) => (point[axis] - origin[axis]) / cell);
    this.#bricks = perAxis((axis) => Math.ceil(size[axis] / BRICK) + 1);
    this.sdf = new DeviceSdf(device);
    this.#job = { origin: scale(this.#middle, -cell), cell, low: inCells(box.min), high: inCells(box.max) };
  }

  /** Device space's zero, in cells. The tree is centred there, so that each leaf holds whole blocks of samples. */
  get #middle(): Vec3 {
    return perAxis((axis) => LEAF * this.#bricks[axis] - 0.5);
  }

  get hasFunctions(): boolean {
    return [CUSTOM_SHAPE, ...INTERPRETED_SHAPES].some((shape) => this.sdf.field.usage.shapes.has(shape));
  }

  async load(shapes: FieldSource): Promise<void> {
    const { origin, cell } = this.grid;
    const options = { origin: add(origin, scale(this.#middle, cell)), margin: MARGIN * cell };
    await this.sdf.field.updateInTurns(shapes, options, this.signal);
    await this.prune(0);
  }

  /** Builds the pruned tree, with this many levels below its usual leaves. */
  prune(finerLevels: number): Promise<void> {
    const { cell, size } = this.grid;
    const half = scale(add(this.#middle, splat(1)), cell);
    const rays = Math.ceil((size[0] * size[1] * size[2]) / 2);
    return this.sdf.prepare({ rays, cellSize: LEAF * cell, finerLevels, region: { min: scale(half, -1), max: half } });
  }

  /** Finds the bricks that the surface may pass through. */
  async classifyBricks(): Promise<Bricks> {
    const counts = this.#bricks;
    const slots = new Int32Array(counts[0] * counts[1] * counts[2]);
    const found: number[] = [];
    const isLast = (brick: number): boolean =>
      (brick + 1) % counts[0] === 0 ||
      (Math.floor(brick / counts[0]) + 1) % counts[1] === 0 ||
      brick >= slots.length - counts[0] * counts[1];
    await this.#run({
      entryPoint: 'classifyBricks',
      count: slots.length,
      outputWordsEach: 1,
      take(first, output) {
        const states = new Uint32Array(output);
        for (let index = 0; index < states.length; index++) {
          const brick = first + index;
          if (states[index] === BRICK_STATE.MIXED && !isLast(brick)) slots[brick] = found.push(brick) - 1;
          else slots[brick] = states[index] === BRICK_STATE.INSIDE ? ALL_INSIDE : ALL_OUTSIDE;
        }
      },
    });
    return { counts, slots, mixed: Uint32Array.from(found) };
  }

  /** Which samples are inside. Only the bricks near the surface are sampled. */
  async findSigns({ counts, slots, mixed }: Bricks): Promise<Signs> {
    const rows = new Uint8Array(4 * BRICK_WORDS * mixed.length);
    await this.#run({
      entryPoint: 'sampleBricks',
      count: mixed.length,
      invocationsEach: 4,
      outputWordsEach: BRICK_WORDS,
      input: (first, count) => mixed.subarray(first, first + count),
      take: (first, output) => rows.set(new Uint8Array(output), 4 * BRICK_WORDS * first),
    });
    return { counts, slots, mixed, rows };
  }

  /** Classifies the nodes that the octree has gained, up to the one at `end`. */
  async classifyLeaves(octree: Octree, end: number, withMaterials: boolean): Promise<void> {
    const known = octree.flags.length / 8;
    const pass: Pass = {
      entryPoint: 'classifyLeaves',
      count: end / 8 - known,
      cost: 8,
      outputWordsEach: 8 * LEAF_WORDS,
      input: (first, count) => octree.describe(known + first, count),
      take: (_, output) => octree.record(output),
    };
    await this.#run(pass, { withMaterials });
  }

  /** For each point, 1 if it is inside. */
  async classifyPoints(points: Float32Array): Promise<Uint32Array> {
    const signs = new Uint32Array(points.length / 3);
    await this.#run({
      entryPoint: 'classifyPoints',
      count: signs.length,
      outputWordsEach: 1,
      input: (first, count) => points.subarray(3 * first, 3 * (first + count)),
      take: (first, output) => signs.set(new Uint32Array(output), first),
    });
    return signs;
  }

  /**
   * `DEVIATION_WORDS` for each triangle, crease or ray, whose vertices are listed in `corners`. A vertex's position is at
   * `stride` times its index.
   */
  async measure(
    entryPoint: keyof typeof CORNERS_EACH,
    vertices: Float32Array,
    stride: number,
    corners: Uint32Array,
    switches: Switches = {},
  ): Promise<Float32Array> {
    const each = CORNERS_EACH[entryPoint];
    const deviations = new Float32Array((DEVIATION_WORDS * corners.length) / each);
    function input(first: number, count: number): Float32Array {
      const words = new Float32Array(3 * each * count);
      for (let corner = each * first, at = 0; at < words.length; corner++) {
        const from = stride * corners[corner];
        words[at++] = vertices[from];
        words[at++] = vertices[from + 1];
        words[at++] = vertices[from + 2];
      }
      return words;
    }
    const take = (first: number, output: ArrayBuffer): void =>
      deviations.set(new Float32Array(output), DEVIATION_WORDS * first);
    const count = corners.length / each;
    await this.#run({ entryPoint, count, outputWordsEach: DEVIATION_WORDS, input, take }, switches);
    return deviations;
  }

  /** Appends a vertex for each item of the kernel's input. */
  async addVertices(
    entryPoint: keyof typeof INPUT_WORDS,
    items: Uint32Array | Float32Array,
    { vertices, scales }: Surface,
    labeller?: MaterialLabeller,
  ): Promise<void> {
    const words = INPUT_WORDS[entryPoint];
    const take = (_: number, output: ArrayBuffer): void => {
      const [floats, bits] = [new Float32Array(output), new Uint32Array(output)];
      for (let at = 0; labeller && at < floats.length; at += VERTEX_FLOATS) {
        bits[at + LABEL] = labeller.labelOf(bits[at + CURVATURE_AT], bits[at + LABEL]);
        floats[at + CURVATURE_AT] = CURVATURE.FLAT;
      }
      vertices.append(floats);
    };
    const input = (first: number, size: number): typeof items => items.subarray(words * first, words * (first + size));
    const count = items.length / words;
    for (let item = 1; item <= count; item++) scales.push(entryPoint === 'placeVertices' ? 1 : items[words * item - 1]);
    await this.#run(
      { entryPoint, count, outputWordsEach: VERTEX_FLOATS, input, take },
      { withMaterials: labeller !== undefined },
    );
  }

  /** Runs a kernel of another program, which takes and gives so many words for each item. */
  async map(
    program: Program,
    entryPoint: Pass['entryPoint'],
    items: Float32Array,
    words: number,
    outputWordsEach: number,
  ): Promise<Float32Array> {
    const results = new Float32Array((items.length / words) * outputWordsEach);
    await this.#run({
      program,
      entryPoint,
      count: items.length / words,
      outputWordsEach,
      input: (first, count) => items.subarray(words * first, words * (first + count)),
      take: (first, output) => results.set(new Float32Array(output), outputWordsEach * first),
    });
    return results;
  }

  async #run(pass: Pass, switches: Switches = {}): Promise<void> {
    const { device, sdf } = this;
    const { invocationsEach = 1, cost = invocationsEach, outputWordsEach } = pass;
    if (pass.count === 0) return;
    const constants = { ...sdf.constants, MESH_HAS_FUNCTIONS: this.hasFunctions };
    const kernel = await sdf.kernel(pass.program ?? PROGRAM, pass.entryPoint, constants);
    const { least, most } = BATCH[device.info.accelerated ? 'accelerated' : 'plain'];
    const sizes = { least: least / cost, most: Math.min(pass.count, most / cost) };
    const { cellSize, levels } = sdf.tree.plan;
    const job = {
      ...this.#job,
      bricks: this.#bricks,
      coarseLevels: clamp(Math.round(Math.log2(cellSize / (LEAF * this.grid.cell)) / 2), 0, levels),
      simpleShapes: SIMPLE_SHAPES,
      ...this.accuracy,
      hasFunctions: Number(this.hasFunctions),
      hasSamples: Number([MESH_SHAPE, SMOOTH_SHAPE].some((shape) => sdf.field.usage.shapes.has(shape))),
      withMaterials: Number(switches.withMaterials ?? false),
      seeksEdges: Number(switches.seeksEdges ?? false),
      isThorough: Number(switches.isThorough ?? false),
    };
    const meshInput = device.createBuffer(sizes.most * (pass.input?.(0, 1).byteLength ?? 4), 'mesh input');
    const meshOutput = device.createBuffer(4 * outputWordsEach * sizes.most, 'mesh output');
    try {
      await inBatches(pass.count, sizes, this.signal, async (first, count) => {
        if (pass.input) device.write(meshInput, 0, pass.input(first, count));
        const meshJob = MeshJob.pack({ ...job, first, count });
        device.dispatch(kernel, { ...sdf.bindings, meshJob, meshInput, meshOutput }, invocationsEach * count);
        pass.take(first, await device.read(meshOutput, 0, 4 * outputWordsEach * count));
      });
    } finally {
      meshInput.dispose();
      meshOutput.dispose();
    }
  }
}
