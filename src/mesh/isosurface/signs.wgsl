// Finds which samples are inside, and looks closely only where the surface is.
import package::geometry::sdf::field::cell_format::CELL;
import package::geometry::sdf::field::tape::tapeDistance;
import super::field::{
  TIE, aboveRounding, beyondBox, cellScale, cellSide, coarseCell, coarsePlace, devicePoint, fieldValue, largest, largestAxis, meshJob,
  tangentAt,
};
import super::kernel_io::{BRICK, BRICK_STATE, BRICK_WORDS};

var<storage, read> meshInput: array<u32>;
var<storage, read_write> meshOutput: array<u32>;

// The farthest that a sample moves.
const SAMPLE_REACH: f32 = 0.5;
// A sample that is less deep in a sheet cannot be relied on to hold it: it may be perturbed, or look along another axis.
const FIRM_DEPTH: f32 = 0.08;
const ROOT_THREE: f32 = 1.7320509;

struct Sample {
  position: vec3f,
  value: f32,
}

// A sample on the surface is perturbed, so that faces which coincide leave neither a film nor a seam.
fn perturbedSample(point: vec3f) -> Sample {
  let value = fieldValue(point);
  if (abs(value) >= aboveRounding(TIE)) {
    return Sample(point, value);
  }
  let p = point + aboveRounding(1.0) * vec3f(0.031, 0.017, 0.023);
  return Sample(p, fieldValue(p));
}

// A sample beside a sheet so thin that it passes between samples moves into the sheet, so that thin walls and knife
// edges stay whole and do not break up.
fn sampleAt(point: vec3f) -> Sample {
  let start = perturbedSample(point);
  let p = start.position;
  let value = start.value;
  let tie = aboveRounding(TIE);
  if (value < 0.0 || value >= SAMPLE_REACH) {
    return start;
  }
  let tangent = tangentAt(p);
  let towards = -largestAxis(abs(tangent.normal)) * sign(tangent.normal);
  let descent = -dot(towards, tangent.normal) * tangent.slope;
  if (value >= descent * SAMPLE_REACH || fieldValue(point + towards) < -FIRM_DEPTH) {
    return start;
  }
  for (var depth = 0.16; depth > tie; depth *= 0.25) {
    let moved = p + min(value / descent + depth, SAMPLE_REACH + 0.04) * towards;
    let inner = fieldValue(moved);
    if (inner < -tie) {
      return Sample(moved, inner);
    }
  }
  return start;
}

fn classifyCell(word: u32, centre: vec3f, radius: f32) -> u32 {
  if (word < CELL_TAPE) {
    return select(BRICK_STATE_OUTSIDE, BRICK_STATE_INSIDE, word == CELL_SOLID);
  }
  let value = tapeDistance(word, devicePoint(centre)) / cellSide();
  return select(select(BRICK_STATE_OUTSIDE, BRICK_STATE_INSIDE, value < 0.0), BRICK_STATE_MIXED, abs(value) <= radius);
}

// Whether the samples in a cube are all outside, all inside, or perhaps mixed, from the tree's cells that it meets.
// Samples may move by `reach`.
fn classifyCube(low: vec3f, side: f32, reach: f32) -> u32 {
  let centre = low + vec3f(0.5 * side);
  let beyond = largest(beyondBox(centre));
  if (beyond > 0.5 * side + reach) {
    return BRICK_STATE_OUTSIDE;
  }
  let first = coarsePlace(low);
  var end = coarsePlace(low + vec3f(side));
  let cell = coarseCell(first);
  if (all((first >> vec3u(cell.shift)) == (end >> vec3u(cell.shift)))) {
    end = first;
  }
  let radius = 0.5 * ROOT_THREE * side + reach;
  let state = classifyCell(cell.word, centre, radius);
  var known = cell.word;
  for (var z = first.z; z <= end.z && state != BRICK_STATE_MIXED; z++) {
    for (var y = first.y; y <= end.y; y++) {
      for (var x = first.x; x <= end.x; x++) {
        let word = coarseCell(vec3u(x, y, z)).word;
        if (word != known && classifyCell(word, centre, radius) != state) {
          return BRICK_STATE_MIXED;
        }
        known = word;
      }
    }
  }
  return select(state, BRICK_STATE_MIXED, state == BRICK_STATE_INSIDE && beyond > -0.5 * side - reach);
}

fn inputVector(at: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(meshInput[at], meshInput[at + 1u], meshInput[at + 2u]));
}

// Reads a point, and converts it from the grid's cells to the invocation's.
fn inputPoint(at: u32) -> vec3f {
  return inputVector(at) / cellScale;
}

fn readScale(at: u32) {
  cellScale = bitcast<f32>(meshInput[at]);
}

fn storeVector(at: u32, vector: vec3f) {
  meshOutput[at] = bitcast<u32>(vector.x);
  meshOutput[at + 1u] = bitcast<u32>(vector.y);
  meshOutput[at + 2u] = bitcast<u32>(vector.z);
}

fn brickCorner(brick: u32) -> vec3f {
  let counts = meshJob.bricks;
  return vec3f(BRICK * vec3u(brick % counts.x, (brick / counts.x) % counts.y, brick / (counts.x * counts.y)));
}

fn octant(index: u32) -> vec3u {
  return (vec3u(index) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
}

// Gives each brick's state. A brick answers for the edges that lead to the next ones, so it counts their first samples.
@compute @workgroup_size(64)
fn classifyBricks(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < meshJob.count) {
    meshOutput[id.x] = classifyCube(brickCorner(meshJob.first + id.x), f32(BRICK), SAMPLE_REACH);
  }
}

// Takes points, and gives 1 for each that is inside or on the surface.
@compute @workgroup_size(64)
fn classifyPoints(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < meshJob.count) {
    meshOutput[id.x] = u32(fieldValue(inputVector(3u * id.x)) < 0.25 * TIE);
  }
}

// The signs of 2³ samples, in bits x + 8y + 16z.
fn signsOfGroup(low: vec3f) -> u32 {
  let value = fieldValue(low + vec3f(0.5));
  if (value > 0.5 * ROOT_THREE + SAMPLE_REACH) {
    return 0u;
  }
  if (value < -0.5 * ROOT_THREE - 0.05) {
    return 0x03030303u;
  }
  var signs = 0u;
  for (var index = 0u; index < 8u; index++) {
    let at = octant(index);
    signs |= u32(sampleAt(low + vec3f(at)).value < 0.0) << (at.x + 8u * at.y + 16u * at.z);
  }
  return signs;
}

// Takes bricks, and gives their signs. An invocation does 8 × 4 × 4 samples, which fill four words of its own.
@compute @workgroup_size(64)
fn sampleBricks(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= 4u * meshJob.count) {
    return;
  }
  let brick = id.x >> 2u;
  let bar = vec3u(0u, id.x & 1u, (id.x >> 1u) & 1u);
  let corner = brickCorner(meshInput[brick]) + vec3f(4u * bar);
  // One word for each z, in bits x + 8y.
  var layers = vec4u(0u);
  for (var x = 0u; x < BRICK; x += 4u) {
    let low = corner + vec3f(f32(x), 0.0, 0.0);
    let state = classifyCube(low, 3.0, SAMPLE_REACH);
    if (state == BRICK_STATE_INSIDE) {
      layers |= vec4u(0x0f0f0f0fu << x);
    }
    for (var group = 0u; group < 8u && state == BRICK_STATE_MIXED; group++) {
      let at = 2u * octant(group);
      let signs = signsOfGroup(low + vec3f(at));
      let pair = vec2u(signs & 0xffffu, signs >> 16u) << vec2u(x + at.x + 8u * at.y);
      layers |= select(vec4u(pair, 0u, 0u), vec4u(0u, 0u, pair), at.z != 0u);
    }
  }
  for (var z = 0u; z < 4u; z++) {
    meshOutput[BRICK_WORDS * brick + 2u * (4u * bar.z + z) + bar.y] = layers[z];
  }
}
