// A voxel island under a golden ring, with blended balls rising through it. `npm start` renders this.
import { group, Scene, sphere, terrain, torus } from 'isolith';

const COLORS = ['#e63946', '#f4a261', '#ffd166', '#06d6a0', '#118ab2', '#9b5de5'];

const plume = Array.from({ length: 18 }, (_, index) =>
  sphere(13 - index * 0.5, { color: COLORS[Math.floor(index / 3)], blend: 9 })
    .translate([6 + index * 1.3, index * 5, 0])
    .rotate([0, index * 42, 0]),
);

export default new Scene({
  camera: { position: [210, 150, 270], target: [0, 70, 0], fov: 36 },
  environment: { type: 'sky', time: 16.3 },
  objects: [
    group(plume, { position: [0, 75, 0], material: { roughness: 0.25 } }),
    torus(58, 3, { position: [0, 112, 0], rotation: [14, 0, -12] }).material({
      color: '#ffc857',
      metalness: 1,
      roughness: 0.2,
    }),
    terrain({ seed: 7, size: [320, 128, 320], island: true }),
  ],
});
