// The tree is a dense top grid whose cells split 4 × 4 × 4, as deep as the shapes in them need. Each cell is one word.
import { defineStruct } from '../../../device/struct.ts';

/**
 * A cell word. From `TAPE` up it names a tape: the address of its words or, with `WORD.LAST` set, its only word. An
 * empty cell holds, for each of the 8 direction octants, 3 bits that index `SKIP_SIZES`.
 */
export const CELL = {
  EMPTY: 0,
  SOLID: 2 ** 29,
  BLOCK: 2 * 2 ** 29,
  TAPE: 3 * 2 ** 29,
  ADDRESS_MASK: 2 ** 29 - 1,
} as const;

/** Edges, in cells, of the empty cube that starts at a cell. Each is at most twice the one before. */
export const SKIP_SIZES = [1, 2, 3, 4, 6, 8, 12, 16];
/** The same, less one, as the nibbles of a word. */
export const SKIP_TABLE = SKIP_SIZES.reduce((table, size, code) => table + (size - 1) * 16 ** code, 0);

export const BLOCK_SIDE = 4;
/** A block's cells are followed by the word of a tape that holds in them all. */
export const BLOCK_CELLS = BLOCK_SIDE ** 3;
/** Levels of blocks below the top grid, at most. */
export const MAX_LEVELS = 6;

export const SdfGrid = defineStruct('SdfGrid', {
  /** The top grid's corner in device space, and its size in cells: 0 if there is no grid. */
  low: 'vec3f',
  /** Grid coordinates for each unit of length. */
  scale: 'f32',
  size: 'vec3u',
  /** A top cell spans 2^topShift units of a grid coordinate's mantissa. */
  topShift: 'u32',
  /** The size in grid coordinates. */
  extent: 'vec3f',
  levels: 'u32',
  /** Finest cells for each unit of length. */
  density: 'f32',
  /** The world position of device space's zero, for procedural colours. */
  origin: 'vec3f',
  /** Address of the top grid in the tree, and of the field's data in the pool. */
  cells: 'u32',
  data: 'u32',
  /** Tapes, or 0: every step, those that matter outside the grid, and the shapes that no cell and no outer tape holds. */
  whole: 'u32',
  outer: 'u32',
  analytic: 'u32',
  /** Cells are not empty or solid within this distance of the surface. */
  margin: 'f32',
  /** Lengths below this are rounding error, even at the origin. */
  grain: 'f32',
  /** How far from the origin the finite part of the scene reaches. */
  reach: 'f32',
  /** 1 if some shape `cuts`. */
  shapesCut: 'u32',
  /** As in `Immersed`: the headers of the grids of its opaque and its clear shapes, each or 0, and its body. */
  immersed: 'vec2u',
  immersedBody: 'u32',
  isImmersedAnalytic: 'u32',
});
