import { expect, test } from 'vitest';
import { box, group, instance, Scene, sphere } from '../../src/index.ts';

const track = (from, to, easing) => [
  { time: 1, value: from, easing },
  { time: 3, value: to },
];
const valueAt = (model, key, keyframes, time) =>
  new Scene(model.animate(key, keyframes)).at(time).objects[0][key.split('.')[0]];

test.each([
  ['radius', track(1, 3), 0, 1],
  ['radius', track(1, 3), 1.5, 1.5],
  ['radius', track(1, 3), 9, 3],
  ['radius', track(1, 3, 'step'), 2.9, 1],
  ['radius', track(1, 3, 'ease-in-out'), 2, 2],
  // CSS's ease-in is 0.3154 of the way at half time.
  ['radius', track(1, 2, 'ease-in'), 2, expect.closeTo(1.3154, 3)],
  ['radius', track(1, 2, [0.42, 0, 1, 1]), 2, expect.closeTo(1.3154, 3)],
  ['rotation', track([0, 0, 0], [0, 720, 0]), 2, [0, 360, 0]],
  ['scale', track(1, [3, 1, 5]), 2, [2, 1, 3]],
  ['scale', track(1, -1), 2, 1],
  ['color', track('#F00', [0, 0, 1]), 2, [0.5, 0, 0.5]],
  ['hidden', track(false, true), 2.9, false],
  ['material.roughness', track(0, 1), 2, { roughness: 0.5 }],
  [
    'quaternion',
    track([0, 0, 0, 1], [0, -2, 0, -2]),
    2,
    [0, Math.sin(Math.PI / 8), 0, Math.cos(Math.PI / 8)].map((value) => expect.closeTo(value, 9)),
  ],
])('%s, case %#', (key, keyframes, time, expected) => {
  expect(valueAt(sphere(), key, keyframes, time)).toEqual(expected);
});

test('a count stays whole', () => {
  const ring = sphere().modify({ type: 'radial', count: 2 });
  expect(valueAt(ring, 'modifiers.0.count', track(2, 5), 1.5)).toEqual([{ type: 'radial', count: 3 }]);
});

test('the camera, lights, materials and definitions move, and the rest is shared', () => {
  const scene = new Scene({
    camera: { animate: { position: track([0, 0, 2], [0, 0, 4]) } },
    lights: [{ type: 'sun', animate: { intensity: track(0, 4) } }],
    materials: {
      lamp: {
        animate: {
          emission: [
            { time: 0, value: 0 },
            { time: 8, value: 8 },
          ],
        },
      },
    },
    definitions: { ball: sphere().animate('radius', track(1, 2)) },
    objects: [group([box()]), instance('ball'), box().animate('round', track(0, 0.2))],
  });
  const still = scene.at(2);
  expect([still.camera, still.lights, still.materials]).toEqual([
    { position: [0, 0, 3] },
    [{ type: 'sun', intensity: 2 }],
    { lamp: { emission: 2 } },
  ]);
  expect(still.definitions.ball).toEqual({ type: 'sphere', radius: 1.5 });
  expect(still.objects[0]).toBe(scene.document.objects[0]);
  expect(scene.find(still.objects[2]).path).toEqual([2]);
  expect(scene.at(4).objects[2]).toBe(scene.at(5).objects[2]);
  expect(scene.duration).toBe(8);
});

test('a scene without keyframes is its own still, until an edit adds some', () => {
  const scene = new Scene(sphere());
  expect([scene.at(5) === scene.document, scene.duration]).toEqual([true, 0]);
  scene.update([0], { animate: { radius: track(1, 2) } });
  expect(scene.at(5).objects[0].radius).toBe(2);
});
