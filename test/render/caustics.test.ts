import { expect, test } from 'vitest';
import { mergeFilms, Scene } from '../../src/index.ts';
import { mayHavePhotons } from '../../src/render/tracing/photon-sources.ts';
import { DARK, differences, LAMBERT, mean, pixelAt, RAW, useRenderer } from './support.ts';

const renderer = useRenderer();

const FLOOR = { type: 'plane', material: LAMBERT };
const GLASS = { color: '#fff', transmission: 1, roughness: 0 };
const SIZE = { width: 32, height: 32 };
/** White that faces it shows as 1. */
const sun = (direction) => ({ type: 'sun', direction, angle: 0, intensity: Math.PI });
const fromAbove = (x, height) => ({
  position: [x, 0.2, 0],
  target: [x, 0, 0],
  up: [0, 0, -1],
  projection: 'orthographic',
  height,
});
const render = (parts, options = {}) =>
  renderer().render(new Scene({ ...DARK, ...parts }), { ...RAW, ...SIZE, samples: 4, bounces: 0, ...options });

const BALL = {
  lights: [sun([0, 1, 0])],
  objects: [FLOOR, { type: 'sphere', radius: 1, position: [0, 1.4, 0], material: GLASS }],
  camera: fromAbove(0, 3),
};

test('a glass ball casts a shadow, and its light goes to the focus', async () => {
  const picture = await render(BALL);
  const between = (near, far) => (x, y) => {
    const radius = (3 / 32) * Math.hypot(x - 15.5, y - 15.5);
    return radius >= near && radius < far;
  };
  expect(mean(picture, between(1.2, 1.5))).toBeCloseTo(1, 1);
  expect(mean(picture, between(0.7, 0.9))).toBeLessThan(0.15);
  expect(mean(picture, between(0, 0.15))).toBeGreaterThan(15);
});

test.each([
  ['a lamp', (position, intensity) => ({ lights: [{ type: 'point', position, intensity }] })],
  [
    'a glowing ball',
    (position, intensity) => ({
      objects: [{ type: 'sphere', radius: 0.1, position, material: { color: '#fff', emission: 32 * intensity } }],
    }),
  ],
])('%s among many dim ones makes the caustic that it makes alone', async (_, lampAt) => {
  const dim = Array.from({ length: 40 }, (__, index) => lampAt([index - 20, 9, 9], 0.01));
  const focusOf = async (lamps) => {
    const [lights, glowing] = ['lights', 'objects'].map((key) => lamps.flatMap((lamp) => lamp[key] ?? []));
    const picture = await render({ ...BALL, lights, objects: [...BALL.objects, ...glowing] });
    return mean(picture, (x, y) => Math.hypot(x - 15.5, y - 15.5) < 3);
  };
  const bright = lampAt([0, 10, 0], 300);
  const alone = await focusOf([bright]);
  expect(alone).toBeGreaterThan(5);
  expect((await focusOf([...dim, bright])) / alone).toBeCloseTo(1, 1);
});

test('a small glass ball in a wide view focuses light too', async () => {
  const marble = { type: 'sphere', radius: 0.3, position: [0, 0.45, 0], material: GLASS };
  const camera = { position: [0, 0.8, 5], target: [0, 0.3, 0], fov: 20 };
  const { data } = await render({ ...BALL, objects: [FLOOR, marble], camera }, { width: 96, height: 54 });
  expect(Math.max(...data)).toBeGreaterThan(3);
});

test('tiles and ranges of samples merge with a caustic', async () => {
  const scene = new Scene({ ...DARK, ...BALL });
  const settings = renderer().settings(scene, { ...RAW, ...SIZE, samples: 4 });
  const whole = await renderer().render(scene, settings);
  const films = [];
  for (const x of [0, 16]) {
    for (const firstSample of [0, 2]) {
      // Another scene in between makes it trace the photons again.
      await render({ ...BALL, lights: [sun([1, 1, 0])] }, { width: 1, height: 1 });
      const region = { x, y: 0, width: 16, height: 32 };
      films.push(await renderer().trace(scene, settings, { region, firstSample, sampleCount: 2 }));
    }
  }
  expect(Math.max(...differences(await renderer().develop(mergeFilms(films), settings), whole))).toBeLessThan(1e-4);
});

// Their edges are far away: light that enters one makes a caustic, which the coarse outer photons spread widely.
test.each([
  ['a pane', { type: 'box', size: [12, 0.05, 12], position: [1, 1, 0], material: GLASS }, 0.902],
  [
    'a slab of water',
    { type: 'box', size: [30, 1, 30], position: [1, 1, 0], material: { ...GLASS, ior: 1.33 } },
    0.946,
  ],
])('the light under %s is even', async (_, glass, transmittance) => {
  const { data } = await render({ lights: [sun([1, 1, 0])], objects: [FLOOR, glass], camera: fromAbove(0, 2) });
  for (const extreme of [Math.min, Math.max]) expect(extreme(...data) / Math.SQRT1_2).toBeCloseTo(transmittance, 1.8);
});

test('a mirror adds its beam to the light of a lamp', async () => {
  const mirror = {
    type: 'box',
    size: [0.1, 4, 4],
    position: [1.05, 2.01, 0],
    material: { color: '#fff', metalness: 1, roughness: 0 },
  };
  const lights = [{ type: 'point', position: [0, 2, 0], intensity: 4 * Math.PI }];
  const picture = await render({ lights, objects: [FLOOR, mirror], camera: fromAbove(0, 0.4) });
  // Its image is at (2, 2, 0).
  expect(mean(picture)).toBeCloseTo(1 + Math.SQRT1_2 / 2, 1.5);
});

test('a lamp close to a wall lights the floor with no fireflies, and loses nothing', async () => {
  const wall = { type: 'box', size: [0.1, 40, 40], position: [-0.05, 0, 0], material: LAMBERT };
  const floor = { ...FLOOR, material: { ...LAMBERT, color: [0.2, 0.2, 0.2] } };
  const lights = [{ type: 'point', position: [0.002, 1, 0], intensity: 300 }];
  const parts = { lights, objects: [floor, wall], camera: fromAbove(1, 0.2) };
  const [direct, bounced] = [await render(parts), await render(parts, { bounces: 1, samples: 64 })];
  // Half of the lamp's flux meets the wall, which sends it on as a Lambert source of twice the lamp's intensity.
  expect(mean(bounced) / mean(direct)).toBeCloseTo(1 + 2 * Math.SQRT1_2, 1);
  expect(Math.max(...bounced.data) / mean(bounced)).toBeLessThan(1.5);
});

test('a sun needs the photon kernel only with glass or a mirror, and a lamp always', () => {
  const [distant, lamp] = [{}, { position: [0, 1, 0] }];
  const needs = (groups) => [false, true].map((hasSpecular) => mayHavePhotons(groups, hasSpecular));
  expect(needs([[distant], [], []])).toEqual([false, true]);
  expect(needs([[distant], [lamp], []])).toEqual([true, true]);
  expect(needs([[], [], []])).toEqual([false, false]);
});

test.each(['preview', 'final'])(
  'a white cloud keeps the light of a white sky, and hides what is behind it (%s)',
  async (quality) => {
    const cloud = { type: 'sphere', radius: 1, material: { ...GLASS, ior: 1, scattering: 3 } };
    const view = { environment: { type: 'color' }, camera: { position: [0, 0, 9], fov: 2 } };
    const options = { quality, width: 4, height: 4, samples: 256, bounces: 256 };
    expect(mean(await render({ ...view, objects: [cloud] }, options))).toBeCloseTo(1, quality === 'final' ? 1.5 : 0.4);
    const black = { type: 'box', size: [1, 1, 0.1], position: [0, 0, -2], material: { ...LAMBERT, color: '#000' } };
    expect(pixelAt(await render({ ...view, objects: [cloud, black] }, options), 1, 1)[1]).toBeGreaterThan(0.75);
  },
);
