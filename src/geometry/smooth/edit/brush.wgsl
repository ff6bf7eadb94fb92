// A field as a brush on the samples of a chunk. The Lipschitz bound settles whole bricks, and prunes the tape for the rest.
import package::geometry::samples::masks::{childOfBit, isAnySet, maskCount};
import package::geometry::sdf::device::host_tapes::{BallTape, pruneForBall};
import package::geometry::sdf::field::step::{WORD, sdfSteps, stepOf};
import package::geometry::sdf::field::tape::{firstWord, isBall, tapeDistance, wordAt};
import package::geometry::smooth::storage::draft::{
  ALL_SET, draftInside, draftLayers, insideOfLayers, layerOf, packDraft, paintFrom, rowInChunk, samplesWith, unpackDraft,
};
import package::geometry::voxel::edit::brush_layout::PAINT;
import package::geometry::voxel::edit::paint::paintAt;
import package::math::constants::FAR;
import super::job::{StrokeJob, TARGET};

var<storage, read_write> strokeJob: StrokeJob;
// In cells, and in the order of `readChunk`.
var<storage, read_write> brushDistances: array<vec4f>;
// In the same order, what `paintAt` gives, for the samples in reach.
var<storage, read_write> brushPaint: array<vec2u>;

// More than rounding can move a distance, so that settled boxes agree with their samples one by one.
const STROKE_SLOP: f32 = 0.01;
const LANE_STEPS = vec4f(0.0, 1.0, 2.0, 3.0);

// Along one axis, how far points are outside the clip box. The largest of the three is as good as its distance.
fn beyondClip(p: vec4f, low: f32, high: f32) -> vec4f {
  return max(low - p, p - high);
}

// Whether a tape unites balls, with no blend between them. Most strokes are one ball, or a row of them.
fn hasOnlyBalls(tape: u32) -> bool {
  var word = firstWord(tape);
  var isPlain = isBall(word);
  for (var index = 1u; isPlain && word < WORD_LAST; index++) {
    word = wordAt(tape, index);
    isPlain = isBall(word) && sdfSteps[stepOf(word)].blend == 0.0;
  }
  return isPlain;
}

struct BoxVerdict {
  pruned: BallTape,
  // Whether the clip box is near enough to matter.
  isClipped: bool,
  hasOnlyBalls: bool,
}

fn judgeSamples(tape: u32, low: vec3i, high: vec3i, free: u32) -> BoxVerdict {
  let centre = 0.5 * (vec3f(low) + vec3f(high));
  let half = 0.5 * vec3f(high - low - 1);
  let beyond = max(strokeJob.clipLow - centre, centre - strokeJob.clipHigh);
  if (any(beyond - half > vec3f(strokeJob.outerReach))) {
    return BoxVerdict(BallTape(0u, 0u, false), false, false);
  }
  let reach = max(strokeJob.outerReach, strokeJob.innerReach) + STROKE_SLOP + 1e-6 * length(centre);
  var pruned = pruneForBall(tape, centre * strokeJob.cellSize, (length(half) + reach) * strokeJob.cellSize, free);
  let isClipped = any(beyond + half > vec3f(-strokeJob.innerReach));
  pruned.solid = pruned.solid && !isClipped;
  return BoxVerdict(pruned, isClipped, pruned.tape != 0u && hasOnlyBalls(pruned.tape));
}

@compute @workgroup_size(1)
fn pruneChunks() {
  let pruned = judgeSamples(strokeJob.tape, strokeJob.low, strokeJob.high, strokeJob.free).pruned;
  strokeJob.tape = pruned.tape;
  strokeJob.free += pruned.wordCount;
  strokeJob.solid = u32(pruned.solid);
}

// The distances in cells of four samples along z.
fn columnDistances(tape: u32, first: vec3f) -> vec4f {
  var distances = vec4f(0.0);
  for (var z = 0.0; z < 4.0; z += 1.0) {
    distances = vec4f(distances.yzw, tapeDistance(tape, (first + vec3f(0.0, 0.0, z)) * strokeJob.cellSize));
  }
  return distances / strokeJob.cellSize;
}

// Here a row of samples costs what one does in `tapeDistance`.
fn layerOfBalls(tape: u32, first: vec3f) -> mat4x4f {
  var layer = mat4x4f(vec4f(FAR), vec4f(FAR), vec4f(FAR), vec4f(FAR));
  var word = firstWord(tape);
  for (var index = 1u; ; index++) {
    let offset = first - sdfSteps[stepOf(word)].position / strokeJob.cellSize;
    let radius = sdfSteps[stepOf(word)].size.x / strokeJob.cellSize;
    let x = (offset.x + LANE_STEPS) * (offset.x + LANE_STEPS);
    let rest = (offset.z + LANE_STEPS) * (offset.z + LANE_STEPS) + offset.y * offset.y;
    layer = mat4x4f(
      min(layer[0], sqrt(rest + x.x) - radius), min(layer[1], sqrt(rest + x.y) - radius),
      min(layer[2], sqrt(rest + x.z) - radius), min(layer[3], sqrt(rest + x.w) - radius),
    );
    if (word >= WORD_LAST) {
      break;
    }
    word = wordAt(tape, index);
  }
  return layer;
}

// The distances of the 4 × 4 samples from `first` on, as `layerOf` takes them.
fn layerDistances(verdict: BoxVerdict, first: vec3f) -> mat4x4f {
  let tape = verdict.pruned.tape;
  var layer: mat4x4f;
  if (verdict.hasOnlyBalls) {
    layer = layerOfBalls(tape, first);
  } else {
    for (var x = 0.0; x < 4.0; x += 1.0) {
      layer = mat4x4f(layer[1], layer[2], layer[3], columnDistances(tape, first + vec3f(x, 0.0, 0.0)));
    }
  }
  if (verdict.isClipped) {
    let low = strokeJob.clipLow;
    let high = strokeJob.clipHigh;
    let x = beyondClip(first.x + LANE_STEPS, low.x, high.x);
    let rest = max(beyondClip(first.z + LANE_STEPS, low.z, high.z), beyondClip(vec4f(first.y), low.y, high.y));
    layer = mat4x4f(
      max(layer[0], max(rest, x.xxxx)), max(layer[1], max(rest, x.yyyy)), max(layer[2], max(rest, x.zzzz)), max(layer[3], max(rest, x.wwww)),
    );
  }
  return layer;
}

// Fills `brushDistances`, which are only right within reach, and `brushPaint` if asked to.
@compute @workgroup_size(1)
fn sampleBrush() {
  for (var brick = 0u; brick < 64u; brick++) {
    let corner = strokeJob.low + 4 * childOfBit(brick);
    let verdict = judgeSamples(strokeJob.tape, corner, corner + 4, strokeJob.free);
    let settled = vec4f(select(FAR, -strokeJob.innerReach, verdict.pruned.solid));
    for (var y = 0u; y < 4u; y++) {
      var rows = mat4x4f(settled, settled, settled, settled);
      if (verdict.pruned.tape != 0u && !verdict.pruned.solid) {
        rows = transpose(layerDistances(verdict, vec3f(corner) + vec3f(0.5, f32(y) + 0.5, 0.5)));
      }
      let first = rowInChunk(brick, 4u * y);
      brushDistances[first] = rows[0];
      brushDistances[first + 4u] = rows[1];
      brushDistances[first + 8u] = rows[2];
      brushDistances[first + 12u] = rows[3];
    }
    for (var bit = 0u; bit < 64u && strokeJob.paint != PAINT_NONE && verdict.pruned.tape != 0u; bit++) {
      let row = rowInChunk(brick, bit >> 2u);
      if (brushDistances[row][bit & 3u] < strokeJob.outerReach) {
        let p = (vec3f(corner + childOfBit(bit)) + 0.5) * strokeJob.cellSize;
        brushPaint[4u * row + (bit & 3u)] = paintAt(verdict.pruned.tape, p, strokeJob.paint, strokeJob.cellSize);
      }
    }
  }
}

fn lowerLevels(a: vec4u, b: vec4u) -> vec4u {
  let low = min(a & vec4u(0xffu), b & vec4u(0xffu)) | min(a & vec4u(0xff00u), b & vec4u(0xff00u));
  return low | min(a & vec4u(0xff0000u), b & vec4u(0xff0000u)) | min(a & vec4u(0xff000000u), b & vec4u(0xff000000u));
}

// A byte of ones for each of a layer's samples in a mask. The product spreads a nibble over four bytes.
fn bytesOfMask(mask: vec2u, y: u32) -> vec4u {
  let layer = select(mask.x, mask.y, y >= 2u) >> (16u * (y & 1u));
  let nibbles = vec4u(layer, layer >> 4u, layer >> 8u, layer >> 12u) & vec4u(15u);
  return ((nibbles * 0x00204081u) & vec4u(0x01010101u)) * 255u;
}

fn selectedSamples(brick: u32) -> vec2u {
  let inside = draftInside[brick];
  switch (strokeJob.selection) {
    case TARGET_ALL: { return vec2u(ALL_SET); }
    case TARGET_SOLID: { return inside; }
    case 0u: { return ~inside; }
    default: { return inside & samplesWith(brick, strokeJob.selection); }
  }
}

var<private> brushLayers: array<vec4u, 4>;

// Unites the brush with a brick, or cuts it away, or only paints. Returns whether anything changed.
fn strokeBrick(brick: u32) -> bool {
  let carves = strokeJob.material == 0u;
  let reshapes = carves || strokeJob.selection == TARGET_ALL || strokeJob.selection == 0u;
  let first = 4u * brick;
  let before = draftInside[brick];
  let selected = selectedSamples(brick);
  // A cut is a union with signs reversed, and reversing a level's sign is complementing it.
  let flip = vec4u(select(0u, ALL_SET, carves));
  let highest = (draftLayers[first] ^ flip) | (draftLayers[first + 1u] ^ flip) | (draftLayers[first + 2u] ^ flip) | (draftLayers[first + 3u] ^ flip);
  let mayReshape = reshapes && any(highest != vec4u(0u));
  let material = select(strokeJob.material, 0u, strokeJob.material == TARGET_LISTED);
  if (!mayReshape && (carves || !isAnySet(select(selected & ~samplesWith(brick, material), selected, material == 0u)))) {
    return false;
  }
  let corner = strokeJob.low + 4 * childOfBit(brick);
  let verdict = judgeSamples(strokeJob.tape, corner, corner + 4, strokeJob.free);
  if (verdict.pruned.tape == 0u) {
    return false;
  }
  let spared = select(vec2u(0u), before & ~selected, carves);
  var differences = vec4u(0u);
  for (var y = 0u; y < 4u; y++) {
    var levels = vec4u(0u);
    if (!verdict.pruned.solid) {
      levels = layerOf(layerDistances(verdict, vec3f(corner) + vec3f(0.5, f32(y) + 0.5, 0.5)));
    }
    if (isAnySet(spared)) {
      levels |= bytesOfMask(spared, y);
    }
    brushLayers[y] = levels;
    if (mayReshape) {
      let old = draftLayers[first + y];
      let joined = lowerLevels(old ^ flip, levels) ^ flip;
      draftLayers[first + y] = joined;
      differences |= joined ^ old;
    }
  }
  let inBrush = vec2u(insideOfLayers(brushLayers[0], brushLayers[1]), insideOfLayers(brushLayers[2], brushLayers[3]));
  var changed = inBrush & before;
  if (carves) {
    draftInside[brick] = before & ~inBrush;
  } else {
    let taken = inBrush & selected;
    draftInside[brick] = before | taken;
    changed = paintFrom(brick, taken, material) | (taken & ~before);
  }
  strokeJob.changedCount += maskCount(changed);
  return isAnySet(changed) || any(differences != vec4u(0u));
}

@compute @workgroup_size(1)
fn strokeChunk() {
  unpackDraft(strokeJob.chunk);
  strokeJob.changedCount = 0u;
  var hasChanged = false;
  for (var brick = 0u; brick < 64u; brick++) {
    hasChanged |= strokeBrick(brick);
  }
  strokeJob.hasChanged = u32(hasChanged);
  if (hasChanged) {
    packDraft();
  }
}
