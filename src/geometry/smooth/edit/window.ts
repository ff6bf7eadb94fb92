import { hostDevice } from '../../../device/cpu/host-device.ts';
import type { DeviceBuffer } from '../../../device/device.ts';
import { type Bounds, EMPTY_BOUNDS } from '../../../math/bounds.ts';
import { perAxis, scale, subtract, type Vec3 } from '../../../math/vector.ts';
import { forEachChunk } from '../../voxel/edit/region.ts';
import { CHUNK_CELLS } from '../../voxel/storage/layout.ts';
import { chunkKernels } from '../storage/chunk-kernels.ts';
import type { Clay } from './clay.ts';
import compiled from './dense.wgsl?wasm';
import { DenseJob } from './job.ts';

const ENTRY_POINTS = ['copyToWindow', 'redistance', 'blurWindow', 'changeChunk', 'finishChunk'] as const;
const AT = DenseJob.offsets;

const inWholeBricks = ({ min, max }: Bounds): Bounds => ({
  min: perAxis((axis) => 4 * Math.floor(min[axis] / 4)),
  max: perAxis((axis) => 4 * Math.ceil(max[axis] / 4)),
});

/** A dense box of samples, with the kernels of dense.wgsl. It keeps its memory, to be moved from tile to tile. */
export class SampleWindow {
  readonly #device = hostDevice();
  readonly #buffers = {
    denseJob: this.#device.createBuffer(4 * DenseJob.wordCount, 'dense job'),
    chunkDistances: this.#device.createBuffer(4 * CHUNK_CELLS, 'chunk distances'),
    chunkMaterials: this.#device.createBuffer(4 * CHUNK_CELLS, 'chunk materials'),
    brushDistances: this.#device.createBuffer(4 * CHUNK_CELLS, 'brush distances'),
    mixedSamples: this.#device.createBuffer(4 * CHUNK_CELLS, 'mixed samples'),
  };
  #rows?: DeviceBuffer;
  readonly job = this.#device.view(this.#buffers.denseJob);
  /** The buffers of those names in dense.wgsl. */
  readonly chunkMaterials = this.#device.view(this.#buffers.chunkMaterials).words;
  readonly brushDistances = this.#device.view(this.#buffers.brushDistances).floats;
  readonly mixedSamples = this.#device.view(this.#buffers.mixedSamples).words;
  kernels!: Record<(typeof ENTRY_POINTS)[number], (count: 1) => void>;
  /** The cells that may change, and all that it holds. Both are whole bricks. */
  core = EMPTY_BOUNDS;
  box = EMPTY_BOUNDS;
  /** Signed, in cells, with x fastest, then z, then y. Zeros pad it: see `indexOf`. */
  distances: Float32Array = new Float32Array(0);
  #strideY = 0;
  #strideZ = 0;

  /** Leaves the distances 0, which no sample may have. */
  moveTo(core: Bounds, box: Bounds): void {
    this.core = inWholeBricks(core);
    this.box = inWholeBricks(box);
    const size = subtract(this.box.max, this.box.min);
    // A row follows each line of samples, a line each layer, and a layer lies below and above them all.
    this.#strideZ = size[0] + 4;
    this.#strideY = this.#strideZ * (size[2] + 1);
    const count = this.#strideY * (size[1] + 2);
    if (!this.#rows || this.#rows.byteLength < 12 * count) {
      const device = this.#device;
      this.#rows?.dispose();
      this.#rows = device.createBuffer(12 * count, 'sample window');
      const bindings = { ...this.#buffers, windowRows: this.#rows, chunkRecord: chunkKernels().buffers.chunkRecord };
      const runs = device.bindAll(
        ENTRY_POINTS.map((name) => device.kernelSync(compiled, name)),
        bindings,
      );
      this.kernels = Object.fromEntries(ENTRY_POINTS.map((name, at) => [name, runs[at]])) as typeof this.kernels;
    }
    this.distances = this.#device.view(this.#rows).floats.subarray(0, count).fill(0);
    const [coreLow, coreHigh] = [this.core.min, this.core.max].map((corner) =>
      scale(subtract(corner, this.box.min), 1 / 4),
    );
    const rows = { strideZ: this.#strideZ / 4, strideY: this.#strideY / 4, planeRows: count / 4 };
    DenseJob.write(this.job, 0, { ...rows, size: scale(size, 1 / 4), coreLow, coreHigh, soleMaterial: 0 });
  }

  /** Tells the kernels of a chunk: where it is, and its heap address. */
  aimAt(cx: number, cy: number, cz: number, address: number): void {
    const [{ words }, { min }] = [this.job, this.box];
    words[AT.corner] = 4 * cx - min[0] / 4;
    words[AT.corner + 1] = 4 * cy - min[1] / 4;
    words[AT.corner + 2] = 4 * cz - min[2] / 4;
    words[AT.chunk] = address;
  }

  /** Takes its distances from a world. */
  read({ samples: { map, chunks } }: Clay): void {
    const materials = new Set<number | undefined>();
    forEachChunk(this.box, (place) => {
      const chunk = map.get(...place);
      if (chunks.solidCount(chunk) > 0) materials.add(chunks.soleMaterial(chunk));
      this.aimAt(...place, chunks.heapAddress(chunk));
      this.kernels.copyToWindow(1);
    });
    this.job.words[AT.soleMaterial] = (materials.size === 1 && [...materials][0]) || 0;
  }

  /**
   * Makes the distances true up to `reach`, where they stop. With a `side` of 1 or -1, only those of that sign change.
   * Returns whether there is any surface.
   */
  redistance(reach: number, side = 0): boolean {
    DenseJob.write(this.job, 0, { reach, side });
    this.kernels.redistance(1);
    return this.job.words[AT.count] > 0;
  }

  blur(radius: number): void {
    this.job.floats[AT.blurRadius] = radius;
    this.kernels.blurWindow(1);
  }

  indexOf(x: number, y: number, z: number): number {
    const { min } = this.box;
    return x - min[0] + (z - min[2]) * this.#strideZ + (y - min[1] + 1) * this.#strideY;
  }

  cellOf(index: number): Vec3 {
    const [{ min }, inLayer] = [this.box, index % this.#strideY];
    const x = inLayer % this.#strideZ;
    return [min[0] + x, min[1] + (index - inLayer) / this.#strideY - 1, min[2] + (inLayer - x) / this.#strideZ];
  }

  /** From a sample, the first inside on the way down the distances. It is the same one if there is no such way. */
  descend(start: number): number {
    const { distances } = this;
    const steps = [-this.#strideY, this.#strideY, -1, 1, -this.#strideZ, this.#strideZ];
    for (let at = start; ; ) {
      if (distances[at] < 0) return at;
      let lowest = at;
      for (const step of steps) {
        if (distances[at + step] < distances[lowest] && distances[at + step] !== 0) lowest = at + step;
      }
      if (lowest === at) return start;
      at = lowest;
    }
  }
}
