// Packs tiles into an atlas on shelves, tallest first.
import { IsolithError } from '../../base/errors.ts';

/** The largest image that nearly every GPU takes. */
const MOST_SIDE = 8192;
/** Texels around a tile that repeat its rim. With tiles of 16, the first five mip levels then keep tiles apart. */
const GUTTER = 8;

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Tile extends Size {
  readonly left: number;
  readonly top: number;
  readonly gutter: number;
}

export interface Layout extends Size {
  readonly tiles: readonly Tile[];
  /** Whether tiles had to shrink. */
  readonly isReduced: boolean;
}

const powerOfTwoFrom = (value: number): number => 2 ** Math.ceil(Math.log2(value));

function shelve(sizes: readonly Size[]): Omit<Layout, 'isReduced'> {
  // A tile of one texel has the same coordinates everywhere, so it is never sampled from a coarse level.
  const cells = sizes.map(({ width, height }, place) => ({
    width,
    height,
    place,
    gutter: width * height > 1 ? GUTTER : 1,
  }));
  const outer = (cell: (typeof cells)[0], side: keyof Size): number => cell[side] + 2 * cell.gutter;
  const area = cells.reduce((sum, cell) => sum + outer(cell, 'width') * outer(cell, 'height'), 0);
  const width = powerOfTwoFrom(cells.reduce((most, cell) => Math.max(most, outer(cell, 'width')), Math.sqrt(area)));
  const tiles: Tile[] = [];
  let [x, y, bottom] = [0, 0, 0];
  for (const cell of cells.sort((a, b) => b.height - a.height || b.width - a.width)) {
    if (x + outer(cell, 'width') > width) [x, y] = [0, bottom];
    tiles[cell.place] = { ...cell, left: x + cell.gutter, top: y + cell.gutter };
    [x, bottom] = [x + outer(cell, 'width'), Math.max(bottom, y + outer(cell, 'height'))];
  }
  return { width, height: powerOfTwoFrom(bottom), tiles };
}

/** A lone tile is the whole atlas, and so can repeat. Otherwise the largest tiles are halved until all fit. */
export function layOutTiles(sizes: readonly Size[]): Layout {
  if (sizes.length === 1)
    return { ...sizes[0], tiles: [{ ...sizes[0], left: 0, top: 0, gutter: 0 }], isReduced: false };
  const largest = sizes.reduce((most, { width, height }) => Math.max(most, width, height), 1);
  for (let most = powerOfTwoFrom(largest); most >= 1; most /= 2) {
    const layout = shelve(
      sizes.map(({ width, height }) => ({ width: Math.min(width, most), height: Math.min(height, most) })),
    );
    if (Math.max(layout.width, layout.height) <= MOST_SIDE) return { ...layout, isReduced: most < largest };
  }
  throw new IsolithError('The scene has more textures than an atlas holds.', {
    code: 'TOO_LARGE_TO_WRITE',
    advice: 'Give bounds.',
  });
}
