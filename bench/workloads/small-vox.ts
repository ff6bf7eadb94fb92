import { encode, VoxelWorld } from '../../src/index.ts';

const SIDE = 32;

/** A .vox file of 32³ cells with about 9,000 voxels in four colours: a mound whose shape depends on the seed. */
export async function smallVox(seed: number): Promise<Uint8Array> {
  const world = new VoxelWorld();
  const materials = ['#6b5d4f', '#8fa05a', '#b9b4a8', '#f4f1ea'].map((color) => world.addMaterial({ color }));
  for (let x = 0; x < SIDE; x++) {
    for (let z = 0; z < SIDE; z++) {
      const mound = 22 - Math.hypot(x - SIDE / 2, z - SIDE / 2);
      const height = mound + 4 * Math.sin(x * 0.4 + seed) * Math.cos(z * 0.3 + seed * 1.7);
      for (let y = 0; y < Math.max(height, 1); y++) world.set(x, y, z, materials[Math.min(3, Math.floor(y / 6))]);
    }
  }
  const { bytes } = await encode(world, 'mound.vox');
  world.dispose();
  return bytes;
}
