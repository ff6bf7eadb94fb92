import type { Source } from '../../device/program.ts';
import { sceneTraceSource } from '../../scene/trace/source.ts';
import film from '../film.wgsl';
import color from '../shading/color.wgsl';
import { cameraSource } from '../stage/source.ts';
import batch from './batch.wgsl';
import { Batch } from './layout.ts';

/** What every integrator has: the scene, the camera, and the film with the part of it to work on. */
export const integratorSource: Source = [sceneTraceSource, cameraSource, color, film, Batch.wgsl, batch];
