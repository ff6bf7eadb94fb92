// Measures how far triangles stray from the surface, and finds the points that would mend them.
import package::math::constants::FAR;
import package::math::geometry::unitOrZero;
import super::field::{LEAST_SLOPE, cellScale, fieldValue, hasFunctions, largest, meshJob, tangentAt};
import super::kernel_io::{CREASE_WORDS, DEVIATION_WORDS, NO_POINT, TRIANGLE_WORDS, WITHIN};
import super::projection::{nearbySurface, nearerSurface, projectOnSurface};
import super::sharp_features::{findFeature, planeThrough, tangentPlane};
import super::signs::{inputPoint, inputVector, meshOutput, storeVector};

// Splitting an edge keeps triangles in shape, so the middle is split only where it strays this many times as far.
const EDGE_BIAS: f32 = 1.7;
// Where each three probes lie along the edges. The fourth three lie within the triangle.
const EDGE_SHARES = array<f32, 8>(0.5, 0.25, 0.75, 0.0, 0.08, 0.92, 0.02, 0.98);
// In cells.
const LONG_SIDE: f32 = 8.0;
// Where a face ends under an edge, probes a quarter of it apart find at least this share of the peak.
const PROBED_SHARE: f32 = 0.7;
// A probe that is this share of the tolerance off the quadratic shows that the surface is none.
const SURPRISE: f32 = 0.05;
const CLIMB_LEVELS: u32 = 3;
// Normals that are under 30° apart on one chord belong to one curve.
const CURVE_COSINE: f32 = 0.866;

// A cell in which `findFeature` is exact enough, and reaches far enough.
fn featureScale() -> f32 {
  return exp2(ceil(log2(8.0 * meshJob.tolerance)));
}

fn storeDeviation(index: u32, point: vec3f, error: f32, probe: u32) {
  storeVector(DEVIATION_WORDS * index, point);
  meshOutput[DEVIATION_WORDS * index + 3u] = bitcast<u32>(error);
  meshOutput[DEVIATION_WORDS * index + 4u] = bitcast<u32>(f32(probe));
}

// Where a quadratic that is 0 at the corners, and has these values at the middles of the edges, has its extremum. If that
// is outside the triangle, its centroid.
fn peakOf(heights: vec3f) -> vec3f {
  let opposite = heights.yzx;
  let weights = opposite * (heights + heights.zxy - opposite);
  let shares = weights / (weights.x + weights.y + weights.z);
  return select(vec3f(1.0 / 3.0), shares, all(weights > vec3f(1e-12)) || all(weights < vec3f(-1e-12)));
}

fn quadraticAt(heights: vec3f, weights: vec3f) -> f32 {
  return 4.0 * dot(heights, weights * weights.yzx);
}

// Barycentric coordinates on the edge that starts at a corner.
fn onEdge(corner: u32, share: f32) -> vec3f {
  return select(select(vec3f(0.0), vec3f(share), vec3u(corner) == vec3u(2u, 0u, 1u)), vec3f(1.0 - share), vec3u(corner) == vec3u(0u, 1u, 2u));
}

// The point of the surface's own sharp edge that a chord cuts off, or FAR if it is only a curve.
fn creaseOver(a: vec3f, b: vec3f) -> vec3f {
  let middle = 0.5 * (a + b);
  var planes = array<vec4f, 2>();
  for (var end = 0u; end < 2u * u32(cellScale > 0.0); end++) {
    planes[end] = tangentPlane(middle, select(0.4, -0.4, end == 1u) * (b - a));
  }
  if (dot(planes[0].xyz, planes[1].xyz) > CURVE_COSINE) {
    return vec3f(FAR);
  }
  let offset = findFeature(middle, planes[0], planes[1], vec4f(0.0));
  let isOver = offset.x != FAR && abs(dot(offset, b - a)) < 0.45 * dot(b - a, b - a) && length(offset) < distance(a, b);
  return select(vec3f(FAR), middle + offset, isOver);
}

// Pattern search for the peak beside a probe, which is its barycentric coordinates and the field's value. It stays on
// the edge that starts at `corner`, or within the triangle.
fn climb(corners: mat3x3f, corner: u32, start: vec4f) -> vec4f {
  let ways = select(2u, 3u, corner == WITHIN);
  var best = start;
  var origin = start.xyz;
  var stride = select(0.5 * (1.0 - largest(origin)), 0.15, corner == WITHIN);
  for (var probe = 0u; probe < CLIMB_LEVELS * ways; probe++) {
    let way = probe % ways;
    let towards = onEdge((corner + way) % 3u, 0.0);
    let rest = select(onEdge(corner, 0.5), vec3f(1.0 / 3.0), corner == WITHIN);
    let moved = max(origin + 2.0 * stride * (towards - rest), vec3f(0.0));
    let at = moved / (moved.x + moved.y + moved.z);
    let value = fieldValue(corners * at);
    best = select(best, vec4f(at, value), abs(value) > abs(best.w));
    if (way + 1u == ways) {
      origin = best.xyz;
      stride *= 0.5;
    }
  }
  return best;
}

// Takes triangles. Four probes find the error on a quadratic surface through the corners, and tell whether it is one.
// Any other gets nine more, and a long triangle more again, towards its ends. A thorough job trusts no four probes that
// are near the tolerance, and climbs each peak that could pass it.
@compute @workgroup_size(64)
fn measureTriangles(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= meshJob.count) {
    return;
  }
  cellScale = 1.0;
  let at = TRIANGLE_WORDS * id.x;
  let corners = mat3x3f(inputVector(at), inputVector(at + 3u), inputVector(at + 6u));
  let longest = max(distance(corners[0], corners[1]), max(distance(corners[1], corners[2]), distance(corners[2], corners[0])));
  let isThorough = meshJob.isThorough != 0u;
  var heights = vec3f(0.0);
  var slope = 1.0;
  // For each edge and for the inside: the highest probe, and the most that one differs from the quadratic.
  var peaks = array<vec4f, 4>();
  var surprises = vec4f(0.0);
  var shares = EDGE_SHARES;
  var count = 3u;
  for (var probe = 0u; probe < count; probe++) {
    let corner = probe % 3u;
    let kind = probe / 3u;
    let part = select(corner, WITHIN, kind == 3u);
    let weights = select(onEdge(corner, shares[kind]), 0.2 + 0.4 * onEdge(corner, 0.0), kind == 3u);
    let value = fieldValue(corners * weights);
    peaks[part] = select(peaks[part], vec4f(weights, value), abs(value) >= abs(peaks[part].w));
    heights = select(heights, vec3f(value), vec3u(probe) == vec3u(0u, 1u, 2u));
    surprises[part] = max(surprises[part], abs(value - quadraticAt(heights, weights)));
    if (probe == 2u) {
      let peak = peakOf(heights);
      let tangent = tangentAt(corners * peak);
      slope = select(1.0, tangent.slope, tangent.slope > LEAST_SLOPE);
      peaks[WITHIN] = vec4f(peak, tangent.value);
      surprises.w = abs(tangent.value - quadraticAt(heights, peak));
      let isClose = isThorough && largest(abs(heights)) > 0.5 * slope * meshJob.tolerance;
      let isDoubtful = isClose || surprises.w > SURPRISE * slope * meshJob.tolerance;
      count = select(select(3u, 12u, isDoubtful), select(18u, 24u, longest > 3.0 * LONG_SIDE), longest > LONG_SIDE);
    }
  }
  let allowed = slope * meshJob.tolerance;
  var edge = 0u;
  for (var part = 0u; part < 4u; part++) {
    if (isThorough && abs(peaks[part].w) > PROBED_SHARE * allowed && surprises[part] > SURPRISE * allowed) {
      peaks[part] = climb(corners, part, peaks[part]);
    }
    edge = select(edge, part, part != WITHIN && abs(peaks[part].w) > abs(peaks[edge].w));
  }
  let highest = max(abs(peaks[WITHIN].w), abs(peaks[edge].w));
  let worst = select(edge, WITHIN, abs(peaks[WITHIN].w) > EDGE_BIAS * abs(peaks[edge].w));
  var chosen = worst;
  var error = highest / slope;
  var found = vec4f(corners * peaks[worst].xyz, 0.0);
  // A function's values may be any share of the distance. A sampled shape's slope differs from one peak to the next, so
  // each is measured.
  let isSampled = isThorough && meshJob.hasSamples != 0u;
  let trusted = select(0.9, select(select(PROBED_SHARE, 0.4, isSampled), 0.05, hasFunctions()), isThorough);
  let turns = u32(error > trusted * meshJob.tolerance) * select(1u, 4u, isSampled);
  for (var turn = 0u; turn < turns; turn++) {
    let part = (worst + turn) % 4u;
    let value = peaks[part].w;
    if (turn > 0u && abs(value) <= trusted * allowed) {
      continue;
    }
    let start = corners * peaks[part].xyz;
    let facing = unitOrZero(cross(corners[1] - corners[0], corners[2] - corners[0]));
    // The corners are on the surface, so a point that is farther than those is not the nearest.
    var near = nearbySurface(start, value, facing, longest);
    if (isSampled && near.w > meshJob.tolerance) {
      near = nearerSurface(start, value, select(-facing, facing, value < 0.0), near);
    }
    let gap = distance(near.xyz, start) * select(highest / max(abs(value), 1e-20), 1.0, isSampled);
    if (turn == 0u || near.w > select(1.0, EDGE_BIAS, part == WITHIN) * found.w) {
      chosen = part;
      found = near;
    }
    error = select(max(error, gap), gap, turn == 0u);
  }
  error = min(error, longest);
  var point = found.xyz;
  if (error > meshJob.tolerance && chosen != WITHIN && meshJob.seeksEdges != 0u) {
    cellScale = featureScale();
    let crease = creaseOver(corners * onEdge(chosen, 0.0) / cellScale, corners * onEdge(chosen, 1.0) / cellScale);
    point = select(cellScale * crease, point, crease.x == FAR);
  }
  let place = select(NO_POINT, chosen, turns == 0u || found.w < longest);
  storeDeviation(id.x, point, error, place);
}

// Takes sharp edges of the mesh. Where the true edge is curved, their middles lie on one of its faces all the same. So
// this finds each face's tangent plane beside the middle, and the point where those meet.
@compute @workgroup_size(64)
fn measureCreases(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= meshJob.count) {
    return;
  }
  let at = CREASE_WORDS * id.x;
  let span = distance(inputVector(at), inputVector(at + 3u));
  cellScale = featureScale();
  let middle = 0.5 * (inputPoint(at) + inputPoint(at + 3u));
  let along = (inputVector(at + 3u) - inputVector(at)) / span;
  var planes = array<vec4f, 2>();
  for (var side = 0u; side < 2u * u32(span > 0.0); side++) {
    let apex = inputPoint(at + 6u + 3u * side) - middle;
    let inwards = apex - dot(apex, along) * along;
    let foot = projectOnSurface(middle + min(0.4, 0.25 * span / (cellScale * length(inwards))) * inwards);
    planes[side] = planeThrough(foot.normal, foot.point - middle);
  }
  var offset = vec3f(FAR);
  if (abs(dot(planes[0].xyz, planes[1].xyz)) < 0.98) {
    offset = findFeature(middle, planes[0], planes[1], vec4f(0.0));
  }
  // A point far along the edge is one of its ends.
  let slide = dot(offset, along);
  let isFound = offset.x != FAR && abs(slide) * cellScale < 0.25 * span;
  offset = select(vec3f(0.0), offset, isFound);
  storeDeviation(id.x, cellScale * (middle + offset), cellScale * length(cross(offset, along)), 0u);
}
