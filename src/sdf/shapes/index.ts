import { box } from './box.ts';
import { capsule } from './capsule.ts';
import { cylinder } from './cylinder.ts';
import { mesh } from './mesh.ts';
import { plane } from './plane.ts';
import { sphere } from './sphere.ts';
import { torus } from './torus.ts';

/** Every primitive. The sphere stays first: tapes know it by its index. */
export const SHAPES = [sphere, box, cylinder, capsule, torus, plane, mesh] as const;
