// A surface knows what a ray came through only among its own kind of geometry. So a ray remembers the body that it last
// entered, for a voxel floor under a sea that is a shape, or a shape in a voxel lake.
import package::accel::traversal::IDS_A_KIND;
import package::geometry::kind::hit::{Intersection, Surface};
import package::math::constants::FAR;
import super::medium::{AIR, scatteringOf};

struct TrackedMedium {
  body: u32,
  kind: u32,
}

// What a ray is in once it has passed through a surface.
fn mediumBehind(surface: Surface) -> TrackedMedium {
  return TrackedMedium(surface.medium, surface.id / IDS_A_KIND);
}

// The hit, with what its ray came through. An immersed shape only guesses which clear one that is. A ray may never leave
// a body, or leave it where it is painted opaque, and one that scatters then goes on in there.
fn inMedium(found: Intersection, tracked: TrackedMedium) -> Intersection {
  var hit = found;
  let isOtherKind = hit.t < FAR && hit.surface.mediumBefore == AIR && hit.surface.id / IDS_A_KIND != tracked.kind;
  let isBuried = hit.t == FAR || (!hit.surface.entering && hit.surface.material.transmission == 0.0);
  let isImmersed = hit.surface.entering && hit.surface.mediumBefore != AIR && hit.surface.id < IDS_A_KIND;
  if (isOtherKind || (isImmersed && tracked.body != AIR) || (isBuried && scatteringOf(tracked.body) > 0.0)) {
    hit.surface.mediumBefore = tracked.body;
  }
  return hit;
}
