// A world as bytes: its palette, then each different chunk once as runs of equal cells, with the places where it stands.
import { IsolithError } from '../../base/errors.ts';
import type { Vec3 } from '../../math/vector.ts';
import { CHUNK_CELLS, MAX_MATERIAL, type VoxelMaterial, VoxelWorld } from '../../voxel/world.ts';
import { hashOf } from '../assets/hash.ts';
import { ByteReader } from '../byte-reader.ts';
import { checkChunkCount } from '../cells/chunk-canvas.ts';
import { joinBytes } from '../join-bytes.ts';
import { int32Bytes, sized, takeSized } from './container.ts';

/** A run of one cell takes a byte for its length, and up to three for its material. */
const MOST_RUN_BYTES = 4 * CHUNK_CELLS;

const damaged = (): IsolithError => new IsolithError('the file is damaged: a voxel world in it cannot be read.');

function putVarint(out: Uint8Array, offset: number, value: number): number {
  for (; value > 127; value >>= 7) out[offset++] = (value & 127) | 128;
  out[offset] = value;
  return offset + 1;
}

function encodeRuns(cells: Uint16Array, out: Uint8Array): Uint8Array {
  let length = 0;
  for (let start = 0, end = 1; start < CHUNK_CELLS; start = end++) {
    const material = cells[start];
    while (end < CHUNK_CELLS && cells[end] === material) end++;
    length = putVarint(out, putVarint(out, length, end - start), material);
  }
  return out.subarray(0, length);
}

function decodeRuns(runs: Uint8Array, cells: Uint16Array): Uint16Array {
  let offset = 0;
  const varint = (): number => {
    for (let value = 0, shift = 0; shift < 21 && offset < runs.length; shift += 7) {
      const byte = runs[offset++];
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
    throw damaged();
  };
  let cell = 0;
  while (offset < runs.length) {
    const end = cell + varint();
    const material = varint();
    if (end > CHUNK_CELLS || material > MAX_MATERIAL) throw damaged();
    while (cell < end) cells[cell++] = material;
  }
  if (cell < CHUNK_CELLS) throw damaged();
  return cells;
}

interface Pattern {
  readonly runs: Uint8Array;
  readonly places: number[];
}

const sameBytes = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, at) => byte === b[at]);

export function encodeWorld(world: VoxelWorld): Uint8Array {
  const [cells, scratch] = [new Uint16Array(CHUNK_CELLS), new Uint8Array(MOST_RUN_BYTES)];
  const patterns = new Map<number, Pattern>();
  const places = world.chunks();
  // What could not be loaded again is not saved.
  checkChunkCount(places.length);
  // In one order, so that equal worlds give equal bytes.
  for (const place of places.sort((a, b) => a[1] - b[1] || a[2] - b[2] || a[0] - b[0])) {
    const uniform = world.uniformChunk(...place);
    const runs =
      uniform === undefined
        ? encodeRuns(world.readChunk(...place, cells), scratch)
        : scratch.subarray(0, putVarint(scratch, putVarint(scratch, 0, CHUNK_CELLS), uniform));
    let key = hashOf(runs);
    while (!sameBytes(patterns.get(key)?.runs ?? runs, runs)) key--;
    const pattern = patterns.get(key) ?? { runs: runs.slice(), places: [] };
    pattern.places.push(...place);
    patterns.set(key, pattern);
  }
  const palette = new TextEncoder().encode(JSON.stringify(Object.fromEntries(world.materials)));
  const records = [...patterns.values()].flatMap(({ runs, places }) => [
    ...sized(runs),
    int32Bytes([places.length / 3]),
    int32Bytes(places),
  ]);
  return joinBytes(sized(palette).concat(records));
}

function paletteOf(bytes: Uint8Array): [string, VoxelMaterial][] {
  try {
    return Object.entries(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    throw damaged();
  }
}

export function decodeWorld(bytes: Uint8Array): VoxelWorld {
  const [reader, world, cells] = [new ByteReader(bytes, 'little'), new VoxelWorld(), new Uint16Array(CHUNK_CELLS)];
  const nextPlace = (): Vec3 => [reader.int32(), reader.int32(), reader.int32()];
  for (const [index, material] of paletteOf(takeSized(reader))) world.setMaterial(Number(index), material);
  let chunkCount = 0;
  while (reader.remaining > 0) {
    decodeRuns(takeSized(reader), cells);
    const [count, first] = [reader.count(12), nextPlace()];
    chunkCount += count;
    if (count < 1) throw damaged();
    checkChunkCount(chunkCount);
    world.writeChunk(...first, cells);
    for (let copy = 1; copy < count; copy++) world.copyChunk(...nextPlace(), first);
  }
  return world;
}
