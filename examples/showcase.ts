// A voxel island in a golden ring, with a plume of blended balls rising from its peak. `npm start` renders this.
import { group, Scene, sphere, terrain, torus } from 'isolith';

const COLORS = ['#e63946', '#f77f00', '#ffd166', '#06d6a0', '#118ab2', '#9b5de5'];

const plume = Array.from({ length: 18 }, (_, index) =>
  sphere(5 + index * 0.6, { color: COLORS[Math.floor(index / 3)], blend: 8 })
    .translate([index * 1.7, index * 3.6, 0])
    .rotate([0, index * 40, 0]),
);

const gold = { color: '#ffc857', metalness: 1, roughness: 0.2 };

export default new Scene({
  camera: { position: [215, 135, 275], target: [0, 92, 0], fov: 36 },
  environment: { type: 'sky', time: 16.3, haze: 0.1 },
  objects: [
    group(plume, { position: [0, 106, 0], material: { roughness: 0.25 } }),
    torus(78, 3, { position: [0, 84, 0], rotation: [14, 0, -10], material: gold }),
    terrain({ seed: 7, size: [320, 128, 320], island: true, endless: true, viewDistance: 4000 }),
  ],
});
