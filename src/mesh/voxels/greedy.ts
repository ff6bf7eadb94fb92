// The visible faces of a voxel world as few rectangles: grown greedily in each chunk, then joined across chunks.
import type { Vec3 } from '../../math/vector.ts';
import { CHUNK_SIZE, MAX_MATERIAL, type VoxelBox } from '../../voxel/world.ts';
import type { PaintedTriangles } from '../mesh.ts';
import { checkMeshSize } from '../mesh.ts';
import { forEachWindow, STRIDES, windowIndex } from './chunk-window.ts';
import { Rectangles } from './rectangles.ts';
import type { Cells, VoxelRegion } from './regions.ts';

const EMPTY = 0;
const OPAQUE = 1;
const CLEAR = 2;
const BOXES = 3;

function kindsOf(world: Cells): Uint8Array {
  const kinds = new Uint8Array(MAX_MATERIAL + 1).fill(OPAQUE);
  kinds[0] = EMPTY;
  for (const [index, { boxes, transmission }] of world.materials)
    kinds[index] = boxes ? BOXES : transmission ? CLEAR : OPAQUE;
  return kinds;
}

/** Positions are in cells from `origin`, which is a chunk's corner. Paints are material indices. */
export function greedyMesh(region: VoxelRegion, origin: Vec3): PaintedTriangles {
  const kinds = kindsOf(region.world);
  const rectangles = new Rectangles();
  // The material of each visible face, by face, layer, v and u. Growing the rectangles clears it again.
  const faces = new Uint16Array(6 * CHUNK_SIZE ** 3);
  const layersInUse = new Uint16Array(6);
  const cell = [0, 0, 0];
  forEachWindow(region, (corner, cells) => {
    const offset = corner.map((value, axis) => value - origin[axis]);
    for (let index = 0; index < CHUNK_SIZE ** 3; index++) {
      const at = windowIndex(index & 15, index >> 8, (index >> 4) & 15);
      const material = cells[at];
      if (material === 0) continue;
      cell[0] = index & 15;
      cell[1] = index >> 8;
      cell[2] = (index >> 4) & 15;
      for (let face = 0; face < 6; face++) {
        const axis = face >> 1;
        const beyond = cells[face & 1 ? at + STRIDES[axis] : at - STRIDES[axis]];
        if (kinds[material] === BOXES) {
          const low = cell.map((value, other) => value + offset[other]);
          for (const box of region.world.material(material).boxes ?? []) {
            addBoxFace(rectangles, box, low, face, box.material ?? material, kinds[beyond] === OPAQUE);
          }
        } else if (beyond !== material && kinds[beyond] !== OPAQUE) {
          faces[(face << 12) | (cell[axis] << 8) | (cell[(axis + 2) % 3] << 4) | cell[(axis + 1) % 3]] = material;
          layersInUse[face] |= 1 << cell[axis];
        }
      }
    }
    for (let layer = 0; layer < 6 * CHUNK_SIZE; layer++) {
      if ((layersInUse[layer >> 4] >> (layer & 15)) & 1) growRectangles(faces, layer, offset, rectangles);
    }
    layersInUse.fill(0);
    checkMeshSize(2 * rectangles.count);
  });
  rectangles.joinAcrossChunks();
  return rectangles.triangles();
}

function addBoxFace(
  rectangles: Rectangles,
  box: VoxelBox,
  cell: number[],
  face: number,
  material: number,
  covered: boolean,
): void {
  const [axis, u, v] = [0, 1, 2].map((step) => ((face >> 1) + step) % 3);
  const depth = face & 1 ? box.max[axis] : box.min[axis];
  if (covered && depth === 16 * (face & 1)) return;
  const at = (along: number, sixteenths: number): number => cell[along] + sixteenths / 16;
  rectangles.add(
    face,
    material,
    at(axis, depth),
    at(u, box.min[u]),
    at(u, box.max[u]),
    at(v, box.min[v]),
    at(v, box.max[v]),
  );
}

function growRectangles(faces: Uint16Array, layer: number, offset: number[], rectangles: Rectangles): void {
  const face = layer >> 4;
  const axis = face >> 1;
  const depth = offset[axis] + (layer & 15) + (face & 1);
  for (let at = layer << 8; at < (layer + 1) << 8; at++) {
    const material = faces[at];
    if (material === 0) continue;
    const u = at & 15;
    const v = (at >> 4) & 15;
    let width = 1;
    while (u + width < CHUNK_SIZE && faces[at + width] === material) width++;
    let height = 0;
    for (let row = at, matching = width; matching === width; height++) {
      for (let column = 0; column < width; column++) faces[row + column] = 0;
      row += CHUNK_SIZE;
      matching = 0;
      while (v + height + 1 < CHUNK_SIZE && matching < width && faces[row + matching] === material) matching++;
    }
    const left = offset[(axis + 1) % 3] + u;
    const bottom = offset[(axis + 2) % 3] + v;
    rectangles.add(face, material, depth, left, left + width, bottom, bottom + height);
  }
}
