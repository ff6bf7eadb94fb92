import type { Device } from '../device/device.ts';
import { createRenderer } from '../render/create-renderer.ts';
import type { DrawOptions, Renderer } from '../render/renderer.ts';
import type { Scene } from '../scene/scene.ts';
import type { LocalCamera } from './camera.ts';
import { FrameTextures, type Pictures } from './frame-textures.ts';

/** three.js supplies the background, the floor and the glow. */
const FILM = { transparent: true, ground: false, bloom: 0 } as const;

/** One object's renderer and textures on a device. */
export class Tracer {
  isConverged = false;

  private constructor(
    private readonly renderer: Renderer,
    private readonly textures: FrameTextures,
  ) {}

  static async open(device: Device): Promise<Tracer> {
    const textures = new FrameTextures(device);
    await textures.kernel();
    return new Tracer(await createRenderer({ device }), textures);
  }

  /** Calls `show` unless the picture is what it was. */
  async trace(
    scene: Scene,
    camera: LocalCamera,
    options: DrawOptions,
    show: (pictures: Pictures) => void,
  ): Promise<void> {
    const frame = await this.renderer.draw(scene, { ...options, camera: camera.matrices, film: FILM });
    if (!(frame.converged && this.isConverged)) await this.textures.update(frame, camera.lens, show);
    this.isConverged = frame.converged;
  }

  dispose(): void {
    this.textures.dispose();
    this.renderer.dispose();
  }
}
