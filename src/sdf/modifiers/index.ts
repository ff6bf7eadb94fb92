import { elongate } from './elongate.ts';
import { grid } from './grid.ts';
import { mirror } from './mirror.ts';
import { radial } from './radial.ts';
import { round } from './round.ts';
import { shell } from './shell.ts';
import { twist } from './twist.ts';

/** Every modifier. */
export const MODIFIERS = [round, shell, elongate, mirror, grid, radial, twist] as const;
