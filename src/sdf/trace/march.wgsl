// Sphere tracing along one stretch of a ray, on which one tape holds.
//
// The field's value is the radius of a ball with no surface in it. Steps are longer than that where the field's slope
// suggests it, and are taken back unless the balls at both ends overlap. A hit needs a change of sign, so faces that
// only touch, as after a coplanar cut, leave no film.

// The only steps that go unproven are at most this share of the distance travelled: a sixth of a pixel at 1080p.
const MARCH_TOLERANCE: f32 = 1.5e-4;
// Unbounded shapes stretch to the horizon, where a ray may run beside them for any distance.
const OUTER_TOLERANCE: f32 = 2e-3;
// A few units in the last place of an f32.
const ROUNDING: f32 = 4e-7;
// The share of the longest step that a flat surface would allow.
const RELAXATION: f32 = 0.92;

// What a ray carries from one stretch to the next.
struct March {
  // 1 outside the solid, -1 inside, 0 until the first sample.
  side: f32,
  // The latest change of the field for each unit along the ray, on that side.
  slope: f32,
  // Rounding error of the field at the ray's origin.
  noise: f32,
  // The tolerance at the ray's origin.
  tolerance: f32,
}

fn startMarch(ray: Ray, tolerance: f32) -> March {
  return March(0.0, -1.0, sdfGrid.grain + ROUNDING * maxMagnitude(ray.origin), tolerance);
}

// The first crossing of the surface in [start, end), or FAR. `share` is one of the tolerances above.
fn marchTape(tape: u32, ray: Ray, start: f32, end: f32, share: f32, march: ptr<function, March>) -> f32 {
  // A convex function stays above its secants' extensions, so the secant's root is a safe step.
  let convex = tape >= WORD_LAST && isConvex(kindOf(tape));
  var t = start;
  var behind = start;
  var behindValue = 0.0;
  var proven = true;
  loop {
    countStep();
    let noise = (*march).noise + ROUNDING * t;
    let field = tapeDistance(tape, ray.origin + t * ray.direction);
    if ((*march).side == 0.0) {
      (*march).side = select(1.0, -1.0, field < -noise);
    }
    var value = (*march).side * field + noise;
    let tolerance = (*march).tolerance + min(share * t, (end - start) / 8.0) + 4.0 * noise;
    let gap = t - behind;
    var secant = false;

    if (!proven && gap > behindValue + abs(value)) {
      t = behind;
      value = behindValue;
      (*march).slope = -1.0;
    } else if (value < 0.0) {
      return select(t + max(value, -tolerance), t + gap * value / (behindValue - value), gap > 0.0);
    } else if (gap > 0.0) {
      secant = convex && (*march).side > 0.0;
      var error = 0.0;
      if (secant) {
        error = 2.0 * noise + ROUNDING * maxMagnitude(sdfSteps[stepOf(tape)].position);
      }
      (*march).slope = max((value - behindValue - error) / gap, -1.0);
    }

    let root = value / max(-(*march).slope, 1e-7);
    if (secant && root < tolerance) {
      return t + root;
    }
    let safe = select(max(value, min(1.06 * root + 4.0 * noise, tolerance)), root, secant);
    if (t + safe >= end) {
      return FAR;
    }
    let relaxed = 2.0 * RELAXATION * value / (1.0 - min((*march).slope, 0.6));
    proven = secant || relaxed <= safe;
    behind = t;
    behindValue = value;
    t = select(min(t + relaxed, end), t + safe, proven);
  }
}
