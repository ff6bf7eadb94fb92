// A ray inside the solid also meets the opaque shapes that are in clear ones. See tree/immersed.ts.
import package::geometry::sdf::field::step::sdfGrid;
import package::math::constants::FAR;
import package::math::ray::Ray;
import super::analytic::FieldHit;
import super::cutaway::{cutTapeAt, traceCutGrid};
import super::sphere_tracing::{OUTER_TOLERANCE, TRACE_TOLERANCE, noiseAt};
import super::trace::{horizonOf, traceField};

override SDF_HAS_IMMERSED: bool = true;

struct ShapeHit {
  field: FieldHit,
  // Whether the ray enters an opaque shape from a clear one.
  isImmersed: bool,
}

fn traceWithImmersed(ray: Ray, tolerance: f32) -> ShapeHit {
  let grid = sdfGrid.immersed;
  let hit = traceField(ray, tolerance);
  if (!SDF_HAS_IMMERSED || grid == 0u || !hit.fromInside) {
    return ShapeHit(hit, false);
  }
  // Looking just beyond the exit finds a floor that the next ray would otherwise start in.
  let far = min(min(ray.far, horizonOf(ray)), hit.t * (1.0 + 2.0 * TRACE_TOLERANCE));
  let inside = Ray(ray.origin, ray.near + 16.0 * noiseAt(ray, ray.near), ray.direction, far);
  let crossing = traceCutGrid(grid, inside, far, OUTER_TOLERANCE);
  if (crossing.t >= far) {
    return ShapeHit(hit, false);
  }
  return ShapeHit(FieldHit(crossing.t, cutTapeAt(grid, ray, crossing.t), crossing.startsKept), !crossing.startsKept);
}
