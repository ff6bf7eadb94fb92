import { expect, test } from 'vitest';
import { BAND } from '../../src/geometry/samples/layout.ts';
import {
  box,
  carve,
  copy,
  fill,
  floodFill,
  group,
  paint,
  paste,
  plane,
  replace,
  Scene,
  SmoothWorld,
  sphere,
  torus,
  type Vec3,
  VoxelWorld,
} from '../../src/index.ts';
import { clamp, perAxis, scale } from '../../src/math/vector.ts';
import { seededRandom } from '../support/random.ts';
import { along, contentsOf, randomDirection } from './reference.ts';

test("the design's example", () => {
  const clay = new SmoothWorld({ cellSize: 0.5 });
  fill(clay, sphere(20), { color: '#c86b4a' });
  carve(clay, box(8).translate([20, 0, 0]), { blend: 2 });
  const scene = new Scene(clay);
  expect(scene.raycast([0, 50, 0], [0, -1, 0])?.distance).toBeCloseTo(30, 2);
  expect(scene.raycast([50, 0, 0], [-1, 0, 0])?.distance).toBeCloseTo(34, 2);
  expect(scene.worlds).toEqual([clay]);
  expect(scene.bounds().max[1]).toBe(20.25);
});

test('strokes hold the cells that they hold of voxels, and the distances of their shapes', () => {
  const random = seededRandom(1);
  const [world, cubes] = [new SmoothWorld(), new VoxelWorld()];
  const probes = Array.from({ length: 400 }, () => perAxis(() => Math.floor(random(-20, 20))));
  const expected = probes.map(() => BAND);
  for (let turn = 0; turn < 40; turn++) {
    const shape = [sphere(random(2, 24)), box([random(3, 40), random(3, 30), 9]), torus(random(5, 12), 3)][turn % 3];
    const brush = shape.rotate(perAxis(() => (turn % 3) * random(0, 90))).translate(perAxis(() => random(-14, 14)));
    const [kind, index] = [Math.floor(random(0, 5)), [1, 2, 3, 300, 65_535][turn % 5]];
    const stroke = (into: VoxelWorld): number =>
      [fill, fill, paint][kind]?.(into, brush, index) ??
      (kind === 3 ? carve(into, brush) : replace(into, brush, 2, index));
    // They round differently within a five-thousandth of a cell.
    expect(Math.abs(stroke(world) - stroke(cubes))).toBeLessThan(6);
    const field = new Scene(brush);
    probes.forEach((cell, at) => {
      const distance = clamp(field.distance(perAxis((axis) => cell[axis] + 0.5)), -BAND, BAND);
      if (kind < 2) expected[at] = Math.min(expected[at], distance);
      if (kind === 3) expected[at] = Math.max(expected[at], -distance);
    });
    expect(probes.map((cell) => world.get(...cell))).toEqual(probes.map((cell) => cubes.get(...cell)));
    expect(Math.max(...probes.map((cell, at) => Math.abs(world.sampleAt(...cell) - expected[at])))).toBeLessThan(0.01);
  }
  expect(Math.abs(world.count - cubes.count)).toBeLessThan(10);
  for (const chunk of world.chunks()) {
    const cells = world.readChunk(...chunk);
    const visited = new Set<number>([0]);
    world.visitMaterials(chunk, (index) => visited.add(index));
    expect(visited).toEqual(new Set([0, ...cells]));
    expect(cells[1 + 16 * (2 + 16 * 3)]).toBe(world.get(16 * chunk[0] + 1, 16 * chunk[1] + 3, 16 * chunk[2] + 2));
  }
});

test.each([
  ['union', 1, 0.1],
  ['union', 10, 0.12],
  ['subtract', 3, 0.1],
  ['subtract', 10, 0.2],
] as const)('a %s with a blend of %d cells is that of shapes', (op, cells, tolerance) => {
  const [world, random, blend] = [new SmoothWorld({ cellSize: 0.25 }), seededRandom(2), cells / 4];
  const [base, brush] = [sphere(10), sphere(5).translate([6, 7, 3])];
  fill(world, base, 1);
  if (op === 'union') fill(world, brush, 2, { blend });
  else carve(world, brush, { blend });
  const exact = new Scene(base[op](brush, { blend }));
  let worst = 0;
  for (let ray = 0; ray < 600; ray++) {
    const direction = randomDirection(random);
    const hit = world.raycast(along([4, 5, 2], direction, 30), scale(direction, -1));
    if (hit) worst = Math.max(worst, Math.abs(exact.distance(hit.position)) / world.cellSize);
  }
  // A blend of one cell is as sharp as an edge, which cells round.
  expect(worst).toBeLessThan(cells > 1 ? tolerance : 0.3);
  if (op === 'union') expect([world.get(0, -38, 0), world.get(24, 44, 12)]).toEqual([1, 2]);
});

test.each([0, 3])('a row of balls with a blend of %d between them gives the samples that turned ones do', (blend) => {
  // Only balls that are not turned take the short way.
  const [plain, turned] = [0, 30].map((angle) => {
    const world = new SmoothWorld({ cellSize: 0.5 });
    const balls = [0, 1, 2].map((at) =>
      sphere(4 + at, { position: [5.1 * at, at, 0.3], rotation: [0, angle, 0], blend }),
    );
    fill(world, group(balls), 1);
    return world
      .chunks()
      .toSorted()
      .flatMap((chunk) => [...world.readSamples(...chunk).distances]);
  });
  expect(plain.length).toBe(turned.length);
  expect(plain.filter((distance, at) => Math.abs(distance - turned[at]) > 0.02)).toEqual([]);
});

test('a blend is not drawn to a surface that has been cut away', () => {
  const [cleared, fresh] = [new SmoothWorld(), new SmoothWorld()];
  fill(cleared, sphere(8), 1);
  carve(cleared, sphere(8.3));
  for (const world of [cleared, fresh]) fill(world, sphere(6).translate([15, 0, 0]), 1, { blend: 8 });
  expect(cleared.count).toBe(fresh.count);
});

test('shapes that only touch leave no crack', () => {
  const world = new SmoothWorld();
  for (const x of [-4.5, 5.5]) fill(world, box(10).translate([x, 0, 0]), 1);
  expect(world.raycast([-5, 0, 0], [1, 0, 0])?.distance).toBeCloseTo(15.5, 1);
});

test('without a material, a brush gives its own, with its pattern', () => {
  const world = new SmoothWorld();
  const checked = { color: '#ff0000', pattern: { type: 'checker', color: '#0000ff' } } as const;
  fill(world, sphere(8, { material: checked }).union(sphere(8, { color: '#00ff00' }).translate([12, 0, 0])));
  expect(world.material(world.get(-5, 0, 0))).toMatchObject(checked);
  expect(world.material(world.get(17, 0, 0))).toMatchObject({ color: '#00ff00' });
});

test('paint with a blend fades, and moves no surface', () => {
  const world = new SmoothWorld();
  fill(world, box([60, 8, 8]), '#000000');
  const before = world.count;
  paint(world, sphere(15), '#ffffff', { blend: 10 });
  const reds = [0, 12, 14, 17, 25].map((x) =>
    Number.parseInt(String(world.material(world.get(x, 0, 0)).color).slice(1, 3), 16),
  );
  expect([reds[0], reds[4], world.count]).toEqual([255, 0, before]);
  expect(reds).toEqual([...new Set(reds)].sort((a, b) => b - a));
});

test('`within` cuts a brush, and an endless one reaches as far as the world', () => {
  const world = new SmoothWorld({ cellSize: 2 });
  expect(() => fill(world, plane(), 1)).toThrow('The brush is unbounded');
  fill(world, plane(), 1, { within: { min: [-41, -20, -41], max: [41, 20, 41] } });
  const reach = (direction: Vec3) => world.raycast([0, -9, 0], direction)?.distance;
  expect([reach([1, 0, 0]), reach([0, 1, 0]), reach([0, -1, 0])].map((value) => value?.toFixed(1))).toEqual([
    '41.0',
    '9.0',
    '11.0',
  ]);
  fill(world, plane().translate([0, 6, 0]), 1);
  expect(reach([0, 1, 0])).toBeCloseTo(15, 1);
  carve(world, plane().translate([0, 50, 0]));
  expect([world.count, world.raycast([0, 50, 0], [0, -1, 0])]).toEqual([0, null]);
});

test('memory follows the surface, and not the inside', () => {
  const world = new SmoothWorld();
  fill(world, sphere(200), 1);
  world.raycast([0, 0, 0], [1, 0, 0]);
  expect(world.bytes / (1.5 * 4 * Math.PI * 200 ** 2)).toBeLessThan(8);
});

test('undo puts back every sample and material, through a scene too, and spares later strokes', () => {
  const world = new SmoothWorld();
  fill(world, sphere(12), '#ff0000');
  const [scene, start] = [new Scene(world), contentsOf(world)];
  const sculpt = (): void => {
    fill(world, sphere(5).translate([12, 0, 0]), '#00ff00', { blend: 3 });
    carve(world, box(6).translate([0, 12, 0]));
  };
  scene.transact(sculpt);
  const end = contentsOf(world);
  expect(scene.raycast([0, 30, 0], [0, -1, 0])?.distance).toBeCloseTo(21, 1);
  scene.undo();
  expect([contentsOf(world), world.materials.size]).toEqual([start, 1]);
  expect(scene.raycast([0, 30, 0], [0, -1, 0])?.distance).toBeCloseTo(18, 1);
  scene.redo();
  expect(contentsOf(world)).toEqual(end);

  const other = new SmoothWorld();
  fill(other, sphere(12), '#ff0000');
  for (const one of [world, other]) carve(one, sphere(2).translate([3, 3, 11]));
  scene.undo();
  expect(contentsOf(world)).toEqual(contentsOf(other));
});

test.each([
  ['balls', fill],
  ['holes', carve],
] as const)('of two %s side by side, undoing the first leaves the second whole', (_, stroke) => {
  const [world, alone] = [new SmoothWorld(), new SmoothWorld()];
  if (stroke === carve) for (const one of [world, alone]) fill(one, box([40, 20, 20]));
  const [scene, second] = [new Scene(world), sphere(5).translate([5.2, 0, 0])];
  scene.transact(() => stroke(world, sphere(5).translate([-5, 0, 0])));
  scene.transact(() => stroke(world, second), { undo: false });
  const both = world.count;
  stroke(alone, second);
  scene.undo();
  const nearSide = (of: SmoothWorld): number => of.raycast([5, 0, 0], [-1, 0, 0])?.distance as number;
  expect([world.count, nearSide(world)]).toEqual([alone.count, expect.closeTo(nearSide(alone), 0.5)]);
  scene.redo();
  expect(world.count).toBe(both);
});

test.each([SmoothWorld, VoxelWorld])('undo keeps a material that edits with no step have used: %o', (World) => {
  const world = new World();
  const scene = new Scene(world);
  scene.transact(() => fill(world, sphere(2), '#ff0000'));
  scene.transact(() => fill(world, sphere(2), '#0000ff'));
  scene.transact(() => fill(world, sphere(2).translate([40, 0, 0]), '#ff0000'), { undo: false });
  while (scene.undo());
  expect([world.get(0, 0, 0), world.get(40, 0, 0)]).toEqual([0, 1]);
  expect([...world.materials]).toEqual([[1, { color: '#ff0000' }]]);
});

test('bad sizes and tools for voxels are refused by name, and change nothing', () => {
  for (const cellSize of [0, -1, Number.NaN, Infinity, 1e-9, '1']) {
    expect(() => new SmoothWorld({ cellSize: cellSize as number })).toThrow(/"cellSize" is wrong: expected a length/);
  }
  expect(() => new SmoothWorld({ cellsize: 1 } as object)).toThrow('cellSize');
  expect(() => new SmoothWorld(0.5 as never)).toThrow('such as { cellSize: 0.5 }');
  const world = new SmoothWorld({ cellSize: 0.01 });
  fill(world, sphere(0.1), 1);
  const before = contentsOf(world);
  expect(() => fill(world, sphere(1000), 1)).toThrow('too large');
  expect(() => fill(world, sphere(1).translate([1e9, 0, 0]), 1)).toThrow('within ±2,000,000,000');
  expect(() => fill(world, sphere(0.1), 1, { blend: 1 })).toThrow('allow 0.32 at most');
  expect(() => carve(world, sphere(0.1), { blend: -1 })).toThrow('"blend" is wrong');
  expect(() => fill(new VoxelWorld(), sphere(3), 1, { blend: 1 })).toThrow('A SmoothWorld can');
  const region = { min: [0, 0, 0], max: [4, 4, 4] } as const;
  for (const tool of [
    () => world.set(0, 0, 0, 1),
    () => world.fillChunk(0, 0, 0, 1),
    () => copy(world, region),
    () => floodFill(world, [0, 0, 0], '#ff00ff'),
    () => paste(new VoxelWorld(), world, [0, 0, 0]),
    () => paste(world, new VoxelWorld(), [0, 0, 0]),
  ]) {
    expect(tool).toThrow('a SmoothWorld holds distances');
  }
  expect([contentsOf(world), world.materials.size]).toEqual([before, 0]);
});

test('leaves no material and no cell behind when a stroke is refused', () => {
  const [clay, blocks, lump] = [new SmoothWorld({ cellSize: 0.5 }), new VoxelWorld(), new SmoothWorld()];
  for (const world of [clay, blocks, lump]) fill(world, sphere(3), '#777777');
  const before = contentsOf(clay);
  expect(() => fill(clay, sphere(2), '#ff0000', { blend: 99 })).toThrow('at most');
  // Its shape could be painted with so wide a blend, and its world cannot.
  expect(() => paint(clay, new Scene([sphere(2), lump]), '#ff0000', { blend: 99 })).toThrow('at most');
  for (const world of [clay, blocks]) {
    expect(() => fill(world, box(50_000), '#ff0000')).toThrow(/too large|limit/);
    expect([world.materials.size, world.addMaterial({ color: '#0000ff' })]).toEqual([1, 2]);
  }
  expect(contentsOf(clay)).toEqual(before);
});
