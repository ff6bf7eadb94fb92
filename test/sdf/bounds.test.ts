import { expect, test } from 'vitest';
import { hostDevice } from '../../src/device/cpu/host-device.ts';
import '../../src/query/rays/query-runner.ts';
import { DeviceSdf } from '../../src/geometry/sdf/device/device-sdf.ts';
import { fieldBounds } from '../../src/geometry/sdf/field/measure.ts';
import tape from '../../src/geometry/sdf/field/tape.wgsl';
import { shapes } from '../../src/geometry/sdf/vocabulary.ts';
import { RANDOM_MODIFIERS, RANDOM_SHAPES, randomModified, randomShape } from '../shapes/random-nodes.ts';
import { largest, pointsAround } from '../shapes/sample.ts';
import { seededRandom } from '../support/random.ts';
import { inlineWgsl } from '../support/wgsl.ts';
import { randomObjects } from './reference.ts';

const TRIALS = Number(process.env.ISOLITH_SHAPE_TRIALS ?? 6);
const SEGMENTS = 1000;

const program = {
  name: 'bounds',
  source: inlineWgsl(
    [tape],
    `var<storage, read_write> segments: array<vec4f>;
    @compute @workgroup_size(8)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      let p = segments[2u * id.x].xyz;
      let reach = segments[2u * id.x + 1u];
      let bound = tapeBound(sdfGrid.whole, p, reach).bound;
      var trespass = vec2f(0.0);
      for (var share = 0.0; share <= 1.0; share += 0.0625) {
        let value = tapeDistance(sdfGrid.whole, p + share * reach.xyz);
        let line = mix(bound.x, bound.y, share);
        let depth = select(0.0, -sign(reach.w) * value, line * reach.w > 0.0);
        trespass = max(trespass, vec2f(sign(reach.w) * (line - value), depth));
      }
      segments[2u * id.x] = vec4f(trespass / max(length(p), 1.0), (bound.x - bound.y) / reach.w, bound.x);
    }`,
  ),
};

/**
 * For random segments: how far the field crosses its bound (`value`), and 0 where the bound does not (`sign`), both
 * relative to rounding there; and the bound's slope, which is 1 if it knows nothing.
 */
async function boundsOf(objects, random, side) {
  const device = hostDevice();
  const sdf = new DeviceSdf(device);
  sdf.field.update({ objects });
  await sdf.prepare({ rays: 0 });
  const floats = Float32Array.from(
    pointsAround(fieldBounds({ objects }), random, SEGMENTS).flatMap((point) => {
      const size = 10 ** random(-2.5, 0.3);
      const reach = point.map(() => size * random(-1, 1));
      return [...point, 0, ...reach, side * Math.hypot(...reach)];
    }),
  );
  const segments = device.createBuffer(floats.byteLength, 'segments');
  device.write(segments, 0, floats);
  device.dispatch(await sdf.kernel(program, 'main', {}), { ...sdf.bindings, segments }, SEGMENTS);
  const results = new Float32Array(await device.read(segments));
  for (const owned of [segments, sdf]) owned.dispose();
  return Array.from({ length: SEGMENTS }, (_, index) => ({
    value: results[8 * index],
    sign: results[8 * index + 1],
    slope: results[8 * index + 2],
    distance: results[8 * index + 3],
  }));
}

const placed = (node, random) => ({
  ...node,
  rotation: [random(-90, 90), random(-90, 90), 0],
  scale: random() < 0.5 ? random(0.5, 2) : [random(0.5, 2), -1, random(0.5, 2)],
});

function stacked(random) {
  const pick = (table) => Object.keys(table)[Math.floor(random(0, Object.keys(table).length))];
  const shape = randomShape(pick(RANDOM_SHAPES), random);
  return ['taper', 'twist', 'elongate', 'noise']
    .sort(() => random(-1, 1))
    .slice(1)
    .reduce(
      (child, type) => placed({ ...randomModified(type, random), children: [child] }, random),
      placed(shape, random),
    );
}

const SCENES = [
  ...Object.keys(RANDOM_SHAPES).map((type) => [type, (random) => [placed(randomShape(type, random), random)]]),
  ...Object.keys(RANDOM_MODIFIERS).map((type) => [type, (random) => [placed(randomModified(type, random), random)]]),
  ['stacked modifiers', (random) => [stacked(random)]],
  ['a blended loft', (random) => [{ type: 'sphere' }, { ...randomShape('loft', random), blend: 0.3 }]],
  ['a rough mandelbulb', (random) => [{ ...randomShape('mandelbulb', random), modifiers: [{ type: 'noise' }] }]],
  ...[
    { type: 'round', radius: 0.2 },
    { type: 'round', radius: -0.1 },
    { type: 'shell', thickness: 0.1 },
  ].map((offset) => [
    `a twist with ${JSON.stringify(offset)}`,
    (random) => [placed({ type: 'box', modifiers: [{ type: 'twist', angle: 30 }, offset] }, random)],
  ]),
  [
    'a blended twist',
    (random) => [
      { type: 'sphere', position: [random(), 0, 0] },
      { type: 'box', blend: 0.5, modifiers: [{ type: 'twist', angle: 30 }] },
    ],
  ],
  ['nested joins', (random) => randomObjects(Math.floor(random(0, 1e6)), 8, { rare: true })],
  [
    'a morph',
    (random) => [randomShape('box', random), { ...randomShape('torus', random), op: 'morph', morph: random() }],
  ],
];

test.each(SCENES)('the field of %s keeps to its bounds along segments, from below and above', async (name, make) => {
  const { bound = 'value', cast } = shapes.find(({ type }) => type === name) ?? {};
  const promised = cast ? 'sign' : bound;
  for (let seed = 1; seed <= TRIALS; seed++) {
    const random = seededRandom(seed + 100 * name.length);
    const objects = make(random);
    for (const side of [1, -1]) {
      const bounds = await boundsOf(objects, random, side);
      expect(
        largest(bounds, (one) => one[promised]),
        JSON.stringify({ side, objects }),
      ).toBeLessThan(1e-4);
    }
  }
});

test.each([
  ['a bore', [{ type: 'box' }, { type: 'cylinder', radius: 0.45, height: 2, op: 'subtract', chamfer: 0.02 }]],
  ...['torus', 'helix'].map((type) => [`a ${type}`, [{ type }]]),
  ...['twist', 'taper'].map((type) => [`a ${type}`, [{ type: 'box', modifiers: [{ type }] }]]),
  ['a rounded shape', [{ type: 'pyramid', modifiers: [{ type: 'round' }] }]],
])('near %s, the bounds say more than the Lipschitz bound', async (_, objects) => {
  const near = (await boundsOf(objects, seededRandom(1), 1)).filter(({ distance }) => Math.abs(distance) < 0.02);
  expect(near.reduce((sum, { slope }) => sum + slope, 0) / near.length).toBeLessThan(0.5);
});

test('beside a loft with a waist, most segments have a nearly level bound', async () => {
  const profiles = [0.5, 0.2, 0.5].map((radius) => ({ type: 'circle', radius }));
  const bounds = await boundsOf([{ type: 'loft', profiles }], seededRandom(1), 1);
  const beside = bounds.filter(({ distance }) => distance > 0 && distance < 0.02);
  expect(beside.filter(({ slope }) => slope < 0.1).length).toBeGreaterThan(beside.length / 2);
});
