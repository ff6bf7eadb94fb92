import { expect, test } from 'vitest';
import { DeviceSdf } from '../../src/geometry/sdf/device/device-sdf.ts';
import { describeOnDevices } from '../support/devices.ts';
import { seededRandom } from '../support/random.ts';
import { edited } from './edits.ts';
import { castAt, castRays, prepared, randomRays, rayTowards, sameDepth, sizesFor } from './probe.ts';
import { randomObjects } from './reference.ts';

describeOnDevices('edits of the pruned tree', (device) => {
  const byDevice = sizesFor(device);

  test('edits give the hits of a fresh build, and neither rebuild the tree nor compile', async () => {
    // In a smaller scene one shape can touch half of the grid's bins, and then a full build is right.
    let objects = randomObjects(11, 200);
    const rays = randomRays(11, byDevice(1000, 400));
    const detail = { rays: byDevice(100_000, 30_000) };
    const sdf = await prepared(device(), objects, detail);
    await castAt(sdf, rays);
    const { compilations } = device();
    let rebuilds = 0;
    for (let edit = 0; edit < byDevice(30, 8); edit++) {
      const node = objects[(7 * edit) % objects.length];
      const moved = node.children
        ? { ...node, children: node.children.with(0, { ...node.children[0], position: [0.05, 0, 0] }) }
        : { ...node, position: node.position.map((value) => -0.5 * value), radius: 0.1 };
      objects = objects.with(objects.indexOf(node), moved);
      // Each full build makes a new plan. Only a group whose blends reach over half the grid may cause one.
      const { plan } = sdf.tree;
      await prepared(device(), objects, detail);
      if (!node.children) expect(sdf.tree.plan).toBe(plan);
      else if (sdf.tree.plan !== plan) rebuilds++;
    }
    expect(rebuilds).toBeLessThanOrEqual(byDevice(4, 2));
    const edited = await castAt(sdf, rays);
    expect(device().compilations).toBe(compilations);
    await prepared(device(), []);
    const fresh = await castRays(device(), structuredClone(objects), rays);
    expect(edited.filter(({ t }, index) => !sameDepth(t, fresh[index].t)).length).toBeLessThan(2);
  });

  /** Compares the edited tree with a full build, on the same device. */
  async function expectFullBuild(sdf, objects, rays, detail) {
    const fresh = new DeviceSdf(device());
    Object.assign(fresh.field.usage, structuredClone(sdf.field.usage));
    fresh.field.update({ objects });
    await fresh.prepare(detail);
    const [hits, expected] = [await castAt(sdf, rays), await castAt(fresh, rays)];
    fresh.dispose();
    const differs = ({ t, color }, index) =>
      !sameDepth(t, expected[index].t) || (t < Infinity && Math.abs(color[0] - expected[index].color[0]) > 0.05);
    expect(hits.filter(differs).length).toBeLessThan(2);
  }

  test('adding, removing, hiding and changing shapes prunes only their part of the tree', async () => {
    const random = seededRandom(8);
    const cluster = (index) => ({
      type: 'group',
      position: [(index % 4) / 2 - 0.75, 0, (index >> 2) / 2 - 0.75],
      scale: 0.25,
      children: [
        { type: 'box', size: [1.6, 0.4, 1.6] },
        { type: 'sphere', position: [0, 0.4, 0], blend: 0.1, color: [random(), 0, 0] },
        { type: 'torus', radius: 0.6, tube: 0.15, position: [0, 0.3, 0], blend: 0.1 },
      ],
    });
    let objects = Array.from({ length: 16 }, (_, index) => cluster(index));
    const ball = { type: 'sphere', radius: 0.4, position: [0.4, 0.3, 0.4], color: '#ff0000' };
    const inside = (index, change) => () =>
      objects.with(index, { ...objects[index], children: change(objects[index].children) });
    const changed = (index, keys) => (nodes) => nodes.with(index, { ...nodes[index], ...keys });
    const edits = [
      () => [...objects, { ...ball, radius: 0.15, position: [0.5, 0.05, 0.5] }],
      () => objects.toSpliced(5, 1),
      () => objects.toSpliced(2, 0, cluster(5)),
      () => objects.slice(1),
      () => changed(7, { hidden: true })(objects),
      () => changed(7, { hidden: false })(objects),
      inside(3, (nodes) => nodes.toSpliced(1, 0, ball)),
      inside(4, (nodes) => [{ ...ball, op: 'subtract' }, ...nodes]),
      inside(4, (nodes) => nodes.with(0, nodes[1]).with(1, nodes[0])),
      inside(9, changed(1, { type: 'cylinder' })),
      inside(9, changed(1, { op: 'subtract' })),
      inside(10, (nodes) => [...nodes, { ...ball, op: 'intersect' }]),
      inside(10, (nodes) => nodes.slice(0, -1)),
      inside(11, changed(1, { op: 'intersect' })),
      inside(11, changed(1, { hidden: true })),
      () => changed(6, { modifiers: [{ type: 'shell' }] })(objects),
    ];
    const rays = randomRays(8, byDevice(2000, 400)).map(({ origin: [x, y, z] }) =>
      rayTowards([y, 3, x], [x / 3, 0, z / 3]),
    );
    const detail = { rays: 100_000 };
    const sdf = await prepared(device(), objects, detail);
    const { plan } = sdf.tree;
    for (const [index, edit] of edits.entries()) {
      objects = edit();
      await prepared(device(), objects, detail);
      expect(sdf.tree.plan, `edit ${index}`).toBe(plan);
      if (index % byDevice(1, 5) === 0) await expectFullBuild(sdf, objects, rays, detail);
    }
  });

  test('any series of edits gives the hits of a full build', async () => {
    let localEdits = 0;
    for (let seed = 1; seed <= byDevice(4, 1); seed++) {
      const random = seededRandom(seed);
      const rays = randomRays(seed, byDevice(500, 200));
      const detail = { rays: seed === 4 ? 8 : 8000 };
      const groups = Array.from({ length: 27 }, (_, index) => ({
        type: 'group',
        position: [index % 3, Math.floor(index / 3) % 3, Math.floor(index / 9)].map((place) => 0.6 * (place - 1)),
        scale: 0.2,
        children: randomObjects(100 * seed + index, 4, { rare: true }),
      }));
      const ground = seed === 2 ? [{ type: 'plane', position: [0, -0.7, 0] }] : [];
      const sdf = await prepared(device(), [...ground, ...groups], detail);
      for (let edit = 0; edit < byDevice(40, 6); edit++) {
        const index = Math.floor(random(0, groups.length));
        groups[index] = { ...groups[index], children: edited(groups[index].children, random) };
        const { plan } = sdf.tree;
        await prepared(device(), [...ground, ...groups], detail);
        if (sdf.tree.plan === plan) localEdits++;
        if (edit % 3 === 2) await expectFullBuild(sdf, [...ground, ...groups], rays, detail);
      }
    }
    expect(localEdits).toBeGreaterThan(byDevice(100, 3));
  });
});
