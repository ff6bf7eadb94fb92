// Runs a tape for its distance, or for its bound along a segment.
// A tape is named by a cell word: the address of its words, or its only word.

const SDF_STACK: u32 = 32;

var<private> sumsAside: array<vec2f, SDF_STACK>;

fn firstWord(tape: u32) -> u32 {
  if (tape >= WORD_LAST) {
    return tape;
  }
  return sdfTree[tape & CELL_ADDRESS_MASK];
}

fn wordAt(tape: u32, index: u32) -> u32 {
  return sdfTree[(tape & CELL_ADDRESS_MASK) + index];
}

struct TapeBound {
  bound: vec2f,
  // Whether the tape only unites shapes, so that wherever its value reaches 0 there is a solid behind.
  onlyUnites: bool,
}

fn tapeBound(tape: u32, p: vec3f, reach: vec4f) -> TapeBound {
  var sum = vec2f(FAR);
  var depth = 0u;
  var joins = 0u;
  var word = firstWord(tape);
  for (var index = 1u; ; index++) {
    let kind = kindOf(word);
    var next = sum;
    joins |= word;
    if (kind <= KIND_OFFSET) {
      next = stepBound(word, sum.x, p, reach);
    } else if (kind == KIND_CLOSE) {
      depth--;
      sum = sumsAside[depth];
    } else if (kind == KIND_OPEN) {
      sumsAside[depth] = sum;
      depth++;
      next = vec2f(FAR);
    } else {
      next = vec2f(-FAR);
    }
    if (kind <= KIND_WARPED || kind == KIND_CLOSE) {
      next = joinBound(word, sum, next, reach.w);
    }
    sum = next;
    if (word >= WORD_LAST) {
      break;
    }
    word = wordAt(tape, index);
  }
  return TapeBound(sum, joinOf(joins) == JOIN_UNION);
}

fn tapeDistance(tape: u32, p: vec3f) -> f32 {
  return tapeBound(tape, p, vec4f(0.0)).bound.x;
}
