import type { Source } from '../../device/program.ts';
import { wgslConstants } from '../../sdf/field/step.ts';
import { sdfSource } from '../../sdf/source.ts';
import features from './features.wgsl';
import field from './field.wgsl';
import { BRICK, BRICK_STATE, BRICK_WORDS, EDGE_WORDS, FEATURE_WORDS, MeshJob, RIM_WORDS } from './layout.ts';
import points from './points.wgsl';
import signs from './signs.wgsl';
import { Vertex } from './vertices.ts';

const { normal, paint, bend } = Vertex.offsets;

export const source: Source = [
  sdfSource,
  MeshJob.wgsl,
  wgslConstants('', { BRICK, BRICK_WORDS, EDGE_WORDS, FEATURE_WORDS, RIM_WORDS }),
  wgslConstants('BRICK_', BRICK_STATE),
  Vertex.wgsl,
  wgslConstants('', { VERTEX_WORDS: Vertex.wordCount, VERTEX_NORMAL: normal, VERTEX_PAINT: paint, VERTEX_BEND: bend }),
  [field, signs, points, features],
];
