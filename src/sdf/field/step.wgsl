// One step of a field: a shape's distance, or an offset of the accumulator.

const SDF_HAS_SHAPES: bool = true;
const SDF_HAS_MODIFIERS: bool = true;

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

// A point on the step's own axes, in field units.
fn localPoint(word: u32, p: vec3f) -> vec3f {
  let step = stepOf(word);
  let offset = p - sdfSteps[step].position;
  if ((word & WORD_ORIENTED) == 0u) {
    return offset;
  }
  return vec3f(dot(sdfSteps[step].rowX, offset), dot(sdfSteps[step].rowY, offset), dot(sdfSteps[step].rowZ, offset));
}

// The value of a shape at p, or for an offset step what it makes of `sum`.
fn stepDistance(word: u32, sum: f32, point: vec3f) -> f32 {
  let step = stepOf(word);
  var formula = kindOf(word);
  var p = point;
  if (SDF_HAS_MODIFIERS && formula >= KIND_WARPED) {
    p = warpedPoint(step, p);
    formula = sdfSteps[step].formula;
  }
  p = localPoint(word, p);
  if (SDF_HAS_MODIFIERS && kindOf(word) == KIND_OFFSET) {
    return applyOffset(formula, sum, p, sdfSteps[step].size);
  }
  return shapeDistance(formula, p, sdfSteps[step].size, step);
}
