import { perAxis, type Vec3 } from '../../math/vector.ts';
import { CHUNK_CELLS, type VoxelWorld } from '../../voxel/world.ts';
import { MODEL_SIDE } from './file.ts';

/** A part of a world that fits one model, in the file's space. */
export interface Tile {
  readonly corner: Vec3;
  readonly size: Vec3;
  /** Runs of x, y, z and colour index. */
  readonly voxels: Uint8Array[];
}

/** Cuts a world into models, from its low corner on. Cells whose colour index is 0 are left out. */
export function splitIntoTiles(world: VoxelWorld, colorIndices: Uint8Array): Tile[] {
  const { min, max } = world.bounds();
  const tiles = new Map<string, Tile>();
  const cells = new Uint16Array(CHUNK_CELLS);
  const run = new DataView(new ArrayBuffer(4 * CHUNK_CELLS));

  /** Adds the part of the chunk in `cells` that lies in the tile at `low`. */
  function addPart(chunk: Vec3, low: Vec3): void {
    const size = perAxis((axis) => Math.min(max[axis] - low[axis], MODEL_SIDE));
    const [shiftX, shiftY, shiftZ] = perAxis((axis) => 16 * chunk[axis] - low[axis]);
    const [width, height, depth] = size;
    let length = 0;
    for (let cell = 0; cell < CHUNK_CELLS; cell++) {
      const color = colorIndices[cells[cell]];
      const [x, y, z] = [shiftX + (cell & 15), shiftY + (cell >> 8), shiftZ + ((cell >> 4) & 15)];
      if (color === 0 || (x | y | z) < 0 || x >= width || y >= height || z >= depth) continue;
      run.setInt32(4 * length++, x | ((depth - 1 - z) << 8) | (y << 16) | (color << 24), true);
    }
    if (length === 0) return;
    const corner: Vec3 = [low[0], -low[2] - depth, low[1]];
    const tile = tiles.get(`${low}`) ?? { corner, size: [width, depth, height], voxels: [] };
    tile.voxels.push(new Uint8Array(run.buffer.slice(0, 4 * length)));
    tiles.set(`${low}`, tile);
  }

  for (const chunk of world.chunks()) {
    world.readChunk(...chunk, cells);
    const [xs, ys, zs] = chunk.map((coordinate, axis) => {
      const tileAt = (cell: number): number => Math.max(Math.floor((cell - min[axis]) / MODEL_SIDE), 0);
      return [...new Set([0, 15].map((end) => min[axis] + MODEL_SIDE * tileAt(16 * coordinate + end)))];
    });
    for (const x of xs) for (const y of ys) for (const z of zs) addPart(chunk, [x, y, z]);
  }
  return [...tiles.values()];
}
