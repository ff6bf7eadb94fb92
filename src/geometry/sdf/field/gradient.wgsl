// Runs a tape for its distance and gradient alone. With no materials to carry, it is much quicker than `tapePoint`.
import package::math::constants::FAR;
import super::join::{joinDistance, joinShares};
import super::point::{FieldProbe, stepGradient};
import super::step::{KIND, WORD, kindOf};
import super::tape::{SDF_STACK, firstWord, wordAt};

const NO_SHAPE = vec4f(0.0, 0.0, 0.0, FAR);

var<private> gradientsAside: array<vec4f, SDF_STACK>;

// The gradient (xyz) and the distance (w).
fn tapeGradient(tape: u32, probe: FieldProbe) -> vec4f {
  var sum = NO_SHAPE;
  var depth = 0u;
  var word = firstWord(tape);
  for (var index = 1u; ; index++) {
    let kind = kindOf(word);
    var before = sum;
    if (kind <= KIND_OFFSET) {
      sum = stepGradient(word, sum, probe);
    } else if (kind == KIND_OPEN) {
      gradientsAside[depth] = sum;
      depth++;
      sum = NO_SHAPE;
    } else if (kind == KIND_CLOSE) {
      depth--;
      before = gradientsAside[depth];
    } else {
      sum.w = -FAR;
    }
    if (kind < KIND_OFFSET || kind == KIND_CLOSE) {
      let shares = joinShares(word, before.w, sum.w);
      sum = vec4f(shares.x * before.xyz + shares.y * sum.xyz, joinDistance(word, before.w, sum.w));
    }
    if (word >= WORD_LAST) {
      break;
    }
    word = wordAt(tape, index);
  }
  return sum;
}
