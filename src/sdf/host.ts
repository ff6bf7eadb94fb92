import { hostDevice } from '../device/cpu/host-device.ts';
import type { DeviceSdf, PrepareOptions } from './device-sdf.ts';
import { source } from './tree/build.program.ts';
import compiled from './tree/build.program.ts?wasm';
import { TREE_ENTRY_POINTS, type TreeKernels } from './tree/pruner.ts';

/** `prepare` without waiting, for a field on the host device. */
export function prepareOnHost(sdf: DeviceSdf, options: PrepareOptions): void {
  sdf.prepareWith(options.rays > 0 ? kernelsFor(sdf) : undefined, options);
}

function kernelsFor({ programs }: DeviceSdf): TreeKernels {
  programs.refresh();
  const program = programs.compiled({ source, compiled });
  return Object.fromEntries(
    TREE_ENTRY_POINTS.map((entry) => [entry, hostDevice().kernelSync(program, entry)]),
  ) as TreeKernels;
}
