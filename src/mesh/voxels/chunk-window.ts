import type { Vec3 } from '../../math/vector.ts';
import { CHUNK_CELLS, CHUNK_SIZE } from '../../voxel/world.ts';
import type { VoxelRegion } from './regions.ts';

const SIDE = CHUNK_SIZE + 2;
/** The step to the next cell of a window, along each axis. */
export const STRIDES: Vec3 = [1, SIDE * SIDE, SIDE];

/** Where a window holds a cell, whose coordinates run from -1 to 16. */
export const windowIndex = (x: number, y: number, z: number): number => x + 1 + SIDE * (z + 1 + SIDE * (y + 1));

/**
 * Visits each chunk that may have faces, with its low corner and a reused array of its cells and those around them.
 * Invisible cells read as empty.
 */
export function forEachWindow(region: VoxelRegion, visit: (corner: Vec3, cells: Uint16Array) => void): void {
  const { world, bounds } = region;
  const window = new Uint16Array(SIDE ** 3);
  const chunk = new Uint16Array(CHUNK_CELLS);
  for (const [cx, cy, cz] of region.chunks) {
    const corner: Vec3 = [CHUNK_SIZE * cx, CHUNK_SIZE * cy, CHUNK_SIZE * cz];
    let buried = true;
    window.fill(0);
    for (let around = 0; around < 27; around++) {
      const step = [(around % 3) - 1, (Math.floor(around / 3) % 3) - 1, Math.floor(around / 9) - 1];
      const wanted = step.map((side) => (side === 0 ? [0, CHUNK_SIZE] : side < 0 ? [-1, 0] : [CHUNK_SIZE, SIDE - 1]));
      const [[left, right], [bottom, top], [back, front]] = wanted.map(([low, high], axis) => [
        Math.max(low, bounds.min[axis] - corner[axis]),
        Math.min(high, bounds.max[axis] - corner[axis]),
      ]);
      const uniform = world.uniformChunk(cx + step[0], cy + step[1], cz + step[2]);
      if (uniform === undefined) world.readChunk(cx + step[0], cy + step[1], cz + step[2], chunk);
      for (let y = bottom; y < top && uniform !== 0; y++) {
        for (let z = back; z < front; z++) {
          const row = CHUNK_SIZE * ((z & 15) + CHUNK_SIZE * (y & 15));
          for (let x = left; x < right; x++) window[windowIndex(x, y, z)] = uniform ?? chunk[row + (x & 15)];
        }
      }
    }
    for (let at = 0, last = 0, shown = 0; at < window.length; at++) {
      if (window[at] !== last) {
        last = window[at];
        shown = last !== 0 && world.materials.get(last)?.invisible ? 0 : last;
      }
      window[at] = shown;
      buried &&= shown === window[0];
    }
    if (!buried || (window[0] !== 0 && world.material(window[0]).boxes)) visit(corner, window);
  }
}
