// A stroke with no blend. Each sample depends only on itself and the brush, so one kernel does it all.
import type { Stroke } from '../../voxel/edit/brush.ts';
import { CHUNK_CELLS, EMPTY_CHUNK } from '../../voxel/storage/layout.ts';
import { chunkKernels } from '../storage/chunk-kernels.ts';
import type { BrushVisitor } from './chunk-brush.ts';
import type { Clay } from './clay.ts';
import { TARGET } from './job.ts';
import type { ShapeBrush } from './shape-brush.ts';
import type { Replacements } from './stroke.ts';

/** In cells. A sample this far outside a brush may still be rounded into it. */
const ROUNDED_IN = 0.01;

export const addsCells = ({ target, index }: Stroke): boolean => index !== 0 && (target === 'all' || target === 0);

export const selectionOf = ({ target }: Stroke): number =>
  target === 'all' ? TARGET.ALL : target === 'solid' ? TARGET.SOLID : target;

export function hardStroke(world: Clay, brush: ShapeBrush, stroke: Stroke, out: Replacements): BrushVisitor {
  const { map, chunks } = world.samples;
  const { target, index } = stroke;
  const selection = selectionOf(stroke);
  const adds = addsCells(stroke);
  return (cx, cy, cz, isSolid) => {
    const before = map.get(cx, cy, cz);
    if (before === EMPTY_CHUNK && !adds) return;
    const material = index ?? brush.soleMaterial() ?? listMaterials(brush);
    const uniform = isSolid && material !== TARGET.LISTED ? chunks.uniformMaterial(before) : undefined;
    if (uniform === undefined) {
      const count = brush.stroke(chunks.heapAddress(before), selection, material);
      if (count >= 0) out.add(cx, cy, cz, chunks.storePacked(material === TARGET.LISTED ? undefined : material), count);
    } else if (uniform !== material && (target === 'all' || (target === 'solid' ? uniform > 0 : uniform === target))) {
      out.add(cx, cy, cz, chunks.filledWith(material), CHUNK_CELLS);
    }
  };
}

const listed = new Uint32Array(CHUNK_CELLS);

/** Puts the brush's own materials where its kernel finds them. */
function listMaterials(brush: ShapeBrush): number {
  const distances = brush.sample(true);
  for (let at = 0; at < CHUNK_CELLS; at++) if (distances[at] < ROUNDED_IN) listed[at] = brush.materialAt(at);
  chunkKernels().materials.set(listed);
  return TARGET.LISTED;
}
