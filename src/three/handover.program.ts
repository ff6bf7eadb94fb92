import type { Source } from '../device/program.ts';
import constants from '../math/constants.wgsl';
import handover from './handover.wgsl';
import { Handover } from './layout.ts';

export const source: Source = [constants, Handover.wgsl, handover];
