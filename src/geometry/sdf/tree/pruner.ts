import type { Bindings, Device, DeviceBuffer, Kernel } from '../../../device/device.ts';
import { defineStruct } from '../../../device/struct.ts';
import { perAxis, scale, subtract } from '../../../math/vector.ts';
import { BLOCK_CELLS, BLOCK_SIDE, CELL, MAX_LEVELS, SKIP_SIZES } from '../field/cell-format.ts';
import type { Bins } from './bins.ts';
import { allBins, type BinRange, binCountOf, slopOf } from './grid.ts';
import type { Plan } from './plan.ts';

export const TREE_ENTRY_POINTS = ['pruneLevel', 'growGridSkips', 'growBlockSkips'] as const;
export type TreeKernels = Readonly<Record<(typeof TREE_ENTRY_POINTS)[number], Kernel>>;

/** 4³ cells to prune from one tape. */
export const PruneJob = defineStruct('PruneJob', {
  low: 'vec3f',
  cellSize: 'f32',
  tape: 'u32',
  /** Where the first cell's word goes, and the steps to the next in y and z. */
  cells: 'u32',
  strides: 'vec2u',
});

export const PrunePass = defineStruct('PrunePass', {
  /** For `growGridSkips`: the top cells to visit. */
  windowLow: 'vec3u',
  /** The level to prune, or the skip code to try. */
  stage: 'u32',
  windowHigh: 'vec3u',
  /** Jobs are shared between this many rows of the dispatch. */
  rows: 'u32',
  /** The top cells that were just pruned. */
  prunedLow: 'vec3u',
  prunedHigh: 'vec3u',
  /** The tree's size in words. */
  capacity: 'u32',
  /** Added to each cell's radius, to cover rounding in traversal. */
  slop: 'f32',
  /** A cell splits if its size, times its tape's spare words, exceeds this many times its smallest shape. */
  coarseness: 'f32',
  /** Words past this many make a split no more urgent, so a heap of equal shapes cannot split without end. */
  mostSpareWords: 'f32',
  /** 0 where there are too few rays to pay for pruning. Each cell then takes its bin's tape as it is. */
  prunes: 'u32',
});

/** Skips inside a block grow to 3 cells. */
const BLOCK_SKIP_STAGES = 2;

/** Bins to prune, and where in the tree things are, in words. */
export interface Pruning {
  readonly plan: Plan;
  readonly range: BinRange;
  readonly bins: Bins;
  readonly cells: number;
  readonly binTapes: number;
  readonly capacity: number;
}

/** Runs the kernels that fill a tree, and owns their queue. */
export class Pruner {
  readonly #counts: DeviceBuffer;
  #jobs: DeviceBuffer | undefined;

  constructor(private readonly device: Device) {
    this.#counts = device.createBuffer(4 * (MAX_LEVELS + 3), 'pruning counts');
  }

  /** Frees all that the kernels have allocated. They start again from this address. */
  reset(firstFree: number): void {
    this.device.write(this.#counts, 0, Uint32Array.of(firstFree));
  }

  run(pruning: Pruning, kernels: TreeKernels, bindings: Bindings): void {
    const { device } = this;
    const { plan, range, capacity } = pruning;
    const binCount = binCountOf(range);
    // Each job below the bins has a block of its own, so the queue cannot fill before the tree does.
    const pruneJobs = this.#queueFor(binCount + Math.ceil(capacity / BLOCK_CELLS));
    device.write(pruneJobs, 0, binJobs(pruning));
    const jobCounts = new Uint32Array(MAX_LEVELS + 2);
    jobCounts[0] = binCount;
    device.write(this.#counts, 4, jobCounts);

    // Cubes longer than a quarter of the grid save few steps.
    const skipSizes = SKIP_SIZES.filter((skip) => skip <= Math.max(...plan.size) / 4);
    const reach = Math.max(...skipSizes) - 1;
    const [prunedLow, prunedHigh] = [scale(range.first, BLOCK_SIDE), scale(range.end, BLOCK_SIDE)];
    const { coarseness, mostSpareWords, prunes } = plan;
    const common = {
      coarseness,
      mostSpareWords,
      prunedLow,
      prunedHigh,
      capacity,
      slop: slopOf(plan),
      prunes: Number(prunes),
    };
    const pass = (stage: number, rows: number, windowLow = prunedLow, windowHigh = prunedHigh): Bindings => ({
      ...bindings,
      pruneJobs,
      pruneCounts: this.#counts,
      prunePass: PrunePass.pack({ ...common, stage, rows, windowLow, windowHigh }),
    });

    device.dispatch(kernels.pruneLevel, pass(0, binCount), BLOCK_CELLS, binCount);
    if (!prunes) return;
    // Only the device knows how many jobs the lower levels have, so a fixed number of rows share them.
    const rows = Math.min(16 * binCount, device.info.accelerated ? 16_384 : 256);
    for (let level = 1; level <= plan.levels; level++) {
      device.dispatch(kernels.pruneLevel, pass(level, rows), BLOCK_CELLS, rows);
    }
    if (!plan.skips) return;
    // A dispatch costs an edit more than short skips cost the frames until the next full build.
    const isEdit = binCount < binCountOf(allBins(plan));
    for (let stage = 1; plan.levels > 0 && stage <= (isEdit ? 1 : BLOCK_SKIP_STAGES); stage++) {
      device.dispatch(kernels.growBlockSkips, pass(stage, rows), BLOCK_CELLS, rows);
    }
    for (let stage = 1; stage < (isEdit ? Math.min(skipSizes.length, 2) : skipSizes.length); stage++) {
      const around = stage === 1 ? reach : 0;
      const low = perAxis((axis) => Math.max(prunedLow[axis] - around, 0));
      const high = perAxis((axis) => Math.min(prunedHigh[axis] + around, plan.size[axis]));
      device.dispatch(kernels.growGridSkips, pass(stage, 0, low, high), ...subtract(high, low));
    }
  }

  /** The address up to which the kernels have asked for words, whether or not they got them. */
  async demand(): Promise<number> {
    return new Uint32Array(await this.device.read(this.#counts, 0, 4))[0];
  }

  dispose(): void {
    this.#jobs?.dispose();
    this.#counts.dispose();
  }

  #queueFor(jobCount: number): DeviceBuffer {
    const byteLength = 4 * PruneJob.wordCount * jobCount;
    if (this.#jobs && this.#jobs.byteLength >= byteLength) return this.#jobs;
    this.#jobs?.dispose();
    this.#jobs = this.device.createBuffer(byteLength, 'pruning queue');
    return this.#jobs;
  }
}

function binJobs({ plan: { low, size, cellSize }, range, bins: { starts }, cells, binTapes }: Pruning): Uint32Array {
  const jobs = new Uint32Array(binCountOf(range) * PruneJob.wordCount);
  const floats = new Float32Array(jobs.buffer);
  const at = PruneJob.offsets;
  const { first, end } = range;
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
        jobs[job + at.tape] = starts[bin + 1] > starts[bin] ? CELL.TAPE + binTapes + starts[bin] : CELL.EMPTY;
        jobs[job + at.cells] = cells + x + y * row + z * layer;
        jobs[job + at.strides] = row;
        jobs[job + at.strides + 1] = layer;
      }
    }
  }
  return jobs;
}
