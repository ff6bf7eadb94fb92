// A ray inside the solid also meets the shapes that are in clear ones. See tree/immersed.ts.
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
  // Whether a clear shape is around the one that the ray enters or leaves.
  isImmersed: bool,
}

const OPAQUE_GRID: u32 = 0;

fn traceWithImmersed(ray: Ray, tolerance: f32) -> ShapeHit {
  let grids = sdfGrid.immersed;
  var hit = ShapeHit(traceField(ray, tolerance), false);
  let isInside = SDF_HAS_IMMERSED && hit.field.fromInside;
  // A count that the compiler cannot know keeps it from unrolling the loop.
  for (var index = u32(grids.x == 0u); isInside && index < 1u + u32(grids.y != 0u); index++) {
    let isOpaque = index == OPAQUE_GRID;
    let grid = select(grids.y, grids.x, isOpaque);
    // Where surfaces coincide, an opaque one wins, such as a floor that the next ray would otherwise start in. A clear
    // one loses, since what lies behind it is no clear shape.
    let slack = 2.0 * TRACE_TOLERANCE * hit.field.t + 32.0 * noiseAt(ray, 0.0);
    let far = min(min(ray.far, horizonOf(ray)), hit.field.t + select(-slack, slack, isOpaque));
    let inside = Ray(ray.origin, ray.near + 16.0 * noiseAt(ray, ray.near), ray.direction, far);
    if (inside.near >= far) {
      break;
    }
    let crossing = traceCutGrid(grid, inside, far, OUTER_TOLERANCE);
    let isInOpaque = isOpaque && crossing.startsKept;
    if (crossing.t < far) {
      hit = ShapeHit(FieldHit(crossing.t, cutTapeAt(grid, ray, crossing.t), crossing.startsKept), !isInOpaque);
    }
    if (isInOpaque) {
      break;
    }
  }
  return hit;
}
