import type { Source } from '../../device/program.ts';
import { wgslConstants } from '../../sdf/field/step.ts';
import { BEND, Vertex } from '../surface/vertices.ts';
import fan from './fan.wgsl';
import { REMOVED, STATE, TidyJob } from './layout.ts';
import simplify from './simplify.wgsl';
import untangle from './untangle.wgsl';

export const source: Source = [
  [Vertex.wgsl, TidyJob.wgsl],
  [wgslConstants('BEND_', BEND), wgslConstants('', { ...STATE, REMOVED })],
  [fan, simplify, untangle],
];
