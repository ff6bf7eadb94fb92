// Strokes that need more than each sample and the brush: they change a chunk as plain arrays, beside a window.
import package::geometry::samples::layout::BAND;
import package::geometry::samples::masks::{childOfBit, maskHas, maskOfBit};
import package::geometry::smooth::storage::draft::{chunkMaterials, packDraft, rowInChunk, unpackDraft};
import package::geometry::smooth::storage::plain::{chunkDistances, compressBrick, expandBrick};
import super::job::{DENSE, MIX_STEPS, TARGET};
import super::window::{blurredRow, denseJob, findBlurWeights, firstRowOf, windowRows};

// In the order of `chunkDistances`.
var<storage, read_write> brushDistances: array<vec4f>;
// Samples whose material the host must make: each is its index, plus 4096 times the brush's share in MIX_STEPS.
var<storage, read_write> mixedSamples: array<u32>;

// In cells: the least distance that is stored as outside.
const LEAST_OUTSIDE: f32 = 2e-4;

fn fadeIn(x: vec4f) -> vec4f {
  let t = saturate(x);
  return t * t * (3.0 - 2.0 * t);
}

// Gives the samples of a row that are inside the brush's material by a weight. Those that have none yet need one anyway.
fn mixRow(row: u32, weights: vec4f) {
  let shares = vec4u(vec4i(weights * f32(MIX_STEPS) + 0.5));
  let isInside = chunkDistances[row] < vec4f(LEAST_OUTSIDE);
  let over = vec4u(denseJob.material);
  let was = chunkMaterials[row];
  let under = select(was, vec4u(denseJob.soleMaterial), was == vec4u(0u));
  let takesOver = (over != vec4u(0u)) & ((shares == vec4u(MIX_STEPS)) | (under == over));
  let keepsUnder = (shares == vec4u(0u)) & (under != vec4u(0u));
  chunkMaterials[row] = select(under, over, takesOver);
  let isMixed = isInside & !takesOver & !keepsUnder;
  for (var lane = 0u; lane < 4u && any(isMixed); lane++) {
    if (isMixed[lane]) {
      mixedSamples[denseJob.count] = 4u * row + lane + 4096u * shares[lane];
      denseJob.count++;
    }
  }
}

fn isSelected(materials: vec4u) -> vec4<bool> {
  return (materials == vec4u(denseJob.selection)) | vec4<bool>(denseJob.selection >= TARGET_ALL);
}

// The blend is that of shapes (geometry/sdf/field/join.wgsl), and a cut is a union with signs reversed.
fn joinRow(row: u32, present: vec4f) {
  let blend = denseJob.blend;
  let cuts = denseJob.operation == DENSE_CUT;
  let side = select(1.0, -1.0, cuts);
  let was = chunkMaterials[row];
  let a = side * present;
  let b = brushDistances[row];
  let closeness = max(blend - abs(a - b), vec4f(0.0)) / max(blend, 1e-9);
  let isSpared = (was != vec4u(0u)) & !isSelected(was);
  let isReached = (b < vec4f(blend + f32(BAND))) & !(isSpared & vec4<bool>(cuts));
  let joined = select(vec4f(f32(BAND)), min(a, b) - closeness * closeness * (0.25 * blend), isReached);
  chunkDistances[row] = side * min(side * chunkDistances[row], joined);
  if (!cuts) {
    // Materials mix as those of shapes do, but all that is deep in the brush takes its own.
    let farther = select(0.5 * closeness * closeness, vec4f(0.0), b < vec4f(-f32(BAND)));
    let weights = select(farther, 1.0 - farther, b < max(a, vec4f(LEAST_OUTSIDE)));
    mixRow(row, select(vec4f(0.0), weights, isReached & !isSpared));
  }
}

fn mayChangeRow(row: u32, at: i32) -> bool {
  let b = brushDistances[row];
  switch (denseJob.operation) {
    case DENSE_UNITE, DENSE_CUT: { return any(b < vec4f(denseJob.blend + f32(BAND))); }
    case DENSE_PAINT: { return any(b < vec4f(0.5 * denseJob.blend + LEAST_OUTSIDE)); }
    // A blur cannot bring the band as far as the distances reach.
    case DENSE_SMOOTH: { return any((b < vec4f(0.0)) & (abs(windowRows[at]) < vec4f(denseJob.reach))); }
    default: { return any(b < vec4f(0.0)); }
  }
}

fn changeRow(row: u32, at: i32, place: vec3f, taps: i32) {
  let b = brushDistances[row];
  let blend = max(denseJob.blend, 1e-9);
  if (denseJob.operation <= DENSE_CUT) {
    joinRow(row, windowRows[at]);
  } else if (denseJob.operation == DENSE_PAINT) {
    mixRow(row, select(vec4f(0.0), fadeIn(0.5 - min(b, vec4f(blend)) / blend), isSelected(chunkMaterials[row])));
  } else {
    let plane = denseJob.plane;
    var aim = plane.w + dot(plane.xyz, place) + plane.x * vec4f(0.0, 1.0, 2.0, 3.0);
    if (denseJob.operation == DENSE_SMOOTH) {
      aim = blurredRow(at, taps);
    }
    let moved = mix(windowRows[at], aim, denseJob.strength * fadeIn(-min(b, vec4f(0.0)) / blend));
    chunkDistances[row] = select(chunkDistances[row], moved, b < vec4f(0.0));
    mixRow(row, vec4f(0.0));
  }
}

// Leaves the bricks that it reaches in `chunkDistances` and `chunkMaterials`, changed.
@compute @workgroup_size(1)
fn changeChunk() {
  unpackDraft(denseJob.chunk);
  denseJob.count = 0u;
  var taps = 0;
  if (denseJob.operation == DENSE_SMOOTH) {
    taps = findBlurWeights();
  }
  var expanded = vec2u(0u);
  for (var bit = 0u; bit < 64u; bit++) {
    let brick = denseJob.corner + childOfBit(bit);
    if (any(brick < denseJob.coreLow) || any(brick >= denseJob.coreHigh)) {
      continue;
    }
    let first = firstRowOf(brick);
    var isExpanded = false;
    for (var row = 0; row < 16; row++) {
      let at = first + (row & 3) * denseJob.strideZ + (row >> 2u) * denseJob.strideY;
      if (!mayChangeRow(rowInChunk(bit, u32(row)), at)) {
        continue;
      }
      if (!isExpanded) {
        expandBrick(bit, true);
        expanded |= maskOfBit(bit);
        isExpanded = true;
      }
      changeRow(rowInChunk(bit, u32(row)), at, vec3f(4 * brick + vec3i(0, row >> 2u, row & 3)), taps);
    }
  }
  denseJob.bricks = expanded;
}

@compute @workgroup_size(1)
fn finishChunk() {
  unpackDraft(denseJob.chunk);
  var count = 0u;
  for (var brick = 0u; brick < 64u; brick++) {
    if (maskHas(denseJob.bricks, brick)) {
      count += compressBrick(brick, 0u);
    }
  }
  denseJob.count = count;
  packDraft();
}
