// Chooses how fine a tree is. Building costs about the same for each cell and tracing for each ray, so the number of
// cells follows the number of rays that will share them.
import { type Bounds, centreOf, inflate, isEmpty, sizeOf } from '../../../math/bounds.ts';
import { clamp, perAxis, type Vec3, ZERO } from '../../../math/vector.ts';
import { BLOCK_CELLS, BLOCK_SIDE, MAX_LEVELS } from '../field/cell-format.ts';
import type { Survey } from '../field/survey.ts';
import type { Grid } from './grid.ts';

export interface Detail {
  /** About how many rays or samples will use the tree. With 0 there is no grid, and each runs every step. */
  readonly rays: number;
  /** Cells near the surface with a choice of shapes are split until they are about this wide. */
  readonly cellSize?: number;
  /** They are then split this many times more. */
  readonly finerLevels?: number;
  /** Where to put the grid, in device space, in place of around the shapes. */
  readonly region?: Bounds;
}

export interface Plan extends Grid {
  /** See `PrunePass` for these. */
  readonly coarseness: number;
  readonly mostSpareWords: number;
  readonly prunes: boolean;
  /** Whether empty cells get skips. A region's cells are only read for their distances. */
  readonly skips: boolean;
}

/** More rays than this, which is sixteen frames at 1080p, make the tree no finer. */
export const MOST_RAYS = 2 ** 25;
const RAYS_A_TOP_CELL = 24;
/** Boxes sort shapes into the top grid, so that a coarser one than the least would save nothing. */
const TOP_CELLS_A_SHAPE = { least: 5, most: 4096 };
/** The top grid stays this small, so that it stays in cache, unless its least is more. */
const USUAL_TOP_CELLS = 2 ** 18;
const MOST_TOP_CELLS = 2 ** 21;
/** A ray through unpruned bins costs about as much as pruning this many top cells. */
const TOP_CELLS_A_ROUGH_RAY = 32;
const LEAST_COARSENESS = 1.3;
/** The rays that pay for the cells of one shape at a coarseness of 1. Cells grow with its inverse square. */
const RAYS_A_SHAPE = 6800;
/** Rays to spare go to splitting the cells with the longest tapes, since the slowest rays set a GPU's pace. */
const SPARE_WORDS = { least: 6, most: 48 };
const LONGEST_SIDE = 512;
/** Grid coordinates are f32 and are nudged by a millionth of the grid, which must stay well below a cell. */
const MOST_FINEST_CELLS = 2 ** 16;

export const NO_GRID: Plan = {
  low: ZERO,
  cellSize: 1,
  size: ZERO,
  levels: 0,
  coarseness: 1,
  mostSpareWords: 1,
  prunes: false,
  skips: false,
};

/** `room` is space to leave on each side for shapes to move in, as a share of the longest side. */
export function planTree(surveyed: Survey, detail: Detail, room: number): Plan {
  const content = detail.region ?? surveyed.detailed;
  if (detail.rays === 0 || surveyed.shapeCount === 0 || isEmpty(content)) return NO_GRID;
  const rays = Math.min(detail.rays, MOST_RAYS);
  const { shapeCount, smallest } = surveyed;
  const least = clamp(TOP_CELLS_A_SHAPE.least * shapeCount, BLOCK_CELLS, MOST_TOP_CELLS);
  const wanted = Math.max(
    least,
    Math.min(rays / RAYS_A_TOP_CELL, TOP_CELLS_A_SHAPE.most * shapeCount, USUAL_TOP_CELLS),
  );

  const longest = Math.max(...sizeOf(content));
  const remotest = Math.max(...content.min.map(Math.abs), ...content.max.map(Math.abs));
  const sides = sizeOf(inflate(content, (room + 1e-3) * longest + 1e-5 * remotest));
  const sizeFor = (cell: number): Vec3 => perAxis((axis) => BLOCK_SIDE * Math.ceil(sides[axis] / (BLOCK_SIDE * cell)));
  const fits = (size: Vec3): boolean =>
    size[0] * size[1] * size[2] <= 1.2 * wanted && Math.max(...size) <= LONGEST_SIDE;
  let cellSize = detail.cellSize ?? Math.cbrt((sides[0] * sides[1] * sides[2]) / wanted);
  while (!fits(sizeFor(cellSize))) cellSize *= detail.cellSize ? BLOCK_SIDE : 1.03;
  const size = sizeFor(cellSize);

  const affordable = Math.sqrt((RAYS_A_SHAPE * shapeCount) / rays);
  const coarseness = detail.cellSize ? 0 : Math.max(LEAST_COARSENESS, affordable);
  const mostSpareWords = clamp((SPARE_WORDS.least * coarseness) / affordable, SPARE_WORDS.least, SPARE_WORDS.most);
  const finest = detail.cellSize ?? (coarseness * smallest) / mostSpareWords;
  const quarterings = (ratio: number): number => Math.log2(ratio) / 2;
  const deepest = Math.min(MAX_LEVELS, Math.floor(quarterings(MOST_FINEST_CELLS / Math.max(...size))));
  const prunes = detail.cellSize !== undefined || TOP_CELLS_A_ROUGH_RAY * rays >= wanted;
  const centre = centreOf(content);
  return {
    low: perAxis((axis) => Math.fround(centre[axis] - (size[axis] * cellSize) / 2)),
    cellSize,
    size,
    levels: clamp(
      Math.ceil(quarterings(cellSize / finest) - 1e-9) + (detail.finerLevels ?? 0),
      0,
      prunes ? deepest : 0,
    ),
    coarseness,
    mostSpareWords,
    prunes,
    skips: !detail.region,
  };
}

/** Whether two plans for the same shapes give the same cells. */
export const isSameTree = (a: Plan, b: Plan): boolean =>
  a.cellSize === b.cellSize && a.prunes === b.prunes && a.levels === 0 && b.levels === 0;
