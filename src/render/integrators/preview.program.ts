import type { Source } from '../../device/program.ts';
import { lightingSource } from '../stage/source.ts';
import glance from './glance.wgsl';
import lattice from './lattice.wgsl';
import legs from './legs.wgsl';
import preview from './preview.wgsl';
import { integratorSource } from './source.ts';

export const source: Source = [integratorSource, lightingSource, lattice, legs, glance, preview];
