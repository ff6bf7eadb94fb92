// 15,625,000 cubes, one every 8 cells in each direction. Each can be edited: equal chunks are stored once until they differ.
import { Scene, VoxelWorld } from 'isolith';

const CHUNKS = 125;

const world = new VoxelWorld();
const coral = world.addMaterial({ color: '#ef8354' });
for (const x of [0, 8]) for (const y of [0, 8]) for (const z of [0, 8]) world.set(x, y, z, coral);
for (let y = 0; y < CHUNKS; y++) {
  for (let z = 0; z < CHUNKS; z++) for (let x = 0; x < CHUNKS; x++) world.copyChunk(x, y, z, [0, 0, 0]);
}

export default new Scene({
  camera: { position: [1004.5, 1900.5, 1004.5], target: [1100, 1880, 1180], fov: 70 },
  objects: [world],
});
