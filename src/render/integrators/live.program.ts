import type { Source } from '../../device/program.ts';
import { lightingSource } from '../stage/source.ts';
import glance from './glance.wgsl';
import lattice from './lattice.wgsl';
import legs from './legs.wgsl';
import live from './live.wgsl';
import quads from './quads.wgsl';
import { integratorSource } from './source.ts';
import surfaces from './surfaces.wgsl';

export const source: Source = [integratorSource, lightingSource, lattice, legs, glance, surfaces, quads, live];
