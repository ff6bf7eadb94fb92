// Quarter turns about x between the scene's y-up space and the z-up space of printers and CAD, with exact entries.
import type { Transform } from '../math/transform.ts';

export const Z_UP_FROM_Y_UP: Transform = Float64Array.of(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1);
export const Y_UP_FROM_Z_UP: Transform = Float64Array.of(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
