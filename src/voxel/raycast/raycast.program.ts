import type { Source } from '../../device/program.ts';
import { gridTraceSource } from '../trace/grid-source.ts';
import { RayQuery } from './query.ts';
import raycast from './raycast.wgsl';

export const source: Source = [gridTraceSource, RayQuery.wgsl, raycast];
