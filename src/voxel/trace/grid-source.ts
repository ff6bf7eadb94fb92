import { poolSource } from '../../device/pool.ts';
import type { Source } from '../../device/program.ts';
import { mathSource } from '../../math/wgsl.ts';
import { emptyBoxSource } from '../grid/empty-boxes.ts';
import { layoutSource } from '../storage/layout.ts';
import cells from './cells.wgsl';
import { paletteSource } from './device-palette.ts';
import gridTrace from './grid-trace.wgsl';
import { VoxelGrid } from './traceable-world.ts';
import walk from './walk.wgsl';

/** `traceGrid` and all below it. */
export const gridTraceSource: Source = [
  mathSource,
  poolSource,
  layoutSource,
  emptyBoxSource,
  paletteSource,
  VoxelGrid.wgsl,
  VoxelGrid.poolLoader,
  cells,
  walk,
  gridTrace,
];
