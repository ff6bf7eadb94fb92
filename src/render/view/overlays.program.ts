import type { Source } from '../../device/program.ts';
import grid from './grid.wgsl';
import { source as history } from './history.program.ts';
import { Grid } from './layout.ts';
import outline from './outline.wgsl';

export const source: Source = [history, Grid.wgsl, outline, grid];
