// Walks a ray through the tree: empty cubes are skipped, and each cell near the surface is marched with its own tape.

var<storage, read> sdfTree: array<u32>;

// Unbounded shapes are drawn to this many times the scene's size.
const HORIZON: f32 = 1e6;
// Points are nudged forward by this share of the grid, so that one on a cell's far side is in the next cell.
const NUDGE: f32 = 1e-6;

struct FieldHit {
  // FAR for a miss.
  t: f32,
  tape: u32,
}

// The ray's direction must have length 1. From inside the solid, it hits where it leaves.
fn traceField(ray: Ray, tolerance: f32) -> FieldHit {
  if (!SDF_HAS_SHAPES) {
    return FieldHit(FAR, 0u);
  }
  var march = startMarch(ray, tolerance);
  // Starting a little way on decides the side of a ray that starts on the surface.
  var t = ray.near + 16.0 * (march.noise + ROUNDING * ray.near);
  var far = min(ray.far, HORIZON * (sdfGrid.reach + largest(abs(ray.origin))));

  let extent = gridExtent();
  let nudge = NUDGE * largest(extent);
  let velocity = ray.direction * sdfGrid.density;
  let inverse = inverseDirection(ray.direction) / sdfGrid.density;
  let origin = (ray.origin - sdfGrid.low) * sdfGrid.density;
  var span = spanInBox(origin, inverse, vec3f(4.0 * nudge), extent - 4.0 * nudge);
  span.x = max(span.x, t);
  if (span.x >= span.y || sdfGrid.size.x == 0u) {
    span = vec2f(FAR);
  }
  if (sdfGrid.outer == 0u) {
    march.side = select(0.0, 1.0, span.x > t);
    t = span.x;
    far = min(far, span.y);
  }
  // Inside the grid, distances count from where the ray enters, which keeps their precision for a distant camera.
  let entry = origin + velocity * select(span.x, 0.0, span.x == FAR);
  let forward = inverse > vec3f(0.0);
  let nudged = entry + select(vec3f(-nudge), vec3f(nudge), forward);
  let octantShift = dot(select(vec3u(0u), vec3u(3u, 6u, 12u), forward), vec3u(1u));
  let flip = select(vec3u(0xffffffffu), vec3u(0u), forward);
  let last = extent - 1.0;
  var inside = 0.0;
  var tape = sdfGrid.whole;

  while (t < far) {
    var word = sdfGrid.outer;
    var end = select(far, min(span.x, far), t < span.x);
    var share = OUTER_TOLERANCE;
    while (t >= span.x && t < span.y) {
      countStep();
      let finest = vec3u(min(nudged + velocity * inside, last));
      let cell = treeCell(finest);
      word = cell.word;
      // With the backward axes' bits flipped, every ray runs forward and leaves by a cell's upper side.
      let index = (finest ^ flip) >> vec3u(cell.shift);
      var reach = index + select(0u, skipSize((word >> octantShift) & 7u) - 1u, word < CELL_SOLID);
      reach = min(reach, index | vec3u(select(3u, 0xffffffffu >> cell.shift, cell.shift == sdfGrid.topShift)));
      let sides = (((reach + 1u) << vec3u(cell.shift)) ^ flip) - flip;
      let exits = (vec3f(sides) - entry) * inverse;
      inside = min(exits.x, min(exits.y, exits.z));
      end = min(span.x + inside, span.y);
      share = MARCH_TOLERANCE;
      if (word >= CELL_SOLID || march.side <= 0.0 || end >= min(far, span.y)) {
        break;
      }
      t = end;
    }

    if (word >= CELL_TAPE) {
      tape = word;
      let crossing = marchTape(tape, ray, t, min(end, far), share, &march);
      if (crossing < FAR) {
        return FieldHit(select(crossing, FAR, crossing >= far), tape);
      }
    } else {
      let side = select(1.0, -1.0, word == CELL_SOLID);
      if (side * march.side < 0.0) {
        return FieldHit(t, tape);
      }
      march.side = side;
    }
    t = end;
  }
  return FieldHit(FAR, 0u);
}
