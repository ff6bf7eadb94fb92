import package::device::pool::{poolVec3, poolWord};
import package::geometry::sdf::profiles::arc_format::{ARC_ENTRY, ARC_NODE};
import package::geometry::sdf::profiles::arc_search::{ArcSearch, nextArcInTree};
import package::geometry::sdf::profiles::lofted_format::{FACE, Lofted, loadLofted};
import package::math::constants::FAR;
import package::math::geometry::{fromSegment, unitOrZero};
import package::math::ray::{inverseDirection, maxMagnitude, spanInBox};

fn faceCorner(face: u32, corner: u32) -> vec3f {
  return poolVec3(face + FACE_CORNERS + 3u * (corner & 3u));
}

// Where the line between two corners is at p's z, from p. The faces on both its sides get the same answer.
fn rungFrom(p: vec3f, back: vec3f, front: vec3f) -> vec2f {
  return back.xy + (front.xy - back.xy) * ((p.z - back.z) / (front.z - back.z)) - p.xy;
}

// Whether an odd number of faces pass above a point that lies between the ends.
fn isInLoft(p: vec3f, data: u32, loft: Lofted) -> bool {
  var search = ArcSearch(data + loft.tree, 1u, 0u);
  var isOdd = false;
  loop {
    let entry = nextArcInTree(&search, p, 0.0, true);
    if (entry == 0u) {
      break;
    }
    let face = data + (entry >> ARC_ENTRY_SHIFT);
    let back = faceCorner(face, 0u);
    let front = faceCorner(face, 3u);
    let a = rungFrom(p, back, front);
    let b = rungFrom(p, faceCorner(face, 1u), faceCorner(face, 2u));
    let isLevel = (p.z >= back.z) & ((p.z < front.z) | (front.z == loft.front));
    isOdd = isOdd != (isLevel & ((a.x > 0.0) != (b.x > 0.0)) & ((a.x * b.y > a.y * b.x) == (a.x > 0.0)));
    if ((entry & ARC_ENTRY_LAST) != 0u) {
      break;
    }
  }
  return isOdd;
}

// From the nearest point of a face to p, which is `height` above its plane.
fn fromFace(p: vec3f, face: u32, normal: vec3f, height: f32) -> vec3f {
  var away = normal * height;
  var least = 1e38;
  for (var corner = 0u; corner < 4u; corner++) {
    let start = faceCorner(face, corner);
    let end = faceCorner(face, corner + 1u);
    if (dot(cross(end - start, p - start), normal) < 0.0) {
      let offset = fromSegment(p, start, end);
      away = select(away, offset, dot(offset, offset) < least);
      least = dot(away, away);
    }
  }
  return away;
}

// data: see lofted-format.ts
fn loftSample(p: vec3f, data: u32) -> vec4f {
  let loft = loadLofted(data);
  let isWithin = isInLoft(vec3f(p.xy, clamp(p.z, loft.back, loft.front)), data, loft);
  let side = select(1.0, -1.0, isWithin);
  let cap = select(vec4f(0.0, 0.0, -1.0, loft.back - p.z), vec4f(0.0, 0.0, 1.0, p.z - loft.front), 2.0 * p.z > loft.back + loft.front);
  var nearest = select(vec4f(1e18), cap, isWithin);
  var search = ArcSearch(data + loft.tree, 1u, 0u);
  while (side * nearest.w > 0.0) {
    let entry = nextArcInTree(&search, p, nearest.w * nearest.w, false);
    if (entry == 0u) {
      break;
    }
    let face = data + (entry >> ARC_ENTRY_SHIFT);
    let normal = poolVec3(face + FACE_NORMAL);
    let height = dot(p - faceCorner(face, 0u), normal);
    if (abs(height) < abs(nearest.w)) {
      let away = fromFace(p, face, normal, height);
      // On the wall, the way to it is only rounding.
      let gradient = select(side * unitOrZero(away), normal, dot(away, away) < 1e-10 * dot(p, p));
      nearest = select(nearest, vec4f(gradient, side * length(away)), length(away) < abs(nearest.w));
    }
    if ((entry & ARC_ENTRY_LAST) != 0u) {
      break;
    }
  }
  return nearest;
}

// The distance to a convex solid stays above its tangents.
fn loftChange(p: vec3f, reach: vec4f, sample: vec4f, data: u32) -> f32 {
  return select(-reach.w, dot(sample.xyz, reach.xyz), (reach.w > 0.0) & (loadLofted(data).isConvex != 0u));
}

// Where the segment first meets a face, or the plane of an end. A ray that grazes the wall would otherwise creep.
fn loftCast(p: vec3f, reach: vec3f, data: u32) -> f32 {
  let loft = loadLofted(data);
  let inverse = inverseDirection(reach);
  let toEnds = (vec2f(loft.back, loft.front) - p.z) * inverse.z;
  let ahead = select(vec2f(FAR), toEnds, toEnds >= vec2f(0.0));
  var first = min(ahead.x, ahead.y);
  // Faces overlap by this much, so that no segment passes between two.
  let slop = 1e-5 * (maxMagnitude(p) + maxMagnitude(reach));
  let tree = data + loft.tree;
  // Depth first. The root is node 1, and a first child is even.
  for (var node = 1u; node > 0u; ) {
    let address = tree + ARC_NODE_WORDS * node;
    let span = spanInBox(p, inverse, poolVec3(address + ARC_NODE_LOW) - slop, poolVec3(address + ARC_NODE_HIGH) + slop);
    if (max(span.x, 0.0) <= min(span.y, min(first, 1.0))) {
      let link = poolWord(address + ARC_NODE_CHILD);
      if ((link & ARC_ENTRY_LAST) == 0u) {
        node = link / 2u;
        continue;
      }
      let face = data + (link >> ARC_ENTRY_SHIFT);
      let normal = poolVec3(face + FACE_NORMAL);
      let rise = dot(reach, normal);
      let share = dot(faceCorner(face, 0u) - p, normal) / select(rise, 1e-20, abs(rise) < 1e-20);
      if (share >= 0.0 && share < min(first, 1.0) && length(fromFace(p + share * reach, face, normal, 0.0)) <= slop) {
        first = share;
      }
    }
    while (node > 1u && (node & 1u) != 0u) {
      node = poolWord(tree + ARC_NODE_WORDS * node + ARC_NODE_PARENT);
    }
    node = select(node + 1u, 0u, node == 1u);
  }
  return first;
}
