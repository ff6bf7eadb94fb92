import { IsolithError } from '../../base/errors.ts';
import { checkOptions } from '../../base/options.ts';
import { type Device, MemoryError } from '../../device/device.ts';
import type { DeviceLease } from '../../device/lease.ts';
import { isFloatPicture, type Picture, type Region } from '../../image/picture.ts';
import type { Scene } from '../../query/scene.ts';
import type { Film } from '../film.ts';
import type { RealtimeView } from '../realtime/realtime-view.ts';
import { type Canvas, type Screen, screenFor } from '../realtime/screen.ts';
import { RenderScene } from '../render-scene.ts';
import {
  type DrawOptions,
  drawOptions,
  type Frame,
  type Renderer,
  type RenderOptions,
  renderOptions,
  type TraceRange,
  traceRange,
} from '../renderer.ts';
import { type PictureOptions, type RenderSettings, resolveSettings } from '../settings.ts';
import { snapshotOf } from '../snapshot.ts';
import type { Stills } from './stills.ts';

/** A frame that waits this long for a kernel to compile is given up for now, and the last one stays. */
const COMPILE_WAIT_MILLISECONDS = 20;

/** All that lives on one device, and is made again if that is lost. */
class DeviceState {
  readonly renderScene: RenderScene;
  readonly screen: Screen | undefined;
  view: RealtimeView | undefined;
  #stills: Stills | undefined;

  constructor(
    readonly device: Device,
    canvas: Canvas | undefined,
  ) {
    this.screen = canvas && screenFor(canvas, device);
    this.renderScene = new RenderScene(device);
  }

  /** A page that only draws frames never loads this. */
  async stills(): Promise<Stills> {
    this.#stills ??= new (await import('./stills.ts')).Stills(this.renderScene);
    return this.#stills;
  }

  dispose(): void {
    for (const part of [this.view, this.#stills?.workspace, this.renderScene]) part?.dispose();
  }
}

/** Runs one job at a time, since they share the scene on the device. */
export class DeviceRenderer implements Renderer {
  #state: DeviceState;
  #isDisposed = false;

  constructor(
    private readonly lease: DeviceLease,
    device: Device,
    private readonly canvas?: Canvas,
  ) {
    this.#state = new DeviceState(device, canvas);
  }

  get device(): Device {
    return this.#state.device;
  }

  settings(scene: Scene, options: PictureOptions = {}): RenderSettings {
    const sized = this.#sized(options);
    checkOptions('render', renderOptions, sized);
    return resolveSettings(scene, sized, this.device.info);
  }

  async render(scene: Scene, options: RenderOptions = {}): Promise<Picture> {
    const settings = this.settings(scene, options);
    const snapshot = snapshotOf(scene, settings);
    return this.#enqueue(async (state) => {
      const { device, screen, view } = state;
      const stills = await state.stills();
      const picture = await stills.render(snapshot, settings, options);
      if (screen && !isFloatPicture(picture)) {
        const pixels = stills.workspace.take('pixels', picture.data.byteLength);
        device.write(pixels, 0, picture.data);
        await screen(pixels, picture.width, picture.height);
        view?.forget();
      }
      return picture;
    });
  }

  async trace(scene: Scene, settings: RenderSettings, range: TraceRange = {}): Promise<Film> {
    checkOptions('trace', traceRange, range);
    const snapshot = snapshotOf(scene, settings);
    return this.#enqueue(async (state) => (await state.stills()).trace(snapshot, settings, range));
  }

  develop(film: Film, settings: RenderSettings, crop?: Region): Promise<Picture> {
    return this.#enqueue(async (state) => (await state.stills()).develop(film, settings, crop));
  }

  async draw(scene: Scene, options: DrawOptions = {}): Promise<Frame> {
    checkOptions('draw', drawOptions, this.#sized(options));
    const { queue } = this.lease;
    const stale =
      queue.activeCount > 0 && this.#state.view?.interim && (await this.#orLastFrame(queue(() => undefined)));
    if (stale) return stale;
    return this.#orLastFrame(
      this.#enqueue(async (state) => {
        state.view ??= new (await import('../realtime/realtime-view.ts')).RealtimeView(state.renderScene, state.screen);
        return state.view.draw(scene, this.#sized(options));
      }),
    );
  }

  /** The scene as the last frame left it on the device, for kernels of the caller's own. Undefined while it changes. */
  get drawnScene(): RenderScene | undefined {
    const { renderScene, view } = this.#state;
    return renderScene.snapshot && !view?.interim ? renderScene : undefined;
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.lease.release(() => this.#state.dispose());
  }

  #sized<Options extends { width?: number; height?: number }>(options: Options): Options {
    if (!this.canvas) return options;
    return {
      ...options,
      width: options.width ?? Math.max(this.canvas.width, 1),
      height: options.height ?? Math.max(this.canvas.height, 1),
    };
  }

  /** The work's result, or the last frame if it turns out to be waiting for a kernel. */
  #orLastFrame<Result>(work: Promise<Result>): Promise<Result | Frame> {
    return new Promise((resolve, reject) => {
      const timer = setInterval(() => {
        const interim = this.#state.view?.interim;
        if (!interim) return;
        clearInterval(timer);
        resolve(interim);
      }, COMPILE_WAIT_MILLISECONDS);
      work.then(resolve, reject).finally(() => clearInterval(timer));
    });
  }

  #resetState(device: Device): void {
    this.#state.dispose();
    this.#state = new DeviceState(device, this.canvas);
  }

  #enqueue<Result>(job: (state: DeviceState) => Promise<Result>): Promise<Result> {
    if (this.#isDisposed) return Promise.reject(new IsolithError('The renderer has been disposed.'));
    return this.lease.queue(() => this.lease.run(async (device) => this.#attempt(job, await device())));
  }

  async #attempt<Result>(job: (state: DeviceState) => Promise<Result>, device: Device): Promise<Result> {
    if (device !== this.device) this.#resetState(device);
    try {
      return await job(this.#state);
    } catch (error) {
      // A buffer that could not be made would spoil all later work, and the others take room that it may need.
      if (error instanceof MemoryError) this.#resetState(device);
      throw error;
    }
  }
}
