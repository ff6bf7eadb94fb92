import { HostDevice } from './host-device.ts';

/** How long work may keep timers, signals and input waiting. */
const TURN_MILLISECONDS = 8;

/** The device that needs no driver: kernels are compiled to WebAssembly. */
export class CpuDevice extends HostDevice {
  #lastTurn = performance.now();

  /** Work is done by now, so this only gives the event loop a turn when one is due. */
  override async finish(): Promise<void> {
    if (performance.now() - this.#lastTurn < TURN_MILLISECONDS) return;
    await new Promise((resolve) => setTimeout(resolve));
    this.#lastTurn = performance.now();
  }
}
