import type { WebGPURenderer } from 'three/webgpu';
import { chooseDevice, type DeviceKind } from '../device/choose.ts';
import type { Device } from '../device/device.ts';
import { GpuDevice } from '../device/gpu/gpu-device.ts';
import { describeAdapter } from '../device/gpu/request.ts';
import { openDevice } from '../device/open.ts';

/** A device that the objects of one three.js renderer have in common, and with it their kernels. */
export class SharedDevice {
  static readonly #all = new WeakMap<WebGPURenderer, Map<DeviceKind, SharedDevice>>();
  readonly device: Promise<Device>;
  #users = 0;
  #turns: Promise<unknown> = Promise.resolve();

  private constructor(
    renderer: WebGPURenderer,
    kind: DeviceKind,
    private readonly forget: () => void,
  ) {
    this.device = openFor(renderer, kind);
  }

  /** Call `leave` once for each time. */
  static join(renderer: WebGPURenderer, kind: DeviceKind): SharedDevice {
    const byKind = SharedDevice.#all.get(renderer) ?? new Map<DeviceKind, SharedDevice>();
    const shared = byKind.get(kind) ?? new SharedDevice(renderer, kind, () => byKind.delete(kind));
    SharedDevice.#all.set(renderer, byKind.set(kind, shared));
    shared.#users++;
    return shared;
  }

  /** Objects take turns, so that each one's frames are timed alone. */
  inTurn(work: (device: Device) => void | Promise<void>): Promise<void> {
    const done = this.#turns.then(async () => work(await this.device));
    this.#turns = done.catch(() => {});
    return done;
  }

  /** `release` frees what the user has on the device, once its work is done. */
  leave(release: () => void): void {
    const isLast = --this.#users === 0;
    if (isLast) this.forget();
    this.inTurn((device) => {
      release();
      if (isLast) device.dispose();
      // A device that never opened holds nothing, and `update` has reported why.
    }).catch(() => {});
  }
}

async function openFor(renderer: WebGPURenderer, kind: DeviceKind): Promise<Device> {
  await renderer.init();
  const native = (renderer.backend as { device?: GPUDevice }).device;
  return chooseDevice(
    {
      async gpu({ hardwareOnly }) {
        const info = native && describeAdapter(native.adapterInfo);
        return info && (info.accelerated || !hardwareOnly) ? new GpuDevice(native, info) : undefined;
      },
      cpu: () => openDevice({ kind: 'cpu' }),
      noGpuAdvice: "three.js has fallen back to WebGL. The 'auto' and 'cpu' devices work with that.",
    },
    { kind },
  );
}
