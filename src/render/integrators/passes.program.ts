import type { Source } from '../../device/program.ts';
import { constantsFor, numbered } from '../stage/layout.ts';
import { PASSES } from './layout.ts';
import passes from './passes.wgsl';
import { integratorSource } from './source.ts';
import surfaces from './surfaces.wgsl';

export const source: Source = [integratorSource, constantsFor('PASS', numbered(PASSES)), surfaces, passes];
