// Where two parts have the same visible cell, their faces coincide: they flicker in a rasteriser, and are black in a path
// tracer. The earlier part gives that cell up. A shared model does so only for another colour, since that costs a mesh.

import { getOrInsert } from '../../base/collections.ts';
import type { Hierarchy, PartModel, PosedPart } from '../../geometry/voxel/source.ts';
import { lowestBit } from '../../geometry/voxel/storage/layout.ts';
import { CHUNK_SIZE, VoxelWorld } from '../../geometry/voxel/world.ts';
import { IDENTITY, transformedCoordinate } from '../../math/transform.ts';
import { ZERO } from '../../math/vector.ts';
import { GrowingArray } from '../growing-array.ts';
import { VertexTable } from '../vertex-table.ts';
import { bitsBeyond, ChunkWindow, ownBits, rowAt } from './chunk-window.ts';
import { isPlainCube } from './greedy.ts';
import { flatParts } from './hierarchy.ts';
import { stepOf } from './rectangles.ts';
import { regionOfWorld } from './regions.ts';

type Part = PosedPart<VoxelWorld>;
type Model = PartModel<VoxelWorld>;

const FACES = [0, 1, 2, 3, 4, 5];

/** The centres of the cells that may have a face. */
async function surfaceOf(cells: VoxelWorld, signal?: AbortSignal): Promise<Float32Array> {
  const [window, centres] = [new ChunkWindow(regionOfWorld(cells), ZERO, isPlainCube), new GrowingArray(Float32Array)];
  function addRow(y: number, z: number): void {
    const [row, { offset }] = [rowAt(y, z), window];
    let buried = ownBits(window.filled, row);
    for (let face = 0; face < 6 && buried !== 0; face++) buried &= bitsBeyond(window.opaque, row, face);
    for (let left = ownBits(window.filled, row) & ~buried; left !== 0; left &= left - 1) {
      centres.push3(offset[0] + lowestBit(left) + 0.5, offset[1] + y + 0.5, offset[2] + z + 0.5);
    }
  }
  await window.forEachChunk(
    () => {
      for (let y = 0; y < CHUNK_SIZE; y++) for (let z = 0; z < CHUNK_SIZE; z++) addRow(y, z);
    },
    { signal },
  );
  return centres.view();
}

const shows = (world: VoxelWorld, x: number, y: number, z: number): boolean =>
  FACES.some((face) => {
    const index = world.get(x + stepOf(face, 0), y + stepOf(face, 1), z + stepOf(face, 2));
    return index === 0 || !isPlainCube(world.material(index));
  });

/** A new model for each part that loses cells. `whole` is what all make at the frame, and `isFixed` picks those that may. */
export async function withoutCoveredCells(
  { parts, frame }: Hierarchy<VoxelWorld>,
  whole: VoxelWorld,
  isFixed: (part: Part) => boolean,
  signal?: AbortSignal,
): Promise<Map<Part, Model>> {
  const [placed, trimmed] = [flatParts(parts, frame, IDENTITY, isFixed), new Map<Part, Model>()];
  if (placed.length < 2) return trimmed;
  const [taken, surfaces] = [new CellSet(), new Map<Model, Promise<Float32Array>>()];
  const uses = new Map<Model, number>();
  for (const { model } of placed) uses.set(model, (uses.get(model) ?? 0) + 1);
  for (const { part, model, outerFromPart } of placed.reverse()) {
    const centres = await getOrInsert(surfaces, model, () => surfaceOf(model.cells, signal));
    let rest: VoxelWorld | undefined;
    for (let at = 0; at < centres.length; at += 3) {
      const x = Math.floor(transformedCoordinate(outerFromPart, centres, at, 0));
      const y = Math.floor(transformedCoordinate(outerFromPart, centres, at, 1));
      const z = Math.floor(transformedCoordinate(outerFromPart, centres, at, 2));
      if (taken.add(x, y, z) || !shows(whole, x, y, z)) continue;
      const cell = [centres[at] - 0.5, centres[at + 1] - 0.5, centres[at + 2] - 0.5] as const;
      if (uses.get(model) !== 1 && model.cells.get(...cell) === whole.get(x, y, z)) continue;
      rest ??= new VoxelWorld().copyCells(model.cells);
      rest.set(...cell, 0);
    }
    rest?.palette.copyFrom(model.cells.palette);
    if (rest) trimmed.set(part, { ...model, cells: rest });
  }
  return trimmed;
}

/** A bit for each cell. */
class CellSet {
  readonly #chunks: Uint16Array[] = [];
  readonly #keys = new VertexTable();

  /** Returns whether it is new. */
  add(x: number, y: number, z: number): boolean {
    const chunk = this.#keys.vertexAt(x >> 4, y >> 4, z >> 4);
    this.#chunks[chunk] ??= new Uint16Array(CHUNK_SIZE ** 2);
    const rows = this.#chunks[chunk];
    const row = CHUNK_SIZE * (y & 15) + (z & 15);
    const isNew = ((rows[row] >> (x & 15)) & 1) === 0;
    rows[row] |= 1 << (x & 15);
    return isNew;
  }
}
