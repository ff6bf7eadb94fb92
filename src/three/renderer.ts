// The two renderers of three.js, and the device that traces for each.
import type { WebGLRenderer } from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import { getOrInsert } from '../base/collections.ts';
import { chooseDevice, type DeviceKind, type DeviceOptions } from '../device/choose.ts';
import type { Device } from '../device/device.ts';
import { GpuDevice } from '../device/gpu/gpu-device.ts';
import { describeAdapter, requestGpuDevice } from '../device/gpu/request.ts';
import { DeviceLease } from '../device/lease.ts';
import { canvasRoute, memoryRoute, type Route, sharedRoute } from './uploads.ts';

export type ThreeRenderer = WebGLRenderer | WebGPURenderer;

export const isWebGL = (renderer: ThreeRenderer): renderer is WebGLRenderer => 'isWebGLRenderer' in Object(renderer);
export const isWebGPU = (renderer: ThreeRenderer): renderer is WebGPURenderer => 'isWebGPURenderer' in Object(renderer);

/** A `WebGPURenderer` has none if it has fallen back to WebGL. */
const ownDeviceOf = (renderer: ThreeRenderer): GPUDevice | undefined =>
  isWebGL(renderer) ? undefined : (renderer.backend as { device?: GPUDevice }).device;

/** Every WebGPU device takes textures this long. */
const LONGEST_WEBGPU_SIDE = 8192;

/** The longest side of a texture that can be handed to it. WebGL on a phone may stop at 4096. */
export function longestSideFor(renderer: ThreeRenderer): number {
  const gl = ownDeviceOf(renderer) ? undefined : (renderer.getContext() as WebGL2RenderingContext);
  return Math.min(gl?.getParameter(gl.MAX_TEXTURE_SIZE) ?? Infinity, LONGEST_WEBGPU_SIDE);
}

/** three's device is shared only if it can bind this much. WebGPU's default of 128 MiB holds no whole 1080p film. */
const SHARED_BINDING_BYTES = 2 ** 29;

const leasesByRenderer = new WeakMap<ThreeRenderer, Map<DeviceKind, DeviceLease>>();

/** The objects of one three.js renderer share a device, and with it their kernels. */
export function leaseFor(renderer: ThreeRenderer, device: DeviceKind): DeviceLease {
  const leases = getOrInsert(leasesByRenderer, renderer, () => new Map());
  return DeviceLease.share(leases, device, () => new DeviceLease((options) => openFor(renderer, options), { device }));
}

async function openFor(renderer: ThreeRenderer, options: DeviceOptions): Promise<Device> {
  if (isWebGPU(renderer)) await renderer.init();
  const native = ownDeviceOf(renderer);
  return chooseDevice(
    {
      async gpu(request) {
        if (!native || native.limits.maxStorageBufferBindingSize < SHARED_BINDING_BYTES)
          return requestGpuDevice(navigator.gpu, request);
        const info = describeAdapter(native.adapterInfo);
        return info.accelerated || !request.hardwareOnly ? new GpuDevice(native, info) : undefined;
      },
      // If it let events in, controls could move the camera between the trace and the render.
      cpu: async () => new (await import('../device/cpu/cpu-device.ts')).CpuDevice(undefined, false),
      noGpuAdvice: "The 'auto' and 'cpu' devices work without WebGPU.",
    },
    options,
  );
}

export function routeBetween(device: Device, renderer: ThreeRenderer): Route {
  if (!(device instanceof GpuDevice)) return memoryRoute(device);
  return device.native === ownDeviceOf(renderer) ? sharedRoute(device) : canvasRoute(device);
}
