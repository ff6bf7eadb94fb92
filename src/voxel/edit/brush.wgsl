// Which cells have their centre in a field. The Lipschitz bound settles whole boxes, and prunes the tape for the rest.

var<storage, read_write> brushJob: BrushJob;
// For each brick of a chunk, a 64-bit mask of the cells that are inside. Both are numbered x + 4z + 16y.
var<storage, read_write> brushMasks: array<u32>;
// For each of those cells, in the same order: the step that gives its material, and OWN_COLOR or else the square
// roots of its linear colour as bytes.
var<storage, read_write> brushPaint: array<vec2u>;

// More than rounding can move a distance, so that settled boxes agree with their cells one by one.
const BRUSH_SLOP: f32 = 0.01;

fn judgeBox(tape: u32, low: vec3i, high: vec3i, free: u32) -> BallTape {
  let centre = 0.5 * (vec3f(low) + vec3f(high));
  return pruneForBall(tape, centre, 0.5 * length(vec3f(high - low - 1)) + BRUSH_SLOP + 1e-6 * length(centre), free);
}

@compute @workgroup_size(1)
fn pruneBox() {
  let verdict = judgeBox(brushJob.tape, brushJob.low, brushJob.high, brushJob.free);
  brushJob.tape = verdict.tape;
  brushJob.free += verdict.wordCount;
  brushJob.solid = u32(verdict.solid);
}

fn childAt(bit: u32) -> vec3i {
  return vec3i(vec3u(bit & 3u, bit >> 4u, (bit >> 2u) & 3u));
}

fn paintAt(tape: u32, p: vec3f) -> vec2u {
  if (tape >= WORD_LAST && brushJob.paint == PAINT_FLAT) {
    return vec2u(stepOf(tape), OWN_COLOR);
  }
  let point = tapePoint(tape, FieldProbe(p, 0.25, true));
  let own = loadStoredMaterial(sdfGrid.data + sdfSteps[point.step].material % NAMED_MATERIAL).color;
  let color = saturate(point.material.color);
  if (distance(color, own) < 1e-4) {
    return vec2u(point.step, OWN_COLOR);
  }
  return vec2u(point.step, pack4x8unorm(vec4f(sqrt(color), 0.0)));
}

fn sampleBrick(brick: u32) -> vec2u {
  let corner = brushJob.corner + 4 * childAt(brick);
  let low = max(corner, brushJob.low);
  let high = min(corner + 4, brushJob.high);
  if (any(low >= high)) {
    return vec2u(0u);
  }
  let verdict = judgeBox(brushJob.tape, low, high, brushJob.free);
  let whole = all(high - low == vec3i(4));
  if (verdict.tape == 0u || (verdict.solid && whole && brushJob.paint == PAINT_NONE)) {
    return vec2u(select(0u, 0xffffffffu, verdict.solid));
  }
  var mask = vec2u(0u);
  for (var bit = 0u; bit < 64u; bit++) {
    let cell = corner + childAt(bit);
    let p = vec3f(cell) + 0.5;
    if ((whole || (all(cell >= low) && all(cell < high))) && (verdict.solid || tapeDistance(verdict.tape, p) <= 0.0)) {
      mask |= select(vec2u(1u, 0u), vec2u(0u, 1u), bit >= 32u) << vec2u(bit & 31u);
      if (brushJob.paint != PAINT_NONE) {
        brushPaint[64u * brick + bit] = paintAt(verdict.tape, p);
      }
    }
  }
  return mask;
}

@compute @workgroup_size(1)
fn sampleChunk() {
  for (var brick = 0u; brick < 64u; brick++) {
    let mask = sampleBrick(brick);
    brushMasks[2u * brick] = mask.x;
    brushMasks[2u * brick + 1u] = mask.y;
  }
}
