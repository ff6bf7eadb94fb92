import type { Vec3 } from '../math/vector.ts';
import type { Chunks } from './storage/chunks.ts';
import { CHUNK_CELLS, MAX_MATERIAL } from './storage/layout.ts';
import type { VoxelWorld } from './world.ts';

/** Bit 2 · axis stands for the face towards minus on that axis, and the next bit for the face towards plus. */
export const ALL_FACES = 63;

export type EmitterVisitor = (x: number, y: number, z: number, index: number, openFaces: number) => void;

const GLOWS = 1;
/** A whole opaque cube, which hides the faces that touch it. */
const COVERS = 2;
const NEIGHBOURS: readonly Vec3[] = [
  [-1, 0, 0],
  [1, 0, 0],
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
];

function traitsOf(world: VoxelWorld): Uint8Array | undefined {
  const traits = new Uint8Array(MAX_MATERIAL + 1).fill(COVERS, 1);
  let anyGlows = false;
  for (const [index, { boxes, invisible, transmission }] of world.materials) {
    const looks = boxes?.map((box) => box.material ?? index) ?? [index];
    const glows = !invisible && looks.some((look) => world.material(look).emission);
    traits[index] = (glows ? GLOWS : 0) | (boxes || invisible || transmission ? 0 : COVERS);
    anyGlows ||= glows;
  }
  return anyGlows ? traits : undefined;
}

function hasGlow(chunks: Chunks, chunk: number, traits: Uint8Array): boolean {
  let all = 0;
  chunks.visitMaterials(chunk, (material) => {
    all |= traits[material];
  });
  return (all & GLOWS) !== 0;
}

/**
 * Visits each cell that gives off light, itself or by one of its boxes, and that has a face which no opaque cube
 * covers. Faces inside a glowing clear body are not open. The answer holds until the world's `version` changes.
 */
export function visitExposedEmitters(world: VoxelWorld, visit: EmitterVisitor): void {
  const traits = traitsOf(world);
  if (!traits) return;
  const store = world.cells;
  const glowing = new Map<number, boolean>();
  const cells = new Uint16Array(CHUNK_CELLS);
  store.map.visit((cx, cy, cz, chunk) => {
    const glows = glowing.get(chunk) ?? hasGlow(store.chunks, chunk, traits);
    glowing.set(chunk, glows);
    if (!glows) return;
    store.chunks.decode(chunk, cells);
    for (let at = 0; at < CHUNK_CELLS; at++) {
      const index = cells[at];
      if (!(traits[index] & GLOWS)) continue;
      const [x, y, z] = [at & 15, at >> 8, (at >> 4) & 15];
      const isCube = !world.materials.get(index)?.boxes;
      let openFaces = 0;
      for (let face = 0; face < 6; face++) {
        const [dx, dy, dz] = NEIGHBOURS[face];
        const inChunk = ((x + dx) | (y + dy) | (z + dz)) >> 4 === 0;
        const beside = inChunk
          ? cells[at + dx + 16 * dz + 256 * dy]
          : store.materialAt(16 * cx + x + dx, 16 * cy + y + dy, 16 * cz + z + dz);
        if (!(traits[beside] & COVERS) && !(isCube && beside === index)) openFaces |= 1 << face;
      }
      if (openFaces !== 0) visit(16 * cx + x, 16 * cy + y, 16 * cz + z, index, isCube ? openFaces : ALL_FACES);
    }
  });
}
