// Casts listed rays through a DeviceSdf.

import '../../src/query/rays/query-runner.ts';
import { DeviceSdf } from '../../src/geometry/sdf/device/device-sdf.ts';
import point from '../../src/geometry/sdf/field/point.wgsl';
import trace from '../../src/geometry/sdf/trace/trace.wgsl';
import { seededRandom } from '../support/random.ts';
import { inlineWgsl } from '../support/wgsl.ts';
import { randomObjects } from './reference.ts';

const program = {
  name: 'probe',
  source: inlineWgsl(
    [point, trace],
    `var<storage, read_write> probes: array<vec4f>;
    @compute @workgroup_size(8)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      let ray = Ray(probes[2u * id.x].xyz, 0.0, probes[2u * id.x + 1u].xyz, FAR);
      let hit = traceField(ray, probes[2u * id.x].w);
      probes[2u * id.x] = vec4f(0.0, 0.0, 0.0, hit.t);
      if (hit.t < FAR) {
        let point = tapePoint(hit.tape, FieldProbe(ray.origin + hit.t * ray.direction, 1e-4 * hit.t, true, true));
        probes[2u * id.x] = vec4f(normalize(point.gradient), hit.t);
        probes[2u * id.x + 1u] = vec4f(point.material.color, f32(traceSteps));
      }
    }`,
  ),
};

/** Rays are `{ origin, direction }` in world space, perhaps with a `tolerance`. Each gives `{ t, normal, color, steps }`. */
export async function castAt(sdf, rays) {
  const { device, field } = sdf;
  const floats = new Float32Array(64 * Math.ceil(rays.length / 8)).fill(1);
  for (const [index, { origin, direction, tolerance = 0 }] of rays.entries()) {
    floats.set([...origin.map((value, axis) => value - field.origin[axis]), tolerance, ...direction], 8 * index);
  }
  const probes = device.createBuffer(floats.byteLength, 'probes');
  device.write(probes, 0, floats);
  device.dispatch(await sdf.kernel(program, 'main', sdf.constants), { ...sdf.bindings, probes }, rays.length);
  const results = [...new Float32Array(await device.read(probes))];
  probes.dispose();
  return rays.map((_, index) => {
    const [x, y, z, t, r, g, b, steps] = results.slice(8 * index, 8 * index + 8);
    return { t: t > 1e29 ? Infinity : t, normal: [x, y, z], color: [r, g, b], steps };
  });
}

const open = new WeakMap();

/** One DeviceSdf for each device, given these objects. */
export async function prepared(device, objects, { origin, rays = 8000, ...source } = {}) {
  if (!open.has(device)) {
    open.set(device, new DeviceSdf(device));
    // A field that has used every common feature needs no more kernels, which a software GPU is slow to compile.
    open.get(device).field.update({ objects: [{ type: 'plane' }, ...randomObjects(1, 60, { rare: true })] });
  }
  const sdf = open.get(device);
  sdf.field.update({ objects, ...source }, { origin });
  await sdf.prepare({ rays });
  return sdf;
}

export const castRays = async (device, objects, rays, options) =>
  castAt(await prepared(device, objects, options), rays);

export function rayTowards(origin, target) {
  const span = target.map((value, axis) => value - origin[axis]);
  return { origin, direction: span.map((value) => value / Math.hypot(...span)) };
}

/** Rays at the unit ball, from around it and from within. */
export function randomRays(seed, count) {
  const random = seededRandom(seed);
  const point = (reach) => [random(-reach, reach), random(-reach, reach), random(-reach, reach)];
  return Array.from({ length: count }, (_, index) => rayTowards(point(index % 4 ? 3 : 1), point(0.7)));
}

export const sameDepth = (a, b, tolerance = 2e-3) => a === b || Math.abs(a - b) < tolerance;

/** The GPU of a test machine is software, and a hundred times slower than the CPU device at pruning. */
export const sizesFor = (device) => (cpu, gpu) => (device().info.kind === 'cpu' ? cpu : gpu);
