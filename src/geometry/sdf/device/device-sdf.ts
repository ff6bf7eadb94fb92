import { hostDevice } from '../../../device/cpu/host-device.ts';
import type { Bindings, Device, DeviceBuffer, Kernel } from '../../../device/device.ts';
import { Pool } from '../../../device/pool.ts';
import type { Constants, Program } from '../../../device/program.ts';
import { SdfField } from '../field/field.ts';
import { formulaConstants } from '../field/formulas.ts';
import { Step } from '../field/step.ts';
import type { Changes } from '../field/step-list.ts';
import type { Detail } from '../tree/plan.ts';
import { TREE_ENTRY_POINTS, type TreeKernels } from '../tree/pruner.ts';
import source from '../tree/skip.wgsl';
import { SdfTree } from '../tree/tree.ts';
import { probeField } from './field-probe.ts';
import { FieldPrograms } from './field-programs.ts';
import { TapeRunner } from './tape-runner.ts';

const BUILD_PROGRAM: Program = { name: 'prune', source, precompiled: () => import('../tree/skip.wgsl?wasm') };
const STEP_BYTES = 4 * Step.wordCount;

/**
 * A field and its pruned tree on a device, for kernels that import trace.wgsl. Call `field.update`, then `prepare`,
 * then dispatch with `bindings`.
 */
export class DeviceSdf {
  readonly field: SdfField = new SdfField((shapes, origin) =>
    probeField(new TapeRunner(new DeviceSdf(hostDevice())), shapes, origin),
  );
  readonly tree: SdfTree;
  /** Kernels that read the field are compiled from what this makes of their programs. */
  readonly programs: FieldPrograms;
  #steps: DeviceBuffer;
  #kernels: { constants: Constants; key: string; ready: Promise<TreeKernels> } | undefined;
  #constants: { key: string; values: Constants } | undefined;
  #everPrepared = false;

  constructor(
    readonly device: Device,
    readonly pool = new Pool(device),
  ) {
    this.programs = new FieldPrograms(this.field, device.info.kind === 'cpu');
    this.tree = new SdfTree(device, this.field);
    this.#steps = device.createBuffer(STEP_BYTES, 'shape list');
  }

  get bindings(): Bindings {
    // What is read in place may have moved during a wait.
    if (this.device.heap) this.field.data.link(this.pool);
    const sdfGrid = this.tree.uniform(this.pool.addressOf(this.field.data.buffer));
    const sdfHasCutOuts = Uint32Array.of(Number(this.field.data.hasCutOuts));
    return { ...this.pool.bindings, sdfSteps: this.#steps, sdfTree: this.tree.buffer, sdfGrid, sdfHasCutOuts };
  }

  /** The same object for as long as its values are the same. */
  get constants(): Constants {
    const { usage } = this.field;
    const { constants } = this.pool;
    // Usage only grows, so its sizes tell whether it has changed.
    const sizes = [usage.shapes.size, usage.formulas.size, usage.modifiers, usage.rareJoins, usage.stack];
    const key = `${sizes} ${Object.values(constants)}`;
    if (this.#constants?.key !== key) this.#constants = { key, values: { ...constants, ...formulaConstants(usage) } };
    return this.#constants.values;
  }

  /** A kernel of a program that runs tapes, with the formulas that the prepared field needs. */
  async kernel(program: Program, entryPoint: string, constants: Constants): Promise<Kernel> {
    return this.device.kernel(this.programs.program(program), entryPoint, constants);
  }

  /** Starts to compile the kernels that `prepare` will need for the field as it is. */
  async compile(): Promise<void> {
    if (this.field.usage.shapes.size > 0) await this.#treeKernels();
  }

  /** Returns a function that forgets what the field has come to use since. The field must then get its old source. */
  checkpoint(): () => void {
    const usage = structuredClone(this.field.usage);
    return () => {
      Object.assign(this.field.usage, structuredClone(usage));
      this.#constants = undefined;
    };
  }

  async prepare(options: Detail): Promise<void> {
    // The kernels depend on how the pool is split.
    this.place();
    const kernels = options.rays > 0 && this.field.usage.shapes.size > 0 ? await this.#treeKernels() : undefined;
    this.prepareWith(kernels, options);
    // Later builds learn from this one how much room they need, and so never wait for the device, unless they are finer.
    while ((!this.#everPrepared || options.finerLevels) && this.tree.audit) {
      await this.tree.audit;
      if (this.tree.cramped) this.prepareWith(kernels, options);
    }
    this.#everPrepared = true;
  }

  /** `prepare` without waiting, for a caller that has the kernels. With `rays: 0` none are needed. */
  prepareWith(kernels: TreeKernels | undefined, options: Detail): void {
    this.place();
    this.field.data.link(this.pool);
    this.pool.upload();
    const changes = this.field.list.takeChanges();
    this.#uploadSteps(changes);
    this.tree.update(changes, options, { kernels, bindings: () => this.bindings });
  }

  dispose(): void {
    for (const part of [this.#steps, this.tree, this.pool, this.field]) part.dispose();
  }

  protected place(): void {
    this.pool.place(this.field.data.buffers);
  }

  #uploadSteps(changes: Changes): void {
    const { count, words } = this.field.list;
    const isOutgrown = STEP_BYTES * count > this.#steps.byteLength;
    if (isOutgrown) {
      this.#steps.dispose();
      this.#steps = this.device.createBuffer(STEP_BYTES * Math.ceil(1.125 * count), 'shape list');
    }
    const [first, end] = isOutgrown ? [0, count] : [changes.first, Math.min(changes.end, count)];
    if (first >= end) return;
    this.device.write(this.#steps, STEP_BYTES * first, words.subarray(Step.wordCount * first, Step.wordCount * end));
  }

  #treeKernels(): Promise<TreeKernels> {
    const { constants } = this;
    const { key } = this.programs;
    if (this.#kernels?.constants === constants && this.#kernels.key === key) return this.#kernels.ready;
    const entries = TREE_ENTRY_POINTS.map(async (entry) => {
      // Only pruning evaluates shapes, so the other kernels are compiled once.
      const kernel = await (entry === 'pruneLevel'
        ? this.kernel(BUILD_PROGRAM, entry, constants)
        : this.device.kernel(BUILD_PROGRAM, entry, {}));
      return [entry, kernel] as const;
    });
    const ready = Promise.all(entries).then((pairs) => Object.fromEntries(pairs) as TreeKernels);
    this.#kernels = { constants, key, ready };
    return ready;
  }
}
