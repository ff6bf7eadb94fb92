import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { encode, load } from '../../src/formats/load.ts';
import { add, length, normalize, scale, subtract } from '../../src/math/vector.ts';
import { dataFile, hasData } from '../support/data.ts';
import { seededRandom } from '../support/random.ts';
import { binaryStl, cubeTriangles, texturedGltf, triangleObj } from './mesh-files.ts';
import { cornersOfStl, exported, solidOf } from './support.ts';

const CUBE = cubeTriangles([2, 2, 2], [-1, -1, -1]);
const node = { type: 'mesh', src: 'parts/a.stl', resolution: 24 };

const sceneOf = (objects, files = { 'parts/a.stl': binaryStl(CUBE) }) =>
  load(Buffer.from(JSON.stringify({ version: 1, objects })), { name: 'a.json', files });

test('a mesh has its surface where its triangles are', async () => {
  const { bytes } = await exported([{ type: 'sphere', radius: 1 }], 'a.stl', { resolution: 48 });
  const scene = await sceneOf([{ ...node, scale: 2, position: [5, 0, 0] }], { 'parts/a.stl': bytes });
  const random = seededRandom(1);
  for (let ray = 0; ray < 100; ray++) {
    const away = normalize([random(-1, 1), random(-1, 1), random(-1, 1)]);
    const hit = scene.raycast(add([5, 0, 0], scale(away, 9)), scale(away, -1));
    expect(Math.abs(hit.distance - 7)).toBeLessThan(0.02);
    expect(length(subtract(hit.normal, away))).toBeLessThan(0.1);
  }
});

test.each(
  Object.entries({
    closed: CUBE,
    open: CUBE.slice(2),
    'a sheet': [
      [
        [-1, -1, -0.7],
        [1, -1, 0],
        [0, 1, 1],
      ],
    ],
    overlapping: [...CUBE, ...cubeTriangles([1, 1, 1], [0.5, 0.5, -0.5])],
  }),
)('the field of a mesh that is %s is 1-Lipschitz', async (_, triangles) => {
  const scene = await sceneOf([node], { 'parts/a.stl': binaryStl(triangles) });
  const random = seededRandom(2);
  let steepest = 0;
  for (let pair = 0; pair < 8000; pair++) {
    const point = [random(-1.6, 1.6), random(-1.6, 1.6), random(-1.6, 1.6)];
    const step = scale(normalize([random(-1, 1), random(-1, 1), random(-1, 1)]), random(0.005, 0.05));
    steepest = Math.max(steepest, Math.abs(scene.distance(point) - scene.distance(add(point, step))) / length(step));
  }
  expect(steepest).toBeGreaterThan(0.5);
  expect(steepest).toBeLessThan(1.001);
});

test('a sheet has no holes, and overlapping parts leave no walls inside', async () => {
  const sheet = await sceneOf([{ ...node, up: 'y' }], {
    'parts/a.stl': binaryStl([
      [
        [-1, -1, -0.7],
        [1, -1, 0],
        [0, 1, 1],
      ],
    ]),
  });
  const random = seededRandom(3);
  for (let ray = 0; ray < 200; ray++) {
    expect(sheet.raycast([random(-0.4, 0.4), random(-0.9, 0), 5], [0, 0, -1])).not.toBeNull();
  }
  const joined = await sceneOf([node], {
    'parts/a.stl': binaryStl([...CUBE, ...cubeTriangles([2, 2, 2], [0, -1, -1])]),
  });
  expect(joined.distance([1, 0, 0])).toBeLessThan(-0.5);
});

test('a mesh is cut like any shape', async () => {
  const scene = await sceneOf([node, { type: 'cylinder', radius: 0.5, height: 3, op: 'subtract' }]);
  const solid = solidOf(cornersOfStl((await exported(scene, 'a.stl', { resolution: 32 })).bytes));
  expect(solid).toMatchObject({ pieces: 1, genus: 1 });
  expect(solid.volume).toBeCloseTo(8 - Math.PI / 2, 0.8);
});

test('a mesh blends', async () => {
  const ball = { type: 'sphere', position: [1.7, 0, 0] };
  expect((await sceneOf([node, ball])).distance([1.1, 0, 0])).toBeGreaterThan(0);
  expect((await sceneOf([node, { ...ball, blend: 0.6 }])).distance([1.1, 0, 0])).toBeLessThan(0);
});

test('a mesh and its neighbours travel inside an .isolith file', async () => {
  const scene = await sceneOf([{ ...node, src: 'a.gltf' }], texturedGltf());
  const copy = await load((await encode(scene, 'a.isolith')).bytes, { name: 'a.isolith' });
  expect(copy.distance([0.5, 0.5, 0.1])).toBe(scene.distance([0.5, 0.5, 0.1]));
});

test('a mesh in survey coordinates keeps them, and its shape', async () => {
  const low = [4_512_345.67, 321.5, -5_498_765.43];
  const files = { 'a.obj': triangleObj(cubeTriangles([0.7, 0.7, 0.7], low)) };
  const scene = await sceneOf([{ ...node, src: 'a.obj', position: scale(low, -1) }], files);
  expect(scene.raycast([5, 0.3, 0.3], [-1, 0, 0]).distance).toBeCloseTo(4.3, 2);
  expect(scene.raycast([0.3, 0.3, -5], [0, 0, 1]).distance).toBeCloseTo(5, 2);
});

test('faults name the file', async () => {
  await expect(sceneOf([node], { 'parts/a.stl': binaryStl(CUBE).subarray(0, 200) })).rejects.toThrow(
    /a\.stl.*cut short/,
  );
  await expect(sceneOf([{ ...node, resolution: 1000 }])).rejects.toThrow(/from 1 to 384/);
  await expect(sceneOf([{ type: 'mesh' }])).rejects.toThrow(/src/);
});

test.each(['a.stl', 'a.glb'])(
  'a mesh with creases is written to %s within the tolerance, in few triangles',
  async (name) => {
    const model = [{ type: 'torus', radius: 1, tube: 0.4 }, { type: 'box' }];
    const { bytes } = await exported(model, 'a.stl', { resolution: 16 });
    const scene = await sceneOf([node], { 'parts/a.stl': bytes });
    const { report } = await encode(scene, name, { tolerance: 0.004 });
    expect(report.error).toBeLessThanOrEqual(0.004);
    expect(report.triangles).toBeLessThan(15_000);
  },
);

test.skipIf(!hasData)('where Newton steps overshoot, the error is still that to the nearest point', async () => {
  const files = { 'parts/a.stl': readFileSync(dataFile('corpus/stl/trimesh_teapot.stl')) };
  const scene = await sceneOf([{ ...node, resolution: 64 }], files);
  const { min, max } = scene.bounds();
  const tolerance = Math.max(...subtract(max, min)) / 500;
  const warnings = [];
  const { report } = await encode(scene, 'b.stl', { tolerance, onWarning: (message) => warnings.push(message) });
  // Dense samples of every triangle find 0.9 of the tolerance.
  expect(report.error / tolerance).toBeCloseTo(0.9, 1);
  expect(warnings).toEqual([]);
});
