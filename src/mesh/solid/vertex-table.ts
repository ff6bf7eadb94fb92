import { GrowingArray } from '../growing-array.ts';

/** Numbers points, with one number for those that are equal in float32. */
export class VertexTable {
  readonly positions = new GrowingArray(Float32Array);
  /** Open addressing. A slot holds a vertex plus one. */
  #slots: Uint32Array;
  readonly #point = new Float32Array(3);
  readonly #bits = new Int32Array(this.#point.buffer);

  constructor(expectedCount = 1024) {
    this.#slots = new Uint32Array(2 ** Math.ceil(Math.log2(2 * expectedCount + 2)));
  }

  get count(): number {
    return this.positions.length / 3;
  }

  vertexAt(x: number, y: number, z: number): number {
    const slot = this.#find(x, y, z);
    if (this.#slots[slot] !== 0) return this.#slots[slot] - 1;
    this.positions.push3(x, y, z);
    this.#slots[slot] = this.count;
    if (2 * this.count > this.#slots.length) this.#grow();
    return this.count - 1;
  }

  #find(x: number, y: number, z: number): number {
    const point = this.#point;
    const bits = this.#bits;
    const slots = this.#slots;
    const { values } = this.positions;
    // Adding zero turns -0 into 0.
    point[0] = x + 0;
    point[1] = y + 0;
    point[2] = z + 0;
    let hash = 0;
    for (let axis = 0; axis < 3; axis++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ bits[axis] ^ (bits[axis] >>> 16), 0x9e3779b1);
    let slot = hash >>> (Math.clz32(slots.length) + 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const at = 3 * slots[slot] - 3;
      if (values[at] === point[0] && values[at + 1] === point[1] && values[at + 2] === point[2]) break;
    }
    return slot;
  }

  #grow(): void {
    const { values } = this.positions;
    this.#slots = new Uint32Array(4 * this.#slots.length);
    for (let vertex = 0; vertex < this.count; vertex++) {
      this.#slots[this.#find(values[3 * vertex], values[3 * vertex + 1], values[3 * vertex + 2])] = vertex + 1;
    }
  }
}
