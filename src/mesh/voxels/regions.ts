import { compileInstances } from '../../accel/instances.ts';
import { withSmoothShapes } from '../../accel/smooth-shapes.ts';
import { IsolithError } from '../../base/errors.ts';
import { hostDevice } from '../../device/cpu/host-device.ts';
import type { SceneDocument } from '../../document/model/document.ts';
import { HostTapes } from '../../geometry/sdf/device/host-tapes.ts';
import { cutTapeWriter } from '../../geometry/sdf/field/cut-tapes.ts';
import type { FieldSource } from '../../geometry/sdf/node.ts';
import { holdsWorld, worldOf } from '../../geometry/voxel/device/kind.ts';
import { cellsIn, checkEditSize } from '../../geometry/voxel/edit/region.ts';
import { TerrainWorld } from '../../geometry/voxel/terrain/terrain-world.ts';
import { CHUNK_CELLS, CHUNK_SIZE, type VoxelWorld } from '../../geometry/voxel/world.ts';
import type { Bounds } from '../../math/bounds.ts';
import {
  ALL_SPACE,
  centreOf,
  isEmpty,
  isFiniteBounds,
  overlap,
  transformBounds,
  translate,
} from '../../math/bounds.ts';
import { axesOf, invert, type Transform, transformPoint } from '../../math/transform.ts';
import { scale, subtract, type Vec3 } from '../../math/vector.ts';
import source from './cut.wgsl';
import compiled from './cut.wgsl?wasm';
import { CutJob } from './cut-layout.ts';
import { nearCutters } from './near-cutters.ts';

/** What an export reads of a world. */
export type Cells = Pick<VoxelWorld, 'readChunk' | 'uniformChunk' | 'material' | 'materials'>;

/** The part of a world that is exported. */
export interface VoxelRegion {
  readonly world: Cells;
  /** Whole cells. Those outside count as empty. */
  readonly bounds: Bounds;
  readonly chunks: readonly Vec3[];
}

export interface PlacedRegion extends VoxelRegion {
  readonly name?: string;
  readonly worldFromObject: Transform;
  /** The world in the scene, before any cutaway or bounds. */
  readonly whole: VoxelWorld;
  /** It rises in the scene's order. */
  readonly instanceId: number;
  readonly cutaway?: string;
  /** As its node has them. */
  readonly frame?: number;
  readonly fps?: number;
}

export const hasCells = ({ chunks }: VoxelRegion): boolean => chunks.length > 0;

/** Whether a region is all of its world, with nothing cut away or out of bounds. */
export const isWhole = ({ world, whole, bounds }: PlacedRegion): boolean =>
  world === whole && `${Object.values(bounds)}` === `${Object.values(whole.bounds())}`;

export const regionOfWorld = (world: VoxelWorld): VoxelRegion => stored(world, ALL_SPACE);

/** Each voxel object's cells whose centres are within `bounds` and are not cut away. Some may have none. */
export function placedRegionsOf(document: SceneDocument, bounds = ALL_SPACE): PlacedRegion[] {
  const { all, shapes } = compileInstances(withSmoothShapes(document, 'all'));
  const regions = all.filter(holdsWorld).map((instance) => {
    const [{ content, worldFromObject, cutaway }, world] = [instance, worldOf(instance)];
    const wanted = cellsIn(transformBounds(invert(worldFromObject), bounds));
    const region =
      world instanceof TerrainWorld && world.settings.endless ? generated(world, wanted) : stored(world, wanted);
    const { name, frame, fps } = content as Pick<PlacedRegion, 'name' | 'frame' | 'fps'>;
    return { ...region, name, frame, fps, worldFromObject, whole: world, instanceId: instance.id, cutaway };
  });
  return applyCutaways(shapes, regions);
}

function stored(world: VoxelWorld, wanted: Bounds): VoxelRegion {
  const bounds = overlap(world.bounds(), wanted);
  const meets = (chunk: Vec3): boolean =>
    chunk.every((at, axis) => CHUNK_SIZE * at < bounds.max[axis] && CHUNK_SIZE * (at + 1) > bounds.min[axis]);
  return { world, bounds, chunks: world.chunks().filter(meets) };
}

function generated(world: VoxelWorld, bounds: Bounds): VoxelRegion {
  if (isEmpty(bounds)) return { world, bounds, chunks: [] };
  if (!isFiniteBounds(bounds)) {
    throw new IsolithError('The terrain is endless.', {
      code: 'ENDLESS_TERRAIN',
      advice: 'Give bounds for the part to write (--bounds).',
    });
  }
  checkEditSize(bounds);
  const chunks: Vec3[] = [];
  const [low, high] = [bounds.min, bounds.max].map((corner) => corner.map((side) => side / CHUNK_SIZE));
  for (let x = Math.floor(low[0]); x < high[0]; x++) {
    for (let z = Math.floor(low[2]); z < high[2]; z++) {
      for (let y = Math.floor(low[1]); y < high[1]; y++) if (world.uniformChunk(x, y, z) !== 0) chunks.push([x, y, z]);
    }
  }
  return { world, bounds, chunks };
}

// A shape that is subtracted from voxels, or intersected with them, leaves the cells whose centres it keeps.

const ROWS = CHUNK_SIZE ** 2;
const WHOLE_ROW = 0xffff;

/** The regions as their cutaways leave them. Their worlds do not change. */
function applyCutaways(shapes: FieldSource, regions: PlacedRegion[]): PlacedRegion[] {
  const first = regions.find(({ cutaway, chunks }) => cutaway && chunks.length > 0);
  if (!first) return regions;
  const device = hostDevice();
  const tapes = new HostTapes();
  const cutJob = device.createBuffer(4 * CutJob.wordCount, 'cutaway job');
  const keptRows = device.createBuffer(4 * ROWS, 'kept cells');
  try {
    const origin = transformPoint(first.worldFromObject, centreOf(first.bounds));
    tapes.field.update(shapes, { origin });
    const [tapeOf, cuttersNear] = [cutTapeWriter(tapes.field), nearCutters(tapes.field.list)];
    const [job, rows] = [device.view(cutJob), device.view(keptRows).words];
    return regions.map((region) => {
      const { worldFromObject, cutaway } = region;
      if (!cutaway || !hasCells(region)) return region;
      const box = translate(transformBounds(worldFromObject, region.bounds), scale(origin, -1));
      const [tape] = tapes.store([tapeOf(cutaway, cuttersNear(box))], 0);
      const run = tapes.bind({ source, compiled }, 'cutChunk', { cutJob, keptRows });
      const [alongX, alongY, alongZ] = axesOf(worldFromObject);
      CutJob.write(job, 0, { tape, alongX, alongY, alongZ });
      const kept = new Map<string, KeptRows>();
      const chunks = region.chunks.filter((chunk) => {
        const corner = subtract(transformPoint(worldFromObject, scale(chunk, CHUNK_SIZE)), origin);
        CutJob.write(job, 0, { corner });
        run();
        if (!rows.some(Boolean)) return false;
        kept.set(chunk.join(), rows.every((row) => row === WHOLE_ROW) ? 'all' : new Uint16Array(rows));
        return true;
      });
      return { ...region, chunks, world: cellsKept(region.world, kept) };
    });
  } finally {
    for (const owned of [tapes, cutJob, keptRows]) owned.dispose();
  }
}

type KeptRows = Uint16Array | 'all';

function cellsKept(world: Cells, kept: ReadonlyMap<string, KeptRows>): Cells {
  const rowsOf = (...chunk: Vec3): KeptRows | undefined => kept.get(chunk.join());
  return {
    materials: world.materials,
    material: (index) => world.material(index),
    uniformChunk(cx, cy, cz) {
      const rows = rowsOf(cx, cy, cz);
      if (!rows) return 0;
      return rows === 'all' ? world.uniformChunk(cx, cy, cz) : undefined;
    },
    readChunk(cx, cy, cz, cells = new Uint16Array(CHUNK_CELLS)) {
      const rows = rowsOf(cx, cy, cz);
      if (!rows) return cells.fill(0);
      world.readChunk(cx, cy, cz, cells);
      for (let at = 0; rows !== 'all' && at < CHUNK_CELLS; at++) cells[at] *= (rows[at >> 4] >> (at & 15)) & 1;
      return cells;
    },
  };
}
