import { expect, test } from 'vitest';
import { hostDevice } from '../../src/device/cpu/host-device.ts';
import { DeviceSdf } from '../../src/geometry/sdf/device/device-sdf.ts';
import { withInterpreters } from '../../src/geometry/sdf/expression/link.ts';
import { prepareExpression } from '../../src/geometry/sdf/expression/prepare.ts';
import { parseFormula } from '../../src/geometry/sdf/formula/parse.ts';
import { COMPILER } from '../../src/geometry/sdf/shapes/custom.ts';
import { castAt, randomRays, rayTowards } from '../sdf/probe.ts';
import { sample } from '../shapes/sample.ts';
import { describeOnDevices } from '../support/devices.ts';
import { seededRandom } from '../support/random.ts';
import { skipSlowGpu } from '../support/slow.ts';
import { call, randomCsg, randomFormula, reference } from './reference.ts';

const CUBE = { min: [-1, -1, -1], max: [1, 1, 1] };
const FAR_CUT = { type: 'sphere', op: 'subtract', position: [0, 9, 0], radius: 0.1 };

/** A node that is interpreted however short its formula is. */
function interpreted(tree, bounds?) {
  const expression = prepareExpression(tree, {}, bounds);
  return { type: 'custom', kind: expression.type, [COMPILER]: { expressionOf: () => expression, withInterpreters } };
}

const fields = new WeakMap();

async function cast(device, objects, rays) {
  if (!fields.has(device)) {
    fields.set(device, new DeviceSdf(device));
    // A field that has used both interpreters needs no more kernels, which a software GPU is slow to compile.
    const both = ['x', 'sin(x)'].map((text) => interpreted(parseFormula(text), CUBE));
    fields.get(device).field.update({ objects: [...both, FAR_CUT] });
    await fields.get(device).prepare({ rays: 8000 });
  }
  const sdf = fields.get(device);
  sdf.field.update({ objects });
  await sdf.prepare({ rays: 8000 });
  return castAt(sdf, rays);
}

const along = ({ origin, direction }, t) => origin.map((at, axis) => at + t * direction[axis]);
const inCube = (exact) => (point) => point.every((at) => Math.abs(at) < 1) && exact(point) < 0;

/** The rays whose hit is no change of side, or that pass one which fixed steps find. */
function wrongHits(rays, hits, isInside) {
  return rays.filter((ray, index) => {
    const [{ t }, side] = [hits[index], isInside(ray.origin)];
    for (let at = 0.02; at < Math.min(t - 2e-3, 7); at += 0.02) if (isInside(along(ray, at)) !== side) return true;
    return t < Infinity && [0, 1e-5, 1e-4, 1e-3].every((beyond) => isInside(along(ray, t + beyond)) === side);
  });
}

describeOnDevices('interpreted formulas', (device) => {
  test('rays hit primitives where f64 does, by themselves and in the pruned tree', async (context) => {
    skipSlowGpu(context, device());
    for (let seed = 0; seed < 2; seed++) {
      const tree = randomCsg(seededRandom(seed), 14);
      const [node, rays, exact] = [interpreted(tree), randomRays(seed, 80), reference(tree)];
      expect(node.kind).toBe('csg');
      for (const objects of [[node], [node, FAR_CUT]]) {
        const hits = await cast(device(), objects, rays);
        expect(hits.filter(({ t }) => t < Infinity).length).toBeGreaterThan(25);
        expect(wrongHits(rays, hits, (point) => exact(point) < 0)).toEqual([]);
      }
    }
  });

  test('rays hit any formula where f64 does, with its normal', async () => {
    for (let seed = 0; seed < 3; seed++) {
      const tree = randomFormula(seededRandom(seed), 12);
      const [rays, exact] = [randomRays(seed, 60), reference(tree)];
      const hits = await cast(device(), [interpreted(tree, CUBE)], rays);
      expect(wrongHits(rays, hits, inCube(exact)), `seed ${seed}`).toEqual([]);
      for (const [index, { t, normal }] of hits.entries()) {
        const point = along(rays[index], t);
        if (!point.every((at) => Math.abs(at) < 0.99)) continue;
        const rise = point.map((at, axis) => exact(point.with(axis, at + 1e-7)) - exact(point));
        expect(rise.reduce((sum, one, axis) => sum + one * normal[axis], 0) / Math.hypot(...rise)).toBeGreaterThan(
          0.99,
        );
      }
    }
  });
});

test('a value has the sign of the formula, and no surface is nearer than it says', async () => {
  for (let seed = 10; seed < 14; seed++) {
    const random = seededRandom(seed);
    const tree = seed % 3 ? randomFormula(random, 14) : randomCsg(random, 12);
    const isInside = inCube(reference(tree));
    const points = Array.from({ length: 150 }, () => [0, 1, 2].map(() => random(-1.2, 1.2)));
    const wrong = (await sample(interpreted(tree, CUBE), points)).filter(({ point, value, gradient }) => {
      const near = point.map((at, axis) => at - (0.999 * value * gradient[axis]) / (Math.hypot(...gradient) || 1));
      return value === 0 || isInside(point) !== value < 0 || isInside(near) !== value < 0;
    });
    expect(wrong, `seed ${seed}`).toEqual([]);
  }
});

test.each([
  ['a cusp', 'sqrt(abs(x)) + sqrt(abs(y)) + sqrt(abs(z)) - 1'],
  ['poles', '1 - 0.1 / (x^2 + y^2 + z^2) - 0.05 / ((x - 0.6)^2 + y^2 + z^2)'],
  ['terms that vanish', '0.3 - exp(-30 * (x^2 + y^2 + z^2)) - exp(-90 * ((x - 0.6)^2 + (y - x)^2))'],
  ['a slope of a million', '1e6 * (x^4 + y^4 + z^4 - 0.3)'],
  ['a slope of a millionth', '1e-6 * (x^4 + y^4 + z^4 - 0.3)'],
  ['repetition', 'length(mod(x, 0.5) - 0.25, mod(y, 0.5) - 0.25, z) - 0.2'],
  ['an angle', 'max(length(x, z) - 0.6 - 0.1 * sin(9 * atan2(z, x)), abs(y) - 0.4)'],
  ['no value in places', 'y - sqrt(0.5 - x^2 - z^2)'],
])('traces a formula with %s', async (_, text) => {
  const [tree, rays] = [parseFormula(text), randomRays(5, 80)];
  const hits = await cast(hostDevice(), [interpreted(tree, CUBE)], rays);
  expect(wrongHits(rays, hits, inCube(reference(tree)))).toEqual([]);
});

test('a flush cut leaves no film, and parts that touch have no wall between', async () => {
  const cube = 'max(abs(x), abs(y), abs(z)) - 0.3';
  for (const tail of ['9', 'length(x, y, z) + sin(x * y) + 5']) {
    const pocket = interpreted(
      parseFormula(`min(max(${cube}, -max(abs(x) - 0.1, abs(z) - 0.1, y - 0.1 - 0.2, -y)), ${tail})`),
    );
    const pair = interpreted(parseFormula(`min(max(${cube}, y), max(${cube}, -y), ${tail})`));
    for (const others of [[], [{ type: 'sphere', position: [5, 0, 0], blend: 0.01 }]]) {
      const [down] = await cast(hostDevice(), [pocket, ...others], [rayTowards([0, 2, 0], [0, 0, 0])]);
      const [out] = await cast(hostDevice(), [pair, ...others], [rayTowards([0, 0.2, 0], [0, 0, 0])]);
      expect([down.t, out.t].map((t) => t.toFixed(3))).toEqual(['2.000', '0.500']);
    }
  }
});

test('follows a node that is turned and unevenly scaled, far from its own origin', async () => {
  const ball = interpreted(call('add', call('length', call('add', 'x', -1000), 'y', 'z'), -1));
  const node = { ...ball, scale: [2, 3, 0.5], rotation: [0, 0, 90], position: [0, -2000, 0] };
  const origins = [
    [9, 0, 0],
    [0, 9, 0],
    [0, 0, 9],
    [0, 1, 0],
  ];
  const hits = await cast(
    hostDevice(),
    [node],
    origins.map((origin) => rayTowards(origin, [0, 0, 0])),
  );
  expect(hits.map(({ t }) => t.toFixed(3))).toEqual(['6.000', '7.000', '8.500', '3.000']);
});
