// Probes of the field in a leaf of the octree. Each gives a foot: the point where its tangent leads to the surface.
// Lengths are in the leaf's sides.
import package::geometry::sdf::field::point::storedMaterialOf;
import super::field::{
  LEAST_SLOPE, TIE, Tangent, aboveRounding, cellPoint, cellScale, cellTangent, fieldValue, isConfirmed, largest, meshJob,
  tangentAt,
};
import super::signs::octant;

const PROBES: u32 = 9;
const MOST_FEET: u32 = 13;
// Faces this near count. Marching cubes joins samples on a diagonal, and so would bridge a gap that is √2 wide.
const NEIGHBOURHOOD: f32 = 1.3;
const GRAZE: f32 = 0.1;
const SPECK: f32 = 0.5;

var<private> feet: array<vec3f, MOST_FEET>;
var<private> tangents: array<Tangent, MOST_FEET>;
var<private> footCount: u32;

struct Probe {
  tangent: Tangent,
  // The colour, and a number for the rest of the material.
  look: vec4f,
}

// Eight siblings have 3³ corners between them, and a bit for each that has been probed.
var<private> cornerProbes: array<Probe, 27>;
var<private> probedCorners: u32;
var<private> probedTape: u32;

// The centre, then the corners. They are a little off, since a field has no gradient on a plane of symmetry.
fn probePosition(centre: vec3f, index: u32) -> vec3f {
  return centre + vec3f(0.011, -0.007, 0.013) + select(vec3f(octant(index - 1u)) - 0.5, vec3f(0.0), index == 0u);
}

fn addFoot(p: vec3f, tangent: Tangent) {
  feet[footCount] = p - tangent.value / tangent.slope * tangent.normal;
  tangents[footCount] = tangent;
  footCount++;
}

// Finds the feet of one of eight siblings. Returns whether their materials differ, if the job has any and the leaf is
// larger than a cell. The leaf's own tape serves at its corners too, where the next cell may have none.
fn probeLeaf(centre: vec3f, sibling: u32, tape: u32) -> bool {
  probedCorners = select(0u, probedCorners, tape == probedTape);
  probedTape = tape;
  var first = vec4f(0.0);
  var differ = false;
  footCount = 0u;
  var heights = vec2f(1e9, -1e9);
  var count = PROBES;
  for (var index = 0u; index < count; index++) {
    var p = probePosition(centre, index);
    if (index == PROBES) {
      p = feet[0] - sign(heights.x + heights.y) * GRAZE * tangents[0].normal;
    }
    let isCorner = index - 1u < 8u;
    let corner = dot(octant(sibling) + octant(index - 1u), vec3u(1u, 3u, 9u));
    var probe = cornerProbes[corner];
    if (!isCorner || ((probedCorners >> corner) & 1u) == 0u) {
      probe = Probe(cellTangent(tape, p), vec4f(0.0));
      if (meshJob.withMaterials != 0u && cellScale > 1.0) {
        let point = cellPoint(tape, p);
        probe.look = vec4f(point.material.color, f32(storedMaterialOf(point)));
      }
    }
    if (isCorner) {
      cornerProbes[corner] = probe;
      probedCorners |= 1u << corner;
    }
    if (probe.tangent.slope > LEAST_SLOPE) {
      first = select(first, probe.look, footCount == 0u);
      differ = differ || any(abs(probe.look - first) > vec4f(1e-3));
      addFoot(p, probe.tangent);
      heights = vec2f(min(heights.x, probe.tangent.value), max(heights.y, probe.tangent.value));
    }
    // A thin sheet may bulge in between the corners, or hold them. So a surface that grazes the leaf is probed from behind.
    count += u32(index + 1u == PROBES && min(abs(heights.x), abs(heights.y)) < GRAZE);
  }
  return differ;
}

fn isNearby(p: vec3f, centre: vec3f) -> bool {
  return largest(abs(p - centre)) <= NEIGHBOURHOOD;
}

// Whether a cone with this cosine holds the normals. Gilbert's algorithm seeks the point of their hull nearest to 0.
fn fitsCone(cosine: f32) -> bool {
  var axis = tangents[0].normal;
  for (var iteration = 0u; iteration < 12u && footCount > 1u; iteration++) {
    var farthest = tangents[0].normal;
    for (var index = 1u; index < footCount; index++) {
      farthest = select(farthest, tangents[index].normal, dot(tangents[index].normal, axis) < dot(farthest, axis));
    }
    if (dot(farthest, axis) >= cosine * length(axis)) {
      return true;
    }
    let way = farthest - axis;
    axis += saturate(-dot(axis, way) / dot(way, way)) * way;
    if (length(axis) < cosine) {
      return false;
    }
  }
  return footCount <= 1u;
}

// Whether every normal is this near to an axis, one way or the other.
fn areParallel(axis: vec3f, cosine: f32) -> bool {
  for (var index = 0u; index < footCount; index++) {
    if (abs(dot(tangents[index].normal, axis)) < cosine) {
      return false;
    }
  }
  return true;
}

fn isOnKnownPlane(foot: vec3f, normal: vec3f) -> bool {
  for (var index = 0u; index < footCount; index++) {
    if (dot(tangents[index].normal, normal) > 0.9999 && abs(dot(feet[index] - foot, normal)) < 0.002) {
      return true;
    }
  }
  return false;
}

// Newton's method takes each foot to the surface, and drops it unless the field changes sign there. The field also
// touches 0 where faces coincide, and has tangent planes that run on past the faces that they belong to.
fn confirmFeet(centre: vec3f) {
  let tie = aboveRounding(TIE);
  let count = footCount;
  footCount = 0u;
  for (var index = 0u; index < count; index++) {
    var foot = feet[index];
    var tangent = tangents[index];
    if (isOnKnownPlane(foot, tangent.normal)) {
      continue;
    }
    var range = vec2f(tangent.value / tangent.slope);
    for (var step = 0u; step < 16u && isNearby(foot, centre); step++) {
      // Each step goes a little past the surface, to the side that is still to be seen.
      let inwards = select(1.0, -1.0, range.x < -0.5 * tie);
      let p = foot - 2.0 * inwards * tie * tangent.normal;
      tangent = tangentAt(p);
      if (tangent.slope < LEAST_SLOPE) {
        break;
      }
      let height = tangent.value / tangent.slope;
      range = vec2f(min(range.x, height), max(range.y, height));
      if (range.x < -0.5 * tie && range.y > 0.5 * tie && abs(height) < 0.02 + 2.0 * tie) {
        if (isConfirmed(p, tangent)) {
          addFoot(p, tangent);
        }
        break;
      }
      foot = p - height * tangent.normal;
    }
  }
}

fn isKnownNormal(normal: vec3f) -> bool {
  for (var index = 0u; index < footCount; index++) {
    if (dot(tangents[index].normal, normal) > 0.9) {
      return true;
    }
  }
  return false;
}

// A speck may show only some of its faces to the probes. This looks behind the feet for those that face the other way.
fn addFarSides() {
  for (var look = 0u; look < 2u * footCount && footCount < MOST_FEET; look++) {
    let index = look >> 1u;
    let inwards = select(1.0, -1.0, (look & 1u) != 0u);
    let behind = feet[index] - inwards * SPECK * tangents[index].normal;
    if (inwards * fieldValue(behind) < 0.1 * SPECK * tangents[index].slope) {
      continue;
    }
    let tangent = tangentAt(behind);
    if (tangent.slope > LEAST_SLOPE && dot(tangent.normal, tangents[index].normal) < -0.3 && !isKnownNormal(tangent.normal)) {
      addFoot(behind, tangent);
    }
  }
}

// How far one foot is above another, along the first one's normal. Two feet on one curved face are level.
fn heightAbove(a: u32, b: u32) -> f32 {
  let side = sign(dot(tangents[a].normal, tangents[b].normal));
  return 0.5 * dot(feet[a] - feet[b], tangents[a].normal + side * tangents[b].normal);
}

// The highest step between the first foot and another that faces the same way.
fn highestStep() -> f32 {
  var highest = 0.0;
  for (var index = 1u; index < footCount; index++) {
    highest = max(highest, select(0.0, abs(heightAbove(0u, index)), dot(tangents[0].normal, tangents[index].normal) > 0.95));
  }
  return highest;
}

// The most that the normal turns for each unit of length, either way.
fn footCurvature() -> f32 {
  var most = 0.0;
  for (var index = 1u; index < footCount; index++) {
    let cosine = abs(dot(tangents[0].normal, tangents[index].normal));
    let apart = feet[index] - feet[0];
    most = max(most, 2.0 * (1.0 - cosine) / max(dot(apart, apart), 0.1));
  }
  return sqrt(most);
}
