// Another world as a brush. Its values at the centres of its cells are interpolated, where a voxel is half a cell deep.
import { getOrInsert } from '../../../base/collections.ts';
import { type Bounds, inflate, overlap, transformBounds } from '../../../math/bounds.ts';
import { cellSidesOf, compose, invert, parentFromNode, type Transform } from '../../../math/transform.ts';
import { perAxis, scale, splat, type Vec3, ZERO } from '../../../math/vector.ts';
import { cellsIn, forEachChunk, forEachRow, holdsCells } from '../../voxel/edit/region.ts';
import { CHUNK_CELLS, CHUNK_SIZE, chunksOf, partIn } from '../../voxel/storage/layout.ts';
import type { VoxelWorld } from '../../voxel/world.ts';
import { type BrushExtent, type BrushVisitor, type ChunkBrush, TILE_SIDE } from './chunk-brush.ts';
import { type Clay, isClay } from './clay.ts';
import { SampleWindow } from './window.ts';

export interface PlacedSource {
  readonly world: VoxelWorld;
  /** To the units of the world that is edited. */
  readonly targetFromObject: Transform;
}

let shared: SampleWindow | undefined;

export class WorldBrush implements ChunkBrush {
  readonly cells: Bounds;
  tile!: Bounds;
  /** Between the cells of the two worlds. */
  readonly #sourceFromTarget: Transform;
  readonly #source: VoxelWorld;
  /** The target's material for each of the source's, or 0 for one that is invisible. */
  readonly #indices = new Map([[0, 0]]);
  readonly #distances = new Float32Array(CHUNK_CELLS);
  readonly #window: SampleWindow;
  /** For the window's samples that are inside. */
  #materials = new Uint16Array(0);
  #chunk = ZERO;

  constructor(
    private readonly target: Clay,
    { world, targetFromObject }: PlacedSource,
    private readonly extent: BrushExtent,
  ) {
    const [from, to] = [world, target].map((one) => parentFromNode({ scale: isClay(one) ? one.cellSize : 1 }));
    this.#sourceFromTarget = compose(invert(compose(targetFromObject, from)), to);
    shared ??= new SampleWindow();
    this.#window = shared;
    this.#source = world;
    this.cells = extent.cells;
  }

  forEachChunk(visit: BrushVisitor, mayChange: (chunks: Bounds) => boolean): void {
    const reach = Math.max(this.extent.outerReach, this.extent.innerReach);
    // Each chunk of this smaller region stands for a tile.
    forEachChunk({ min: scale(this.cells.min, 1 / TILE_SIDE), max: scale(this.cells.max, 1 / TILE_SIDE) }, (place) => {
      const corner = (offset: number): Vec3 => perAxis((axis) => TILE_SIDE * CHUNK_SIZE * (place[axis] + offset));
      const core = overlap(this.cells, { min: corner(0), max: corner(1) });
      this.#window.moveTo(core, inflate(core, reach));
      const { box } = this.#window;
      const read = cellsIn(inflate(transformBounds(this.#sourceFromTarget, box), 1));
      this.tile = chunksOf(core);
      if (!holdsCells(read) || !this.#source.mayHaveCellsIn(read) || !mayChange(this.tile)) return;
      this.#resample(box);
      this.#window.redistance(reach);
      forEachChunk(core, (chunk) => {
        this.#chunk = chunk;
        if (this.#copyChunk() < this.extent.outerReach) visit(...chunk, false);
      });
    });
  }

  soleMaterial(): undefined {}

  sample(): Float32Array {
    return this.#distances;
  }

  materialAt(sample: number): number {
    const [x, y, z] = this.#chunk;
    const at = this.#window.indexOf(16 * x + (sample & 15), 16 * y + (sample >> 8), 16 * z + ((sample >> 4) & 15));
    return this.#materials[at] || this.#materials[this.#window.descend(at)] || 1;
  }

  /** Returns the least distance. */
  #copyChunk(): number {
    const [own, { distances }] = [this.#distances.fill(1e9), this.#window];
    let least = Infinity;
    forEachRow(partIn(this.#window.core, this.#chunk), (to, count, y, z) => {
      const from = this.#window.indexOf(16 * this.#chunk[0] + (to & 15), y, z);
      for (let x = 0; x < count; x++) {
        own[to + x] = distances[from + x];
        least = Math.min(least, distances[from + x]);
      }
    });
    return least;
  }

  #resample(box: Bounds): void {
    const [source, m, { clip }] = [this.#source, this.#sourceFromTarget, this.extent];
    const window = this.#window;
    const materials = new Uint16Array(window.distances.length);
    const cellsPerSourceCell = Math.max(1 / Math.max(...cellSidesOf(m)), isClay(source) ? 0 : 1);
    /** The source's distance and material at the corners of `base`. Each is read when it first has any weight. */
    const [values, indices] = [new Float64Array(8), new Uint16Array(8)];
    const base = [...splat(Number.NaN)];
    for (let y = box.min[1] + 0.5; y < box.max[1]; y++) {
      for (let z = box.min[2] + 0.5; z < box.max[2]; z++) {
        const beyond = Math.max(clip.min[1] - y, y - clip.max[1], clip.min[2] - z, z - clip.max[2]);
        let at = window.indexOf(box.min[0], y - 0.5, z - 0.5);
        for (let x = box.min[0] + 0.5; x < box.max[0]; x++, at++) {
          const u = m[0] * x + m[4] * y + m[8] * z + m[12] - 0.5;
          const v = m[1] * x + m[5] * y + m[9] * z + m[13] - 0.5;
          const w = m[2] * x + m[6] * y + m[10] * z + m[14] - 0.5;
          if (Math.floor(u) !== base[0] || Math.floor(v) !== base[1] || Math.floor(w) !== base[2]) {
            [base[0], base[1], base[2]] = [Math.floor(u), Math.floor(v), Math.floor(w)];
            values.fill(0);
          }
          let [sum, heaviest, index] = [0, 0, 0];
          for (let corner = 0; corner < 8; corner++) {
            const i = base[0] + (corner & 1);
            const j = base[1] + ((corner >> 1) & 1);
            const k = base[2] + (corner >> 2);
            const weight = (1 - Math.abs(u - i)) * (1 - Math.abs(v - j)) * (1 - Math.abs(w - k));
            if (weight < 1e-9) continue;
            if (values[corner] === 0) {
              indices[corner] = this.#indexFor(source.get(i, j, k));
              values[corner] = isClay(source) ? source.sampleAt(i, j, k) : indices[corner] ? -0.5 : 0.5;
            }
            sum += weight * values[corner];
            if (indices[corner] !== 0 && weight > heaviest) [heaviest, index] = [weight, indices[corner]];
          }
          const distance = Math.max(sum * cellsPerSourceCell, beyond, clip.min[0] - x, x - clip.max[0]);
          // What lies on the surface is inside, as it is of shapes.
          window.distances[at] = Math.fround(distance) || -1e-6;
          if (distance <= 0) materials[at] = index;
        }
      }
    }
    this.#materials = materials;
  }

  /** A cell is baked whole, so its material loses any shape of its own. */
  #indexFor(index: number): number {
    return getOrInsert(this.#indices, index, () => {
      const { boxes, quads, variants, fluid, invisible, ...look } = this.#source.material(index);
      return invisible ? 0 : this.target.addMaterial(look);
    });
  }
}
