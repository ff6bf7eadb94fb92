import { describe, expect, test } from 'vitest';
import { SdfField } from '../../src/geometry/sdf/field/field.ts';
import { findImmersed } from '../../src/geometry/sdf/tree/immersed.ts';
import { Scene } from '../../src/query/scene.ts';
import { DARK, LAMBERT, mean, meanDifference, RAW, useRenderer, worldOf } from './support.ts';

const WATER = { color: '#bcbcbc', transmission: 1, roughness: 0, ior: 1.33, absorption: 1 };
const RED = { ...LAMBERT, color: '#f20' };
const LAMP = { color: '#fff', emission: 1, specular: 0 };
const TANK = { type: 'box', size: [4, 2, 4], position: [0, 1, 0], material: WATER };
const CAMERA = { position: [3, 5, 6], target: [0, 0.5, 0], fov: 35 };
const SMALL = { width: 24, height: 24, output: 'floats' };

const renderer = useRenderer();

function immersedIn(objects) {
  const field = new SdfField();
  field.update({ objects });
  const found = findImmersed(field);
  field.dispose();
  return found;
}

describe.each([
  ['preview', { samples: 2 }],
  ['final', { ...RAW, samples: 8 }],
])('in %s', (_, options) => {
  const render = (document) => renderer().render(new Scene(document), { ...SMALL, ...options });

  test.each([
    ['wholly in', [1, 1, 1], [0, 0.5, 0]],
    ['partly in', [1, 3, 1], [0, 0.5, 0]],
    ['under', [6, 1, 6], [-3, -1, -3]],
  ])('an opaque box %s a clear one looks as it does in voxels', async (__, size, corner) => {
    const shape = { type: 'box', size, position: corner.map((at, axis) => at + size[axis] / 2), material: RED };
    const voxels = { type: 'voxels', world: worldOf(size, [RED], () => 1), position: corner };
    // Voxels that only touch the tank could be met from either side of its floor.
    const tank = corner[1] < 0 ? { ...TANK, size: [4, 2.02, 4], position: [0, 0.99, 0] } : TANK;
    const expected = await render({ camera: CAMERA, objects: [tank, voxels] });
    const empty = await render({ camera: CAMERA, objects: [TANK] });
    const found = await render({ camera: CAMERA, objects: [TANK, shape] });
    expect(meanDifference(found, expected)).toBeLessThan(0.15 * meanDifference(empty, expected));
  });

  const lampAt = (z) => ({ type: 'box', size: [1, 1, 0.2], position: [0, 1, z - 0.1], material: LAMP });
  const lookingFrom = (z) => ({ ...DARK, camera: { position: [0, 1, z], target: [0, 1, -9], fov: 1 } });

  test('a camera in a sea sees a lamp through the water between them', async () => {
    const sea = { type: 'plane', position: [0, 5, 0], material: WATER };
    expect(mean(await render({ ...lookingFrom(2), objects: [sea, lampAt(0)] }))).toBeCloseTo(0.5029 ** 2, 2);
  });

  test.each([
    ['inside it', 0.5, 1],
    ['flush with its front', 1.25, 1.5],
  ])('a clear shape in another absorbs light for as far as it is %s', async (__, z, depth) => {
    const glass = { ...TANK, material: { ...WATER, color: '#fff', ior: 1 } };
    const wine = { type: 'box', size: [1, 1, depth], position: [0, 1, z], material: { ...WATER, ior: 1 } };
    const picture = await render({ ...lookingFrom(3), objects: [glass, wine, lampAt(-3)] });
    expect(mean(picture)).toBeCloseTo(0.5029 ** depth, 2);
  });

  test('each body absorbs by its own material', async () => {
    const small = { ...TANK, size: [2, 2, 2], material: { ...WATER, ior: 1 } };
    const large = { ...TANK, position: [9, 1, 0], material: { ...WATER, absorption: 9 } };
    expect(mean(await render({ ...lookingFrom(3), objects: [small, large, lampAt(0)] }))).toBeCloseTo(0.5029, 2);
  });
});

test('light bends between two clear shapes by the ratio of their indices', async () => {
  const floor = { type: 'plane', position: [0, -1, 0], material: { pattern: { type: 'checker', color: '#000' } } };
  const clear = { ...WATER, color: '#fff' };
  const withBall = async (material) => {
    const ball = { type: 'sphere', radius: 0.9, position: [0, 1, 0], material };
    const objects = [floor, { ...TANK, material: clear }, ball];
    return renderer().render(new Scene({ camera: CAMERA, lights: [], objects }), { ...SMALL, samples: 1 });
  };
  const plain = await withBall(clear);
  const bubble = meanDifference(await withBall({ ...clear, ior: 1 }), plain);
  expect(meanDifference(await withBall({ ...clear, ior: 1.3301 }), plain)).toBeLessThan(0.1 * bubble);
});

test('after each edit the picture is that of a new scene', async () => {
  const stones = [-6, 0, 6].map((x) => ({ type: x === 6 ? 'sphere' : 'cylinder', position: [x, 1, 0], material: RED }));
  const scene = new Scene({ camera: { position: [0, 5, 20] }, objects: [{ ...TANK, position: [0, 9, 0] }, ...stones] });
  const edits = [
    () => {},
    () => scene.update([0], { position: [0, 1, 0] }),
    () => scene.update([2], { position: [1, 1, 0] }),
    () => scene.update([0], { position: [6, 1, 0] }),
    () => scene.update([3], { material: { ...WATER, color: '#f20' } }),
    () => scene.update([0], { size: [16, 2, 4], position: [0, 1, 0] }),
    () => scene.remove([1]),
    () => scene.update([0], { material: RED }),
  ];
  const options = { ...SMALL, samples: 1 };
  const shown = [];
  for (const edit of edits) {
    edit();
    shown.push([scene.document, await renderer().render(scene, options)]);
  }
  for (const [document, picture] of shown) {
    await renderer().render(new Scene({ objects: [] }), options);
    expect(meanDifference(picture, await renderer().render(new Scene(document), options))).toBeLessThan(1e-3);
  }
});

test('closed forms give the picture that sphere tracing gives', async () => {
  const stone = { type: 'box', size: [1, 3, 1], rotation: [0, 30, 20], position: [0, 1, 0], material: RED };
  // A cut that removes nothing.
  const cut = {
    type: 'group',
    children: [stone, { type: 'sphere', radius: 0.1, position: [1.5, 1, 1.5], op: 'subtract' }],
  };
  const pictures = [];
  for (const [node, isAnalytic] of [
    [stone, true],
    [cut, false],
  ]) {
    const objects = [{ type: 'plane' }, TANK, node];
    expect(immersedIn(objects).isAnalytic).toBe(isAnalytic);
    pictures.push(await renderer().render(new Scene({ camera: CAMERA, objects }), { ...SMALL, samples: 1 }));
  }
  expect(meanDifference(pictures[0], pictures[1])).toBeLessThan(1e-3);
});

test('queries still meet one solid', () => {
  const scene = new Scene({ objects: [TANK, { type: 'sphere', position: [0, 1, 0] }] });
  expect(scene.raycast([-1.5, 1, 0], [1, 0, 0])?.distance).toBeCloseTo(3.5, 3);
});

test.each([
  ['is apart from the clear one', [TANK, { type: 'sphere', position: [5, 0, 0] }], false],
  ['only cuts it', [TANK, { type: 'group', op: 'subtract', children: [{ type: 'sphere' }] }], false],
  [
    'is only within the room for its blends',
    [
      { type: 'plane', position: [0, -0.1, 0] },
      { ...TANK, blend: 0.05 },
    ],
    false,
  ],
  [
    'is reached by its rounding',
    [
      { type: 'plane', position: [0, -0.1, 0] },
      { ...TANK, modifiers: [{ type: 'round', radius: 0.2 }] },
    ],
    true,
  ],
  ['is clear too, with equal values', [TANK, { type: 'sphere', material: { ...WATER } }], false],
  ['is clear too, with another colour', [TANK, { type: 'sphere', material: WATER, color: '#f20' }], true],
  ['touches it', [{ type: 'plane' }, TANK], true],
])('whether there is a second tape where the other shape %s', (_, objects, isImmersed) => {
  expect(immersedIn(objects) !== undefined).toBe(isImmersed);
});
