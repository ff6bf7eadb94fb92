import type { Source } from '../../device/program.ts';
import { SHEETS } from '../develop/layout.ts';
import quads from '../integrators/quads.wgsl';
import surfaces from '../integrators/surfaces.wgsl';
import { constantsFor } from '../stage/layout.ts';
import { cameraSource } from '../stage/source.ts';
import grid from './grid.wgsl';
import history from './history.wgsl';
import { Grid, Past } from './layout.ts';
import outline from './outline.wgsl';

export const source: Source = [
  cameraSource,
  Past.wgsl,
  Grid.wgsl,
  constantsFor('SHEET', SHEETS),
  surfaces,
  quads,
  history,
  outline,
  grid,
];
