// A world that is too large to hold. Loading reads its regions' headers and a sample of its chunks, and each picture then
// reads the tiles that its camera needs.
import { setLru } from '../../../base/collections.ts';
import { LIMITS } from '../../../base/limits.ts';
import { type SceneDocument, voxelDocument } from '../../../document/model/document.ts';
import type { ReadingControl } from '../../../geometry/kind/geometry.ts';
import { keyOf } from '../../../geometry/voxel/stream/lod-selection.ts';
import { StreamedWorld, type TileReader } from '../../../geometry/voxel/stream/streamed-world.ts';
import type { TerrainLayer } from '../../../geometry/voxel/terrain/terrain-world.ts';
import type { TileAddress } from '../../../geometry/voxel/terrain/tile.ts';
import type { VoxelWorld } from '../../../geometry/voxel/world.ts';
import { ALL_SPACE, type Bounds, centreOf, EMPTY_BOUNDS, overlap, unite } from '../../../math/bounds.ts';
import type { Vec2 } from '../../../math/vector.ts';
import { ChunkCanvas } from '../../cells/chunk-canvas.ts';
import { cropWorld } from '../../cells/crop.ts';
import type { Files, ReadRequest } from '../../common/format.ts';
import { StateTable } from '../blocks/block-state.ts';
import { giveLooks, openStyle, type Style } from '../build/read-blocks.ts';
import { surfaceLevelOf } from '../build/surface-level.ts';
import { BATCH_CHUNKS } from './batches.ts';
import { decodeAll } from './decoder.ts';
import { LodPainter } from './paint-lods.ts';
import samplePillars, { type Pillars } from './pillars.task.ts';
import { RegionIndex } from './region-index.ts';
import { Faults, storeChunks } from './store.ts';

const FORMAT = 'Minecraft world';
/** What tells the heights of the land. */
const SAMPLE = { chunks: 256, regions: 32 };
/** The overworld's heights. A data pack's may be greater, by what the sample shows and some more. */
const HEIGHTS = { bottom: -64, top: 320, spare: 64 };
/** Half the side of the crop that a refusal suggests. */
const CROP_REACH = 256;

const withHeights = ({ min, max }: Bounds, bottom: number, top: number): Bounds => ({
  min: [min[0], bottom, min[2]],
  max: [max[0], top, max[2]],
});

/** The chunks that hold the middles of a tile's cells, in Morton order, which keeps those of a region together. */
function placesOf({ level, x, z }: TileAddress): Vec2[] {
  const [side, step] = [2 ** level, 2 ** Math.max(level - 4, 0)];
  const evenBits = (code: number): number => (code & 1) | ((code >> 1) & 2) | ((code >> 2) & 4) | ((code >> 3) & 8);
  const along = (first: number, code: number): number => first * side + step * evenBits(code) + (step >> 1);
  return Array.from({ length: (side / step) ** 2 }, (_, code) => [along(x, code), along(z, code >> 1)]);
}

class AnvilTiles implements TileReader {
  bounds = EMPTY_BOUNDS;
  parts: readonly Bounds[] = [];
  surfaceLevel: number | undefined;
  /** The coarse tiles that were used last, which the next frame mostly uses again. */
  readonly #pillars = new Map<string, Pillars>();
  readonly #warned = new Set<string>();

  constructor(
    private readonly request: ReadRequest,
    private readonly style: Style,
    private readonly index: RegionIndex,
    private readonly faults: Faults,
  ) {}

  get roots(): TileAddress[] {
    return this.index.roots;
  }

  get refusal(): TileReader['refusal'] {
    const { min, max } = this.bounds;
    const fromOrigin = (part: Bounds): number => Math.hypot(centreOf(part)[0], centreOf(part)[2]);
    const [x, , z] = centreOf(this.parts.reduce((a, b) => (fromOrigin(b) < fromOrigin(a) ? b : a))).map(Math.round);
    const crop = [x - CROP_REACH, min[1], z - CROP_REACH, x + CROP_REACH, max[1], z + CROP_REACH];
    const [count, limit] = [this.index.chunkCount, LIMITS.wholeWorldChunks].map((value) => value.toLocaleString('en'));
    const extent = `from x = ${min[0]} to ${max[0]} and from z = ${min[2]} to ${max[2]}`;
    const { stream } = this.request.options;
    return {
      why: stream ? 'streamed' : 'too large',
      facts: `It has ${count} chunks, ${extent}, and up to ${limit} can be loaded whole.`,
      advice: stream ? 'Leave out "stream" for that.' : `Crop it, as with --crop=${crop}.`,
    };
  }

  holds(tile: TileAddress): boolean {
    return this.index.holds(tile);
  }

  /** Finds the heights that framing needs. */
  async survey(): Promise<void> {
    const { index, faults, request } = this;
    const { crop = ALL_SPACE } = request.options;
    const [canvas, table] = [new ChunkCanvas(crop), new StateTable()];
    const { world } = canvas;
    try {
      const batches = this.#batches(index.sample(SAMPLE.chunks, SAMPLE.regions));
      await storeChunks(batches, { canvas, table, faults }, { signal: request.signal, warn: this.#warn });
      if (world.count === 0) faults.checkNone();
      for (const [number, name] of table.states.entries()) if (number > 0) world.setMaterial(number, { name });
      const [{ min, max }, level] = [world.bounds(), surfaceLevelOf(world)];
      const [low, high] = world.count > 0 ? [min[1], max[1]] : [HEIGHTS.bottom, HEIGHTS.top];
      const bottom = level === undefined ? Math.min(HEIGHTS.bottom, low) : low;
      const whole = withHeights(index.boxes.reduce(unite), bottom, Math.max(HEIGHTS.top, high + HEIGHTS.spare));
      this.bounds = overlap(whole, crop);
      this.parts = index.boxes.map((box) => overlap(withHeights(box, low, high), crop));
      this.surfaceLevel = crop.min[1] <= low && crop.max[1] > high ? level : undefined;
      faults.report(this.#warn);
    } finally {
      world.dispose();
      index.rest();
    }
  }

  async read(tiles: readonly TileAddress[], control: ReadingControl): Promise<TerrainLayer[]> {
    const { faults } = this;
    const request = { ...this.request, signal: undefined, warn: this.#warn };
    const { crop } = request.options;
    const [canvas, table] = [new ChunkCanvas(crop), new StateTable()];
    const { world } = canvas;
    let painter: LodPainter | undefined;
    try {
      const coarse = await this.#pillarsOf(
        tiles.filter(({ level }) => level > 0),
        control,
      );
      const near = this.#batches(tiles.filter(({ level }) => level === 0).flatMap(placesOf), control.signal);
      const painted = await storeChunks(near, { canvas, table, faults }, request);
      if (crop) cropWorld(world, crop);
      for (const { states } of coarse.values()) for (const state of states) table.numberOf(state);
      // Coarse tiles bring their own biomes.
      const biomes = painted.biomes ?? (() => undefined);
      const held = new Set(tiles.map(keyOf));
      await giveLooks(
        request,
        this.style,
        { world, table, ...painted, biomes },
        {
          holdsColumn: (x, z) => held.has(keyOf({ level: 0, x, z })),
          paint(surroundings) {
            painter = new LodPainter(world, table, surroundings, crop);
            for (const [tile, pillars] of coarse) painter.paint(tile, pillars);
          },
        },
      );
      faults.report(this.#warn);
      return [{ world, scale: [1, 1, 1] }, ...(painter?.layers() ?? [])];
    } catch (error) {
      for (const part of [world, painter]) part?.dispose();
      throw error;
    } finally {
      this.index.rest();
    }
  }

  dispose(): void {
    this.#pillars.clear();
  }

  /** Each frame of an animation would say the same. */
  readonly #warn = (message: string): void => {
    if (!this.#warned.has(message)) this.request.warn(message);
    this.#warned.add(message);
  };

  async *#batches(places: readonly Vec2[], signal?: AbortSignal) {
    for (let first = 0; first < places.length && !signal?.aborted; first += BATCH_CHUNKS) {
      const chunks = await this.index.chunksAt(places.slice(first, first + BATCH_CHUNKS), this.faults.add);
      yield { chunks, isPlaced: true };
    }
  }

  async #pillarsOf(
    tiles: readonly TileAddress[],
    { signal, onProgress }: ReadingControl,
  ): Promise<Map<TileAddress, Pillars>> {
    const { index, faults } = this;
    const found = new Map<TileAddress, Pillars>();
    const keep = (tile: TileAddress, pillars: Pillars): void => {
      found.set(tile, setLru(this.#pillars, keyOf(tile), pillars, LIMITS.viewTiles));
    };
    for (const tile of tiles) {
      const known = this.#pillars.get(keyOf(tile));
      if (known) keep(tile, known);
    }
    const missing = tiles.filter((tile) => !found.has(tile));
    async function* batches() {
      for (const tile of missing) {
        if (signal?.aborted) return;
        yield { chunks: await index.chunksAt(placesOf(tile), faults.add), cellWidth: 2 ** tile.level };
      }
    }
    const chunksIn = ({ level }: TileAddress): number => 4 ** Math.min(level, 4);
    const total = missing.reduce((sum, tile) => sum + chunksIn(tile), 0);
    let [done, chunksDone] = [0, 0];
    for await (const pillars of decodeAll(batches(), samplePillars, () => import('./pillars.task.ts?task'))) {
      faults.addChunks(pillars.faults);
      chunksDone += chunksIn(missing[done]);
      keep(missing[done++], pillars);
      onProgress?.(chunksDone / total);
    }
    // In the tiles' order, so that materials get the same numbers whatever was kept.
    return new Map(tiles.filter((tile) => found.has(tile)).map((tile) => [tile, found.get(tile) as Pillars]));
  }
}

/** Undefined if the world is to be loaded whole. */
export async function streamIfLarge(
  request: ReadRequest,
  files: Files,
  paths: readonly string[],
): Promise<SceneDocument | undefined> {
  const faults = new Faults();
  const index = await RegionIndex.read(request, files, paths, faults.add);
  if (index.chunkCount <= (request.options.stream ? 0 : LIMITS.wholeWorldChunks)) return undefined;
  const tiles = new AnvilTiles(request, await openStyle(request), index, faults);
  await tiles.survey();
  const world: VoxelWorld = new StreamedWorld(tiles);
  world.sourceFile = { format: FORMAT, extras: () => [], surfaceLevel: () => tiles.surfaceLevel };
  return voxelDocument(world);
}
