import { CHUNK_SIZE } from '../../voxel/world.ts';
import { GrowingArray } from '../growing-array.ts';
import type { PaintedTriangles } from '../mesh.ts';

const FACE = 0;
/** 0 once the rectangle has been joined to another. */
const MATERIAL = 1;
const DEPTH = 2;
/** Each a low end, followed by a high one. */
const U = 3;
const V = 5;
const FLOATS = 7;

/** Rectangles that face along the axes. Face 2a looks down axis a and 2a + 1 up it; u and v are the next two axes. */
export class Rectangles {
  readonly #fields = new GrowingArray(Float32Array);

  get count(): number {
    return this.#fields.length / FLOATS;
  }

  add(face: number, material: number, depth: number, left: number, right: number, bottom: number, top: number): void {
    this.#fields.push3(face, material, depth);
    this.#fields.push3(left, right, bottom);
    this.#fields.push(top);
  }

  joinAcrossChunks(): void {
    this.#joinAlong(U, V);
    this.#joinAlong(V, U);
  }

  triangles(): PaintedTriangles {
    const fields = this.#fields.view();
    let count = 0;
    for (let at = MATERIAL; at < fields.length; at += FLOATS) if (fields[at] !== 0) count++;
    const positions = new Float32Array(12 * count);
    const indices = new Uint32Array(6 * count);
    const paints = new Uint32Array(2 * count);
    for (let at = 0, quad = 0; at < fields.length; at += FLOATS) {
      if (fields[at + MATERIAL] === 0) continue;
      const axis = fields[at + FACE] >> 1;
      for (let corner = 0; corner < 4; corner++) {
        const turned = fields[at + FACE] & 1 ? corner : 3 - corner;
        const vertex = 12 * quad + 3 * corner;
        positions[vertex + axis] = fields[at + DEPTH];
        positions[vertex + ((axis + 1) % 3)] = fields[at + U + ((turned ^ (turned >> 1)) & 1)];
        positions[vertex + ((axis + 2) % 3)] = fields[at + V + (turned >> 1)];
      }
      for (let corner = 0; corner < 6; corner++)
        indices[6 * quad + corner] = 4 * quad + (corner < 3 ? corner : (corner - 1) % 4);
      paints.fill(fields[at + MATERIAL], 2 * quad, 2 * ++quad);
    }
    return { positions, indices, paints };
  }

  /** Sorting puts each rectangle at a chunk's border just before the one that continues it. */
  #joinAlong(along: number, across: number): void {
    const fields = this.#fields.view();
    const atBorders: number[] = [];
    for (let at = 0; at < fields.length; at += FLOATS) {
      const touches = fields[at + along] % CHUNK_SIZE === 0 || fields[at + along + 1] % CHUNK_SIZE === 0;
      if (touches && fields[at + MATERIAL] !== 0) atBorders.push(at);
    }
    const compareStrips = (a: number, b: number): number =>
      fields[a + DEPTH] - fields[b + DEPTH] ||
      fields[a + across] - fields[b + across] ||
      fields[a + FACE] - fields[b + FACE] ||
      fields[a + across + 1] - fields[b + across + 1] ||
      fields[a + MATERIAL] - fields[b + MATERIAL];
    atBorders.sort((a, b) => compareStrips(a, b) || fields[a + along] - fields[b + along]);
    let [growing] = atBorders;
    for (const at of atBorders) {
      if (fields[growing + along + 1] === fields[at + along] && compareStrips(growing, at) === 0) {
        fields[growing + along + 1] = fields[at + along + 1];
        fields[at + MATERIAL] = 0;
      } else growing = at;
    }
  }
}
