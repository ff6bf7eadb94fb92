// Puts vertices on the surface: where it crosses the grid's edges, and on its sharp edges and corners.

// In cells.
const ROOT_TOLERANCE: f32 = 0.01;
const FEATURE_TOLERANCE: f32 = 0.003;
const FEATURE_REACH: f32 = 4.0;
// Keeps the vertices on different edges of one sample apart.
const END_CLEARANCE: f32 = 0.0005;

fn storeVector(at: u32, vector: vec3f) {
  meshOutput[at] = bitcast<u32>(vector.x);
  meshOutput[at + 1u] = bitcast<u32>(vector.y);
  meshOutput[at + 2u] = bitcast<u32>(vector.z);
}

fn inputVector(at: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(meshInput[at], meshInput[at + 1u], meshInput[at + 2u]));
}

fn packSrgb(linear: vec3f) -> u32 {
  let srgb = select(1.055 * pow(max(linear, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3f(0.0031308));
  let bytes = vec3u(255.0 * saturate(srgb) + 0.5);
  return (bytes.x << 16u) | (bytes.y << 8u) | bytes.z;
}

// Where the field is 0 between an inside and an outside point, from 0 to 1. Plain false position stalls beside a kink,
// so an end that stays put has its value halved (the Illinois method).
fn findCrossing(inner: Sample, outer: vec3f) -> f32 {
  var low = vec2f(0.0, min(inner.value, -1e-6));
  var high = vec2f(1.0, max(fieldValue(outer), 1e-6));
  var along = 0.0;
  var previous = 0.0;
  for (var turn = 0u; turn < 12u; turn++) {
    along = mix(low.x, high.x, low.y / (low.y - high.y));
    let value = fieldValue(mix(inner.position, outer, along));
    // Inside a thin sheet every value is small, so the tolerance shrinks with it.
    if (abs(value) < min(ROOT_TOLERANCE, -0.1 * inner.value)) {
      break;
    }
    let fade = select(1.0, 0.5, value * previous > 0.0);
    if (value < 0.0) {
      low = vec2f(along, value);
      high.y *= fade;
    } else {
      high = vec2f(along, value);
      low.y *= fade;
    }
    previous = value;
  }
  return along;
}

// Takes grid edges, and gives SurfacePoints.
@compute @workgroup_size(64)
fn placeVertices(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= meshJob.count) {
    return;
  }
  let xy = meshInput[EDGE_WORDS * id.x];
  let rest = meshInput[EDGE_WORDS * id.x + 1u];
  let low = vec3f(vec3u(xy & 0xffffu, xy >> 16u, rest & 0xffffu));
  let high = low + select(vec3f(0.0), vec3f(1.0), vec3u((rest >> 16u) & 3u) == vec3u(0u, 1u, 2u));
  let lowIsInside = (rest >> 18u) != 0u;
  let inner = sampleAt(select(high, low, lowIsInside));
  let outer = select(low, high, lowIsInside);
  let edge = outer - inner.position;
  var p = inner.position + clamp(findCrossing(inner, outer), END_CLEARANCE, 1.0 - END_CLEARANCE) * edge;

  let point = fieldPoint(p, meshJob.withMaterials != 0u);
  var tangent = tangentOf(point, p);
  if (tangent.slope == 0.0) {
    tangent = Tangent(normalize(edge), 0.0, 1.0);
  }
  p -= clamp(tangent.value / tangent.slope, -ROOT_TOLERANCE, ROOT_TOLERANCE) * tangent.normal;
  let at = POINT_WORDS * id.x;
  storeVector(at + POINT_POSITION, p);
  storeVector(at + POINT_NORMAL, tangent.normal);
  if (meshJob.withMaterials != 0u) {
    meshOutput[at + POINT_COLOR] = packSrgb(point.material.color);
    meshOutput[at + POINT_MATERIAL] = sdfSteps[point.step].material % NAMED_MATERIAL;
  }
}

// A plane is its normal and its distance from the origin.
fn planeThrough(normal: vec3f, point: vec3f) -> vec4f {
  return vec4f(normal, dot(normal, point));
}

// Where three planes meet or, if they share no corner, the point nearest the origin on the first two. FAR if none.
fn meet(a: vec4f, b: vec4f, c: vec4f) -> vec3f {
  let line = cross(a.xyz, b.xyz);
  let isCorner = abs(dot(line, c.xyz)) > 0.02;
  let third = select(vec4f(line, 0.0), c, isCorner);
  let volume = dot(line, third.xyz);
  if (abs(volume) < 1e-4) {
    return vec3f(FAR);
  }
  return (a.w * cross(b.xyz, third.xyz) + b.w * cross(third.xyz, a.xyz) + third.w * line) / volume;
}

// Looks for the edge or corner where these tangent planes meet, with the origin at `centre`. Each guess that misses
// the surface gives a better plane for the face that it is nearest to. FAR if there is none nearby.
fn findFeature(centre: vec3f, first: vec4f, second: vec4f, third: vec4f) -> vec3f {
  var a = first;
  var b = second;
  var c = third;
  var guess = meet(a, b, c);
  for (var turn = 0u; turn < 8u && largest(abs(guess)) < FEATURE_REACH; turn++) {
    let tangent = tangentAt(centre + guess);
    if (abs(tangent.value) < FEATURE_TOLERANCE) {
      return guess;
    }
    if (tangent.slope < 0.01) {
      break;
    }
    let distance = tangent.value / tangent.slope;
    let landing = guess - distance * tangent.normal;
    let plane = planeThrough(tangent.normal, landing);
    let likeness = vec3f(dot(plane.xyz, a.xyz), dot(plane.xyz, b.xyz), dot(plane.xyz, c.xyz));
    if (largest(likeness) > mix(max(dot(a.xyz, b.xyz), 0.0), 1.0, 0.95)) {
      let nearest = largestAxis(likeness);
      a = mix(a, plane, nearest.x);
      b = mix(b, plane, nearest.y);
      c = mix(c, plane, nearest.z);
      guess = meet(a, b, c);
    } else if (all(c.xyz == vec3f(0.0)) && abs(dot(normalize(cross(a.xyz, b.xyz)), plane.xyz)) > 0.5) {
      // The edge ends before it gets here, at another face.
      c = plane;
      guess = meet(a, b, c);
    } else if (abs(distance) < 0.05) {
      return landing;
    } else {
      // The edge is rounded, or the field leads straight to it.
      guess = landing;
    }
  }
  return vec3f(FAR);
}

// Takes two or three surface points with their normals, and gives the point that belongs between them.
@compute @workgroup_size(64)
fn placeFeatures(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= meshJob.count) {
    return;
  }
  let at = FEATURE_WORDS * id.x;
  let thirdNormal = inputVector(at + 15u);
  let centre = (inputVector(at) + inputVector(at + 6u) + inputVector(at + 12u)) / select(3.0, 2.0, all(thirdNormal == vec3f(0.0)));
  var offset = findFeature(
    centre,
    planeThrough(inputVector(at + 3u), inputVector(at) - centre),
    planeThrough(inputVector(at + 9u), inputVector(at + 6u) - centre),
    planeThrough(thirdNormal, inputVector(at + 12u) - centre),
  );
  if (offset.x == FAR) {
    let tangent = tangentAt(centre);
    offset = -clamp(tangent.value / max(tangent.slope, 0.1), -0.5, 0.5) * tangent.normal;
  }
  storeVector(3u * id.x, centre + offset);
}
