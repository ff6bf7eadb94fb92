// Finds where a ray passes between the space that a voxel object's cutters keep and the space that they remove. Their
// field is negative in the first, so solid cells of its grid are kept whole, and empty ones removed.
import package::geometry::sdf::field::cell_format::CELL;
import package::geometry::sdf::field::step::sdfTree;
import package::geometry::sdf::tree::cell::skipSize;
import package::geometry::sdf::tree::cut_grid::CUT_GRID;
import package::math::constants::FAR;
import package::math::ray::{Ray, countStep, inverseDirection, maxMagnitude, spanInBox};
import super::sphere_tracing::{ROUNDING, TRACE_TOLERANCE, noiseAt, resumeSphereTrace, sphereTraceStep, startSphereTrace};

// A point this share of the grid short of a side is already in the next cell.
const CUT_NUDGE: f32 = 1e-6;

struct CutCell {
  word: u32,
  // Where the ray leaves the cell or its empty cube.
  end: f32,
}

fn cutGridVector(address: u32) -> vec3u {
  return vec3u(sdfTree[address], sdfTree[address + 1u], sdfTree[address + 2u]);
}

// Lengths here are in the grid's finest cells.
fn cutCellAt(cut: u32, ray: Ray, t: f32) -> CutCell {
  let density = bitcast<f32>(sdfTree[cut + CUT_GRID_DENSITY]);
  let size = cutGridVector(cut + CUT_GRID_SIZE);
  var shift = 2u * sdfTree[cut + CUT_GRID_LEVELS];
  let extent = vec3f(size << vec3u(shift));
  let inverse = inverseDirection(ray.direction) / density;
  let forward = inverse > vec3f(0.0);
  let point = (ray.origin + t * ray.direction - bitcast<vec3f>(cutGridVector(cut + CUT_GRID_LOW))) * density;
  let nudge = CUT_NUDGE * maxMagnitude(extent) + ROUNDING * (maxMagnitude(ray.origin) + t) * density;
  let nudged = point + select(vec3f(-nudge), vec3f(nudge), forward);
  if (any(nudged < vec3f(0.0)) || any(nudged >= extent)) {
    let span = spanInBox(point, inverse, vec3f(0.0), extent);
    return CutCell(sdfTree[cut + CUT_GRID_OUTER], select(FAR, t + span.x, span.x > 0.0 && span.x < span.y));
  }

  let finest = vec3u(nudged);
  var cell = finest >> vec3u(shift);
  var last = size - 1u;
  var word = sdfTree[sdfTree[cut + CUT_GRID_CELLS] + cell.x + size.x * (cell.y + size.y * cell.z)];
  while ((word & ~CELL_ADDRESS_MASK) == CELL_BLOCK) {
    shift -= 2u;
    cell = (finest >> vec3u(shift)) & vec3u(3u);
    last = vec3u(3u);
    word = sdfTree[word - CELL_BLOCK + cell.x + 4u * cell.y + 16u * cell.z];
  }
  let octantShift = dot(select(vec3u(0u), vec3u(3u, 6u, 12u), forward), vec3u(1u));
  let skip = vec3u(select(0u, skipSize((word >> octantShift) & 7u) - 1u, word < CELL_SOLID));
  let own = finest >> vec3u(shift);
  let sides = select(own - min(skip, cell), own + min(skip, last - cell) + 1u, forward) << vec3u(shift);
  let ahead = (vec3f(sides) - point) * inverse;
  return CutCell(word, t + min(ahead.x, min(ahead.y, ahead.z)));
}

// The tape of a cut face. A crossing is not exact, so it may lie just inside a cell that has none.
fn cutTapeAt(cut: u32, ray: Ray, t: f32) -> u32 {
  let word = cutCellAt(cut, ray, t).word;
  return select(word, sdfTree[cut + CUT_GRID_WHOLE], word < CELL_TAPE);
}

struct CutCrossing {
  // FAR if there is none.
  t: f32,
  startsKept: bool,
}

// The first crossing after `ray.near`, which from kept space is sought only until `keptEnd`. `outerShare` is the
// tolerance outside the grid.
fn traceCutGrid(cut: u32, ray: Ray, keptEnd: f32, outerShare: f32) -> CutCrossing {
  var trace = startSphereTrace(ray, 0.0);
  var cell = CutCell(0u, trace.clear);
  var crossing = FAR;
  let outer = sdfTree[cut + CUT_GRID_OUTER];
  loop {
    let start = trace.clear;
    if (start >= cell.end) {
      countStep();
      cell = cutCellAt(cut, ray, start);
      cell.end = max(min(cell.end, ray.far), start + trace.noise + ROUNDING * start);
    }
    if (cell.word < CELL_TAPE) {
      let side = select(1.0, -1.0, cell.word >= CELL_SOLID);
      if (side == -trace.side) {
        crossing = start;
        break;
      }
      trace.side = side;
      resumeSphereTrace(&trace, cell.end);
    } else {
      let share = select(TRACE_TOLERANCE, outerShare, cell.word == outer);
      crossing = sphereTraceStep(cell.word, ray, cell.end, share, &trace);
    }
    if (crossing < FAR || !(trace.clear < ray.far) || (trace.side < 0.0 && start >= keptEnd)) {
      break;
    }
  }
  let startsKept = trace.side < 0.0;
  return CutCrossing(select(max(crossing, ray.near), FAR, startsKept && crossing > keptEnd), startsKept);
}

// From kept space a crossing is sought only as far as `keptFar`, so that to test a point costs one sample at most.
fn cutCrossing(cut: u32, ray: Ray, keptFar: f32) -> CutCrossing {
  // Looking a little way on leaves no film where a cutter is flush with the voxels.
  let margin = 16.0 * noiseAt(ray, keptFar);
  return traceCutGrid(cut, Ray(ray.origin, ray.near + margin, ray.direction, ray.far), keptFar + margin, TRACE_TOLERANCE);
}
