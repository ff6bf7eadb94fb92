// Traverses the tree: empty cubes are skipped, and each cell near the surface is sphere traced with its own tape.
import package::geometry::sdf::field::cell_format::CELL;
import package::geometry::sdf::field::step::{SDF_HAS_SHAPES, sdfGrid};
import package::geometry::sdf::tree::cell::{MANTISSA, descendTree, skipSize};
import package::math::constants::FAR;
import package::math::ray::{Ray, countStep, inverseDirection, maxMagnitude, spanInBox};
import super::analytic::{FieldHit, intersectAnalytic};
import super::sphere_tracing::{
  OUTER_TOLERANCE, ROUNDING, TRACE_TOLERANCE, noiseAt, resumeSphereTrace, sphereTraceStep, startSphereTrace,
};

// Unbounded shapes are drawn to this many times the scene's size.
const HORIZON: f32 = 1e6;
// A camera this many grids away can be seeing them through a long lens, so the tolerance grows no further.
const TELEPHOTO: f32 = 8.0;
// Points are nudged forward by this much in grid coordinates, so that one on a cell's far side is in the next cell.
const NUDGE: f32 = 1e-6;

// A ray in grid coordinates, with its backward axes mirrored so that it leaves every cell by an upper side. Distances
// count from where it enters the grid, which keeps their precision for a distant camera.
struct TreeRay {
  // The ray's t at that point, or FAR if it misses the grid, and how far it goes from there.
  start: f32,
  length: f32,
  nudged: vec3f,
  velocity: vec3f,
  // The ray reaches a plane at plane * pace + paceOffset.
  pace: vec3f,
  paceOffset: vec3f,
  // Undoes the mirroring of mantissas.
  mirror: vec3u,
  // Where an empty cell keeps the skip for this ray's octant.
  octantShift: u32,
}

fn enterTree(ray: Ray) -> TreeRay {
  let velocity = ray.direction * sdfGrid.scale;
  let inverse = inverseDirection(ray.direction) / sdfGrid.scale;
  let origin = (ray.origin - sdfGrid.low) * sdfGrid.scale;
  let low = vec3f(4.0 * NUDGE);
  let high = sdfGrid.extent - low;
  let span = spanInBox(origin, inverse, low, high);
  let start = max(span.x, ray.near);
  let enters = start < min(span.y, ray.far) && sdfGrid.size.x > 0u;
  let entry = min(max(origin + velocity * select(0.0, start, enters), low), high);
  let forward = inverse > vec3f(0.0);
  let mirrored = select(2.0 - entry, 1.0 + entry, forward);
  return TreeRay(
    select(FAR, start, enters), min(spanInBox(entry, inverse, low, high).y, ray.far - start),
    mirrored + NUDGE, abs(velocity), abs(inverse), -mirrored * abs(inverse),
    select(vec3u(MANTISSA), vec3u(0u), forward), dot(select(vec3u(0u), vec3u(3u, 6u, 12u), forward), vec3u(1u)),
  );
}

// Returns the word of the cell at a distance, and advances the distance past that cell, or past its empty cube.
fn crossCell(ray: TreeRay, inside: ptr<function, f32>) -> u32 {
  countStep();
  let bits = bitcast<vec3u>(ray.nudged + ray.velocity * *inside);
  let cell = descendTree((bits ^ ray.mirror) & vec3u(MANTISSA));
  let size = 1u << cell.shift;
  let skip = select(0u, skipSize((cell.word >> ray.octantShift) & 7u) - 1u, cell.word < CELL_SOLID);
  let blockMask = select(4u * size - 1u, MANTISSA, cell.shift == sdfGrid.topShift);
  let sides = min((bits | vec3u(size - 1u)) + skip * size, bits | vec3u(blockMask));
  let exits = bitcast<vec3f>(sides) * ray.pace + ray.paceOffset;
  *inside = min(exits.x, min(exits.y, exits.z));
  return cell.word;
}

// `side` is as in SphereTrace: a ray that is said to be inside and is not hits at its start. A miss tells its side too.
fn traceTree(ray: Ray, tolerance: f32, side: f32) -> FieldHit {
  var trace = startSphereTrace(ray, tolerance);
  let grid = enterTree(ray);
  let share = TRACE_TOLERANCE * TELEPHOTO / max(grid.start * sdfGrid.scale, TELEPHOTO);
  var inside = 0.0;
  // The stretch of the ray that is being traced: its cell, and where it ends.
  var word = 0u;
  var end = select(ray.near, grid.start, sdfGrid.outer == 0u);
  if (end >= ray.far || (end > ray.near && side < 0.0)) {
    return FieldHit(select(FAR, ray.near, side < 0.0), 0u, false);
  }
  trace.side = select(side, 1.0, end > ray.near);
  trace.clear = end;

  // One flat loop, so that on a GPU no ray waits for its neighbours to finish a run of cells or of samples.
  loop {
    if (trace.clear >= end) {
      if (end >= grid.start && inside < grid.length) {
        word = crossCell(grid, &inside);
        end = grid.start + min(inside, grid.length);
      } else if (end < ray.far && sdfGrid.outer != 0u) {
        word = sdfGrid.outer;
        end = select(ray.far, min(grid.start, ray.far), end < grid.start);
      } else {
        break;
      }
    }
    // Most cells are empty, so a second one a turn keeps such rays in step with those that sample.
    if (word < CELL_SOLID && trace.side > 0.0 && end >= grid.start && inside < grid.length) {
      resumeSphereTrace(&trace, end);
      word = crossCell(grid, &inside);
      end = grid.start + min(inside, grid.length);
    }
    if (word < CELL_TAPE) {
      let cellSide = select(1.0, -1.0, word >= CELL_SOLID);
      if (cellSide == -trace.side) {
        return FieldHit(trace.clear, select(trace.behindTape, sdfGrid.whole, trace.behindTape == 0u), cellSide > 0.0);
      }
      trace.side = cellSide;
      resumeSphereTrace(&trace, end);
    } else {
      let crossing = sphereTraceStep(word, ray, end, select(share, OUTER_TOLERANCE, word == sdfGrid.outer), &trace);
      if (crossing < FAR) {
        return FieldHit(crossing, word, trace.side < 0.0);
      }
    }
  }
  return FieldHit(FAR, 0u, trace.side < 0.0);
}

fn horizonOf(ray: Ray) -> f32 {
  return HORIZON * (sdfGrid.reach + maxMagnitude(ray.origin));
}

// The ray's direction must have length 1. From inside the solid, it hits where it leaves. A miss tells its side too.
fn traceField(whole: Ray, tolerance: f32) -> FieldHit {
  var hit = FieldHit(FAR, 0u, false);
  var ray = Ray(whole.origin, whole.near, whole.direction, min(whole.far, horizonOf(whole)));
  // Only a ray inside the solid takes more than one turn: one for each analytic shape that it enters or leaves.
  while (SDF_HAS_SHAPES && ray.near < ray.far) {
    let noise = noiseAt(ray, ray.near);
    // Starting a little way on decides the side of a ray that starts on the surface.
    ray.near += 16.0 * noise;
    var next = FieldHit(FAR, 0u, false);
    if (sdfGrid.analytic != 0u) {
      // As in sphere tracing, a surface lies just beyond its place, so that faces which touch leave no film.
      next = intersectAnalytic(sdfGrid.analytic, ray, select(-noise, noise, hit.fromInside), true);
    }
    if (!next.fromInside) {
      let before = Ray(ray.origin, ray.near, ray.direction, min(ray.far, next.t));
      let found = traceTree(before, tolerance, select(0.0, -1.0, hit.fromInside));
      if (hit.fromInside && found.t <= ray.near) {
        return hit;
      }
      if (found.t < FAR) {
        return found;
      }
      if (!found.fromInside) {
        return FieldHit(select(FAR, next.t, next.t < ray.far), next.tape, false);
      }
    }
    hit = FieldHit(next.t, next.tape, true);
    ray.near = next.t;
  }
  return FieldHit(FAR, 0u, hit.fromInside);
}
