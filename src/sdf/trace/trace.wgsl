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
  var far = min(ray.far, HORIZON * (sdfGrid.reach + maxMagnitude(ray.origin)));

  let extent = gridExtent();
  let nudge = NUDGE * maxMagnitude(extent);
  let velocity = ray.direction * sdfGrid.density;
  let inverse = inverseDirection(ray.direction) / sdfGrid.density;
  let origin = (ray.origin - sdfGrid.low) * sdfGrid.density;
  let low = vec3f(4.0 * nudge);
  let high = extent - low;
  var span = spanInBox(origin, inverse, low, high);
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
  let entry = min(max(origin + velocity * select(span.x, 0.0, span.x == FAR), low), high);
  let leave = spanInBox(entry, inverse, low, high).y;
  let forward = inverse > vec3f(0.0);
  let nudged = entry + select(vec3f(-nudge), vec3f(nudge), forward);
  let octantShift = dot(select(vec3u(0u), vec3u(3u, 6u, 12u), forward), vec3u(1u));
  // With the backward axes mirrored, every ray runs forward and leaves by a cell's upper side.
  let mirror = select(vec3i(-1), vec3i(0), forward);
  let mirroredEntry = select(-entry, entry, forward);
  var inside = 0.0;
  march.clear = t;
  // The stretch of the ray that is being marched: its cell, and where it ends.
  var word = 0u;
  var end = t;
  var share = OUTER_TOLERANCE;

  // One flat loop, so that on a GPU no ray waits for its neighbours to finish a run of cells or of samples.
  loop {
    if (march.clear >= end) {
      t = end;
      if (t >= far) {
        return FieldHit(FAR, 0u);
      }
      word = sdfGrid.outer;
      end = select(far, span.x, t < span.x);
      share = OUTER_TOLERANCE;
      if (t >= span.x && t < span.y) {
        countStep();
        let finest = vec3i(nudged + velocity * inside);
        let cell = treeCell(vec3u(finest));
        word = cell.word;
        let index = (finest ^ mirror) >> vec3u(cell.shift);
        let skip = select(0, i32(skipSize((word >> octantShift) & 7u)) - 1, word < CELL_SOLID);
        let reach = min(index + skip, index | vec3i(select(3, 0xffffff, cell.shift == sdfGrid.topShift)));
        let exits = (vec3f((reach + 1) << vec3u(cell.shift)) - mirroredEntry) * abs(inverse);
        inside = min(exits.x, min(exits.y, exits.z));
        end = select(span.y, min(span.x + inside, span.y), inside < leave);
        share = MARCH_TOLERANCE;
      }
      end = min(end, far);
      if (word < CELL_TAPE) {
        let side = select(1.0, -1.0, word == CELL_SOLID);
        if (side * march.side < 0.0) {
          return FieldHit(t, select(march.behindTape, sdfGrid.whole, march.behindTape == 0u));
        }
        march.side = side;
        resumeMarch(&march, end);
      }
    }
    if (march.clear < end) {
      let crossing = marchOnce(word, ray, end, share, &march);
      if (crossing < FAR) {
        return FieldHit(crossing, word);
      }
    }
  }
}
