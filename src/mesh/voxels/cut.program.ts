import type { Source } from '../../device/program.ts';
import { hostTapesSource } from '../../sdf/host-tapes-source.ts';
import cut from './cut.wgsl';
import { CutJob } from './cut-layout.ts';

export const source: Source = [hostTapesSource, CutJob.wgsl, cut];
