import { expect, test } from 'vitest';
import { box, describeScene, plane, Scene, sphere, VoxelWorld, voxels } from '../../src/index.ts';

const near = (...values) => values.map((value) => expect.closeTo(value, 3));

test('queries see edits, undo and time at once', () => {
  const scene = new Scene(sphere(1, { name: 'ball', color: '#ff0000' }));
  const top = () => scene.raycast([0, 9, 0], [0, -2, 0]);
  expect(top()).toMatchObject({ position: near(0, 1, 0), normal: near(0, 1, 0), material: { color: '#ff0000' } });
  expect(scene.find(top().node)).toBe(scene.find('ball'));
  scene.update('ball', {
    animate: {
      radius: [
        { time: 0, value: 2 },
        { time: 1, value: 4 },
      ],
    },
  });
  scene.time = 0.5;
  expect([top().distance, scene.distance([0, 0, 5]), scene.closestPoint([5, 0, 0]).position]).toEqual([
    ...near(6, 2),
    near(3, 0, 0),
  ]);
  expect(scene.lineOfSight([-9, 2, 0], [9, 2, 0])).toBe(false);
  scene.undo();
  expect(scene.lineOfSight([-9, 2, 0], [9, 2, 0])).toBe(true);
  expect([...scene.raycastBatch([0, 9, 0, 5, 9, 0], [0, -1, 0, 0, -1, 0]).distances]).toEqual([...near(8), Infinity]);
  scene.dispose();
  expect(top()).toBeNull();
});

test('a pixel picks what the camera sees there', () => {
  const world = new VoxelWorld();
  world.set(2, 1, 0, 1);
  const scene = new Scene({
    camera: { position: [0, 0, 9], projection: 'orthographic', height: 4 },
    objects: [box(1, { position: [-2.5, -1.5, 0], name: 'crate' }), voxels(world)],
  });
  const view = { width: 8, height: 4 };
  expect(scene.pick([1.9, 3], view).node.name).toBe('crate');
  expect(scene.pick([6, 0], view)).toMatchObject({ voxel: [2, 1, 0], distance: expect.closeTo(8, 3) });
  expect(scene.pick([4, 2], view)).toBeNull();
});

test('the facts of a scene count copies and leave out what is hidden', () => {
  const row = box(1).modify({ type: 'grid', count: [3, 1, 1], spacing: [2, 2, 2] });
  expect(describeScene(new Scene([row, sphere(9, { hidden: true })]))).toMatchObject({ shapes: 3, size: [5, 1, 1] });
  expect([new Scene(), new Scene(plane())].map((scene) => describeScene(scene).size)).toEqual([[0, 0, 0], null]);
});
