import type { Source } from '../../device/program.ts';
import { wgslConstants } from '../field/step.ts';
import { CUT_GRID } from '../tree/cut-grid.ts';
import cutaway from './cutaway.wgsl';

/** `keptSpan` and `cutTapeAt`, over the cut grids of a tree. It needs `sdfSource`. */
export const cutawaySource: Source = [wgslConstants('CUT_GRID_', CUT_GRID), cutaway];
