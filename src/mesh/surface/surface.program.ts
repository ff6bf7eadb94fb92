import type { Source } from '../../device/program.ts';
import { wgslConstants } from '../../sdf/field/step.ts';
import { sdfSource } from '../../sdf/source.ts';
import features from './features.wgsl';
import field from './field.wgsl';
import {
  BRICK,
  BRICK_STATE,
  BRICK_WORDS,
  EDGE_WORDS,
  FEATURE_WORDS,
  MeshJob,
  RIM_WORDS,
  SurfacePoint,
} from './layout.ts';
import points from './points.wgsl';
import signs from './signs.wgsl';

const { position, normal, color, material } = SurfacePoint.offsets;

export const source: Source = [
  sdfSource,
  MeshJob.wgsl,
  wgslConstants('', { BRICK, BRICK_WORDS, EDGE_WORDS, FEATURE_WORDS, RIM_WORDS }),
  wgslConstants('BRICK_', BRICK_STATE),
  wgslConstants('POINT_', {
    WORDS: SurfacePoint.wordCount,
    POSITION: position,
    NORMAL: normal,
    COLOR: color,
    MATERIAL: material,
  }),
  [field, signs, points, features],
];
