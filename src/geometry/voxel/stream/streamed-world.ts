import { IsolithError } from '../../../base/errors.ts';
import type { Bounds } from '../../../math/bounds.ts';
import type { Transform } from '../../../math/transform.ts';
import type { ReadingControl, View } from '../../kind/geometry.ts';
import type { TerrainLayer } from '../terrain/terrain-world.ts';
import type { TileAddress } from '../terrain/tile.ts';
import { VoxelWorld } from '../world.ts';
import { keyOf, selectTiles, type TileLayout } from './lod-selection.ts';

/** Where a streamed world's cells come from. */
export interface TileReader extends TileLayout {
  /** Boxes that together hold about all of the cells, for framing. */
  readonly parts: readonly Bounds[];
  /** What the world "is" that keeps it streamed, and sentences on its size and on how to load it whole. */
  readonly refusal: { readonly why: string; readonly facts: string; readonly advice: string };
  /** A new world for each level among the tiles. */
  read(tiles: readonly TileAddress[], control: ReadingControl): Promise<TerrainLayer[]>;
  dispose(): void;
}

/** What one camera needs of a streamed world. */
export interface WorldView {
  /** Equal for the same tiles. */
  readonly key: string;
  readonly isComplete: boolean;
  readonly layers: readonly TerrainLayer[];
}

/**
 * A world that is too large to hold, and stays in its files. It has no cells of its own: each still picture reads a view
 * of it, and all else that needs cells is refused.
 */
export class StreamedWorld extends VoxelWorld {
  /** @internal */
  readonly isStreamed = true;
  readonly #views = new Set<WorldView>();

  constructor(private readonly reader: TileReader) {
    super();
  }

  /** @internal */
  get parts(): readonly Bounds[] {
    return this.reader.parts;
  }

  /** @internal `what` follows "cannot", as in "be written". */
  refuse(what: string): never {
    const { why, facts, advice } = this.reader.refusal;
    throw new IsolithError(`The world is ${why}, so it cannot ${what}, only be rendered to still pictures. ${facts}`, {
      code: 'STREAMED_WORLD',
      advice,
    });
  }

  /** @internal Returns `previous` if that has the same tiles, and otherwise releases it first. */
  async viewFor(
    view: View,
    placements: readonly Transform[],
    previous?: WorldView,
    control: ReadingControl = {},
  ): Promise<WorldView> {
    const { signal } = control;
    const tiles = selectTiles(this.reader, view, placements);
    const key = tiles.map(keyOf).join();
    if (previous?.key === key && this.#views.has(previous) && (previous.isComplete || signal?.aborted)) return previous;
    if (previous) this.release(previous);
    const fresh = { key, layers: await this.reader.read(tiles, control), isComplete: !signal?.aborted };
    this.#views.add(fresh);
    return fresh;
  }

  /** @internal */
  release(view: WorldView): void {
    if (this.#views.delete(view)) for (const { world } of view.layers) world.dispose();
  }

  override get bytes(): number {
    return [...this.#views].flatMap(({ layers }) => layers).reduce((sum, { world }) => sum + world.bytes, 0);
  }

  /** From the files' headers, and as high as cells might be. */
  override bounds(): Bounds {
    return this.reader.bounds;
  }

  override dispose(): void {
    super.dispose();
    for (const view of this.#views) this.release(view);
    this.reader.dispose();
  }

  override get count(): never {
    return this.refuse('be counted');
  }

  override raycast(): never {
    return this.refuse('be queried');
  }

  override chunks(): never {
    return this.storeOf();
  }

  /** @internal */
  override requireVoxels(): never {
    return this.storeOf();
  }

  /** @internal */
  override visitChunks(): never {
    return this.storeOf();
  }

  /** @internal */
  override mayHaveCellsIn(): never {
    return this.storeOf();
  }

  /** @internal */
  override storeOf(): never {
    return this.refuse('give its cells');
  }

  override set(): never {
    return this.admit();
  }

  override setMaterial(): never {
    return this.admit();
  }

  override addMaterial(): never {
    return this.admit();
  }

  protected override admit(): never {
    return this.refuse('be edited');
  }
}
