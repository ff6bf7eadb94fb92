import { hostDevice } from '../device/cpu/host-device.ts';
import type { Bindings, DeviceBuffer } from '../device/device.ts';
import { DeviceSdf } from './device-sdf.ts';
import type { SdfField } from './field/field.ts';
import { WORD } from './field/step.ts';
import type { HostProgram } from './field-programs.ts';
import { CELL } from './tree/layout.ts';

/** A field on the host device without a grid, for kernels that prune its tapes for boxes of their own. */
export class HostTapes {
  /** The first word of `sdfTree` after the stored tapes. */
  free = 0;
  readonly #sdf = new DeviceSdf(hostDevice());
  #buffer?: DeviceBuffer;

  get field(): SdfField {
    return this.#sdf.field;
  }

  /** After `field.update`: uploads the field and stores tapes, with `spareWords` after them. Returns their names. */
  store(tapes: readonly Uint32Array[], spareWords: number): number[] {
    const device = hostDevice();
    this.#sdf.prepareWith(undefined, { rays: 0 });
    const byteLength = 4 * tapes.reduce((sum, tape) => sum + tape.length, 1 + spareWords);
    if (!this.#buffer || this.#buffer.byteLength < byteLength) {
      this.#buffer?.dispose();
      this.#buffer = device.createBuffer(byteLength, 'tapes');
    }
    const { words } = device.view(this.#buffer);
    // Address 0 stays unused, so that it can mean none.
    this.free = 1;
    return tapes.map((tape) => {
      if (tape.length === 0) return 0;
      words.set(tape, this.free);
      this.free += tape.length;
      words[this.free - 1] |= WORD.LAST;
      return tape.length === 1 ? words[this.free - 1] : CELL.TAPE + this.free - tape.length;
    });
  }

  /** A function that runs one invocation, until the next `store`. */
  bind(program: HostProgram, entryPoint: string, buffers: Bindings): () => void {
    const device = hostDevice();
    const bindings = { ...this.#sdf.bindings, ...buffers, sdfTree: this.#buffer };
    const run = device.bind(device.kernelSync(this.#sdf.programs.compiled(program), entryPoint), bindings);
    return () => run(1);
  }

  dispose(): void {
    this.#sdf.dispose();
    this.#buffer?.dispose();
  }
}
