import type { Source } from '../../device/program.ts';
import { tapeSource } from '../source.ts';
import build from './build.wgsl';
import { PruneJob, PrunePass } from './layout.ts';
import prune from './prune.wgsl';
import skip from './skip.wgsl';

export const source: Source = [tapeSource, PruneJob.wgsl, PrunePass.wgsl, prune, build, skip];
