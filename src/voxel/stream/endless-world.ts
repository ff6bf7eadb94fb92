import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { clamp, perAxis, type Vec3 } from '../../math/vector.ts';
import { cellHeightAt } from '../terrain/column.ts';
import { TerrainWorld } from '../terrain/terrain-world.ts';
import type { TileSource } from '../terrain/tile-source.ts';
import { type VoxelEdit, VoxelWorld } from '../world.ts';
import { LayeredStage } from './layered-stage.ts';
import { Offstage } from './offstage.ts';
import { SplicedEdit } from './spliced-edit.ts';
import { type Pace, TileTree } from './tile-tree.ts';

/** The time that one `follow` may spend on storing tiles. */
const FRAME_MILLISECONDS = 3;
/** Keeps a camera that wavers on a boundary from swapping the same tiles back and forth. */
const FOLLOW_SLACK = 1.1;
const FARTHEST_FOCUS = LIMITS.voxelCoordinate - 8 * LIMITS.viewDistance;

/**
 * Terrain without end. Its own store holds the full-detail tiles near the focus, and its other layers the rest of the
 * view. Reads and edits are right everywhere: land that is not held is generated on the spot.
 */
export class EndlessWorld extends TerrainWorld {
  readonly #stage = new LayeredStage(this, this.edited);
  readonly #offstage = new Offstage(this.source);
  readonly #listeners = new Set<() => void>();
  readonly #announce = (): void => {
    for (const listener of [...this.#listeners]) listener();
  };
  readonly #tree = new TileTree(this.source, this.#stage, this.#announce);
  /** Chunks outside the full-detail tiles that were let in to be edited. They leave before the next frame. */
  readonly #guests = new Map<string, Vec3>();
  readonly #openEdits: SplicedEdit[] = [];
  #settling?: Promise<void>;
  /** The last tile that was found to be held, since reads come in runs. */
  #heldTile?: { x: number; z: number };

  constructor(source: TileSource) {
    super(source);
    for (let level = 1; level <= this.#tree.topLevel; level++) {
      const world = new VoxelWorld();
      const copyMaterial = (index: number): void => world.palette.set(index, this.materials.get(index));
      for (const index of this.materials.keys()) copyMaterial(index);
      this.palette.watchers.add(copyMaterial);
      this.layers.push({ world, scale: [2 ** level, cellHeightAt(level), 2 ** level] });
    }
    this.onChange((chunk) => {
      if (chunk) for (const edit of this.#openEdits) edit.touch(chunk);
    });
  }

  override get bytes(): number {
    return this.layers.slice(1).reduce((sum, { world }) => sum + world.bytes, super.bytes + this.#offstage.world.bytes);
  }

  override follow(focus: Vec3): boolean {
    if (this.#settling) return false;
    const isComplete = this.#advance(focus, { slack: FOLLOW_SLACK, deadline: performance.now() + FRAME_MILLISECONDS });
    if (!isComplete && !this.#tree.isExpecting && this.#listeners.size > 0) setTimeout(this.#announce);
    return isComplete;
  }

  override async settle(focus: Vec3): Promise<void> {
    while (this.#settling) await this.#settling.catch(() => {});
    this.#settling = this.#complete(focus).finally(() => {
      this.#settling = undefined;
      this.#announce();
    });
    await this.#settling;
  }

  override onArrival(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  override get(x: number, y: number, z: number): number {
    const index = super.get(x, y, z);
    if (this.#holds(x >> 4, z >> 4)) return index;
    const edited = this.edited.get(x >> 4, y >> 4, z >> 4);
    if (edited) return this.cells.chunks.materialAt(edited.chunk, x, y, z);
    return this.#offstage.holding(x >> 4, y >> 4, z >> 4).get(x, y, z);
  }

  override readChunk(cx: number, cy: number, cz: number, out?: Uint16Array): Uint16Array {
    const cells = super.readChunk(cx, cy, cz, out);
    if (this.#holds(cx, cz)) return cells;
    const edited = this.edited.get(cx, cy, cz);
    if (edited) this.cells.chunks.decode(edited.chunk, cells);
    else this.#offstage.holding(cx, cy, cz).readChunk(cx, cy, cz, cells);
    return cells;
  }

  override uniformChunk(cx: number, cy: number, cz: number): number | undefined {
    const index = super.uniformChunk(cx, cy, cz);
    if (this.#holds(cx, cz)) return index;
    const edited = this.edited.get(cx, cy, cz);
    if (edited) return this.cells.chunks.uniformMaterial(edited.chunk);
    return this.#offstage.holding(cx, cy, cz).uniformChunk(cx, cy, cz);
  }

  override set(x: number, y: number, z: number, index: number): void {
    if (this.get(x, y, z) === index) return;
    this.#admit([x >> 4, y >> 4, z >> 4]);
    super.set(x, y, z, index);
  }

  override writeChunk(cx: number, cy: number, cz: number, cells: Uint16Array): void {
    this.#admit([cx, cy, cz]);
    super.writeChunk(cx, cy, cz, cells);
  }

  override fillChunk(cx: number, cy: number, cz: number, index: number): void {
    this.#admit([cx, cy, cz]);
    super.fillChunk(cx, cy, cz, index);
  }

  override copyChunk(cx: number, cy: number, cz: number, from: Vec3): void {
    this.writeChunk(cx, cy, cz, this.readChunk(...from));
  }

  override beginEdit(): void {
    super.beginEdit();
    this.#openEdits.push(new SplicedEdit((at) => this.#admit(at)));
  }

  override endEdit(): VoxelEdit {
    const last = super.endEdit();
    const edit = this.#openEdits.pop() as SplicedEdit;
    edit.append(last);
    return edit;
  }

  override dispose(): void {
    super.dispose();
    for (const { world } of this.layers.slice(1)) world.dispose();
    this.#offstage.clear();
    this.#tree.clear();
    this.#guests.clear();
    this.#openEdits.length = 0;
    this.#heldTile = undefined;
  }

  override generating<Result>(work: () => Result): Result {
    for (const edit of this.#openEdits.toReversed()) edit.append(super.endEdit());
    try {
      return super.generating(work);
    } finally {
      for (const _ of this.#openEdits) super.beginEdit();
    }
  }

  /** Restoring generates nothing, however far apart the edits are. */
  protected override restoreChunk(at: Vec3, cells: Uint16Array): void {
    const chunk = this.cells.chunks.encode(cells);
    this.edited.record(...at, undefined, chunk);
    this.cells.chunks.release(chunk);
  }

  async #complete(focus: Vec3): Promise<void> {
    while (!this.#advance(focus, { slack: 1, deadline: Infinity })) {
      if (!this.#tree.isExpecting) continue;
      await new Promise<void>((resolve) => {
        const stop = this.onArrival(() => resolve(stop()));
      });
    }
  }

  #advance(focus: Vec3, pace: Pace): boolean {
    if (!focus.every(Number.isFinite)) throw new IsolithError(`Terrain cannot follow the point (${focus.join(', ')}).`);
    this.#heldTile = undefined;
    return this.generating(() => {
      for (const at of this.#guests.values()) {
        const leaf = this.#tree.leafAt(at[0] >> 2, at[2] >> 2);
        if (leaf) this.#stage.coarsen(leaf.level, at, this.cells.map.get(...at));
        this.cells.put(...at, 0);
      }
      this.#guests.clear();
      return this.#tree.advance(
        perAxis((axis) => clamp(focus[axis], -FARTHEST_FOCUS, FARTHEST_FOCUS)),
        pace,
      );
    });
  }

  /** Whether a column of chunks is in a full-detail tile. */
  #holds(cx: number, cz: number): boolean {
    if (this.#heldTile?.x === cx >> 2 && this.#heldTile.z === cz >> 2) return true;
    const leaf = this.#tree.leafAt(cx >> 2, cz >> 2);
    if (leaf?.level !== 0) return false;
    this.#heldTile = leaf;
    return true;
  }

  #admit(at: Vec3): void {
    if (this.#holds(at[0], at[2]) || this.#guests.has(at.join())) return;
    const chunk = this.cells.chunks.encode(this.readChunk(...at));
    this.generating(() => this.cells.put(...at, chunk));
    this.#guests.set(at.join(), at);
  }
}
