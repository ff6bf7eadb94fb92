import { expect, test } from 'vitest';
import { hostDevice } from '../../src/device/cpu/host-device.ts';
import { box, encode, loadAssets, parseScene, Scene, sphere, warp } from '../../src/index.ts';
import { load } from '../../src/node/load.ts';
import { castRays, randomRays } from '../sdf/probe.ts';
import { gap, largest, valuesAt } from '../shapes/sample.ts';
import { seededRandom } from '../support/random.ts';

const LOPSIDED = {
  type: 'group',
  children: [
    { type: 'box', size: [0.7, 0.3, 0.2], position: [0.2, 0.1, 0.1], rotation: [0, 20, 10] },
    { type: 'sphere', radius: 0.2, position: [0.45, 0.2, 0.1], blend: 0.1 },
    { type: 'plane', rotation: [0, 0, 90], position: [0.55, 0, 0], op: 'subtract' },
  ],
};

const farthestApart = (a, b) => largest(a, ({ t }, index) => (t === b[index].t ? 0 : Math.abs(t - b[index].t)));

test.each([
  [
    [2, 0, 2],
    [9, 1, 9],
  ],
  [
    [0.5, 1.1, 0.7],
    [15, 9, 13],
  ],
  [
    [0, 0.15, 0],
    [1, 61, 1],
  ],
])('repeat by %j is a large grid of copies, and its field does not jump', async (spacing, count) => {
  const placed = (modifier) => ({ ...LOPSIDED, modifiers: [modifier], rotation: [10, 30, 0], scale: 1.5 });
  const [endless, finite] = [placed({ type: 'repeat', spacing }), placed({ type: 'grid', spacing, count })];
  const rays = randomRays(3, 400);
  const [found, expected] = [
    await castRays(hostDevice(), [endless], rays),
    await castRays(hostDevice(), [finite], rays),
  ];
  const near = (hits) => hits.map(({ t }) => ({ t: Math.min(t, 2) }));
  expect(expected.filter(({ t }) => t < 2).length).toBeGreaterThan(20);
  expect(farthestApart(near(found), near(expected))).toBeLessThan(0.01);

  const random = seededRandom(1);
  const points = Array.from({ length: 4000 }, () => [0, 1, 2].map(() => random(-3, 3)));
  const moved = points.map((point) => point.map((value) => value + random(-0.1, 0.1)));
  const [before, after] = [await valuesAt(endless, points), await valuesAt(endless, moved)];
  expect(largest(before, (value, at) => Math.abs(value - after[at]) - gap(points[at], moved[at]))).toBeLessThan(1e-5);
});

test('repetition has no end, and a ray down its corridors has one', async () => {
  const scene = new Scene(sphere(0.5).modify({ type: 'repeat', spacing: [2, 2, 2] }));
  expect(scene.raycast([2000, 1, -4000], [0, -1, 0]).distance).toBeCloseTo(0.5, 2);
  expect(scene.raycast([1, 1, 0], [0, 0, 1])?.distance ?? Infinity).toBeGreaterThan(100);
  await expect(encode(scene, 'all.stl')).rejects.toThrow(/unbounded/);
  const block = new Scene(
    sphere(0.5)
      .modify({ type: 'repeat' })
      .intersect(box([6, 2, 2])),
  );
  expect((await encode(block, 'three.stl', { resolution: 48 })).report.bodies).toBe(3);
  const crowded = new Scene(box(9).modify({ type: 'repeat', spacing: [0.1, 0, 0.1] }));
  expect(() => crowded.distance([0, 0, 0])).toThrow(/too small a spacing/);
});

const TWIST = `fn warp(p: vec3f, turn: f32) -> vec3f {
  let angle = radians(turn + time) * p.y;
  return vec3f(cos(angle) * p.x - sin(angle) * p.z, p.y, sin(angle) * p.x + cos(angle) * p.z);
}`;

test('a custom warp draws what the built-in one does, at any time and with nothing compiled', async () => {
  const bar = { type: 'group', children: [{ type: 'box', size: [1.2, 1.5, 0.3], position: [0.1, 0, 0] }] };
  const text = JSON.stringify({
    objects: [{ ...bar, modifiers: [{ type: 'warp', code: TWIST, parameters: { turn: 90 } }] }],
  });
  const scene = parseScene(text);
  const [child] = scene.objects[0].children;
  expect(() => scene.distance([0, 0, 0])).toThrow('await loadAssets(scene)');
  await loadAssets(scene);
  expect(scene.objects[0].children[0]).toBe(child);
  const rays = randomRays(5, 200).filter((_, index) => index % 4);
  const hitsOf = (one) =>
    rays.map(({ origin, direction }) => ({ t: one.raycast(origin, direction)?.distance ?? Infinity }));
  const twisted = (angle) => hitsOf(new Scene({ objects: [{ ...bar, modifiers: [{ type: 'twist', angle }] }] }));
  expect(farthestApart(hitsOf(scene), twisted(90))).toBeLessThan(2e-3);

  const { compilations } = hostDevice();
  scene.update(scene.objects[0], { modifiers: [{ type: 'warp', code: TWIST, parameters: { turn: 200 } }] });
  scene.time = 60;
  const again = await load((await encode(scene, 'twist.isolith')).bytes);
  again.time = 60;
  for (const one of [scene, again]) expect(farthestApart(hitsOf(one), twisted(260))).toBeLessThan(2e-3);
  expect(hostDevice().compilations).toBe(compilations);
});

test("a warp's bounds are found, and its mistakes are named", async () => {
  const stretched = box(2).modify(await warp(['x / k - 1', 'y + 0.5sin(x)', 'z'], { parameters: { k: 3 } }));
  const { min, max } = new Scene(stretched).bounds();
  expect(largest([...min, ...max], (side, at) => Math.abs(side - [0, -1.5, -1, 6, 1.5, 1][at]))).toBeLessThan(0.08);
  const endless = new Scene(box(1).modify(await warp(['mod(x, 2) - 1', 'y', 'z'])));
  expect(() => endless.bounds()).toThrow(/endless.*Set its bounds/);
  const broken = { objects: [{ type: 'box', modifiers: [{ type: 'warp', formula: ['x', 'y +', 'z'] }] }] };
  await expect(load(new TextEncoder().encode(JSON.stringify(broken)))).rejects.toThrow(
    /modifiers\[0\].formula\[1\]: line 1, column 4/,
  );
  const shape = await warp('fn sdf(p: vec3f) -> f32 { return p.x; }');
  expect(() => box(1).modify(shape)).toThrow(/must define fn warp/);
});
