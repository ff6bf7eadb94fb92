// Random numbers for paths: pairs from Sobol's sequence, shuffled and Owen-scrambled for each pixel and dimension
// (Burley 2020). They depend only on seed, pixel and sample.

var<private> pixelKey: u32;
var<private> reversedSample: u32;
// Each vertex of a path has its own dimensions, from here on.
var<private> firstDimension: u32;

// Each bit changes only by those below it, so on a reversed number this is an Owen scramble.
fn nestedScramble(value: u32, key: u32) -> u32 {
  var bits = value ^ (value * 0x3d20adeau);
  bits = (bits + key) * ((key >> 16u) | 1u);
  bits ^= bits * 0x05526c56u;
  return bits ^ (bits * 0x53a22864u);
}

fn random2(dimension: u32) -> vec2f {
  let key = scramble(pixelKey + (firstDimension + dimension) * 0x9e3779b9u);
  let index = reverseBits(nestedScramble(reversedSample, key));
  // The second dimension's matrix is Pascal's triangle modulo 2.
  var second = index ^ ((index & 0xaaaaaaaau) >> 1u);
  second ^= (second & 0xccccccccu) >> 2u;
  second ^= (second & 0xf0f0f0f0u) >> 4u;
  second ^= (second & 0xff00ff00u) >> 8u;
  second ^= second >> 16u;
  let nextKey = scramble(key);
  return fractionOf(reverseBits(vec2u(nestedScramble(index, nextKey), nestedScramble(second, nextKey * 0x2c1b3c6du + key))));
}
