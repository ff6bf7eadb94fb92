import type { DeviceInfo } from '../device.ts';
import { HostDevice } from './host-device.ts';
import type { CpuKernel } from './loaded-program.ts';
import { Crew, type Threading } from './threads/crew.ts';

/** How long work may keep timers, signals and input waiting. */
const TURN_MILLISECONDS = 8;

/** Unlike a timer, a message is neither delayed nor throttled in a hidden tab. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}

/**
 * The device that needs no driver: kernels run as WebAssembly on all cores. A dispatch has finished when it returns,
 * because it reads worlds in place and an edit may follow at once. So callers slice long work, and await `finish`.
 */
export class CpuDevice extends HostDevice {
  override readonly info: DeviceInfo;
  protected override readonly threads: number;
  #crew: Crew | undefined;
  #lastTurn = performance.now();

  constructor(threading: Threading) {
    super();
    this.threads = threading.count;
    this.info = { kind: 'cpu', name: `${this.threads} thread${this.threads > 1 ? 's' : ''}`, accelerated: false };
    this.#crew = this.threads > 1 ? new Crew(threading) : undefined;
  }

  /** The work is done by now, so this only gives the event loop a turn when one is due. */
  override async finish(): Promise<void> {
    if (performance.now() - this.#lastTurn < TURN_MILLISECONDS) return;
    await nextTurn();
    this.#lastTurn = performance.now();
  }

  override dispose(): void {
    this.#crew?.dispose();
    this.#crew = undefined;
    super.dispose();
  }

  protected override runGrid(kernel: CpuKernel, counts: readonly number[]): void {
    if (this.#crew) this.#crew.run(kernel, counts);
    else super.runGrid(kernel, counts);
  }
}
