import { replacePiece, type Source } from '../../device/program.ts';
import { READ_ONLY_TREE } from '../../sdf/source.ts';
import { source as treeBuilder } from '../../sdf/tree/build.program.ts';
import queries from './queries.wgsl';
import { Query } from './query-layout.ts';
import { sceneTraceSource } from './source.ts';

/** Every page ships this, so queries and the building of their tree are one program that holds each formula once. */
export const source: Source = [replacePiece(sceneTraceSource, READ_ONLY_TREE, []), treeBuilder, Query.wgsl, queries];
