import { expect, test } from 'vitest';
import { hostDevice } from '../../src/device/cpu/host-device.ts';
import { box, group, sphere } from '../../src/index.ts';
import { centredBounds } from '../../src/math/bounds.ts';
import { gridOfCells } from '../../src/mesh/grid.ts';
import { marchingCubes } from '../../src/mesh/isosurface/marching-cubes.ts';
import { Sampler } from '../../src/mesh/isosurface/sampler.ts';
import { emptySurface } from '../../src/mesh/isosurface/sharpen.ts';
import { seededRandom } from '../support/random.ts';

test('a finer pruned tree gives the same bricks, and the same vertices and normals', async () => {
  const random = seededRandom(1);
  const somewhere = () => [random(-0.6, 0.6), random(-0.6, 0.6), random(-0.6, 0.6)] as const;
  const parts = Array.from({ length: 8 }, () =>
    sphere(0.25)
      .union(box(0.3).translate([0.2, 0, 0]), { blend: 0.1 })
      .translate(somewhere()),
  );
  const bounds = centredBounds([1.2, 1.2, 1.2]);
  const sampler = new Sampler(hostDevice(), gridOfCells(bounds, 0.075), bounds, { tolerance: 0.1, finest: 0.1 });
  await sampler.load({ objects: [group(parts).node] });
  async function sampled() {
    const bricks = await sampler.classifyBricks();
    const { edges, indices } = marchingCubes(await sampler.findSigns(bricks));
    const surface = emptySurface(indices, 0);
    await sampler.addVertices('placeVertices', edges, surface);
    return { levels: sampler.sdf.tree.plan.levels, slots: bricks.slots, vertices: surface.vertices.view() };
  }
  const coarse = await sampled();
  await sampler.prune(1);
  const fine = await sampled();
  sampler.sdf.dispose();
  expect([fine.levels, fine.slots, fine.vertices.length]).toEqual([
    coarse.levels + 1,
    coarse.slots,
    coarse.vertices.length,
  ]);
  expect(coarse.vertices.length).toBeGreaterThan(5000);
  expect(fine.vertices.filter((value, at) => Math.abs(value - coarse.vertices[at]) > 1e-4)).toHaveLength(0);
});
