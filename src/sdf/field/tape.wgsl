// Runs a tape for its distance. A tape is named by a cell word: the address of its words, or its only word.

const SDF_STACK: u32 = 32;

var<private> sumsAside: array<f32, SDF_STACK>;

fn firstWord(tape: u32) -> u32 {
  if (tape >= WORD_LAST) {
    return tape;
  }
  return sdfTree[tape & CELL_ADDRESS_MASK];
}

fn wordAt(tape: u32, index: u32) -> u32 {
  return sdfTree[(tape & CELL_ADDRESS_MASK) + index];
}

fn tapeDistance(tape: u32, p: vec3f) -> f32 {
  var sum = FAR;
  var depth = 0u;
  var word = firstWord(tape);
  for (var index = 1u; ; index++) {
    let kind = kindOf(word);
    if (kind <= KIND_OFFSET) {
      let next = stepDistance(word, sum, p);
      sum = select(joinDistance(word, sum, next), next, SDF_HAS_MODIFIERS && kind == KIND_OFFSET);
    } else if (kind == KIND_OPEN) {
      sumsAside[depth] = sum;
      depth++;
      sum = FAR;
    } else if (kind == KIND_CLOSE) {
      depth--;
      sum = joinDistance(word, sumsAside[depth], sum);
    } else {
      sum = -FAR;
    }
    if (word >= WORD_LAST) {
      break;
    }
    word = wordAt(tape, index);
  }
  return sum;
}
