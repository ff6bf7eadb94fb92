import type { Source } from '../../device/program.ts';
import { hostTapesSource } from '../../sdf/host-tapes-source.ts';
import probe from './probe.wgsl';
import { Probe } from './probe-layout.ts';

export const source: Source = [hostTapesSource, Probe.wgsl, probe];
