import { expect, test } from 'vitest';
import { chooseAnalytic } from '../../src/geometry/sdf/tree/analytic-shapes.ts';
import { unboundedTape } from '../../src/geometry/sdf/tree/bins.ts';
import { describeOnDevices } from '../support/devices.ts';
import { seededRandom } from '../support/random.ts';
import { castAt, castRays, prepared, randomRays, rayTowards, sameDepth, sizesFor } from './probe.ts';
import { randomObjects, referenceDepth, referenceField } from './reference.ts';

const along = ({ origin, direction }, t) => origin.map((value, axis) => value + t * direction[axis]);
const down = (x, z) => ({ origin: [x, 3, z], direction: [0, -1, 0] });

/** Counts the rays whose depth, colour or normal differs from the reference's. */
function compare(objects, rays, hits, tally) {
  const field = referenceField(objects);
  for (const [index, ray] of rays.entries()) {
    const { t, color, normal } = hits[index];
    tally.rays++;
    if (!sameDepth(t, referenceDepth(field, ray.origin, ray.direction, 1e3))) tally.depth++;
    if (t === Infinity) continue;
    tally.hits++;
    const point = along(ray, t);
    const here = field(point);
    const gradient = [0, 1, 2].map((axis) => field(point.with(axis, point[axis] + 1e-6)).distance - here.distance);
    if (here.color.some((value, channel) => Math.abs(value - color[channel]) > 0.01)) tally.color++;
    if (gradient.some((value, axis) => Math.abs(value / Math.hypot(...gradient) - normal[axis]) > 0.02)) tally.normal++;
  }
  return tally;
}

function expectAgreement({ rays, hits, depth, color, normal }) {
  expect(hits / rays).toBeGreaterThan(0.3);
  expect(depth / rays).toBeLessThan(0.005);
  expect(color / hits).toBeLessThan(0.005);
  expect(normal / hits).toBeLessThan(0.01);
}

const newTally = () => ({ rays: 0, hits: 0, depth: 0, color: 0, normal: 0 });

describeOnDevices('sphere tracing', (device) => {
  const byDevice = sizesFor(device);

  test.each([false, true])('random scenes match the plain reference (rare joins: %s)', async (rare) => {
    const tally = newTally();
    for (const [seed, count] of [3, 8, 20, 40, 12].entries()) {
      const objects = randomObjects(seed + (rare ? 50 : 1), count, { rare });
      const rays = randomRays(seed, 100);
      compare(objects, rays, await castRays(device(), objects, rays), tally);
    }
    expectAgreement(tally);
  });

  test('every level of detail gives the hits of the unpruned tape', async () => {
    const objects = [{ type: 'plane', position: [0, -0.6, 0] }, ...randomObjects(7, byDevice(300, 60), { rare: true })];
    const rays = randomRays(7, byDevice(1000, 300));
    const sdf = await prepared(device(), objects, { rays: 0 });
    const unpruned = await castAt(sdf, rays);
    for (const count of [4, 1000, byDevice(1e6, 30_000)]) {
      const hits = await castRays(device(), objects, rays, { rays: count });
      const wrong = hits.filter(({ t }, index) => !sameDepth(t, unpruned[index].t, 2e-3 * Math.max(t, 1)));
      expect(wrong.length / rays.length).toBeLessThan(0.005);
      if (count < 1000) expect(sdf.tree.plan.prunes).toBe(false);
    }
  });

  test('an endless shape that a bounded one masks is traced only near that, through edits too', async () => {
    const floor = { type: 'plane', position: [0, -0.6, 0] };
    const rods = { type: 'cylinder', radius: 0.08, modifiers: [{ type: 'repeat', spacing: [0.3, 0, 0.3] }] };
    const ball = (x) => ({ type: 'sphere', radius: 0.6, position: [x, 0, 0] });
    const masked = (mask, keys) => ({ type: 'group', children: [rods, { ...mask, op: 'intersect' }], ...keys });
    const scenes = [
      [true, masked(ball(0))],
      [true, masked(ball(0.1))],
      [true, masked(ball(1.5), { blend: 0.3 })],
      [true, masked({ type: 'group', children: [ball(-0.5), ball(0.5)] })],
      [true, masked(ball(0), { op: 'subtract', position: [0, -0.6, 0] })],
      [false, masked({ type: 'plane' })],
      [false, masked({ type: 'group', children: [ball(0), { type: 'plane' }] })],
      [true, masked(ball(0))],
    ].map(([leavesOnlyFloor, node]) => ({ leavesOnlyFloor, objects: [floor, node] }));
    const rays = randomRays(3, byDevice(400, 60));
    const pruned = [];
    for (const { leavesOnlyFloor, objects } of scenes) {
      const sdf = await prepared(device(), objects);
      const { list } = sdf.field;
      expect(unboundedTape(list.tape(), list).length === 1, JSON.stringify(objects)).toBe(leavesOnlyFloor);
      pruned.push(await castAt(sdf, rays));
    }
    for (const [at, { objects }] of scenes.entries()) {
      const unpruned = await castRays(device(), objects, rays, { rays: 0 });
      const wrong = pruned[at].filter(({ t }, index) => !sameDepth(t, unpruned[index].t, 4e-3 * Math.max(t, 1)));
      expect(wrong.length / rays.length, JSON.stringify(objects)).toBeLessThan(0.01);
    }
  });

  /** Overlapping planes, spheres and boxes, some in groups, among shapes that stay in the tree. */
  function plainShapes(seed) {
    const random = seededRandom(seed);
    const triple = (low, high) => [random(low, high), random(low, high), random(low, high)];
    const placed = () => ({ position: triple(-0.6, 0.6), color: triple(0, 1) });
    const turned = () => ({ ...placed(), rotation: triple(0, 90), scale: triple(0.6, 1.2) });
    const box = (keys) => ({ type: 'box', size: triple(0.3, 1), ...keys });
    return [
      { type: 'group', children: [box(placed()), { type: 'sphere', radius: 0.3, op: 'subtract' }] },
      { type: 'plane', position: [0, -0.6, 0], rotation: [seed % 2 ? 0 : 10, 0, 0] },
      box(placed()),
      box({ ...placed(), round: 0.1 }),
      { type: 'torus', radius: 0.5, tube: 0.15, ...turned() },
      { type: 'group', children: [box({ ...turned(), round: 0.15 }), box(turned()), { type: 'sphere', ...turned() }] },
      { type: 'group', children: [box(placed()), { type: 'sphere', radius: 0.3, ...placed(), blend: 0.2 }] },
      { type: 'sphere', radius: 0.35, ...placed() },
    ];
  }

  test('analytic shapes match the plain reference, from outside and inside', async () => {
    const tally = newTally();
    for (let seed = 1; seed <= byDevice(6, 2); seed++) {
      const [objects, rays] = [plainShapes(seed), randomRays(seed, 150)];
      const sdf = await prepared(device(), objects);
      expect(chooseAnalytic(sdf.field.list, sdf.field.survey)).toHaveLength(7);
      compare(objects, rays, await castAt(sdf, rays), tally);
    }
    expectAgreement(tally);
  });

  test('a ray inside passes faces that touch, between analytic shapes and the tree', async () => {
    const layer = (y, keys) => ({ type: 'box', size: [9, 0.3, 9], position: [0, 0.3 * y, 0], ...keys });
    const disc = (y) => ({ type: 'cylinder', radius: 4, height: 0.3, position: [0, 0.3 * y, 0] });
    const objects = [layer(0), layer(1), disc(2), layer(3, { round: 0.1 }), disc(4), layer(5)];
    const rays = [0, 1, 2.5].flatMap((x) => [
      rayTowards([0, 0, 0], [x, 1.65, 0]),
      rayTowards([0, 0.6, 0], [x, 1.65, 0]),
    ]);
    for (const [index, { t }] of (await castRays(device(), objects, rays)).entries()) {
      expect(along(rays[index], t)[1]).toBeCloseTo(1.65, 4);
    }
  });

  test('edits move analytic shapes into the tree and out of the scene', async () => {
    const [plain, rays, detail] = [plainShapes(1), randomRays(1, 300), { rays: 8000 }];
    const ball = { type: 'sphere', radius: 0.2, position: [0, -0.45, 0] };
    const added = [{}, { blend: 0.3 }, {}, { op: 'subtract' }].map((keys) => [...plain, { ...ball, ...keys }]);
    const moved = plain.with(2, { ...plain[2], position: [0, 0.2, 0] });
    for (const objects of [plain, ...added, plain, moved, moved.toSpliced(2, 1), plain.slice(1, 4), plain]) {
      const hits = await castRays(device(), objects, rays, detail);
      const field = referenceField(objects);
      const wrong = rays.filter(
        ({ origin, direction }, at) => !sameDepth(hits[at].t, referenceDepth(field, origin, direction, 1e3)),
      );
      expect(wrong.length).toBeLessThan(4);
    }
  });

  test('a morph lies between its operands', async () => {
    const objects = [
      { type: 'sphere', radius: 0.3 },
      { type: 'box', size: [1.6, 1.2, 1], position: [0.2, 0, 0], op: 'morph', morph: 0.6, color: '#ff0000' },
    ];
    const rays = randomRays(3, 300);
    expectAgreement(compare(objects, rays, await castRays(device(), objects, rays), newTally()));
  });

  test('a blend of 0 is hard, and two equal shapes blend to a finite field', async () => {
    const twins = (blend) => [{ type: 'sphere' }, { type: 'sphere', blend }];
    expect((await castRays(device(), twins(0), [down(0, 0)]))[0].t).toBeCloseTo(2.5, 4);
    expect((await castRays(device(), twins(0.4), [down(0, 0)]))[0].t).toBeCloseTo(2.4, 4);
  });

  test('a flattened sphere has no holes and no overshoot', async () => {
    const rays = Array.from({ length: 64 }, (_, index) => down(0.0155 * index - 0.49, 0));
    const hits = await castRays(device(), [{ type: 'sphere', scale: [1, 1, 0.05] }], rays);
    for (const [index, { t }] of hits.entries()) {
      expect(t).toBeCloseTo(3 - Math.sqrt(0.25 - rays[index].origin[0] ** 2), 2);
    }
  });

  test('a coplanar cut leaves no film', async () => {
    const objects = [{ type: 'box' }, { type: 'box', position: [0.5, 0, 0], op: 'subtract' }];
    const rays = randomRays(5, 400).map(({ origin: [x, y, z] }) =>
      rayTowards([0.25 + x / 15, 3, z / 7], [0.25 + y / 15, 0, x / 20]),
    );
    const hits = await castRays(device(), objects, [...rays, down(0.25, 0), down(-0.25, 0)]);
    expect(hits.pop().t).toBeCloseTo(2.5, 4);
    expect(hits.filter(({ t }) => t < Infinity)).toEqual([]);
  });

  test.each([
    [1e-3, 0],
    [1e4, 0],
    [1, 1e6],
  ])('a scene scaled by %d and moved by %d looks the same', async (scale, shift) => {
    const children = randomObjects(4, 30);
    const rays = randomRays(4, 400);
    const plain = await castRays(device(), children, rays);
    const moved = rays.map(({ origin, direction }) => ({
      origin: origin.map((value) => value * scale + shift),
      direction,
    }));
    const position = [shift, shift, shift];
    const hits = await castRays(device(), [{ type: 'group', children, scale, position }], moved, { origin: position });
    expect(hits.filter(({ t }, index) => !sameDepth(t / scale, plain[index].t)).length).toBeLessThan(2);
  });

  test.each([1, 2])('%d planes are drawn to the horizon', async (count) => {
    const objects = [{ type: 'plane' }, { type: 'plane', position: [0, -1, 0], blend: 0.1 }].slice(0, count);
    const ranges = [3, 100, 1e4, 1e5];
    const rays = [
      ...ranges.map((range) => rayTowards([0, 1, 0], [range, 0, 0])),
      { origin: [0, 1, 0], direction: [1, 0, 0] },
    ];
    const hits = await castRays(device(), objects, rays);
    expect(hits.pop().t).toBe(Infinity);
    for (const [index, range] of ranges.entries()) expect(hits[index].t / Math.hypot(range, 1)).toBeCloseTo(1, 1);
  });

  test('a ray from inside a shape, or from its surface, finds the inside wall', async () => {
    const rays = [
      [0, 0, 0],
      [0, 0.5, 0],
    ].map((origin) => ({ origin, direction: [0, -1, 0] }));
    const hits = await castRays(
      device(),
      [{ type: 'sphere' }],
      [...rays, { origin: [0, 0.5, 0], direction: [0, 1, 0] }],
    );
    expect(hits.map(({ t }) => Math.round(1000 * t))).toEqual([500, 1000, Infinity]);
  });

  test("empty scenes and groups show nothing, and a group's first child is solid whatever its op", async () => {
    for (const objects of [
      [],
      [{ type: 'group', children: [] }],
      [
        { type: 'sphere', hidden: true },
        { type: 'box', op: 'subtract' },
      ],
    ]) {
      expect((await castRays(device(), objects, [down(0, 0)]))[0].t).toBe(Infinity);
    }
    expect((await castRays(device(), [{ type: 'sphere', op: 'subtract' }], [down(0, 0)]))[0].t).toBeCloseTo(2.5, 4);
  });

  test.each([3, 60])('a plate 1/2000 of the scene thick is seen from %d away', async (height) => {
    const objects = [
      { type: 'box', size: [1, 5e-4, 1] },
      { type: 'cylinder', radius: 0.05, op: 'subtract' },
    ];
    const rays = randomRays(9, 300).map(({ origin: [x, y, z] }) =>
      rayTowards([x, height, z], [0.3 + y / 20, 0, z / 7]),
    );
    expect((await castRays(device(), objects, rays)).filter(({ t }) => t === Infinity)).toEqual([]);
  });

  test('rays that skim the ground stop at a wall that is thinner than their tolerance', async () => {
    const objects = [{ type: 'plane' }, { type: 'box', size: [1e-4, 1, 4] }];
    const rays = Array.from({ length: 64 }, (_, index) => ({
      origin: [-5, 0.02 + 0.002 * index, 0],
      direction: [1, 0, 0],
    }));
    for (const { t } of await castRays(device(), objects, rays)) expect(t).toBeCloseTo(5, 2);
  });

  test('a wide tolerance saves steps, and leaves hits on the surface', async () => {
    const objects = randomObjects(53, 20, { rare: true });
    const field = referenceField(objects);
    const rays = randomRays(2, 1000);
    const sdf = await prepared(device(), objects);
    const exact = await castAt(sdf, rays);
    const loose = await castAt(
      sdf,
      rays.map((ray) => ({ ...ray, tolerance: 0.02 })),
    );
    const stepsOf = (hits) => hits.reduce((sum, { steps }) => sum + steps, 0);
    expect(stepsOf(loose)).toBeLessThan(stepsOf(exact));
    const errors = loose.flatMap(({ t }, index) =>
      t < Infinity ? Math.abs(field(along(rays[index], t)).distance) - 2e-4 * t : [],
    );
    expect(errors.length).toBeGreaterThan(200);
    expect(Math.max(...errors)).toBeLessThan(1e-4);
  });

  test('rays that graze a rippled plane reach it in few steps', async () => {
    const sea = { type: 'plane', modifiers: [{ type: 'noise', amplitude: 0.2, size: 5, octaves: 1 }] };
    const rays = [100, 1e3, 1e4, 1e5].map((range) => rayTowards([0, 20, 0], [range, 0, 0]));
    for (const [index, { t, steps }] of (await castRays(device(), [sea], rays)).entries()) {
      expect(Math.abs(along(rays[index], t)[1])).toBeLessThan(0.2);
      expect(steps).toBeLessThan(25);
    }
  });

  test('a ring on a kilometre of ground gets short tapes', async () => {
    const ring = {
      type: 'sphere',
      radius: 0.002,
      position: [0, 0.002, 0],
      modifiers: [{ type: 'radial', count: 200, radius: 0.1 }],
    };
    const sdf = await prepared(device(), [{ type: 'cylinder', radius: 500, position: [0, -0.5, 0] }, ring]);
    const [onRing, beside] = await castAt(sdf, [down(0.1, 0), down(0.05, 0)]);
    expect(onRing.t).toBeCloseTo(2.996, 3);
    expect(beside.t).toBeCloseTo(3, 3);
    expect(sdf.tree.plan.levels).toBeGreaterThan(3);
  });
});
