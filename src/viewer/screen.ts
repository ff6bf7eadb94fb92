import type { DeviceKind } from '../device/choose.ts';
import { createRenderer } from '../render/create-renderer.ts';
import type { Renderer } from '../render/renderer.ts';
import { sizeOfElement } from './controls.ts';
import { borrowDevice } from './shared-device.ts';

/** Denser screens gain little from more rays. */
const MOST_DENSITY = 2;

/** A canvas with a renderer on the page's shared device. If that is lost, it moves to the next. */
export class ViewerScreen {
  isLost = false;
  #current: { renderer: Renderer; giveBack(): void } | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly kind: DeviceKind,
    private readonly onLoss: () => void,
  ) {}

  /** A working renderer, with the canvas at the size that it has on the page. */
  async prepare(): Promise<Renderer> {
    if (this.isLost) this.dispose();
    const { renderer } = this.#current ?? (await this.#open());
    const { canvas } = this;
    const density = renderer.device.info.accelerated ? Math.min(devicePixelRatio, MOST_DENSITY) : 1;
    const [width, height] = sizeOfElement(canvas).map((side) => Math.ceil(side * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    return renderer;
  }

  dispose(): void {
    this.#current?.renderer.dispose();
    this.#current?.giveBack();
    this.#current = undefined;
    this.isLost = false;
  }

  async #open(): Promise<{ renderer: Renderer }> {
    const { device, giveBack } = await borrowDevice(this.kind, () => {
      this.isLost = true;
      this.onLoss();
    });
    const renderer = await createRenderer({ canvas: this.canvas, device }).catch((error) => {
      giveBack();
      throw error;
    });
    this.#current = { renderer, giveBack };
    return this.#current;
  }
}
