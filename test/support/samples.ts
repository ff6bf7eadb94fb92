import { encode, VoxelWorld } from '../../src/index.ts';

/** A tower with a wall round it, in two colours. It spans 20 × 16 × 20 cells. */
export function castleWorld() {
  const world = new VoxelWorld();
  const [stone, roof] = ['#a8a29a', '#b5482f'].map((color) => world.addMaterial({ color }));
  for (let index = 0; index < 20 * 16 * 20; index++) {
    const [x, y, z] = [(index % 20) - 10, Math.floor(index / 400), (Math.floor(index / 20) % 20) - 10];
    const ring = Math.max(Math.abs(x + 0.5), Math.abs(z + 0.5));
    if (y === 0 || ring < 3 || (ring > 9 && y < 6) || (ring < 4 && y === 13)) world.set(x, y, z, y > 12 ? roof : stone);
  }
  return world;
}

export const castleVox = async () => (await encode(castleWorld(), 'castle.vox')).bytes;

/** A Radiance picture of 2 × 1 pixels: (1, 0.5, 0.25) and 4 times that. */
export const SKY_HDR = Buffer.from(
  '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\x20\x81\x80\x40\x20\x83',
  'latin1',
);

/** Each cell that is not empty, as "x,y,z" → index. */
export function cellsOf(world) {
  const cells = new Map();
  for (const [cx, cy, cz] of world.chunks()) {
    world.readChunk(cx, cy, cz).forEach((index, at) => {
      if (index > 0) cells.set(`${16 * cx + (at & 15)},${16 * cy + (at >> 8)},${16 * cz + ((at >> 4) & 15)}`, index);
    });
  }
  return cells;
}
