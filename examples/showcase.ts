// Balloons and clouds made of shapes, over a valley made of voxels. `npm start` renders this.
import { box, cylinder, group, type Model, Scene, sphere, terrain, torus } from 'isolith';

/** Each gore is a ball that blends into a small one at the mouth. The gores take the colours in turn. */
function balloon(colors: string[]): Model {
  const gore = sphere(7.6, { position: [2.8, 19, 0] }).union(sphere(1.4, { position: [1, 8, 0] }), { blend: 9 });
  const gores = Array.from({ length: 12 }, (_, index) =>
    gore.color(colors[index % colors.length]).rotate([0, 30 * index, 0]),
  );
  const ropes = cylinder(0.08, 5).rotate([0, 0, -10]).translate([1.6, 4.6, 0]).modify({ type: 'radial', count: 4 });
  const basket = box([2.4, 2, 2.4], { round: 0.3, position: [0, 1.3, 0] });
  const rigging = group([ropes, basket, torus(2, 0.35, { position: [0, 7, 0] })], { color: '#6b4423' });
  return group([...gores, rigging], { material: { roughness: 0.4 } });
}

const cloud = group(
  [7, 12, 17, 12, 13, 7].map((radius, index) =>
    sphere(radius, { position: [14 * index, radius / 2, 7 * (index % 2)], blend: 4 }),
  ),
  { material: { color: '#ffffff', roughness: 1, emission: 0.2 } },
).subtract(box([200, 20, 60], { position: [0, -10, 0] }), { blend: 4 });

export default new Scene({
  camera: { position: [165, 104, 200], target: [-60, 70, -150], fov: 42 },
  environment: { type: 'sky', haze: 0.1, intensity: 0.8 },
  lights: [{ type: 'sun', direction: [-0.7, 0.5, 0.9], intensity: 3.5 }],
  objects: [
    balloon(['#e63946', '#f77f00', '#ffd166', '#fff4e0']).scale(1.5).translate([145, 84, 108]),
    balloon(['#118ab2', '#fff4e0']).scale(1.5).translate([30, 86, 104]),
    balloon(['#9b5de5', '#f15bb5', '#ffd166']).scale(1.4).translate([-8, 121, -52]),
    cloud.scale(1.7).rotate([0, 35, 0]).translate([-420, 215, -250]),
    cloud.scale(1.3).rotate([0, 215, 0]).translate([-185, 232, -470]),
    terrain({ seed: 1, size: [1024, 160, 1024], trees: 0.55 }),
  ],
});
