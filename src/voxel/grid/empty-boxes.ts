// An empty chunk of a grid stores, for each of the 8 octants that a ray can head into, an empty box that starts there.
// A box is square seen from above and has its own height, because most worlds are far wider than they are tall.
// A box that is too small costs only speed; one that is too large would lose voxels.
import type { CellBox } from '../storage/cell-box.ts';

/** A box is a byte: its width less one in the low bits, and its height plus a bias in the rest. */
const WIDTH_BITS = 4;
const MAX_WIDTH = 2 ** WIDTH_BITS;
/** The bias keeps a word of four boxes at or above FIRST_EMPTY_WORD, clear of the addresses of chunks. */
const LOWEST_BOX = 64;
const MAX_HEIGHT = (256 - LOWEST_BOX) / MAX_WIDTH;
export const FIRST_EMPTY_WORD = LOWEST_BOX * 2 ** 24;
/** Four boxes of one chunk each. */
export const SMALLEST_BOXES = LOWEST_BOX * 0x01010101;
/** How much a typical ray climbs or falls while it moves one unit along x and z together. */
const TYPICAL_SLOPE = 0.3;

export const emptyBoxSource = Object.entries({ LOWEST_BOX, FIRST_EMPTY_WORD })
  .map(([name, value]) => `const ${name}: u32 = ${value};`)
  .join('\n');

const packBox = (width: number, height: number): number => LOWEST_BOX + ((height - 1) << WIDTH_BITS) + width - 1;
/** About how far a typical ray gets in a box. */
const worth = (width: number, height: number): number => (width * height) / (height + TYPICAL_SLOPE * width);

/**
 * Two planes of words with x fastest, then z, then y: one for rays that climb, and one for rays that fall. A word is
 * the address of a chunk, or four boxes: byte 1 is for rays towards -x, byte 2 towards -z, and byte 3 towards both.
 */
export interface GridWords {
  readonly words: Uint32Array;
  readonly size: readonly [x: number, y: number, z: number];
  touch(start: number, end: number): void;
}

/** The cost of `shrinkBoxes`, and about that of `growBoxes` for each chunk of `regionToGrow`. */
export const SHRINK_COST = 400;

/** How many chunks `growBoxes` recomputes. */
export function regionToGrow({ size }: GridWords, changed: CellBox): number {
  const reach = (axis: number, most: number): number => Math.min(changed.side(axis) + 1.5 * most, size[axis]);
  return reach(0, MAX_WIDTH) * reach(1, MAX_HEIGHT) * reach(2, MAX_WIDTH);
}

/** Cuts back the boxes that hold chunk (x, y, z), which has just stopped being empty. */
export function shrinkBoxes(grid: GridWords, x: number, y: number, z: number): void {
  const { words } = grid;
  const [sizeX, sizeY, sizeZ] = grid.size;
  for (let octant = 0; octant < 8; octant++) {
    const shift = 8 * (octant & 3);
    // These lead against the ray, to the chunks whose boxes may reach this one.
    const stepX = octant & 1 ? 1 : -1;
    const stepZ = octant & 2 ? sizeX : -sizeX;
    const stepY = octant & 4 ? sizeX * sizeZ : -sizeX * sizeZ;
    const start = x + sizeX * (z + sizeZ * (y + (octant & 4 ? sizeY : 0)));
    const reachX = Math.min(octant & 1 ? sizeX - x : x + 1, MAX_WIDTH);
    const reachZ = Math.min(octant & 2 ? sizeZ - z : z + 1, MAX_WIDTH);
    const reachY = Math.min(octant & 4 ? sizeY - y : y + 1, MAX_HEIGHT);
    for (let dy = 0; dy < reachY; dy++) {
      let [first, last] = [words.length, -1];
      for (let dz = 0, rowLength = reachX; dz < reachZ; dz++) {
        for (let dx = dy + dz === 0 ? 1 : 0; dx < rowLength; dx++) {
          const index = start + dy * stepY + dz * stepZ + dx * stepX;
          // No box from behind another solid chunk reaches past it.
          if (words[index] < FIRST_EMPTY_WORD) rowLength = dx;
          const box = (words[index] >>> shift) & 255;
          const width = (box & (MAX_WIDTH - 1)) + 1;
          const height = ((box - LOWEST_BOX) >> WIDTH_BITS) + 1;
          const across = Math.max(dx, dz);
          if (dx === rowLength || width <= across || height <= dy) continue;
          const smaller = worth(across, height) > worth(width, dy) ? packBox(across, height) : packBox(width, dy);
          words[index] ^= (box ^ smaller) << shift;
          first = Math.min(first, index);
          last = Math.max(last, index);
        }
      }
      if (last >= 0) grid.touch(first, last + 1);
    }
  }
}

/** Gives the best box to every empty chunk from which a box could reach `changed`. */
export function growBoxes(grid: GridWords, changed: CellBox): void {
  for (let quadrant = 0; quadrant < 4; quadrant++) growQuadrant(grid, changed, quadrant);
}

/** Along one axis: the chunks that matter, counted from `start` against the ray, of which the first `skipped` only give input. */
function windowOn(grid: GridWords, changed: CellBox, axis: number, reach: number, towardsMinus: boolean) {
  const low = Math.max(changed.min[axis] - reach, 0);
  const high = Math.min(changed.max[axis] + reach, grid.size[axis]);
  return towardsMinus
    ? { start: low, step: 1, length: high - low, skipped: changed.min[axis] - low }
    : { start: high - 1, step: -1, length: high - low, skipped: high - changed.max[axis] };
}

function growQuadrant(grid: GridWords, changed: CellBox, quadrant: number): void {
  const { words } = grid;
  const [sizeX, sizeY, sizeZ] = grid.size;
  const alongX = windowOn(grid, changed, 0, MAX_WIDTH, (quadrant & 1) !== 0);
  const alongZ = windowOn(grid, changed, 2, MAX_WIDTH, (quadrant & 2) !== 0);
  const { start: bottom, length: layers } = windowOn(grid, changed, 1, MAX_HEIGHT, true);
  const [upEnd, downStart] = [changed.max[1] - bottom, changed.min[1] - bottom];
  const layerWords = sizeX * sizeZ;
  const shift = 8 * quadrant;
  // For each column of this row and the one before: the side of the largest empty square in each layer.
  let squares = new Uint8Array((alongX.length + 1) * layers).fill(MAX_WIDTH);
  let before = squares.slice();
  for (let row = 0; row < alongZ.length; row++) {
    const rowStart = sizeX * (alongZ.start + row * alongZ.step) + layerWords * bottom;
    for (let column = 0; column < alongX.length; column++) {
      const foot = rowStart + alongX.start + column * alongX.step;
      const here = (column + 1) * layers;
      for (let layer = 0; layer < layers; layer++) {
        const at = here + layer;
        const smallest = Math.min(squares[at - layers], before[at], before[at - layers], MAX_WIDTH - 1);
        squares[at] = words[foot + layer * layerWords] < FIRST_EMPTY_WORD ? 0 : smallest + 1;
      }
      if (row < alongZ.skipped || column < alongX.skipped) continue;
      for (let layer = 0; layer < layers; layer++) {
        if (squares[here + layer] === 0) continue;
        const up = foot + layer * layerWords;
        const down = up + sizeY * layerWords;
        const others = ~(255 << shift);
        if (layer < upEnd)
          words[up] = (words[up] & others) | (bestBox(squares, here + layer, 1, layers - layer) << shift);
        if (layer >= downStart)
          words[down] = (words[down] & others) | (bestBox(squares, here + layer, -1, layer + 1) << shift);
      }
    }
    [squares, before] = [before, squares];
    for (let layer = 0; row >= alongZ.skipped && layer < layers; layer++) {
      const up =
        rowStart + layer * layerWords + Math.min(alongX.start, alongX.start + (alongX.length - 1) * alongX.step);
      grid.touch(up, up + alongX.length);
      grid.touch(up + sizeY * layerWords, up + sizeY * layerWords + alongX.length);
    }
  }
}

/** Stacks the squares from `at` on, of which there are `count`; beyond them all is empty. */
function bestBox(squares: Uint8Array, at: number, step: number, count: number): number {
  let width = squares[at];
  let best = 0;
  let bestWorth = 0;
  for (let height = 1; height < Math.min(count, MAX_HEIGHT); height++) {
    const next = squares[at + height * step];
    if (next >= width) continue;
    const value = worth(width, height);
    if (value > bestWorth) {
      bestWorth = value;
      best = packBox(width, height);
    }
    if (next <= bestWorth) return best;
    width = next;
  }
  return worth(width, MAX_HEIGHT) > bestWorth ? packBox(width, MAX_HEIGHT) : best;
}
