import { type Bounds, centreOf, inflate, overlap } from '../../../math/bounds.ts';
import { scale, type Vec3 } from '../../../math/vector.ts';
import { CHUNK_CELLS, CHUNK_SIZE } from '../../voxel/storage/layout.ts';
import type { BrushVisitor, ChunkBrush } from './chunk-brush.ts';
import type { Clay } from './clay.ts';
import { DENSE, DenseJob, MIX_STEPS } from './job.ts';
import { mixerOf } from './material-mixer.ts';
import type { Replacements } from './stroke.ts';
import { SampleWindow } from './window.ts';

export interface DenseStroke {
  readonly job: Parameters<typeof DenseJob.write>[2];
  /** Without one, the brush gives its own. */
  readonly material?: number;
  /** How far around a tile `prepare` looks, in cells. */
  readonly margin: number;
  /** How far it looks beyond the brush's cells, where that is less. */
  readonly outerMargin?: number;
  /** Readies the window of each tile. Returns false if it has found no surface there. */
  prepare(window: SampleWindow): boolean;
  /** A quicker way for the chunks in which nothing blends. */
  readonly hard?: BrushVisitor;
}

let shared: SampleWindow | undefined;

/** A material of the solid chunk that is nearest to a point in chunks, or 0. */
function nearestMaterial({ samples: { map, chunks } }: Clay, [x, y, z]: Vec3): number {
  let [least, material] = [Infinity, 0];
  map.visit((cx, cy, cz, chunk) => {
    const squared = (cx + 0.5 - x) ** 2 + (cy + 0.5 - y) ** 2 + (cz + 0.5 - z) ** 2;
    if (squared >= least || chunks.solidCount(chunk) === 0) return;
    [least, material] = [squared, chunks.fillMaterial(chunk)];
  });
  return material;
}

/** A stroke by the kernels of dense.wgsl. */
export function denseStroke(world: Clay, brush: ChunkBrush, stroke: DenseStroke, out: Replacements): BrushVisitor {
  shared ??= new SampleWindow();
  const [window, { map, chunks }, mixer] = [shared, world.samples, mixerOf(world)];
  const { words } = window.job;
  const { job, margin, outerMargin = margin, hard } = stroke;
  // No mix may take the stroke's own index, which may have no look yet.
  chunks.highestMaterial = Math.max(chunks.highestMaterial, stroke.material ?? 0);
  let [tile, hasSurface, topmost, distant]: [Bounds?, boolean?, number?, number?] = [];

  /** Of the nearest solid. What is filled in far from any takes the topmost in the window, if it has one. */
  function materialNear(x: number, y: number, z: number): number {
    const near = world.get(...window.cellOf(window.descend(window.indexOf(x, y, z))));
    if (near !== 0) return near;
    topmost ??= window.distances.findLastIndex((distance) => distance < 0);
    if (topmost >= 0) return world.get(...window.cellOf(topmost));
    distant ??=
      job.operation === DENSE.FLATTEN ? nearestMaterial(world, scale(centreOf(brush.cells), 1 / CHUNK_SIZE)) : 0;
    return distant;
  }

  return (cx, cy, cz, isSolid) => {
    if (isSolid && hard) return hard(cx, cy, cz, isSolid);
    const before = map.get(cx, cy, cz);
    if (job.operation === DENSE.PAINT && chunks.solidCount(before) === 0) return;
    if (tile !== brush.tile) {
      [tile, topmost] = [brush.tile, undefined];
      const core = overlap(brush.cells, { min: scale(tile.min, CHUNK_SIZE), max: scale(tile.max, CHUNK_SIZE) });
      window.moveTo(core, overlap(inflate(core, margin), inflate(brush.cells, outerMargin)));
      if (job.operation !== DENSE.PAINT) window.read(world);
      hasSurface = stroke.prepare(window);
      DenseJob.write(window.job, 0, job);
    }
    if (!hasSurface && hard) return hard(cx, cy, cz, isSolid);
    if (!hasSurface && job.operation === DENSE.SMOOTH) return;
    const sole = stroke.material ?? brush.soleMaterial();
    window.brushDistances.set(brush.sample(sole === undefined));
    words[DenseJob.offsets.material] = sole ?? 0;
    window.aimAt(cx, cy, cz, chunks.heapAddress(before));
    window.kernels.changeChunk(1);
    if ((words[DenseJob.offsets.bricks] | words[DenseJob.offsets.bricks + 1]) === 0) return;
    const { chunkMaterials, mixedSamples } = window;
    let highest = sole ?? 0;
    for (let entry = 0; entry < words[DenseJob.offsets.count]; entry++) {
      const at = mixedSamples[entry] & (CHUNK_CELLS - 1);
      const share = mixedSamples[entry] >> 12;
      const over = share === 0 ? 0 : (sole ?? brush.materialAt(at));
      const needsUnder = chunkMaterials[at] === 0 && share < MIX_STEPS;
      const under = needsUnder
        ? materialNear(16 * cx + (at & 15), 16 * cy + (at >> 8), 16 * cz + ((at >> 4) & 15))
        : chunkMaterials[at];
      chunkMaterials[at] = mixer.mix(under || over, over, share);
      highest = Math.max(highest, chunkMaterials[at]);
    }
    window.aimAt(cx, cy, cz, chunks.heapAddress(before));
    window.kernels.finishChunk(1);
    out.add(cx, cy, cz, chunks.storePacked(Math.max(highest, 1)), words[DenseJob.offsets.count]);
  };
}
