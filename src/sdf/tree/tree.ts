// The pruned tapes of a field, on a device. The buffer holds the tapes that the host writes (whole, outer and cuts),
// the top grid, the bins' tapes, and then what the kernels allocate. An edit appends; a full build starts again.
import type { Bindings, Device, DeviceBuffer, Kernel } from '../../device/device.ts';
import { type Bounds, isEmpty } from '../../math/bounds.ts';
import { clamp, perAxis, type Vec3, ZERO } from '../../math/vector.ts';
import type { SdfField } from '../field/field.ts';
import { WORD } from '../field/step.ts';
import type { Changes } from '../field/step-list.ts';
import type { Survey } from '../field/survey.ts';
import { type Bins, binSteps, unboundedTape } from './bins.ts';
import { BLOCK_CELLS, BLOCK_SIDE, CELL, MAX_LEVELS, PruneJob, PrunePass, SdfGrid, SKIP_SIZES } from './layout.ts';
import { cellCountOf, type Detail, NO_GRID, type Plan, planBounds, planTree, TUNING } from './plan.ts';

export const TREE_ENTRY_POINTS = ['pruneLevel', 'growGridSkips', 'growBlockSkips'] as const;
export type TreeKernels = Readonly<Record<(typeof TREE_ENTRY_POINTS)[number], Kernel>>;

/** Room that a grid gets once a shape has left it, so that a drag does not rebuild it on every frame. */
const ROOM_TO_MOVE = 0.1;
/** The bins' tapes of edits may take this many words, beyond as many as a full build's. */
const EDIT_WORDS = 2 ** 15;
/** What the kernels may allocate: at first, and at most. */
const USUAL_WORDS = 2 ** 23;
const MOST_WORDS = 2 ** 26;
const MANTISSA_BITS = 23;
/** Skips inside a block grow to 3 cells. */
const BLOCK_SKIP_STAGES = 2;

/** A box of bins, from `first` up to but not including `end`. */
interface BinRange {
  readonly first: Vec3;
  readonly end: Vec3;
}

export class SdfTree {
  buffer: DeviceBuffer;
  plan: Plan = NO_GRID;
  /** For foreign steps that are cut, the tape of the space that they keep. */
  cuts = new Map<number, number>();
  /** Settles when the tree knows whether its last build had room. */
  audit: Promise<void> | undefined;
  /** Whether the kernels ran out of room. The tree is still right, and the next update makes it fast. */
  cramped = false;
  readonly #device: Device;
  readonly #field: SdfField;
  readonly #counts: DeviceBuffer;
  #jobs: DeviceBuffer;
  #detail: Detail = { rays: 0 };
  #addresses = { whole: 0, outer: 0, cells: 0, nextBin: 0, binsEnd: 0 };
  #allowedWords = 0;
  #fullBuilds = 0;
  #edited = false;

  constructor(device: Device, field: SdfField) {
    this.#device = device;
    this.#field = field;
    this.buffer = device.createBuffer(16, 'pruned tree');
    this.#jobs = device.createBuffer(PruneJob.wordCount * 4, 'pruning queue');
    this.#counts = device.createBuffer(4 * (MAX_LEVELS + 3), 'pruning counts');
  }

  /** The `sdfGrid` uniform. `data` is the address of the field's data in the pool. */
  uniform(data: number): Uint32Array {
    const { low, size, cellSize, levels } = this.plan;
    const { origin, margin } = this.#field;
    const { smallest, remotest } = this.#field.survey;
    const finest = smallest < 1e20 ? smallest : 1e-3;
    const reach = Math.max(remotest, finest, this.#gridReach());
    const cubeBits = Math.ceil(Math.log2(Math.max(...size, 1)));
    const grain = 4e-7 * finest;
    return SdfGrid.pack({
      ...this.#addresses,
      low,
      size,
      density: BLOCK_SIDE ** levels / cellSize,
      scale: 1 / (cellSize * 2 ** cubeBits),
      topShift: MANTISSA_BITS - cubeBits,
      extent: size.map((count) => count / 2 ** cubeBits),
      levels,
      origin,
      data,
      margin,
      grain,
      reach,
    });
  }

  /** Brings the tree up to date. `bindings` gives the steps, the pool and `sdfGrid`, once the plan is made. */
  update(changes: Changes, detail: Detail, kernels: TreeKernels | undefined, bindings: () => Bindings): void {
    const known = this.#detail;
    const finer = Math.min(detail.rays, TUNING.mostRays) > 2 * known.rays;
    const replanned = finer || detail.cellSize !== known.cellSize || detail.region !== known.region;
    const stale = changes.restructured || replanned || this.cramped;
    if (!stale && changes.first >= changes.end) return;
    const surveyed = this.#field.survey;
    if (!stale && known.rays === 0) return;
    const outgrown = !detail.region && !holds(planBounds(this.plan), surveyed.detailed, this.plan.cellSize / 64);
    if (stale || outgrown || !kernels || !this.#edit(changes.region, kernels, bindings)) {
      this.#detail = detail;
      this.plan = planTree(surveyed, detail, outgrown && !stale ? ROOM_TO_MOVE : 0);
      this.#build(surveyed, kernels, bindings);
    }
    if (cellCountOf(this.plan) > 0) this.audit ??= this.#checkRoom();
  }

  dispose(): void {
    for (const buffer of [this.buffer, this.#jobs, this.#counts]) buffer.dispose();
  }

  #build({ unbounded, shapeCount }: Survey, kernels: TreeKernels | undefined, bindings: () => Bindings): void {
    const { plan } = this;
    const cellCount = cellCountOf(plan);
    const range = { first: ZERO, end: perAxis((axis) => plan.size[axis] / BLOCK_SIDE) };
    const bins = this.#bin(range);

    // Address 0 stays unused, so that it can mean none.
    const written = new Map<Uint32Array, number>();
    let end = 1;
    const nameOf = (tape: Uint32Array): number => {
      if (tape.length === 0) return CELL.EMPTY;
      tape[tape.length - 1] |= WORD.LAST;
      if (tape.length === 1) return tape[0];
      if (!written.has(tape)) [end] = [end + tape.length, written.set(tape, end)];
      return CELL.TAPE + (written.get(tape) as number);
    };
    const whole = nameOf(this.#field.tape());
    const partial = this.#detail.rays === 0 || this.#detail.region;
    const outer = partial ? whole : unbounded ? nameOf(unboundedTape(this.#field.list)) : CELL.EMPTY;
    this.cuts = new Map([...this.#field.cutTapes()].map(([step, tape]) => [step, nameOf(tape)]));
    const binsEnd = end + cellCount + (cellCount > 0 ? 2 * bins.words.length + EDIT_WORDS : 0);
    this.#addresses = { whole, outer, cells: end, nextBin: end + cellCount, binsEnd };

    const expected = Math.min(USUAL_WORDS, 4 * this.#detail.rays, 2 ** 14 * shapeCount) + 4 * cellCount;
    this.#allowedWords = Math.max(this.#allowedWords, expected);
    this.#reserve(binsEnd, cellCount > 0 ? this.#allowedWords : 0, cellCount / BLOCK_CELLS);
    const front = new Uint32Array(end);
    for (const [tape, address] of written) front.set(tape, address);
    this.#device.write(this.buffer, 0, front);
    [this.cramped, this.#edited] = [false, false];
    this.#fullBuilds++;
    if (cellCount === 0 || !kernels) return;
    this.#device.write(this.#counts, 0, Uint32Array.of(binsEnd));
    this.#prune(range, bins, kernels, bindings);
  }

  /** Prunes again the bins that a region touches. Returns false if a full build is better, or needed. */
  #edit(region: Float64Array, kernels: TreeKernels, bindings: () => Bindings): boolean {
    const { low, size, cellSize } = this.plan;
    const binAt = (axis: number, position: number): number => (position - low[axis]) / (BLOCK_SIDE * cellSize);
    const bounded = (axis: number, bin: number): number => clamp(bin, 0, size[axis] / BLOCK_SIDE);
    const slop = this.#slop();
    const first = perAxis((axis) => bounded(axis, Math.floor(binAt(axis, region[axis] - slop))));
    const end = perAxis((axis) => bounded(axis, Math.floor(binAt(axis, region[axis + 3] + slop)) + 1));
    const binCount = first.reduce((product, bin, axis) => product * Math.max(end[axis] - bin, 0), 1);
    if (binCount === 0) return true;
    if (2 * binCount * BLOCK_CELLS > cellCountOf(this.plan)) return false;
    const bins = this.#bin({ first, end });
    if (this.#addresses.nextBin + bins.words.length > this.#addresses.binsEnd) return false;
    this.#edited = true;
    this.#prune({ first, end }, bins, kernels, bindings);
    return true;
  }

  #bin({ first, end }: BinRange): Bins {
    const binSize = BLOCK_SIDE * this.plan.cellSize;
    const low = perAxis((axis) => this.plan.low[axis] + first[axis] * binSize);
    return binSteps(
      this.#field.list,
      { low, binSize, counts: perAxis((axis) => end[axis] - first[axis]) },
      this.#slop(),
    );
  }

  #prune(range: BinRange, bins: Bins, kernels: TreeKernels, sceneBindings: () => Bindings): void {
    const device = this.#device;
    const { size, levels, coarseness } = this.plan;
    const jobs = binJobs(this.plan, range, bins, this.#addresses.cells, this.#addresses.nextBin);
    const jobCount = jobs.length / PruneJob.wordCount;
    device.write(this.buffer, 4 * this.#addresses.nextBin, bins.words);
    this.#addresses.nextBin += bins.words.length;
    device.write(this.#jobs, 0, jobs);
    device.write(
      this.#counts,
      4,
      Uint32Array.from({ length: MAX_LEVELS + 2 }, (_, level) => (level ? 0 : jobCount)),
    );

    // Cubes longer than a quarter of the grid save few steps.
    const skipSizes = SKIP_SIZES.filter((skip) => skip <= Math.max(...size) / 4);
    const reach = Math.max(...skipSizes) - 1;
    const windowLow = perAxis((axis) => Math.max(BLOCK_SIDE * range.first[axis] - reach, 0));
    const windowHigh = perAxis((axis) => Math.min(BLOCK_SIDE * range.end[axis] + reach, size[axis]));
    const [width, height, depth] = perAxis((axis) => windowHigh[axis] - windowLow[axis]);
    const common = { windowLow, windowHigh, capacity: this.buffer.byteLength / 4, slop: this.#slop(), coarseness };
    const shared = { ...sceneBindings(), pruneJobs: this.#jobs, pruneCounts: this.#counts };
    const pass = (stage: number, rows: number): Bindings => ({
      ...shared,
      prunePass: PrunePass.pack({ ...common, stage, rows }),
    });

    // Only the device knows how many jobs the lower levels have, so a fixed number of rows share them.
    const rows = Math.min(16 * jobCount, device.info.accelerated ? 16_384 : 256);
    device.dispatch(kernels.pruneLevel, pass(0, jobCount), BLOCK_CELLS, jobCount);
    for (let level = 1; level <= levels; level++)
      device.dispatch(kernels.pruneLevel, pass(level, rows), BLOCK_CELLS, rows);
    for (let stage = 1; levels > 0 && stage <= BLOCK_SKIP_STAGES; stage++) {
      device.dispatch(kernels.growBlockSkips, pass(stage, rows), BLOCK_CELLS, rows);
    }
    for (let stage = this.#edited ? 0 : 1; stage < skipSizes.length; stage++) {
      device.dispatch(kernels.growGridSkips, pass(stage, 0), width, height, depth);
    }
  }

  #reserve(hostWords: number, allowedWords: number, binCount: number): void {
    const device = this.#device;
    const words = Math.max(hostWords, Math.min(hostWords + allowedWords, Math.floor(device.maxBufferBytes / 4)));
    if (4 * words > this.buffer.byteLength) {
      this.buffer.dispose();
      this.buffer = device.createBuffer(
        Math.max(4 * words, Math.min(4 * Math.ceil(1.1 * words), device.maxBufferBytes)),
        'pruned tree',
      );
    }
    // Each job below the bins has a block of its own, so the queue cannot fill before the tree does.
    const jobBytes = 4 * PruneJob.wordCount * (binCount + Math.ceil(this.buffer.byteLength / 4 / BLOCK_CELLS));
    if (jobBytes > this.#jobs.byteLength) {
      this.#jobs.dispose();
      this.#jobs = device.createBuffer(jobBytes, 'pruning queue');
    }
  }

  async #checkRoom(): Promise<void> {
    const [build, edited, capacity] = [this.#fullBuilds, this.#edited, this.buffer.byteLength / 4];
    const needed = -this.#addresses.binsEnd;
    // A lost device is reported by the frame that follows.
    const counts = await this.#device.read(this.#counts, 0, 4).catch(() => new ArrayBuffer(4));
    this.audit = undefined;
    const [asked] = new Uint32Array(counts);
    if (asked <= capacity) return;
    const most = Math.min(MOST_WORDS, this.#device.maxBufferBytes / 4);
    const grows = !edited && capacity < most;
    if (grows) this.#allowedWords = Math.min(Math.ceil(1.5 * (asked + needed)), most);
    if (grows || (edited && build === this.#fullBuilds)) this.cramped = true;
  }

  #gridReach(): number {
    const { min, max } = planBounds(this.plan);
    return Math.max(...min.map(Math.abs), ...max.map(Math.abs));
  }

  /** More than traversal's nudge and rounding can move a point. */
  #slop(): number {
    return 8e-6 * Math.max(...this.plan.size) * this.plan.cellSize + 1e-6 * this.#gridReach();
  }
}

const holds = (outer: Bounds, inner: Bounds, clearance: number): boolean =>
  isEmpty(inner) ||
  [0, 1, 2].every(
    (axis) => inner.min[axis] >= outer.min[axis] + clearance && inner.max[axis] <= outer.max[axis] - clearance,
  );

/** One job for each bin in a range. `cells` and `tapes` are where the top grid and the bins' words are in the tree. */
function binJobs(
  { low, size, cellSize }: Plan,
  { first, end }: BinRange,
  { starts }: Bins,
  cells: number,
  tapes: number,
): Uint32Array {
  const jobs = new Uint32Array((starts.length - 2) * PruneJob.wordCount);
  const floats = new Float32Array(jobs.buffer);
  const at = PruneJob.offsets;
  const [row, layer] = [size[0], size[0] * size[1]];
  let bin = 0;
  for (let z = BLOCK_SIDE * first[2]; z < BLOCK_SIDE * end[2]; z += BLOCK_SIDE) {
    for (let y = BLOCK_SIDE * first[1]; y < BLOCK_SIDE * end[1]; y += BLOCK_SIDE) {
      for (let x = BLOCK_SIDE * first[0]; x < BLOCK_SIDE * end[0]; x += BLOCK_SIDE, bin++) {
        const job = bin * PruneJob.wordCount;
        floats[job + at.low] = low[0] + x * cellSize;
        floats[job + at.low + 1] = low[1] + y * cellSize;
        floats[job + at.low + 2] = low[2] + z * cellSize;
        floats[job + at.cellSize] = cellSize;
        jobs[job + at.tape] = starts[bin + 1] > starts[bin] ? CELL.TAPE + tapes + starts[bin] : CELL.EMPTY;
        jobs[job + at.cells] = cells + x + y * row + z * layer;
        jobs[job + at.strides] = row;
        jobs[job + at.strides + 1] = layer;
      }
    }
  }
  return jobs;
}
