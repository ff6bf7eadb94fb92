import type { Source } from '../../device/program.ts';
import { SHEETS } from '../develop/layout.ts';
import quads from '../integrators/quads.wgsl';
import surfaces from '../integrators/surfaces.wgsl';
import { constantsFor } from '../stage/layout.ts';
import { cameraSource } from '../stage/source.ts';
import history from './history.wgsl';
import { Past } from './layout.ts';

export const source: Source = [cameraSource, Past.wgsl, constantsFor('SHEET', SHEETS), surfaces, quads, history];
