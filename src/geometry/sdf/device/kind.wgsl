// Shapes as a kind of geometry.
import package::geometry::kind::hit::{Hit, Surface};
import package::geometry::sdf::field::point::{FieldProbe, storedMaterialOf, tapePoint};
import package::geometry::sdf::field::step::{SDF_HAS_SHAPES, sdfGrid, sdfSteps};
import package::geometry::sdf::trace::sphere_tracing::ROUNDING;
import package::material::material::mixMaterials;
import package::math::constants::FAR;
import package::math::ray::{Ray, maxMagnitude};
import super::no_textures::{textureShape, traceShapes};

// A new ray leaves a shape by this share of the distance travelled, and at most this share of the shape's size.
const CLEARANCE: f32 = 2e-4;
const CLEARANCE_OF_SHAPE: f32 = 2e-3;
// In a hit's flags.
const FROM_INSIDE: u32 = 1;
const IMMERSED: u32 = 2;

fn intersectShapes(ray: Ray, tolerance: f32) -> Hit {
  let found = traceShapes(ray, tolerance);
  let flags = select(0u, IMMERSED, found.isImmersed) | select(0u, FROM_INSIDE, found.field.fromInside);
  return Hit(found.field.t, 0u, 0u, found.field.tape, vec3i(0), flags, 0u, 0.0, 0u);
}

fn occludedShapes(ray: Ray, tolerance: f32) -> bool {
  return traceShapes(ray, tolerance).field.t < FAR;
}

fn surfaceShapes(ray: Ray, hit: Hit) -> Surface {
  var surface: Surface;
  surface.position = ray.origin + hit.t * ray.direction;
  surface.entering = (hit.flags & FROM_INSIDE) == 0u;
  // What is around the shape. `finishOnField` puts it on its side.
  surface.medium = select(0u, sdfGrid.data + sdfGrid.immersedBody, (hit.flags & IMMERSED) != 0u);
  surface.tape = hit.primitive;
  return surface;
}

// Completes a surface that has a tape. Shapes and cut faces share the one call, so kernels hold the interpreter once.
fn finishOnField(ray: Ray, t: f32, start: Surface, isCutFace: bool) -> Surface {
  var surface = start;
  if (!SDF_HAS_SHAPES || surface.tape == 0u) {
    return surface;
  }
  let noise = sdfGrid.grain + ROUNDING * (maxMagnitude(ray.origin) + t);
  let clearance = CLEARANCE * t + 32.0 * noise;
  let point = tapePoint(surface.tape, FieldProbe(surface.position, 0.25 * clearance + 256.0 * noise, true, true));
  let steepness = length(point.gradient);
  let outward = select(-ray.direction, point.gradient / steepness, steepness > 1e-12);
  let entering = select(surface.entering, dot(outward, ray.direction) <= 0.0, isCutFace);
  let shortening = 1.0 / max(steepness, 1e-3);
  let rounding = 16.0 * noise * shortening + ROUNDING * maxMagnitude(sdfSteps[point.step].position - surface.position);
  // Where ripples or an edge are finer than the tolerance, the gradient may be that of a face which is turned away.
  let normal = select(-outward, outward, entering);
  surface.normal = normal - 2.0 * max(dot(normal, ray.direction), 0.0) * ray.direction;
  surface.shadingNormal = surface.normal;
  surface.position -= outward * clamp(point.distance * shortening, -clearance, clearance);
  if (isCutFace) {
    surface.material = mixMaterials(surface.material, point.material, point.named);
    surface.tolerance += clearance;
    if (point.named <= 0.5) {
      return surface;
    }
  } else {
    let body = sdfGrid.data + storedMaterialOf(point);
    surface.tolerance = min(CLEARANCE * t, CLEARANCE_OF_SHAPE * sdfSteps[point.step].extent) + rounding;
    surface.id = point.step;
    surface.index = point.painted;
    surface.material = point.material;
    surface.mediumBefore = select(body, start.medium, entering);
    surface.medium = select(start.medium, body, entering);
  }
  return textureShape(surface, point.step, storedMaterialOf(point), ray.direction);
}
