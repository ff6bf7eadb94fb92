import { CellBox } from '../storage/cell-box.ts';
import type { ChunkMap } from '../storage/chunk-map.ts';

/** A box is dense enough for a grid while it has at most this many places for each chunk in it. */
const PLACES_PER_CHUNK = 32;
/** The places that a world may waste besides, because one grid is quicker to trace than several. */
const SPARE_PLACES = 2 ** 17;

/** In chunks. Within a grid, rays are traced in f32. */
const LONGEST_SIDE = 2 ** 14;

const isDense = (box: CellBox, chunkCount: number, spare: number): boolean =>
  box.volume(1) <= PLACES_PER_CHUNK * chunkCount + spare &&
  Math.max(box.side(0), box.side(1), box.side(2)) <= LONGEST_SIDE;

/** Boxes of chunks that together hold all of a world, and whose volume follows its contents, however far apart. */
export function findClusters(map: ChunkMap): CellBox[] {
  const whole = new CellBox();
  map.visit((cx, cy, cz) => whole.include(cx, cy, cz));
  if (whole.isEmpty) return [];
  if (isDense(whole, map.size, SPARE_PLACES)) return [whole];
  const chunks: (readonly [number, number, number])[] = [];
  map.visit((cx, cy, cz) => chunks.push([cx, cy, cz]));
  return split(chunks, SPARE_PLACES);
}

function split(chunks: (readonly [number, number, number])[], spare: number): CellBox[] {
  const box = new CellBox();
  for (const chunk of chunks) box.include(chunk[0], chunk[1], chunk[2]);
  if (isDense(box, chunks.length, spare)) return [box];
  const sides = [0, 1, 2].map((axis) => box.side(axis));
  const axis = sides.indexOf(Math.max(...sides));
  const middle = box.min[axis] + (sides[axis] >> 1);
  const halves = [chunks.filter((chunk) => chunk[axis] < middle), chunks.filter((chunk) => chunk[axis] >= middle)];
  return halves.flatMap((half) => split(half, (spare * half.length) / chunks.length));
}
