import type { Source } from '../device/program.ts';
import { materialSource } from '../material/stored-material.ts';
import point from './field/point.wgsl';
import hostTapes from './host-tapes.wgsl';
import { tapeSource } from './source.ts';
import prune from './tree/prune.wgsl';

/** `pruneForBall`, `tapeDistance` and `tapePoint`, for kernels that run on `HostTapes`. */
export const hostTapesSource: Source = [tapeSource, materialSource, point, prune, hostTapes];
