import { poolSource } from '../device/pool.ts';
import type { Source } from '../device/program.ts';
import { materialSource } from '../material/stored-material.ts';
import { mathSource } from '../math/wgsl.ts';
import join from './field/join.wgsl';
import point from './field/point.wgsl';
import { JOIN, KIND, NAMED_MATERIAL, Step, StoredWarp, WORD, wgslConstants } from './field/step.ts';
import step from './field/step.wgsl';
import tape from './field/tape.wgsl';
import { formulaSource } from './formulas.ts';
import march from './trace/march.wgsl';
import trace from './trace/trace.wgsl';
import cell from './tree/cell.wgsl';
import { CELL, SdfGrid, SKIP_TABLE } from './tree/layout.ts';

/** `tapeDistance` and the tree's cells. The program declares `sdfTree`. */
export const tapeSource: Source = [
  mathSource,
  poolSource,
  [Step.wgsl, StoredWarp.wgsl, StoredWarp.poolLoader, SdfGrid.wgsl],
  [
    wgslConstants('WORD_', WORD),
    wgslConstants('KIND_', KIND),
    wgslConstants('JOIN_', JOIN),
    wgslConstants('CELL_', CELL),
  ],
  wgslConstants('', { NAMED_MATERIAL, SKIP_TABLE, WARP_WORDS: StoredWarp.wordCount }),
  formulaSource(),
  [step, join, tape, cell],
];

/** A program that also builds the tree leaves this out, and declares it as writable. */
export const READ_ONLY_TREE = 'var<storage, read> sdfTree: array<u32>;';

/** All that kernels need to read a `DeviceSdf`: `traceField`, `cellAt`, `treeDistance`, `tapeDistance`, `tapePoint`. */
export const sdfSource: Source = [tapeSource, READ_ONLY_TREE, materialSource, point, march, trace];
