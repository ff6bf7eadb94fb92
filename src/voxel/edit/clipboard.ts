import { type Bounds, sizeOf } from '../../math/bounds.ts';
import { add, perAxis, scale, splat, subtract, type Vec3 } from '../../math/vector.ts';
import { CHUNK_CELLS, CHUNK_SIZE, MAX_MATERIAL, VoxelWorld } from '../world.ts';
import { Orientation, type OrientationOptions } from './orientation.ts';
import { checkCell, checkEditSize, checkRegion, forEachChunk, holdsCells, partIn, volumeOf } from './region.ts';

/** A copied region: its cells, at the coordinates that they had, and their materials. */
export interface Clip {
  readonly world: VoxelWorld;
  readonly region: Bounds;
}

export interface PasteOptions extends OrientationOptions {
  /** Whether the clip's empty cells erase what is there. By default they leave it. */
  readonly erase?: boolean;
}

/** Copies the cells of a region (`max` is left out). Later edits to the world do not change the copy. */
export function copy(world: VoxelWorld, region: Bounds): Clip {
  checkRegion(region);
  const copied = new VoxelWorld();
  for (const [index, material] of world.materials) copied.palette.set(index, material);
  const cells = new Uint16Array(CHUNK_CELLS);
  forEachChunk(region, (chunk) => {
    const uniform = world.uniformChunk(...chunk);
    const part = partIn(region, chunk);
    if (uniform === 0) return;
    if (uniform && volumeOf(part) === CHUNK_CELLS) return copied.fillChunk(...chunk, uniform);
    world.readChunk(...chunk, cells);
    if (volumeOf(part) < CHUNK_CELLS) emptyOutside(part, cells);
    copied.writeChunk(...chunk, cells);
  });
  return { world: copied, region: { min: [...region.min], max: [...region.max] } };
}

/**
 * Puts a clip, or all of another world, into `world` with its low corner at `at`. Materials come along, and take new
 * indices where the world uses theirs for something else. Returns the region that it covers.
 */
export function paste(world: VoxelWorld, source: Clip | VoxelWorld, at: Vec3, options: PasteOptions = {}): Bounds {
  checkCell('The place to paste', at);
  const orientation = new Orientation(options);
  const { region, world: from } = source instanceof VoxelWorld ? { world: source, region: source.bounds() } : source;
  if (!holdsCells(region)) return { min: at, max: at };
  if (from === world) return paste(world, copy(world, region), at, options);
  const size = sizeOf(region);
  const target = { min: at, max: add(at, orientation.turnSize(size)) };
  checkRegion(target);
  if (options.erase) checkEditSize(target);

  const importer = new MaterialImporter(from, world, orientation);
  const [fromCells, toCells] = [new Uint16Array(CHUNK_CELLS), new Uint16Array(CHUNK_CELLS)];
  const pasteChunk = (chunk: Vec3): void => {
    const part = partIn(region, chunk);
    if (!holdsCells(part)) return;
    const uniform = from.uniformChunk(...chunk);
    const placed = shift(orientation.apply(shift(part, scale(region.min, -1)), size), at);
    from.readChunk(...chunk, fromCells);
    const { first, strides } = walkOf(part, orientation);
    forEachChunk(placed, (into) => {
      const { min, max } = partIn(placed, into);
      if (uniform !== undefined && volumeOf({ min, max }) === CHUNK_CELLS) {
        return world.fillChunk(...into, importer.indexFor(uniform));
      }
      world.readChunk(...into, toCells);
      const skipped = subtract(min, placed.min);
      for (let y = min[1]; y < max[1]; y++) {
        for (let z = min[2]; z < max[2]; z++) {
          let read =
            first + skipped[0] * strides[0] + (y - placed.min[1]) * strides[1] + (z - placed.min[2]) * strides[2];
          for (let x = min[0]; x < max[0]; x++, read += strides[0]) {
            const index = fromCells[read];
            if (index !== 0 || options.erase)
              toCells[(x & 15) + 16 * ((z & 15) + 16 * (y & 15))] = importer.indexFor(index);
          }
        }
      }
      world.writeChunk(...into, toCells);
    });
  };
  if (options.erase) forEachChunk(region, pasteChunk);
  else from.chunks().forEach(pasteChunk);
  return target;
}

const shift = ({ min, max }: Bounds, by: Vec3): Bounds => ({ min: add(min, by), max: add(max, by) });

const CHUNK_STRIDES = [1, 256, 16];

/** How to step through a part of a chunk's cells so as to meet them in the order of their turned places. */
function walkOf({ min, max }: Bounds, { sources, flips }: Orientation): { first: number; strides: Vec3 } {
  const start = (axis: number): number => (flips[axis] ? max[sources[axis]] - 1 : min[sources[axis]]) & 15;
  return {
    first: sources.reduce((sum, source, axis) => sum + start(axis) * CHUNK_STRIDES[source], 0),
    strides: perAxis((axis) => (flips[axis] ? -1 : 1) * CHUNK_STRIDES[sources[axis]]),
  };
}

function emptyOutside({ min, max }: Bounds, cells: Uint16Array): void {
  const [low, high] = [min.map((value) => value & 15), max.map((value) => (value - 1) & 15)];
  for (let at = 0; at < CHUNK_CELLS; at++) {
    const [x, y, z] = [at & 15, at >> 8, (at >> 4) & 15];
    if (x < low[0] || x > high[0] || y < low[1] || y > high[1] || z < low[2] || z > high[2]) cells[at] = 0;
  }
}

/** Finds or makes, in one world, the materials of another. The boxes of slabs and stairs turn with the cells. */
class MaterialImporter {
  readonly #indices = new Uint16Array(MAX_MATERIAL + 1);

  constructor(
    private readonly from: VoxelWorld,
    private readonly to: VoxelWorld,
    private readonly orientation: Orientation,
  ) {}

  indexFor(index: number): number {
    if (index === 0 || this.#indices[index] !== 0) return this.#indices[index];
    // Set first, so that boxes which name one another's materials do not go round for ever.
    this.#indices[index] = index;
    const material = this.from.materials.get(index);
    if (!material) return index;
    const boxes = material.boxes?.map((box) => ({
      ...this.orientation.apply(box, splat(CHUNK_SIZE)),
      material: box.material === undefined || box.material === index ? undefined : this.indexFor(box.material),
    }));
    const turned = { ...material, boxes };
    if (JSON.stringify(turned) !== JSON.stringify(this.to.materials.get(index))) {
      this.#indices[index] = this.to.addMaterial(turned);
    }
    return this.#indices[index];
  }
}
