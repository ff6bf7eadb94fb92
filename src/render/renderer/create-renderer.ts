import { checkOptions, defineOptions, type OptionsOf, unchecked } from '../../base/options.ts';
import { openDevice } from '../../device/browser/open.ts';
import type { Device } from '../../device/device.ts';
import { type DeviceChoice, DeviceLease, deviceChoice, type OpenDevice } from '../../device/lease.ts';
import type { Canvas } from '../realtime/screen.ts';
import type { Renderer } from '../renderer.ts';
import type { DeviceRenderer } from './device-renderer.ts';

const rendererOptions = defineOptions({
  /** Where `draw` and `render` show their pictures. Without one the renderer is headless. */
  canvas: unchecked<Canvas>(),
  /** `auto` (the default) takes a hardware GPU if there is one and else the CPU. An open device is only borrowed. */
  device: deviceChoice.shape.device,
});

export type RendererOptions = OptionsOf<typeof rendererOptions>;

/**
 * Makes a renderer. Dispose of it when done.
 *
 * @example
 * const renderer = await createRenderer();
 * const picture = await renderer.render(scene, { width: 640, height: 360, quality: 'final' });
 */
export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  checkOptions('createRenderer', rendererOptions, options);
  return openRenderer(openDevice, options, options.canvas);
}

/** A page fetches the renderer's code while the device opens. */
export async function openRenderer(open: OpenDevice, choice: DeviceChoice, canvas?: Canvas): Promise<DeviceRenderer> {
  let first: Device | undefined;
  // A lost device is replaced by one of its kind, since a canvas keeps the kind of context that it first gave.
  const lease = new DeviceLease(({ kind, threads }) => open({ kind: first?.info.kind ?? kind, threads }), choice);
  try {
    const [device, { DeviceRenderer }] = await Promise.all([lease.device(), import('./device-renderer.ts')]);
    first = device;
    return new DeviceRenderer(lease, device, canvas);
  } catch (error) {
    lease.release();
    throw error;
  }
}
