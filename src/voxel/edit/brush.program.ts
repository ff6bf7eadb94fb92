import type { Source } from '../../device/program.ts';
import { wgslConstants } from '../../sdf/field/step.ts';
import { hostTapesSource } from '../../sdf/host-tapes-source.ts';
import brush from './brush.wgsl';
import { BrushJob, OWN_COLOR, PAINT } from './brush-layout.ts';

export const source: Source = [
  hostTapesSource,
  [BrushJob.wgsl, wgslConstants('PAINT_', PAINT), wgslConstants('', { OWN_COLOR }), brush],
];
