import { clearTile, putTile, type TileAddress } from '../terrain/tile.ts';
import type { TileSource } from '../terrain/tile-source.ts';
import { VoxelWorld } from '../world.ts';

const MOST_TILES = 48;

/** Full-detail land away from the camera, generated at once when it is read. The tiles read last are kept. */
export class Offstage {
  readonly world = new VoxelWorld();
  /** In order of last use. */
  readonly #tiles = new Map<string, TileAddress>();
  #latest?: TileAddress;

  constructor(private readonly source: TileSource) {}

  /** A world that holds this chunk as it is generated. */
  holding(cx: number, cy: number, cz: number): VoxelWorld {
    const height = this.source.settings.size[1];
    const [x, z] = [cx >> 2, cz >> 2];
    if (cy < 0 || 16 * cy >= height || (this.#latest?.x === x && this.#latest.z === z)) return this.world;
    const tile = { level: 0, x, z };
    if (!this.#tiles.delete(`${x},${z}`)) putTile(this.world, this.source.makeNow(tile));
    this.#tiles.set(`${x},${z}`, tile);
    this.#latest = tile;
    if (this.#tiles.size > MOST_TILES) {
      const [[key, oldest]] = this.#tiles;
      clearTile(this.world, oldest, height);
      this.#tiles.delete(key);
    }
    return this.world;
  }

  clear(): void {
    this.world.dispose();
    this.#tiles.clear();
    this.#latest = undefined;
  }
}
