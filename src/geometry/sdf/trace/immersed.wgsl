// A ray inside the solid also meets the shapes that are in clear ones. See tree/immersed.ts.
import package::geometry::sdf::field::step::{sdfGrid, sdfTree};
import package::geometry::sdf::tree::cut_grid::CUT_GRID;
import package::math::constants::FAR;
import package::math::ray::Ray;
import super::analytic::{FieldHit, intersectAnalytic};
import super::cutaway::{cutTapeAt, traceCutGrid};
import super::sphere_tracing::{OUTER_TOLERANCE, TRACE_TOLERANCE, noiseAt};
import super::trace::{horizonOf, traceField};

override SDF_HAS_IMMERSED: bool = true;
// False if closed forms serve for all of them, which spares a GPU's kernels a second sphere tracer.
override SDF_TRACES_IMMERSED: bool = true;

struct ShapeHit {
  field: FieldHit,
  // Whether a clear shape is around the one that the ray enters or leaves.
  isImmersed: bool,
}

const OPAQUE_GRID: u32 = 0;

fn intersectImmersed(grid: u32, ray: Ray, isAnalytic: bool) -> FieldHit {
  if (!SDF_TRACES_IMMERSED || isAnalytic) {
    return intersectAnalytic(sdfTree[grid + CUT_GRID_WHOLE], ray, -noiseAt(ray, ray.near), false);
  }
  let crossing = traceCutGrid(grid, ray, ray.far, OUTER_TOLERANCE);
  var hit = FieldHit(crossing.t, 0u, crossing.startsKept);
  if (hit.t < ray.far) {
    hit.tape = cutTapeAt(grid, ray, hit.t);
  }
  return hit;
}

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
    let found = intersectImmersed(grid, inside, isOpaque && sdfGrid.isImmersedAnalytic != 0u);
    let isInOpaque = isOpaque && found.fromInside;
    if (found.t < far) {
      hit = ShapeHit(found, !isInOpaque);
    }
    if (isInOpaque) {
      break;
    }
  }
  return hit;
}
