import { IsolithError } from '../../base/errors.ts';
import type { Bindings, Device, DeviceBuffer, DeviceInfo, Kernel } from '../device.ts';
import type { Constants, Program } from '../program.ts';
import { roundUp } from '../struct.ts';
import { BUFFER_USAGE, MAP_READ } from './flags.ts';
import { type GpuKernel, GpuKernelCache } from './kernel-cache.ts';
import { GpuTimer } from './timer.ts';

const UNIFORM_RING_BYTES = 2 ** 18;
const UNIFORM_ALIGNMENT = 256;
const UPLOAD_BYTES = 2 ** 22;
/** Large enough for any struct that an unused binding declares. */
const PLACEHOLDER_BYTES = 1024;
const STORAGE_USAGE = BUFFER_USAGE.storage | BUFFER_USAGE.copySource | BUFFER_USAGE.copyDestination;

export interface GpuBuffer extends DeviceBuffer {
  readonly native: GPUBuffer;
}

/** The WebGPU device. Dispatches gather in one command buffer until something depends on them. */
export class GpuDevice implements Device {
  readonly maxBufferBytes: number;
  readonly lost: Promise<string>;
  allocatedBytes = 0;
  readonly #kernels: GpuKernelCache;
  readonly #uniforms: GPUBuffer;
  readonly #placeholders: GPUBuffer[] = [];
  readonly #stagedUniforms = new Uint8Array(UNIFORM_RING_BYTES);
  #uniformEnd = 0;
  /** Dispatches that follow one another share a pass, unless they are timed. */
  #pass: GPUComputePassEncoder | undefined;
  #encoder: GPUCommandEncoder | undefined;
  #timer: GpuTimer | undefined;
  /** Shared by the waits under way, and replaced once one reports it, so smaller work can follow a failed allocation. */
  #outcome: { failure?: Error } = {};
  /** Settles when every error scope so far has been heard. WebGPU may finish a wait before an earlier scope. */
  #scopes: Promise<void> | undefined;
  #loss: Error | undefined;

  /** `release` runs on `dispose`; a device that is borrowed from another library passes none. */
  constructor(
    readonly native: GPUDevice,
    readonly info: DeviceInfo,
    private readonly release?: () => void,
  ) {
    this.maxBufferBytes = Math.min(native.limits.maxStorageBufferBindingSize, native.limits.maxBufferSize, 2 ** 32 - 4);
    this.#kernels = new GpuKernelCache(native);
    this.#uniforms = native.createBuffer({
      size: UNIFORM_RING_BYTES,
      usage: BUFFER_USAGE.uniform | BUFFER_USAGE.copyDestination,
    });
    this.lost = native.lost.then(({ message }) => {
      this.#loss = new IsolithError(`The GPU device was lost: ${message}`);
      return message;
    });
  }

  get compilations(): number {
    return this.#kernels.compilations;
  }

  createBuffer(byteLength: number, label: string): GpuBuffer {
    const mebibytes = Math.ceil(byteLength / 2 ** 20);
    if (byteLength > this.maxBufferBytes) {
      const limit = Math.floor(this.maxBufferBytes / 2 ** 20);
      throw new IsolithError(`The ${label} needs ${mebibytes} MiB, and this GPU can bind ${limit} MiB.`);
    }
    const size = roundUp(Math.max(byteLength, 16), 4);
    this.native.pushErrorScope('out-of-memory');
    const native = this.native.createBuffer({ size, label, usage: STORAGE_USAGE });
    this.#popErrorScope(() => new IsolithError(`The GPU is out of memory: the ${label} needs ${mebibytes} MiB.`));
    this.allocatedBytes += size;
    let disposed = false;
    const dispose = (): void => {
      if (disposed) return;
      disposed = true;
      this.flush();
      this.allocatedBytes -= size;
      native.destroy();
    };
    return { native, byteLength: size, dispose };
  }

  write(buffer: DeviceBuffer, byteOffset: number, data: ArrayBufferView): void {
    this.flush();
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    // Dawn's Node binding crashes on shared memory, so the heap's bytes go through a private copy.
    for (let start = 0; start < bytes.length; start += UPLOAD_BYTES) {
      this.native.queue.writeBuffer(nativeOf(buffer), byteOffset + start, bytes.slice(start, start + UPLOAD_BYTES));
    }
  }

  copy(source: DeviceBuffer, sourceOffset: number, target: DeviceBuffer, targetOffset: number, bytes: number): void {
    this.commands().copyBufferToBuffer(nativeOf(source), sourceOffset, nativeOf(target), targetOffset, bytes);
  }

  clear(buffer: DeviceBuffer): void {
    this.commands().clearBuffer(nativeOf(buffer));
  }

  async read(buffer: DeviceBuffer, byteOffset = 0, byteLength = buffer.byteLength - byteOffset): Promise<ArrayBuffer> {
    const staging = this.native.createBuffer({
      size: byteLength,
      usage: BUFFER_USAGE.mapRead | BUFFER_USAGE.copyDestination,
    });
    try {
      this.commands().copyBufferToBuffer(nativeOf(buffer), byteOffset, staging, 0, byteLength);
      await this.#settle(() => staging.mapAsync(MAP_READ));
      return staging.getMappedRange().slice(0);
    } finally {
      staging.destroy();
    }
  }

  kernel(program: Program, entryPoint: string, constants: Constants = {}): Promise<Kernel> {
    return this.#kernels.get(program, entryPoint, constants);
  }

  dispatch(kernel: Kernel, bindings: Bindings, width: number, height = 1, depth = 1): void {
    const { pipeline, layout, buffers, workgroupSize } = kernel as GpuKernel;
    if (this.#uniformEnd > UNIFORM_RING_BYTES / 2) this.flush();
    const entries = buffers.map(({ name, kind }, binding) => {
      const bound = bindings[name];
      if (kind === 'uniform') return { binding, resource: this.#stageUniform(bound as ArrayBufferView | undefined) };
      return { binding, resource: { buffer: bound ? nativeOf(bound as DeviceBuffer) : this.#placeholder(binding) } };
    });
    this.#pass ??= this.commands().beginComputePass(this.#timer?.nextPass());
    const pass = this.#pass;
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.native.createBindGroup({ layout, entries }));
    const [x, y, z] = workgroupSize;
    pass.dispatchWorkgroups(Math.ceil(width / x), Math.ceil(height / y), Math.ceil(depth / z));
    if (this.#timer) this.#endPass();
  }

  finish(): Promise<void> {
    return this.#settle(() => this.native.queue.onSubmittedWorkDone());
  }

  async time(work: () => void | Promise<void>): Promise<number> {
    if (!this.native.features.has('timestamp-query')) {
      await this.finish();
      const start = performance.now();
      await work();
      await this.finish();
      return performance.now() - start;
    }
    const timer = new GpuTimer(this);
    this.#endPass();
    this.#timer = timer;
    try {
      await work();
      return await timer.total();
    } finally {
      this.#timer = undefined;
      timer.dispose();
    }
  }

  /** The open command buffer, for work that only WebGPU has, such as drawing to a canvas. */
  commands(): GPUCommandEncoder {
    this.#endPass();
    this.#encoder ??= this.native.createCommandEncoder();
    return this.#encoder;
  }

  /** Submits the commands so far. */
  flush(): void {
    if (!this.#encoder) return;
    this.#endPass();
    this.native.queue.writeBuffer(this.#uniforms, 0, this.#stagedUniforms, 0, this.#uniformEnd);
    this.native.pushErrorScope('validation');
    this.native.queue.submit([this.#encoder.finish()]);
    this.#popErrorScope((message) => new Error(`A GPU command failed: ${message}`));
    this.#encoder = undefined;
    this.#uniformEnd = 0;
  }

  dispose(): void {
    this.#pass = undefined;
    this.#encoder = undefined;
    for (const buffer of [this.#uniforms, ...this.#placeholders]) buffer?.destroy();
    this.release?.();
  }

  #endPass(): void {
    this.#pass?.end();
    this.#pass = undefined;
  }

  async #settle(wait: () => Promise<unknown>): Promise<void> {
    const outcome = this.#outcome;
    this.flush();
    const scopes = this.#scopes;
    await wait().catch((error: Error) => {
      outcome.failure ??= new IsolithError(`The GPU stopped answering: ${error.message}`);
    });
    await scopes;
    if (outcome.failure && outcome === this.#outcome) this.#outcome = {};
    const failure = this.#loss ?? outcome.failure;
    if (failure) throw failure;
  }

  #popErrorScope(describe: (message: string) => Error): void {
    const earlier = this.#scopes;
    const heard = this.native.popErrorScope().then(
      (error) => {
        if (error) this.#outcome.failure ??= describe(error.message);
      },
      // The scope of a lost device rejects, and `lost` reports that.
      () => {},
    );
    this.#scopes = heard.then(() => earlier);
  }

  #stageUniform(data: ArrayBufferView | undefined): GPUBufferBinding {
    if (!data) return { buffer: this.#uniforms, size: PLACEHOLDER_BYTES };
    const offset = this.#uniformEnd;
    const size = roundUp(data.byteLength, UNIFORM_ALIGNMENT);
    this.#uniformEnd += size;
    this.#stagedUniforms.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), offset);
    return { buffer: this.#uniforms, offset, size };
  }

  /** One for each binding number, because writable bindings must not alias. */
  #placeholder(binding: number): GPUBuffer {
    this.#placeholders[binding] ??= this.native.createBuffer({ size: PLACEHOLDER_BYTES, usage: STORAGE_USAGE });
    return this.#placeholders[binding];
  }
}

const nativeOf = (buffer: DeviceBuffer): GPUBuffer => (buffer as GpuBuffer).native;
