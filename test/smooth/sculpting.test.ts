import { expect, test } from 'vitest';
import { SampleWindow } from '../../src/geometry/smooth/edit/window.ts';
import {
  box,
  carve,
  createTerrain,
  fill,
  flatten,
  paint,
  Scene,
  SmoothWorld,
  smooth,
  sphere,
  type Vec3,
  VoxelWorld,
  voxels,
} from '../../src/index.ts';
import { clamp, perAxis } from '../../src/math/vector.ts';
import { seededRandom } from '../support/random.ts';
import { contentsOf } from './reference.ts';

const heightAt = (world: VoxelWorld, x: number, z: number): number =>
  world.raycast([x, 99, z], [0, -1, 0])?.position[1] ?? Number.NaN;

/** A slab whose top is at 0, with a bump 3 high at x = 0 and another at x = 30. */
function bumpy(cellSize = 0.5): SmoothWorld {
  const world = new SmoothWorld({ cellSize });
  fill(world, box([90, 12, 50]).translate([0, -6, 0]), 7);
  for (const x of [0, 30]) fill(world, sphere(3).translate([x, 0, 0]), 7);
  return world;
}

test('smooth wears a bump down, and leaves flat ground and all outside its brush', () => {
  const world = bumpy();
  const heights = [heightAt(world, 0, 0)];
  for (let turn = 0; turn < 3; turn++) {
    expect(smooth(world, sphere(12), { radius: 2 })).toBeGreaterThan(0);
    heights.push(heightAt(world, 0, 0));
  }
  for (let turn = 1; turn < 4; turn++) expect(heights[turn]).toBeLessThan(heights[turn - 1] - 0.1);
  expect(heightAt(world, 3.3, 0)).toBeGreaterThan(0.2);
  expect([heightAt(world, 9, 0), heightAt(world, 30, 0)].map((height) => height.toFixed(1))).toEqual(['0.0', '3.0']);
  expect(new Set(world.chunks().flatMap((chunk) => [...new Set(world.readChunk(...chunk))]))).toEqual(new Set([0, 7]));
});

test('smoothing a ball moves it by its curvature, with no seam between tiles', () => {
  const [world, random] = [new SmoothWorld(), seededRandom(1)];
  fill(world, sphere(36), 1);
  smooth(world, box(100), { radius: 4, blend: 0 });
  for (let ray = 0; ray < 500; ray++) {
    // A Gaussian of variance σ² along each axis moves it by σ² / radius.
    const moved =
      36 -
      (world.raycast(
        [0, 0, 0],
        perAxis(() => random(-1, 1)),
      )?.distance as number);
    expect(Math.abs(moved - 0.1)).toBeLessThan(0.05);
  }
});

test('flatten cuts and fills to a plane, which by default is that of the surface', () => {
  const world = bumpy();
  carve(world, sphere(2).translate([5, 0, 0]));
  flatten(world, sphere(16), { point: [0, 1, 0], normal: [0, 2, 0] });
  for (const x of [-6, 0, 5]) expect(heightAt(world, x, 0)).toBeCloseTo(1, 1);
  expect([heightAt(world, 17, 0).toFixed(1), world.get(10, -1, 0)]).toEqual(['0.0', 7]);
  flatten(world, sphere(12).translate([30, 0, 0]));
  expect(heightAt(world, 30, 0)).toBeCloseTo(heightAt(world, 30, 4), 1);
  expect(Math.abs(heightAt(world, 30, 0) - 0.3)).toBeLessThan(0.2);
  expect(flatten(world, sphere(5).translate([0, 40, 0]))).toBe(0);
});

test('they refuse voxels and bad options', () => {
  expect(() => smooth(new VoxelWorld() as SmoothWorld, sphere(3))).toThrow('must be a SmoothWorld');
  expect(() => smooth(new SmoothWorld(), sphere(3), { strength: 2 })).toThrow('"strength" is wrong');
  expect(() => smooth(new SmoothWorld(), sphere(3), { radius: 17 })).toThrow('allow 16 at most');
  expect(() => flatten(new SmoothWorld(), sphere(3), { normal: [0, 0, 0] })).toThrow('not zero');
});

test('a blend mixes colours across its fillet', () => {
  const world = new SmoothWorld();
  fill(world, sphere(12).translate([-10, 0, 0]), '#000000');
  fill(world, sphere(12).translate([10, 0, 0]), '#ffffff', { blend: 8 });
  const scene = new Scene(world);
  const reds = [-14, -2, 2, 14].map((x) => String(scene.raycast([x, 30, 0], [0, -1, 0])?.material.color).slice(1, 3));
  expect([reds[0], reds[3]]).toEqual(['00', 'ff']);
  expect(reds).toEqual([...new Set(reds)].sort());
});

test('a mix takes no index that its stroke uses, and follows a change of look', () => {
  const world = new SmoothWorld();
  fill(world, sphere(8), '#000000');
  const look = world.material(2);
  const blendAt = (x: number) => {
    const before = new Set(world.materials.keys());
    fill(world, sphere(8).translate([x, 0, 0]), 2, { blend: 4 });
    return [...world.materials].flatMap(([index, { color }]) => (before.has(index) ? [] : color));
  };
  expect(blendAt(12)).not.toEqual([]);
  expect(world.material(2)).toEqual(look);
  world.setMaterial(2, { color: '#0000ff' });
  expect(blendAt(-12)).toContainEqual(expect.stringMatching(/^#0000[^0]/));
});

// The second window has more than the 32 rows of a mask along x.
test.each([
  [6, 20, 0],
  [9, 130, 1],
])('redistancing to %i cells finds the distances of a ball at x = %i', (reach, x, side) => {
  const [world, window, centre] = [new SmoothWorld(), new SampleWindow(), [x + 0.3, 20.1, 19.6] as const];
  fill(world, sphere(10).translate(centre), 1);
  const cells = { min: [0, 0, 0], max: [x + 20, 40, 40] } as const;
  window.moveTo(cells, cells);
  window.read(world);
  expect(window.redistance(reach, side)).toBe(true);
  let worst = 0;
  window.distances.forEach((distance, at) => {
    const exact = Math.hypot(...window.cellOf(at).map((place, axis) => place + 0.5 - centre[axis])) - 10;
    if (distance === 0) return;
    // The method is of first order, so its error grows with the way from the band.
    const allowed = 0.02 + 0.08 * Math.max(Math.abs(exact) - 1.5, 0);
    worst = Math.max(worst, Math.abs(distance - clamp(exact, side ? -2 : -reach, reach)) / allowed);
  });
  expect(worst).toBeLessThan(1);
});

test('a voxel world bakes to the same cells and materials', () => {
  const [cubes, world, random] = [new VoxelWorld(), new SmoothWorld(), seededRandom(2)];
  fill(cubes, sphere(9), '#ff0000');
  for (let at = 0; at < 300; at++) {
    cubes.set(
      ...perAxis(() => Math.floor(random(-20, 20))),
      cubes.addMaterial({ color: at % 2 ? '#00ff00' : '#0000ff' }),
    );
  }
  expect(fill(world, cubes)).toBe(cubes.count);
  for (const chunk of cubes.chunks()) {
    const colors = (one: VoxelWorld) =>
      Array.from(one.readChunk(...chunk), (index) => index && one.material(index).color).join();
    expect(colors(world)).toBe(colors(cubes));
  }
});

test('worlds are brushes wherever they are placed, beside shapes, and keep their size', () => {
  const cubes = new VoxelWorld();
  fill(cubes, box(4), '#ff0000');
  cubes.set(0, 9, 0, cubes.addMaterial({ invisible: true }));
  const ball = new SmoothWorld({ cellSize: 0.1 });
  fill(ball, sphere(2), '#00ff00');
  const world = new SmoothWorld({ cellSize: 0.25 });
  const parts = [
    voxels(cubes).scale(2).rotate([0, 30, 0]),
    voxels(ball).scale(1.5).translate([10, 0, 0]),
    sphere(1).translate([20, 0, 0]),
  ];
  fill(world, new Scene(parts));
  const tops = (): string[] => [0.5, 10, 20].map((x) => heightAt(world, x, 0).toFixed(1));
  expect(tops()).toEqual(['4.0', '3.0', '1.0']);
  expect(world.material(world.get(40, 0, 0)).color).toBe('#00ff00');
  paint(world, voxels(cubes).translate([10, 0, 0]));
  expect(world.material(world.get(40, 0, 0)).color).toBe('#ff0000');
  carve(world, voxels(ball).translate([0.5, 4, 0]), { blend: 0.5 });
  expect(tops()).toEqual(['2.0', '3.0', '1.0']);
  expect(() => fill(world, voxels(cubes).subtract(sphere(1)))).toThrow('A world with a cutaway cannot be baked');
});

test('endless terrain bakes within a box', () => {
  const [land, world] = [createTerrain({ seed: 3, endless: true }), new SmoothWorld()];
  expect(() => fill(world, land)).toThrow('unbounded');
  const top = land.raycast([4.5, 500, 4.5], [0, -1, 0])?.position as Vec3;
  fill(world, land, undefined, { within: { min: [0, top[1] - 8, 0], max: [9, top[1] + 8, 9] } });
  expect(world.raycast([4.5, 500, 4.5], [0, -1, 0])?.position[1]).toBeCloseTo(top[1], 1);
});

test('a clone is equal, and its own', () => {
  const world = bumpy(2);
  const [copy, before] = [world.clone(), contentsOf(world)];
  expect([copy.cellSize, contentsOf(copy)]).toEqual([2, before]);
  carve(copy, sphere(9));
  expect(contentsOf(world)).toEqual(before);
});

test('a blur too narrow for the cells changes nothing', () => {
  expect(smooth(bumpy(), sphere(8), { radius: 1e-30 })).toBe(0);
});

test('what flattening fills in far from the solid has its material', () => {
  const world = new SmoothWorld();
  fill(world, sphere(6), 7);
  flatten(world, box([160, 8, 8]).translate([70, 4, 0]), { point: [0, 4, 0], normal: [0, 1, 0], blend: 0 });
  expect([10, 70, 140].map((x) => world.get(x, 2, 0))).toEqual([7, 7, 7]);
});
