import { hostDevice } from '../device/cpu/host-device.ts';
import type { DeviceSdf, PrepareOptions } from './device-sdf.ts';
import compiled from './tree/build.program.ts?wasm';
import { TREE_ENTRY_POINTS, type TreeKernels } from './tree/pruner.ts';

let kernels: TreeKernels | undefined;

/** `prepare` without waiting, for a field on the host device. */
export function prepareOnHost(sdf: DeviceSdf, options: PrepareOptions): void {
  if (options.rays > 0) {
    const pairs = TREE_ENTRY_POINTS.map((entry) => [
      entry,
      kernels?.[entry] ?? hostDevice().kernelSync(compiled, entry),
    ]);
    kernels = Object.fromEntries(pairs);
  }
  sdf.prepareWith(kernels, options);
}
