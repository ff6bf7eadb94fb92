import type { Source } from '../../device/program.ts';
import queries from './queries.wgsl';
import { Query } from './query-layout.ts';
import { sceneTraceSource } from './source.ts';

export const source: Source = [sceneTraceSource, Query.wgsl, queries];
