import { IsolithError } from '../base/errors.ts';
import type { Bindings, Device, DeviceBuffer } from './device.ts';
import type { HostBuffer } from './host-buffer.ts';
import type { Constants } from './program.ts';
import { roundUp } from './struct.ts';

export { default as poolSource } from './pool.wgsl';

const PART_COUNT = 4;
const ALIGNMENT_WORDS = 32;

interface Slot {
  readonly address: number;
  readonly wordCount: number;
  version: number;
}

/**
 * Shows host buffers to kernels through `poolWord(address)`: in place on a device that reads the heap, and otherwise
 * as a copy to which only touched words are uploaded. Words that were never touched are undefined on the device.
 *
 * Call `place`, write any addresses that the buffers need to hold, then call `upload`.
 */
export class Pool {
  bindings: Bindings = {};
  constants: Constants = {};
  /** All bytes ever sent to the device. */
  uploadedBytes = 0;
  readonly #device: Device;
  #slots = new Map<HostBuffer, Slot>();
  #parts: DeviceBuffer[] = [];
  #partWords = 0;
  #capacity = 0;
  #end = 0;

  constructor(device: Device) {
    this.#device = device;
    if (device.heap) this.bindings = { pool0: device.heap };
  }

  /** Makes these the pool's buffers. Any address may change when a buffer is added or resized. */
  place(buffers: readonly HostBuffer[]): void {
    if (this.#device.heap) return;
    const previous = this.#slots;
    this.#slots = new Map();
    for (const buffer of new Set(buffers)) {
      const slot = previous.get(buffer);
      this.#slots.set(buffer, slot?.wordCount === buffer.words.length ? slot : this.#append(buffer));
    }
    if (this.#end <= this.#capacity) return;
    this.#end = 0;
    for (const buffer of this.#slots.keys()) this.#slots.set(buffer, this.#append(buffer));
    if (this.#end * 1.1 > this.#capacity) this.#allocate(this.#end);
  }

  /** Where kernels find word 0 of a placed buffer. */
  addressOf(buffer: HostBuffer): number {
    if (this.#device.heap) return buffer.wordAddress;
    const slot = this.#slots.get(buffer);
    if (!slot) throw new Error('The buffer has not been placed in this pool.');
    return slot.address;
  }

  upload(): void {
    for (const [buffer, slot] of this.#slots) {
      slot.version = buffer.changesSince(slot.version, (start, end) =>
        this.#write(slot.address + start, buffer.words.subarray(start, end)),
      );
    }
  }

  dispose(): void {
    for (const part of this.#parts.splice(0)) part.dispose();
    this.#slots.clear();
    this.#capacity = 0;
  }

  #append(buffer: HostBuffer): Slot {
    const address = this.#end;
    this.#end += roundUp(buffer.words.length, ALIGNMENT_WORDS);
    return { address, wordCount: buffer.words.length, version: 0 };
  }

  #allocate(neededWords: number): void {
    const bindingWords = Math.floor(this.#device.maxBufferBytes / 4);
    const shift = neededWords > bindingWords ? Math.floor(Math.log2(bindingWords)) : 0;
    const limit = shift ? Math.min(PART_COUNT * 2 ** shift, 2 ** 32) : bindingWords;
    if (neededWords > limit) {
      const [needed, available] = [neededWords, limit].map((words) => Math.ceil(words / 2 ** 18));
      throw new IsolithError(`The scene needs ${needed} MiB, and this GPU can bind ${available} MiB.`);
    }
    for (const part of this.#parts.splice(0)) part.dispose();
    this.#capacity = Math.min(Math.ceil(neededWords * 1.125) + 2 ** 16, limit);
    this.#partWords = shift ? 2 ** shift : this.#capacity;
    for (let start = 0; start < this.#capacity; start += this.#partWords) {
      this.#parts.push(this.#device.createBuffer(4 * Math.min(this.#partWords, this.#capacity - start), 'pool'));
    }
    this.bindings = Object.fromEntries(this.#parts.map((part, index) => [`pool${index}`, part]));
    this.constants = { POOL_PART_SHIFT: shift };
  }

  #write(address: number, words: Uint32Array): void {
    this.uploadedBytes += words.byteLength;
    for (let done = 0; done < words.length; ) {
      const offset = (address + done) % this.#partWords;
      const piece = words.subarray(done, done + this.#partWords - offset);
      this.#device.write(this.#parts[Math.floor((address + done) / this.#partWords)], 4 * offset, piece);
      done += piece.length;
    }
  }
}
