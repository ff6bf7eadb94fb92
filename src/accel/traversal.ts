// Top-level traversal: the WGSL that sends a ray to each kind of geometry.

import { getOrInsert } from '../base/collections.ts';
import { type Source, substitute, type WgslModule } from '../device/program.ts';
import type { GeometryKind } from '../geometry/kind/geometry.ts';
import { GEOMETRY_KINDS, kindModules } from '../geometry/kinds.ts';
import { shapeKind } from '../geometry/sdf/device/kind.ts';

/** A kind's surface ids start at its index times this. */
export const IDS_A_KIND = 2 ** 22;

function dispatchOver(kinds: readonly GeometryKind[]): WgslModule {
  const [first, ...rest] = kinds.map((kind) => ({ ...kind, index: GEOMETRY_KINDS.indexOf(kind) })).reverse();
  const code = `
fn traceNearest(ray: Ray, tolerance: f32) -> Hit {
  var hit: Hit;
  hit.t = FAR;
  if (${first.guard}) { hit = intersect${first.name}(ray, tolerance); }
  hit.kind = ${first.index}u;
  ${rest
    .map(
      ({ name, index, guard }) => `if (${guard}) {
    let next = intersect${name}(Ray(ray.origin, ray.near, ray.direction, min(ray.far, hit.t)), tolerance);
    if (next.t < hit.t) { hit = next; hit.kind = ${index}u; }
  }`,
    )
    .join('\n')}
  return hit;
}
fn traceAny(ray: Ray, tolerance: f32) -> bool {
  return ${[first, ...rest].map(({ name, guard }) => `(${guard} && occluded${name}(ray, tolerance))`).join(' || ')};
}
fn surfaceAt(ray: Ray, hit: Hit) -> Surface {
  var surface: Surface;
  ${rest.map(({ name, index }) => `if (hit.kind == ${index}u) { surface = surface${name}(ray, hit); } else`).join(' ')}
  { surface = surface${first.name}(ray, hit); }
  surface.id += hit.kind * ${IDS_A_KIND}u;
  return finishOnField(ray, hit.t, surface, ${rest.length > 0 ? 'hit.kind != 0u' : false});
}`;
  return { imports: kinds.map((kind) => kindModules.get(kind) as Source), code };
}

/** The nearest hit, whether there is any, and a hit's surface. They see only shapes, until `withKinds` adds more. */
export const traceNearest: WgslModule = dispatchOver([shapeKind]);
export const traceAny: WgslModule = traceNearest;
export const surfaceAt: WgslModule = traceNearest;

/** Devices cache kernels by their program's identity. */
const variants = new WeakMap<object, Map<string, object>>();

/** A program whose rays meet those of these kinds that have loaded. */
export function withKinds<Program extends { readonly source: Source }>(
  program: Program,
  wanted = GEOMETRY_KINDS,
): Program {
  const kinds = wanted.filter((kind) => kindModules.has(kind));
  if (kinds.length === 1) return program;
  const known = getOrInsert(variants, program, () => new Map());
  const make = () => ({ ...program, source: substitute(program.source, traceNearest, dispatchOver(kinds)) });
  return getOrInsert(known, kinds.map(({ name }) => name).join(), make) as Program;
}
