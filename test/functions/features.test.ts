import { expect, test } from 'vitest';
import { hostDevice } from '../../src/device/cpu/host-device.ts';
import { custom, encode, fill, Scene, VoxelWorld } from '../../src/index.ts';
import { meshShapes } from '../../src/mesh/isosurface/mesh-shapes.ts';
import { load } from '../../src/node/load.ts';
import { castRays } from '../sdf/probe.ts';

const open = (objects, options?) => load(new TextEncoder().encode(JSON.stringify({ objects }, null, 1)), options);
const sides = ({ min, max }) => [...min, ...max].map((side) => Number(side.toFixed(2)));

const BALL = { type: 'custom', formula: 'x*x + y*y + z*z - (r + time)^2', parameters: { r: 1.5 } };

test('a formula needs no bounds and no lipschitz, and follows its numbers and the time with nothing compiled', async () => {
  const scene = await open([BALL]);
  expect(sides(scene.bounds())).toEqual([-1.5, -1.5, -1.5, 1.5, 1.5, 1.5]);
  expect(scene.raycast([3, 4, 0], [-0.6, -0.8, 0]).distance).toBeCloseTo(3.5, 3);
  expect(scene.closestPoint([0.3, 0.4, 0]).distance).toBeCloseTo(-1, 3);
  for (const height of [-0.01, -0.003, 0.0005, 0.002, 0.004, 0.01]) {
    expect(scene.distance([0, 0.6, 0.8].map((part) => part * (1.5 + height))) / height).toBeCloseTo(1, 1);
  }
  const { compilations } = hostDevice();
  scene.update(scene.objects[0], { parameters: { r: 4 } });
  scene.time = 2;
  expect(scene.raycast([0, 9, 0], [0, -1, 0]).distance).toBeCloseTo(3, 3);
  scene.update(scene.objects[0], { time: -3 });
  expect(scene.raycast([0, 9, 0], [0, -1, 0]).distance).toBeCloseTo(8, 3);
  expect(hostDevice().compilations).toBe(compilations);
});

test('a bound far below the slope does not hang an export or spoil it', async () => {
  const scene = await open([{ ...BALL, parameters: { r: 1000 }, scale: 0.001, lipschitz: 1 }]);
  const { report } = await encode(scene, 'ball.stl', { resolution: 32 });
  expect(report.volume / ((4 / 3) * Math.PI)).toBeCloseTo(1, 1);
});

test('an endless formula is refused unless something cuts it off, and endless code keeps its cube', async () => {
  const waves = { type: 'custom', formula: 'y - sin(x)' };
  await expect(open([waves])).rejects.toThrow(/objects\[0\].formula: the solid is endless.*bounds/);
  expect(sides((await open([waves, { type: 'sphere', radius: 3, op: 'intersect' }])).bounds())).toEqual([
    -3, -3, -3, 3, 3, 3,
  ]);
  const warnings = [];
  const ground = { type: 'custom', code: 'fn sdf(p: vec3f) -> f32 { return p.y; }' };
  const old = await open([ground], { onWarning: (message) => warnings.push(message) });
  expect(sides(old.bounds())).toEqual([-1, -1, -1, 1, 1, 1]);
  expect(warnings).toEqual([expect.stringMatching(/endless.*cube of side 2/)]);
});

test('mistakes get their place', async () => {
  await expect(open([{ ...BALL, formula: 'x*x +\n  y*y - q' }])).rejects.toThrow(/:5:\d+: .*line 2, column 9 .*"q"/);
  await expect(open([{ ...BALL, code: '' }])).rejects.toThrow(/give one of/);
  await expect(open([{ ...BALL, parameters: { r: [1, 2] } }])).rejects.toThrow(/"r" is a list/);
  const sdf = 'fn sdf(p: vec3f) -> f32 { return length(mod(p,\n 2.0)) - 1.0; }\n';
  await expect(custom(`${sdf}fn color(p: vec3f) -> vec4f { return vec4f(); }`)).rejects.toThrow(
    /line 3: .*fn color\(vec3<f32>\) -> vec3<f32>/,
  );
  await expect(custom(`${sdf}fn material(p: vec3f) -> f32 { return 1.0; }`)).rejects.toThrow(
    /fn material has no effect/,
  );
  await expect(custom(`${sdf}fn f() { time = 1.0; }`)).rejects.toThrow(/line 3: This is read-only/);
});

test('code keeps its own time, noise and roughness', async () => {
  const { node } = await custom(`const time = 0.25;
    fn noise(x: f32) -> f32 { return x; }
    fn roughness(p: vec2f) -> f32 { return noise(time); }
    fn sdf(p: vec3f) -> f32 { return length(p) - roughness(p.xy); }`);
  const scene = new Scene(node);
  scene.time = 5;
  expect(sides(scene.bounds())).toEqual([-0.25, -0.25, -0.25, 0.25, 0.25, 0.25]);
});

const PAINTED = `fn sdf(p: vec3f) -> f32 { return length(p) - 1.0; }
  fn color(p: vec3f, grey: f32) -> vec3f { return select(vec3f(grey), vec3f(1.0, 0.0, 0.0), p.x > time); }
  fn metalness(p: vec3f) -> f32 { return f32(p.x > 0.0); }
  fn emission(p: vec3f) -> f32 { return select(0.0, 4.0, p.x > 0.0); }`;

test('colour and finish follow the shape into rays, brushes and meshes', async () => {
  const ball = await custom(PAINTED, { parameters: { grey: 0.5 }, material: { roughness: 0.37 } });
  const { node } = ball.scale(5).rotate([0, 0, 90]).translate([20, 0, 0]);
  const rays = [1, -1].map((side) => ({ origin: [20, 9 * side, 0], direction: [0, -side, 0] }));
  const cut = [
    { type: 'box', size: [4, 30, 4], position: [20, 0, 0] },
    { ...node, op: 'intersect' },
  ];
  for (const objects of [[node], cut]) {
    const [top, bottom] = await castRays(hostDevice(), objects, rays);
    expect(top.color).toEqual([expect.closeTo(1), 0, 0]);
    expect(bottom.color).toEqual([0, 1, 2].map(() => expect.closeTo(0.214, 3)));
  }

  const world = new VoxelWorld();
  fill(world, node);
  const colors = [3, -3].map((y) => world.material(world.get(20, y, 0)).color);
  expect(colors).toEqual([expect.stringMatching(/^#f.0.0.$/), expect.stringMatching(/^#([78].)\1\1$/)]);

  const { mesh } = await meshShapes(hostDevice(), { objects: [node] }, { resolution: 24, colors: 'triangles' });
  expect(mesh.materials.toSorted((a, b) => a.metalness - b.metalness)).toMatchObject([
    { color: '#808080', roughness: 0.37, metalness: 0, emission: 0 },
    { color: '#ff0000', roughness: 0.37, metalness: 1, emission: 4 },
  ]);
});
