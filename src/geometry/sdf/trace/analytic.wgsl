// Intersects the shapes that tree/analytic-shapes.ts leaves out of the tree.
import package::geometry::sdf::field::formulas::{SHAPES_HAVE_SPANS, shapeSpan};
import package::geometry::sdf::field::step::{WORD, isOriented, kindOf, sdfSteps, stepAxes, stepData, stepOf};
import package::geometry::sdf::field::tape::{firstWord, wordAt};
import package::geometry::sdf::shapes::box::boxSample;
import package::geometry::sdf::tree::analytic_shapes::ANALYTIC;
import package::math::constants::FAR;
import package::math::ray::{Ray, inverseDirection, spanInBox};
import super::sphere_tracing::ROUNDING;

// Even where a ray only touches an edge, each step of Newton's method quarters the gap.
const MOST_NEWTON_STEPS: u32 = 12;

struct FieldHit {
  // FAR for a miss.
  t: f32,
  tape: u32,
  fromInside: bool,
}

// The first t from `start` on at which a line is in a box with round edges, or FAR. The field is convex, so Newton's
// method never passes the surface.
fn enterRoundBox(origin: vec3f, direction: vec3f, start: f32, size: vec4f, noise: f32) -> f32 {
  var t = start;
  for (var index = 0u; index < MOST_NEWTON_STEPS; index++) {
    let sample = boxSample(origin + t * direction, size);
    let fall = -dot(sample.xyz, direction);
    if (sample.w <= 0.25 * noise + ROUNDING * abs(t)) {
      break;
    }
    if (fall <= 1e-12) {
      return FAR;
    }
    t += sample.w / fall;
  }
  return t;
}

// The range of t in a shape that has grown by `growth`; empty where x > y. Only an end after `ray.near` need be exact,
// and only the first.
fn spanInShape(word: u32, ray: Ray, rayInverse: vec3f, growth: f32, hasSpans: bool) -> vec2f {
  let step = stepOf(word);
  let size = sdfSteps[step].size;
  var origin = ray.origin - sdfSteps[step].position;
  var direction = ray.direction;
  var inverse = rayInverse;
  if (isOriented(word)) {
    origin = origin * stepAxes(step);
    direction = direction * stepAxes(step);
    inverse = inverseDirection(direction);
  }
  if (kindOf(word) == ANALYTIC_PLANE) {
    let t = (growth - origin.y) * inverse.y;
    return select(vec2f(-FAR, t), vec2f(t, FAR), inverse.y < 0.0);
  }
  if (kindOf(word) == ANALYTIC_SPHERE) {
    // Going by the nearest point keeps the precision of a small sphere far away (Haines et al. 2019).
    let pace = 1.0 / dot(direction, direction);
    let middle = -dot(origin, direction) * pace;
    let nearest = origin + middle * direction;
    let squared = ((size.x + growth) * (size.x + growth) - dot(nearest, nearest)) * pace;
    return middle + sign(squared) * sqrt(abs(squared)) * vec2f(-1.0, 1.0);
  }
  if (SHAPES_HAVE_SPANS && hasSpans && kindOf(word) != ANALYTIC_BOX) {
    // The shape has its own units, and takes a direction of length 1.
    let speed = length(direction);
    let pace = speed / size.x;
    let own = Ray(origin / size.x, ray.near * pace, direction / speed, ray.far * pace);
    let span = shapeSpan(kindOf(word), own, growth / size.x, stepData(step));
    // An end that rounding has put at the ray's start would change which side the ray is on.
    return select(max(span / pace, vec2f(ray.near * (1.0 + ROUNDING))), span, abs(span) >= vec2f(FAR));
  }
  let half = max(size.xyz + (size.w + growth), vec3f(0.0));
  var span = spanInBox(origin, inverse, -half, half);
  if (size.w > 0.0 && max(span.x, ray.near) <= span.y) {
    let grown = size + vec4f(0.0, 0.0, 0.0, growth);
    span.x = enterRoundBox(origin, direction, max(span.x, ray.near), grown, abs(growth));
    if (span.x <= ray.near) {
      span.y = -enterRoundBox(origin, -direction, -span.y, grown, abs(growth));
    }
  }
  return span;
}

// Where a ray leaves the shapes that it starts in, or else where it first enters one. Unless the tape `hasSpans`, it
// has only planes, spheres and boxes.
fn intersectAnalytic(shapes: u32, ray: Ray, growth: f32, hasSpans: bool) -> FieldHit {
  let inverse = inverseDirection(ray.direction);
  // Exits count as negative, so that the least is the one to keep.
  var least = FAR;
  var tape = 0u;
  var word = firstWord(shapes);
  for (var index = 1u; ; index++) {
    let span = spanInShape(word, ray, inverse, growth, hasSpans);
    let order = select(FAR, select(span.x, -span.y, span.x <= ray.near), max(span.x, ray.near) <= span.y);
    tape = select(tape, word, order < least);
    least = min(least, order);
    if (word >= WORD_LAST) {
      break;
    }
    word = wordAt(shapes, index);
  }
  return FieldHit(abs(least), tape | WORD_LAST, least < 0.0);
}
