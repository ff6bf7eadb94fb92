// A frame's pictures are tiles of one texture, since a browser pays for each canvas that it hands from WebGPU to WebGL.
import type { Vec2 } from '../math/vector.ts';
import { TILE } from './handover.ts';

export interface Atlas {
  readonly tileSize: Vec2;
  /** Tiles fill it row by row. */
  readonly columns: number;
  readonly size: Vec2;
}

/** The layout with the shortest longer side, for a frame that this many shadow maps fall on. */
export function atlasOf(tileSize: Vec2, lights: number): Atlas {
  const tiles = TILE.UNLIT + lights;
  const layouts = Array.from({ length: tiles }, (_, index): Atlas => {
    const columns = index + 1;
    return { tileSize, columns, size: [columns * tileSize[0], Math.ceil(tiles / columns) * tileSize[1]] };
  });
  return layouts.reduce((best, next) => (Math.max(...next.size) < Math.max(...best.size) ? next : best));
}

/** A frame's size, shrunk if a side of its atlas would be too long. */
export function fittingAtlas([width, height]: Vec2, lights: number, longestSide: number): Vec2 {
  const factor = Math.min(longestSide / Math.max(...atlasOf([width, height], lights).size), 1);
  return [Math.max(Math.floor(width * factor), 1), Math.max(Math.floor(height * factor), 1)];
}
