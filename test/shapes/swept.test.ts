import { describe, expect, test } from 'vitest';
import {
  box,
  circle,
  cone,
  extrude,
  extrudeAlong,
  loft,
  polygon,
  rectangle,
  revolve,
  Scene,
  tube,
} from '../../src/index.ts';
import { seededRandom } from '../support/random.ts';
import { gap, largest, pointsAround, sample, valuesAt } from './sample.ts';

const POINTS = pointsAround({ min: [-1.5, -1.5, -1.5], max: [1.5, 1.5, 1.5] }, seededRandom(1), 3000);
const valuesOf = (model, points = POINTS) => valuesAt(model.node, points);

async function expectSame(one, other, tolerance = 2e-5, measure = (value) => value) {
  const [first, second] = [await valuesOf(one), await valuesOf(other)];
  expect(largest(first, (value, at) => Math.abs(measure(value) - measure(second[at])))).toBeLessThan(tolerance);
}

const inPlane = (...points) => points.map(([x, z]) => [x, 0, z]);
const bracket = rectangle([0.8, 0.6]).subtract(rectangle([0.8, 0.6]).translate([0.3, 0.25]));

describe('extrudeAlong', () => {
  test('along z is an extrusion, and along an arc a revolution', async () => {
    await expectSame(extrudeAlong(bracket, inPlane([0, -1], [0, 0.2], [0, 1])), extrude(bracket, 2));
    // Towards −z, the profile's x points to −x.
    const turned = (angle) => revolve(bracket.scale([-1, 1]), { offset: 1, angle });
    await expectSame(extrudeAlong(bracket, inPlane([1, 0], [1, -1], [-1, -1], [-1, 0]), { round: 1 }), turned(180));
    const square = inPlane([1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]);
    await expectSame(extrudeAlong(bracket, square, { round: 5 }), turned(360));
    const diamond = inPlane([1, 0], [0, -1], [-1, 0], [0, 1], [1, 0]);
    await expectSame(extrudeAlong(bracket, diamond, { curve: 'spline' }), turned(360), 3e-3);
  });

  test('a disc along a knot is a tube, also where it bends tightly', async () => {
    const random = seededRandom(3);
    const points = Array.from({ length: 4 }, () => [0, 1, 2].map(() => random(-1.5, 1.5)));
    const mirrored = (point, about) => point.map((value, axis) => 2 * about[axis] - value);
    const path = [...points, mirrored(points[2], points[3]), mirrored(points[1], points[0]), points[0]];
    await expectSame(extrudeAlong(circle(0.3), path, { curve: 'bezier' }), tube(path, 0.3), 1e-4);
  });

  test('corners are mitred, with no seam inside', async () => {
    const frame = extrudeAlong(rectangle([0.6, 0.8]), inPlane([1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]));
    const exact = extrude(rectangle(2.6).subtract(rectangle(1.4)), 0.8).rotate([90, 0, 0]);
    const [values, truths] = [await valuesOf(frame), await valuesOf(exact)];
    const shares = values.map((value, at) => value / truths[at]).filter((_, at) => Math.abs(truths[at]) > 0.01);
    expect(largest(shares, (share) => share)).toBeLessThan(1.001);
    expect(-largest(shares, (share) => -share)).toBeGreaterThan(Math.SQRT1_2 - 1e-3);
  });

  test('mitred paths in space never claim more room than they have', async () => {
    for (let seed = 1; seed <= 8; seed++) {
      const random = seededRandom(seed);
      const path = [-3, -1.5, 0, 1.5, 3].map((x) => [x, random(-1, 1), random(-1, 1)]);
      const samples = await sample(extrudeAlong(bracket, path).node, POINTS);
      const solid = samples.filter(({ value }) => value < 0).slice(0, 200);
      const overshoot = ({ point, value }) => value + largest(solid, (inside) => -gap(point, inside.point));
      expect(largest(samples.slice(0, 500), overshoot)).toBeLessThan(0);
    }
  });

  test('an end that is buried in the solid leaves no film', async () => {
    const path = inPlane([-2, 0], [2, 0], [2, 2], [0, 2], [0, 0]);
    expect(await valuesOf(extrudeAlong(rectangle(0.5), path), [[0, 0, 0]])).toEqual([-0.25]);
  });

  test('what would be no solid is refused with its place', () => {
    const along = (path, options) => () => extrudeAlong(bracket, path, options);
    expect(along(inPlane([0, 0], [0, 2], [2, 2]), { round: 0.1 })).toThrow(/path: .*bends too tightly near \[0.029/);
    expect(along(inPlane([0, 0], [0, 2], [0, 1]))).toThrow(/turns back on itself at \[0, 0, 2\]/);
    expect(along(inPlane([1, 1], [1, 1]))).toThrow(/no length/);
    expect(along([...inPlane([0, 0], [0, 9], [9, 9]), [9, 9, 9], [0, 0, 0]])).toThrow(/not flat.*turned by/);
    const arch = inPlane([0, 0], [0, 3], [1, 5], [3, 6], [5, 5], [6, 3], [6, 0]);
    expect(along(arch, { curve: 'bezier' })).toThrow(/a curve meets a corner at \[3, 0, 6\]/);
  });
});

describe('loft', () => {
  test('between equal profiles is an extrusion, and between discs a cone', async () => {
    const plate = bracket.scale(3).subtract(rectangle(0.3).translate([-0.8, -0.5]));
    await expectSame(loft([plate, plate, plate], 2), extrude(plate, 2));
    await expectSame(loft([circle(1.2), circle(0.4)], 2), cone(1.2, 2, { top: 0.4 }).rotate([90, 0, 0]), 2e-4);
    const squares = loft([rectangle(1), rectangle(1)], undefined, { z: [0.2, 1] });
    await expectSame(squares, box([1, 1, 0.8]).translate([0, 0, 0.6]));
  });

  test('halfway between convex profiles is their Minkowski mean', async () => {
    const middle = POINTS.map(([x, y]) => [x, y, 0]);
    const values = await valuesOf(loft([rectangle([2, 1]).rotate(20), circle(0.8)], 200), middle);
    const truths = await valuesOf(extrude(rectangle([1, 0.5]).rotate(20).offset(0.4), 200), middle);
    expect(largest(values, (value, at) => Math.abs(value - truths[at]))).toBeLessThan(5e-4);
  });

  test('similar profiles are joined point for point', async () => {
    const random = seededRandom(2);
    const corner = (_, at) => [Math.cos(at / 2), Math.sin(at / 2)].map((value) => value * (at % 2 ? 0.4 : 1));
    const star = polygon(Array.from({ length: 12 }, corner)).fillet(0.05);
    const points = Array.from({ length: 1000 }, () => [random(-1, 1), random(-1, 1), 0]);
    const values = await valuesOf(loft([star.scale(1.5), star.scale(0.5)], 200), points);
    const truths = await valuesOf(extrude(star, 200), points);
    expect(largest(values, (value, at) => Math.abs(value - truths[at]))).toBeLessThan(1e-4);
  });

  test('a ray that grazes one ridge hits the next exactly', () => {
    const corner = (_, at) => [Math.cos, Math.sin].map((of) => of((at * Math.PI) / 5) * (at % 2 ? 0.4 : 1));
    const star = polygon(Array.from({ length: 10 }, corner));
    const scene = new Scene(loft([star, circle(0.5), star.rotate(35)], 2.4).scale([1.6, 0.4, 1]));
    const random = seededRandom(3);
    const errors = Array.from({ length: 1500 }, () => {
      const origin = [random(-4, 4), random(-1, 1), random(-4, 4)];
      const direction = origin.map((value) => random(-0.5, 0.5) - value);
      const hit = scene.raycast(origin, direction);
      return hit ? Math.abs(scene.distance(hit.position)) / hit.distance : 0;
    });
    expect(Math.max(...errors)).toBeLessThan(1e-5);
  });

  test('profiles that cannot be matched are refused', () => {
    expect(() => loft([circle(2).subtract(circle(1)), circle(1)])).toThrow(/1 piece and 1 hole, and profile 1 has/);
    expect(() => loft([circle(1), circle(1).offset(-2)])).toThrow(/profile 1 is empty/);
    expect(() => loft([circle(), circle()], 1, { z: [1, 1] })).toThrow(/z\[1\]: expected a number above/);
  });
});
