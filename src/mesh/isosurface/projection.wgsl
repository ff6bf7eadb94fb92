// Takes points to the surface. Lengths are in cells.
import package::shading::sampling::{basisAround, onCircle};
import super::field::{LEAST_SLOPE, cellScale, fieldValue, hasFunctions, meshJob, tangentAt};

const NEWTON_STEPS: u32 = 6;
// A search for a change of sign goes this many times as far with each step, and then bisects.
const SEARCH_GROWTH: f32 = 1.5;
const BISECTIONS: u32 = 6;
// A few units in the last place of a coordinate.
const COORDINATE_NOISE: f32 = 2e-4;
// A search around a direction tries this many on a cone, and then as many on a cone half as wide around the best.
const CONE_RAYS: u32 = 6;
const CONES: u32 = 3;

struct Projection {
  point: vec3f,
  normal: vec3f,
  hasConverged: bool,
}

// A field may be far flatter than a distance, so Newton's method walks to the surface. If that does not converge, this
// goes only as far as the surface must be.
fn projectOnSurface(start: vec3f) -> Projection {
  var p = start;
  var nearest = Projection(start, vec3f(0.0), false);
  for (var step = 0u; step < NEWTON_STEPS; step++) {
    let tangent = tangentAt(p);
    if (tangent.slope <= LEAST_SLOPE) {
      break;
    }
    if (step == 0u) {
      nearest = Projection(p - tangent.value * tangent.normal, tangent.normal, false);
    }
    let stride = tangent.value / tangent.slope;
    p -= stride * tangent.normal;
    if (abs(stride) * cellScale <= 0.02 * meshJob.tolerance || abs(stride) < 0.1 * distance(p, start)) {
      return Projection(p, tangent.normal, true);
    }
  }
  return nearest;
}

// How far along a ray the sign first differs from `side`, or `reach` if it does not. The search starts at `guess`.
fn distanceToCrossing(start: vec3f, direction: vec3f, side: f32, guess: f32, reach: f32) -> f32 {
  let least = max(0.03 * meshJob.tolerance, COORDINATE_NOISE);
  var range = vec2f(0.0, reach);
  var along = min(1.02 * guess + least, reach);
  for (var bisections = 0u; bisections <= BISECTIONS && range.x < reach; ) {
    let isPast = side * fieldValue(start + along * direction) <= 0.0;
    // The guess holds if the sign changes just past it.
    if (isPast && range.x == 0.0 && bisections == 0u && along < reach) {
      return guess;
    }
    range = select(vec2f(along, range.y), vec2f(range.x, along), isPast);
    bisections += u32(isPast || bisections > 0u);
    along = select(0.5 * (range.x + range.y), min(SEARCH_GROWTH * along, reach), bisections == 0u);
  }
  return 0.5 * (range.x + range.y);
}

// A point of the surface near `start`, where the field has this value. Near a cusp or the end of its domain, a function's
// value and gradient mislead, and only its sign is sure. So that is searched too, along the gradient and along `facing`.
// The w is how far the point is, or `reach` if it is only a guess.
fn nearbySurface(start: vec3f, value: f32, facing: vec3f, reach: f32) -> vec4f {
  let projection = projectOnSurface(start);
  let gap = distance(projection.point, start);
  if (projection.hasConverged && !hasFunctions()) {
    return vec4f(projection.point, gap);
  }
  let side = select(1.0, -1.0, value < 0.0);
  var nearest = vec4f(projection.point, reach);
  for (var way = u32(gap == 0.0 || gap >= reach); way < 2u; way++) {
    let direction = select(-side * facing, (projection.point - start) / gap, way == 0u);
    let guess = select(0.0, gap, way == 0u && projection.hasConverged);
    let along = distanceToCrossing(start, direction, side, guess, nearest.w);
    nearest = select(nearest, vec4f(start + along * direction, along), along < nearest.w);
    if (along == guess) {
      break;
    }
  }
  return nearest;
}

// Across the creases of a sampled field, Newton's method can end far from the nearest point. So this looks for a change of
// sign that is nearer than `found`, around the direction `ahead`.
fn nearerSurface(start: vec3f, value: f32, ahead: vec3f, found: vec4f) -> vec4f {
  let side = select(1.0, -1.0, value < 0.0);
  var nearest = found;
  var best = ahead;
  var axes = basisAround(ahead);
  var tangent = 1.2;
  for (var ray = 0u; ray <= CONES * CONE_RAYS; ray++) {
    let direction = normalize(axes * vec3f(f32(ray > 0u) * tangent * onCircle(f32(ray % CONE_RAYS) / f32(CONE_RAYS)), 1.0));
    let along = distanceToCrossing(start, direction, side, abs(value), nearest.w);
    if (along < nearest.w) {
      nearest = vec4f(start + along * direction, along);
      best = direction;
    }
    if (ray > 0u && ray % CONE_RAYS == 0u) {
      axes = basisAround(best);
      tangent *= 0.4;
    }
  }
  return nearest;
}
