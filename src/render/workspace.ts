import type { Device, DeviceBuffer } from '../device/device.ts';

/** Device buffers by name, kept from one picture to the next. */
export class Workspace {
  readonly #buffers = new Map<string, DeviceBuffer>();

  constructor(readonly device: Device) {}

  /** A buffer of at least this size. It keeps its contents unless it had to grow, or was far too large. */
  take(name: string, byteLength: number): DeviceBuffer {
    const kept = this.#buffers.get(name);
    if (kept && kept.byteLength >= byteLength && kept.byteLength <= Math.max(32 * byteLength, 2 ** 20)) return kept;
    kept?.dispose();
    this.#buffers.delete(name);
    const buffer = this.device.createBuffer(byteLength, name);
    this.#buffers.set(name, buffer);
    return buffer;
  }

  zeroed(name: string, byteLength: number): DeviceBuffer {
    const kept = this.#buffers.get(name);
    const buffer = this.take(name, byteLength);
    if (buffer === kept) this.device.clear(buffer);
    return buffer;
  }

  dispose(): void {
    for (const buffer of this.#buffers.values()) buffer.dispose();
    this.#buffers.clear();
  }
}
