// Puts vertices on the surface: where it crosses the grid's edges, and on the rims of thin walls.
import package::device::pool::poolWord;
import package::geometry::sdf::field::point::{FieldPoint, storedMaterialOf};
import package::geometry::sdf::field::step::{sdfGrid, sdfSteps};
import package::geometry::sdf::shapes::custom::CUSTOM_PAINTS;
import package::geometry::sdf::tree::cell::cellAt;
import package::geometry::sdf::vocabulary::CUSTOM_SHAPE;
import package::material::material::emissionStrength;
import package::material::stored_material::{MATERIAL_WORDS, loadStoredMaterial};
import package::math::geometry::unitOrZero;
import package::mesh::surface_vertex::{VERTEX, Vertex};
import super::field::{Tangent, cellPoint, cellScale, devicePoint, fieldValue, isConfirmed, meshJob, tangentAt};
import super::kernel_io::{EDGE_WORDS, RIM_WORDS, SEGMENT_WORDS};
import super::material_labels::FINISH_STEPS;
import super::signs::{SAMPLE_REACH, Sample, inputPoint, inputVector, meshInput, meshOutput, readScale, sampleAt, storeVector};

// In cells.
const ROOT_TOLERANCE: f32 = 0.025;
const RIM_STEP: f32 = 0.25;
const RIM_STEPS: u32 = 10;
// Keeps the vertices on different edges of one sample apart.
const END_CLEARANCE: f32 = 0.0005;

fn storeVertex(index: u32, vertex: Vertex) {
  let at = VERTEX_WORDS * index;
  storeVector(at, cellScale * vertex.position);
  storeVector(at + VERTEX_NORMAL, vertex.normal);
  meshOutput[at + VERTEX_LABEL] = vertex.label;
  meshOutput[at + VERTEX_CURVATURE] = bitcast<u32>(vertex.curvature);
}

fn packSrgb(linear: vec3f) -> u32 {
  let srgb = select(1.055 * pow(max(linear, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3f(0.0031308));
  let bytes = vec3u(255.0 * saturate(srgb) + 0.5);
  return (bytes.x << 16u) | (bytes.y << 8u) | bytes.z;
}

// Puts the two words that `MaterialLabeller` takes in place of a vertex's label and curvature.
fn storeMaterialOf(index: u32, point: FieldPoint) {
  let offset = storedMaterialOf(point);
  var codes = vec3u(0u);
  if (CUSTOM_PAINTS && sdfSteps[point.step].formula == CUSTOM_SHAPE) {
    let stored = loadStoredMaterial(sdfGrid.data + offset);
    let found = vec3f(point.material.roughness, point.material.metalness, emissionStrength(point.material));
    let steps = vec3f(vec3u(FINISH_STEPS_ROUGHNESS, FINISH_STEPS_METALNESS, FINISH_STEPS_EMISSION)) * vec3f(found.xy, sqrt(found.z));
    let differs = abs(found - vec3f(stored.roughness, stored.metalness, stored.emission)) > 1e-3 * (1.0 + found);
    codes = select(vec3u(0u), min(vec3u(steps + 1.5), vec3u(15u, 15u, 255u)), differs);
  }
  let isTextured = poolWord(sdfGrid.data + offset + MATERIAL_WORDS) != 0u;
  let paint = select(packSrgb(point.material.color), point.step, isTextured);
  meshOutput[VERTEX_WORDS * index + VERTEX_LABEL] = (codes.x << 28u) | (codes.y << 24u) | paint;
  meshOutput[VERTEX_WORDS * index + VERTEX_CURVATURE] = (codes.z << 24u) | offset;
}

// Whether a point with this value is near enough. Inside a thin sheet every value is small, so the tolerance shrinks.
fn isRoot(value: f32, inner: Sample) -> bool {
  return abs(value) < min(ROOT_TOLERANCE, -0.1 * inner.value);
}

// Stores the vertex between an inside and an outside point. Regula falsi finds a smooth root at once but stalls beside
// a kink, so later iterations bisect. A Newton step along the gradient ends it.
fn storeCrossing(index: u32, inner: Sample, outer: vec3f) {
  let edge = outer - inner.position;
  var low = vec2f(0.0, min(inner.value, -1e-6));
  var high = vec2f(1.0, max(fieldValue(outer), 1e-6));
  var p = outer;
  var tangent: Tangent;
  for (var iteration = 0u; iteration < 14u; iteration++) {
    let along = mix(low.x, high.x, select(0.5, low.y / (low.y - high.y), iteration < 3u));
    p = inner.position + clamp(along, END_CLEARANCE, 1.0 - END_CLEARANCE) * edge;
    tangent = tangentAt(p);
    let value = tangent.value;
    if ((isRoot(value, inner) || abs(value) < END_CLEARANCE) && isConfirmed(p, tangent)) {
      break;
    }
    low = select(low, vec2f(along, value), value < 0.0);
    high = select(vec2f(along, value), high, value < 0.0);
  }

  let found = p;
  if (tangent.slope == 0.0) {
    tangent = Tangent(normalize(edge + vec3f(1e-9)), 0.0, 1.0);
  }
  // The last step is a long one only where no rim was found, and then leads to the wall's nearer face.
  p -= clamp(tangent.value / max(tangent.slope, 0.1), -SAMPLE_REACH, SAMPLE_REACH) * tangent.normal;
  // Where a cut is flush with a face, the field there may be the cutter's, which faces the other way.
  let facesIn = dot(tangent.normal, edge) < -0.9 * length(edge);
  storeVertex(index, Vertex(p, 0u, select(tangent.normal, -tangent.normal, facesIn), 0.0));
  if (meshJob.withMaterials != 0u) {
    storeMaterialOf(index, cellPoint(cellAt(devicePoint(found)), found));
  }
}

// Takes grid edges, and gives vertices.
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
  storeCrossing(id.x, sampleAt(select(high, low, lowIsInside)), select(low, high, lowIsInside));
}

// Takes segments between an octree's samples, and gives vertices.
@compute @workgroup_size(64)
fn placeOnSegments(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= meshJob.count) {
    return;
  }
  let at = SEGMENT_WORDS * id.x;
  readScale(at + 6u);
  let inner = inputPoint(at);
  storeCrossing(id.x, Sample(inner, fieldValue(inner)), inputPoint(at + 3u));
}

// Takes edges across a thin wall, and walks along the wall's middle to its rim. The same finds the bottom of a crack.
@compute @workgroup_size(64)
fn placeRims(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= meshJob.count) {
    return;
  }
  let at = RIM_WORDS * id.x;
  readScale(at + 12u);
  let middle = 0.5 * (inputPoint(at) + inputPoint(at + 3u));
  let across = normalize(inputVector(at + 9u));
  let facing = inputVector(at + 6u) - dot(inputVector(at + 6u), across) * across;
  let outwards = facing / max(length(facing), 1e-12);
  let isInside = fieldValue(middle) < 0.0;
  var inner = Sample(middle - 0.001 * outwards, -1.0);
  var outer = middle + 0.001 * outwards;
  // The triangles may face along the rim more than towards it, so three ways are walked together.
  for (var probe = 0u; probe < 3u * RIM_STEPS; probe++) {
    let way = unitOrZero(outwards + (f32((probe + 1u) % 3u) - 1.0) * cross(across, outwards));
    let stride = select(-RIM_STEP, RIM_STEP, isInside) * way;
    let before = middle + f32(probe / 3u) * stride;
    if ((fieldValue(before + stride) < 0.0) != isInside) {
      let position = select(before + stride, before, isInside);
      inner = Sample(position, fieldValue(position));
      outer = select(before, before + stride, isInside);
      break;
    }
  }
  storeCrossing(id.x, inner, outer);
}
