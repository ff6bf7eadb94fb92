import { expect, test } from 'vitest';
import { hostDevice } from '../../src/device/cpu/host-device.ts';
import { interprets } from '../../src/geometry/sdf/expression/prepare.ts';
import { parseFormula } from '../../src/geometry/sdf/formula/parse.ts';
import { box, encode, fill, formula, load, Scene, VoxelWorld } from '../../src/index.ts';
import { reference } from './reference.ts';

const DOWN = [0, -1, 0];
const heightAt = (scene, x, z = 0) => 9 - scene.raycast([x, 9, z], DOWN).distance;

/** Twenty balls at x = 0, 3, 6 and so on. With `power` 4 they are not made of primitives. */
const beads = (options, power = 2) =>
  formula(
    ({ x, y, z, r }) => {
      const rest = y.pow(power).add(z.pow(power)).sub(r.pow(power));
      const [first, ...others] = Array.from({ length: 20 }, (_, index) =>
        x
          .sub(3 * index)
          .pow(power)
          .add(rest),
      );
      return first.min(...others);
    },
    { name: 'beads', parameters: { r: 1 }, ...options },
  );

test('each method of a composed formula writes its own operation', async () => {
  const { node } = await formula(
    ({ x, y, z, a }) => {
      const shared = x.sub(y).mul(a).div(2).mod(3).atan2(z).clamp(0, 1).mix(y, 0.5).smoothstep(0, a).hypot(1, z);
      return shared.square().neg().max(shared.sin().min(), -1).add(shared.sub(-2));
    },
    { parameters: { a: 2 } },
  );
  expect(node.formula).toBe(
    't1 = length(smoothstep(0, a, mix(clamp(atan2(mod((x - y) * a / 2, 3), z), 0, 1), y, 0.5)), 1, z);\n' +
      'max(-(t1^2), sin(t1), -1) + (t1 + 2)',
  );
  expect(node.parameters).toEqual({ a: 2 });
});

test.each([
  [({ x }) => x + 1, 'Write x.add(1)'],
  [({ x }) => x.add(Number.NaN), 'expected a formula or a finite number'],
  [({ x, radius }) => x.mul(radius), 'not undefined'],
  ['x +\n* y', 'line 2, column 1'],
])('a mistake in composing is named (%#)', async (source, message) => {
  await expect(formula(source)).rejects.toThrow(message);
});

test.each([2, 4])('a long formula of power %i follows its numbers, and compiles nothing', async (power) => {
  // Worlds have the same precompiled queries as long formulas.
  new Scene(new VoxelWorld()).raycast([0, 9, 0], DOWN);
  const { compilations } = hostDevice();
  const scene = new Scene(await beads({}, power));
  expect(heightAt(scene, 30)).toBeCloseTo(1, 3);
  scene.update('beads', { parameters: { r: 1.25 } });
  expect(heightAt(scene, 30)).toBeCloseTo(1.25, 3);
  expect(scene.bounds().max[0]).toBeCloseTo(58.25, 0);
  expect(scene.closestPoint([30, 2, 0]).position[1]).toBeCloseTo(1.25, 2);
  expect(hostDevice().compilations).toBe(compilations);
});

test.each([2, 4])('a long formula of power %i is cut, grown, brushed and meshed', async (power) => {
  const bounds = { min: [-1.5, -1.5, -1.5], max: [1.5, 1.5, 1.5] };
  const model = await beads({ bounds }, power);
  expect(heightAt(new Scene(model.subtract(box(1).translate([0, 1, 0]))), 0)).toBeCloseTo(0.5, 3);
  expect(heightAt(new Scene(model.modify({ type: 'round', radius: 0.2 })), 0)).toBeCloseTo(1.2, 2);
  const volume = power === 2 ? (4 * Math.PI) / 3 : 6.482;
  const world = new VoxelWorld();
  fill(world, model.scale(12), { color: '#fff' });
  expect(world.count / 12 ** 3 / volume).toBeCloseTo(1, 1);
  const { report } = await encode(new Scene(model), 'a.stl', { device: hostDevice(), resolution: 24, onWarning() {} });
  expect(report.volume / volume).toBeCloseTo(1, 1);
});

test('metaballs are interpreted unless they have parameters, and are hit where f64 puts them', async () => {
  const balls = Array.from({ length: 6 }, (_, at) => `exp(-3 * ((x - ${at})^2 + (y - ${at / 8})^2 + z^2))`).join('+');
  const [fixed, free] = [
    await formula(`0.3 - (${balls})`),
    await formula(`k - (${balls})`, { parameters: { k: 0.3 } }),
  ];
  expect([fixed, free].map(({ node }) => interprets(node))).toEqual([true, false]);
  const [scene, exact] = [new Scene(fixed), reference(parseFormula(fixed.node.formula))];
  for (let x = -0.4; x < 5.5; x += 0.3) expect(exact([x, heightAt(scene, x, 0.2), 0.2])).toBeCloseTo(0, 2);
});

test('an endless formula with many choices still cuts, and a long one asks for bounds', async () => {
  const slots = (count) => `min(${Array.from({ length: count }, (_, index) => `abs(x - ${index}) - 0.1`)})`;
  const beside = await beads({ position: [5, 0, 0] });
  const open = (count) => {
    const objects = [{ type: 'box' }, { type: 'custom', formula: slots(count), op: 'subtract' }, beside];
    return load(Buffer.from(JSON.stringify({ objects })), { name: 'a.json' });
  };
  const scene = await open(17);
  expect([scene.raycast([0, 9, 0], DOWN), heightAt(scene, 0.3)]).toEqual([null, expect.closeTo(0.5, 3)]);
  expect(heightAt(scene, 8)).toBeCloseTo(1, 3);
  await expect(open(200)).rejects.toThrow(/objects\[1\]\.formula: the solid is endless.*Set its bounds/);
});

test('a long formula reads the time', async () => {
  const balls = Array.from({ length: 200 }, (_, index) => `length(x - ${3 * index}, y - time, z) - 1`);
  const scene = new Scene(await formula(`min(${balls})`, { time: 2 }));
  expect(heightAt(await load((await encode(scene, 'a.json')).bytes), 300)).toBeCloseTo(3, 3);
});

test('a formula that keeps too many values at once is refused', async () => {
  const waves = Array.from({ length: 200 }, (_, index) => `w${index}`);
  const text = `${waves.map((name, index) => `${name} = sin(${index + 1} * x * y);`).join('')}
    sin(${waves.join('+')}) + cos(${waves.join('*')})`;
  const model = await formula(text, { bounds: { min: [0, 0, 0], max: [1e-3, 1e-3, 1] } });
  expect(() => new Scene(model).distance([0, 0, 0])).toThrow('more than 64');
});
