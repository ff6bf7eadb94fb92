// 15,625,000 cubes, one every 8 cells in each direction. Each can be edited: equal chunks are stored once until they differ.
import { Scene, VoxelWorld } from 'isolith';

/** Along each side. A chunk is 16³ cells, and so holds 8 cubes. */
const CHUNKS = 125;
const COLORS = ['#ffe08a', '#ffb347', '#ff7f50', '#f2506e', '#c93c8d', '#8e3aa8', '#5a3aa5', '#33307f', '#1d2053'];

const world = new VoxelWorld();
const materials = COLORS.map((color) => world.addMaterial({ color, roughness: 0.35 }));
const firstOfColor: [number, number, number][] = [];

for (let y = 0; y < CHUNKS; y++) {
  for (let z = 0; z < CHUNKS; z++) {
    for (let x = 0; x < CHUNKS; x++) {
      // Colours cool with distance from the corner where the camera stands.
      const ring = Math.min(
        Math.floor(2.5 * Math.log(Math.max(1, Math.hypot(x, CHUNKS - 1 - y, z)))),
        COLORS.length - 1,
      );
      if (firstOfColor[ring]) {
        world.copyChunk(x, y, z, firstOfColor[ring]);
        continue;
      }
      for (let cube = 0; cube < 8; cube++) {
        world.set(16 * x + 8 * (cube & 1), 16 * y + 4 * (cube & 2), 16 * z + 2 * (cube & 4), materials[ring]);
      }
      firstOfColor[ring] = [x, y, z];
    }
  }
}

export default new Scene({
  camera: { position: [2.6, 1989.4, 3.9], target: [92, 1928, 100], fov: 46 },
  environment: { type: 'gradient', top: '#ffffff', horizon: '#dfe6f5', bottom: '#b9c4e0' },
  lights: [{ type: 'sun', direction: [-1, 1.3, 0.2] }],
  film: { background: '#0d1022', ground: false },
  objects: [world],
});
