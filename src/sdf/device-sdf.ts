import type { Bindings, Device, DeviceBuffer, Kernel } from '../device/device.ts';
import type { HostBuffer } from '../device/host-buffer.ts';
import { Pool } from '../device/pool.ts';
import type { Constants, Program } from '../device/program.ts';
import { SdfField } from './field/field.ts';
import { Step } from './field/step.ts';
import { FieldPrograms } from './field-programs.ts';
import { formulaConstants } from './formulas.ts';
import { source } from './tree/build.program.ts';
import type { Detail } from './tree/plan.ts';
import { TREE_ENTRY_POINTS, type TreeKernels } from './tree/pruner.ts';
import { SdfTree } from './tree/tree.ts';

const BUILD_PROGRAM: Program = { name: 'prune', source, precompiled: () => import('./tree/build.program.ts?wasm') };

export interface PrepareOptions extends Detail {
  /** Other host buffers to place in the pool. */
  readonly buffers?: readonly HostBuffer[];
}

/**
 * A field and its pruned tree on a device, for kernels that include `sdfSource`. Call `field.update`, then `prepare`,
 * then dispatch with `bindings`.
 */
export class DeviceSdf {
  readonly field = new SdfField();
  readonly pool: Pool;
  readonly tree: SdfTree;
  /** Kernels that read the field are compiled from what this makes of their programs. */
  readonly programs: FieldPrograms;
  #steps: DeviceBuffer;
  #kernels: { key: string; ready: Promise<TreeKernels> } | undefined;
  #formulaConstants: { key: string; values: Constants } | undefined;
  #everPrepared = false;

  constructor(readonly device: Device) {
    this.pool = new Pool(device);
    this.programs = new FieldPrograms(this.field, device.info.kind === 'cpu');
    this.tree = new SdfTree(device, this.field);
    this.#steps = device.createBuffer(4 * Step.wordCount, 'shape list');
  }

  get bindings(): Bindings {
    const sdfGrid = this.tree.uniform(this.pool.addressOf(this.field.data.buffer));
    return { ...this.pool.bindings, sdfSteps: this.#steps, sdfTree: this.tree.buffer, sdfGrid };
  }

  get constants(): Constants {
    const { usage } = this.field;
    // Usage only grows, so its sizes tell whether it has changed.
    const key = [usage.shapes.size, usage.formulas.size, usage.modifiers, usage.rareJoins, usage.stack].join();
    if (this.#formulaConstants?.key !== key) this.#formulaConstants = { key, values: formulaConstants(usage) };
    return { ...this.pool.constants, ...this.#formulaConstants.values };
  }

  /** A kernel of a program that includes `sdfSource`, with the formulas that the prepared field needs. */
  async kernel(program: Program, entryPoint: string, constants: Constants): Promise<Kernel> {
    return this.device.kernel(await this.programs.program(program), entryPoint, constants);
  }

  async prepare(options: PrepareOptions): Promise<void> {
    this.#place(options);
    this.programs.refresh();
    const kernels = options.rays > 0 && this.field.usage.shapes.size > 0 ? await this.#compile() : undefined;
    this.prepareWith(kernels, options);
    // Later builds learn from this one how much room they need, and so never wait for the device.
    while (!this.#everPrepared && this.tree.audit) {
      await this.tree.audit;
      if (this.tree.cramped) this.prepareWith(kernels, options);
    }
    this.#everPrepared = true;
  }

  /** `prepare` without waiting, for a caller that has the kernels. With `rays: 0` none are needed. */
  prepareWith(kernels: TreeKernels | undefined, options: PrepareOptions): void {
    const { device, field } = this;
    this.#place(options);
    this.programs.refresh();
    this.pool.upload();
    const changes = field.list.takeChanges();
    let [first, end] = [changes.first, Math.min(changes.end, field.list.count)];
    if (4 * Step.wordCount * field.list.count > this.#steps.byteLength) {
      this.#steps.dispose();
      this.#steps = device.createBuffer(4 * Step.wordCount * Math.ceil(1.125 * field.list.count), 'shape list');
      [first, end] = [0, field.list.count];
    }
    if (first < end) {
      device.write(
        this.#steps,
        4 * Step.wordCount * first,
        field.list.words.subarray(Step.wordCount * first, Step.wordCount * end),
      );
    }
    this.tree.update(changes, options, { kernels, bindings: () => this.bindings });
  }

  dispose(): void {
    for (const part of [this.#steps, this.tree, this.pool, this.field]) part.dispose();
  }

  #place({ buffers = [] }: PrepareOptions): void {
    // The field's data comes last because it grows most often.
    this.pool.place([...buffers, this.field.data.buffer]);
  }

  #compile(): Promise<TreeKernels> {
    const { constants } = this;
    const key = JSON.stringify(constants) + this.programs.key;
    if (this.#kernels?.key !== key) {
      const entries = TREE_ENTRY_POINTS.map(async (entry) => {
        // Only pruning evaluates shapes, so the other kernels are compiled once.
        const kernel = await (entry === 'pruneLevel'
          ? this.kernel(BUILD_PROGRAM, entry, constants)
          : this.device.kernel(BUILD_PROGRAM, entry, {}));
        return [entry, kernel] as const;
      });
      this.#kernels = { key, ready: Promise.all(entries).then((pairs) => Object.fromEntries(pairs) as TreeKernels) };
    }
    return this.#kernels.ready;
  }
}
