import { getOrInsert } from '../base/collections.ts';
import type { Device } from '../device/device.ts';
import type { Scene } from '../query/scene.ts';
import { Changes } from '../render/realtime/changes.ts';
import { openRenderer } from '../render/renderer/create-renderer.ts';
import type { DeviceRenderer } from '../render/renderer/device-renderer.ts';
import type { DrawOptions } from '../render/renderer.ts';
import { fittingAtlas } from './atlas.ts';
import type { LocalCamera } from './camera.ts';
import { compilePacking, FrameTexture, type PackedFrame } from './frame-texture.ts';
import { ShadowMaps } from './shadow-maps.ts';
import type { ShadowView } from './shadow-views.ts';
import type { Route } from './uploads.ts';

/** three.js supplies the background, the floor and the glow. */
const FILM = { transparent: true, ground: false, bloom: 0 } as const;

/** The frames that each device may still be working on, oldest first. */
const inFlight = new WeakMap<Device, { tracer: Tracer; finished: Promise<void> }[]>();

/** One object's renderer and textures on a device. */
export class Tracer {
  /** The share of the wanted pixels that the last frame had. */
  resolution = 0;
  #isFrameConverged = false;
  readonly #changes = new Changes();
  #isEditedInPlace = (): boolean => true;
  /** Counts changes of the geometry. */
  #revision = 0;
  #packed: PackedFrame | undefined;

  private constructor(
    private readonly renderer: DeviceRenderer,
    private readonly texture: FrameTexture,
    readonly shadows: ShadowMaps,
    private readonly longestSide: number,
  ) {}

  static async open(device: Device, route: Route, longestSide: number): Promise<Tracer> {
    const kernels = await compilePacking(device);
    const renderer = await openRenderer(async () => device, { device });
    return new Tracer(
      renderer,
      new FrameTexture(device, route, kernels),
      new ShadowMaps(device, route, kernels.shadowMap),
      longestSide,
    );
  }

  get device(): Device {
    return this.renderer.device;
  }

  /** Whether tracing the same view of the same document again would change nothing. */
  get isConverged(): boolean {
    return this.#isFrameConverged && this.shadows.isConverged && !this.#isEditedInPlace();
  }

  /**
   * Waits until the device is at most one frame behind, for this object and the others. Traces then wait for nothing,
   * so no event can move the camera between the first of them and the render.
   */
  async catchUp(): Promise<void> {
    const frames = inFlight.get(this.device) ?? [];
    const [first, last] = [frames.findIndex, frames.findLastIndex].map((find) =>
      find.call(frames, ({ tracer }) => tracer === this),
    );
    if (first < last) await Promise.all(frames.splice(0, last).map(({ finished }) => finished));
  }

  async trace(
    scene: Scene,
    camera: LocalCamera,
    shadowViews: readonly ShadowView[],
    options: DrawOptions & { width: number; height: number },
  ): Promise<PackedFrame> {
    const { renderer, device } = this;
    if (this.#isEditedInPlace()) this.#revision++;
    this.#isEditedInPlace = renderer.drawnScene?.geometry.watchEdits() ?? (() => true);
    const [width, height] = fittingAtlas([options.width, options.height], options.lightAovs ?? 0, this.longestSide);
    const frame = await renderer.draw(scene, { ...options, width, height, camera: camera.matrices, film: FILM });
    const drawn = renderer.drawnScene;
    if (drawn?.snapshot) {
      const { version, objects, materials, definitions } = drawn.snapshot.document;
      if (this.#changes.isEdited({ version, objects, materials, definitions }) || drawn.geometry.isStreaming) {
        this.#revision++;
      }
      await this.shadows.update(drawn, shadowViews, this.#revision);
    }
    const isNew = !(frame.converged && this.#isFrameConverged);
    this.#isFrameConverged = frame.converged;
    this.resolution = (frame.width * frame.height) / (options.width * options.height);
    if (this.#packed && !isNew) return this.#packed;
    this.#packed = await this.texture.update(frame, camera);
    // The renderer reports a failure.
    getOrInsert(inFlight, device, () => []).push({ tracer: this, finished: device.finish().catch(() => {}) });
    return this.#packed;
  }

  dispose(): void {
    for (const part of [this.texture, this.shadows, this.renderer]) part.dispose();
  }
}
