// One step of a field: a shape's distance, or an offset of the accumulator.
//
// Steps are evaluated for a segment, from a point p to p + reach.xyz, whose length is reach.w. The result is a bound:
// x is the value at p, and the value along the segment is never below the straight line from x to y.

const SDF_HAS_SHAPES: bool = true;
const SDF_HAS_MODIFIERS: bool = true;
// A GPU's compiler drops unused tangents by itself, and is faster without the test.
const SDF_SPARES_TANGENTS: bool = true;

var<storage, read> sdfSteps: array<Step>;

fn stepOf(word: u32) -> u32 {
  return word & WORD_STEP_MASK;
}

fn kindOf(word: u32) -> u32 {
  return (word >> WORD_KIND_SHIFT) & WORD_KIND_MASK;
}

fn joinOf(word: u32) -> u32 {
  return (word >> WORD_JOIN_SHIFT) & WORD_JOIN_MASK;
}

fn stepData(step: u32) -> u32 {
  return sdfGrid.data + sdfSteps[step].data;
}

fn warpedPoint(step: u32, point: vec3f) -> vec3f {
  var p = point;
  var warps = sdfSteps[step].warps;
  while (warps != 0u) {
    let warp = loadStoredWarp(sdfGrid.data + warps - 1u);
    let offset = p - warp.position;
    p = applyWarp(warp.formula, vec3f(dot(warp.rowX, offset), dot(warp.rowY, offset), dot(warp.rowZ, offset)), warp.numbers);
    warps = select(warps + WARP_WORDS, 0u, warp.last != 0u);
  }
  return p;
}

fn isOriented(word: u32) -> bool {
  return (word & WORD_ORIENTED) != 0u;
}

// Takes a gradient from an oriented step's axes to device space. Multiplied on the right, it takes an offset back.
fn stepAxes(step: u32) -> mat3x3f {
  return mat3x3f(sdfSteps[step].rowX, sdfSteps[step].rowY, sdfSteps[step].rowZ);
}

// The bound of a shape, or for an offset step what it makes of `sum`.
fn stepBound(word: u32, sum: f32, point: vec3f, reach: vec4f) -> vec2f {
  let step = stepOf(word);
  let isBent = SDF_HAS_MODIFIERS && kindOf(word) >= KIND_WARPED;
  var formula = kindOf(word);
  var p = point;
  if (isBent) {
    p = warpedPoint(step, p);
    formula = sdfSteps[step].formula;
  }
  p -= sdfSteps[step].position;
  var along = reach.xyz;
  if (isOriented(word)) {
    let axes = stepAxes(step);
    p = p * axes;
    along = along * axes;
  }
  if (isBent && kindOf(word) == KIND_OFFSET) {
    return applyOffset(formula, sum, p, sdfSteps[step].size) - vec2f(0.0, reach.w);
  }
  let bound = shapeBound(formula, p, vec4f(along, reach.w), sdfSteps[step].size, step);
  return select(bound, bound.x - vec2f(0.0, reach.w), isBent);
}

fn stepDistance(word: u32, sum: f32, p: vec3f) -> f32 {
  return stepBound(word, sum, p, vec4f(0.0)).x;
}
