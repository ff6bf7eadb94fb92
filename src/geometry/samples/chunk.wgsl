// Reading the samples of one chunk, given its pool address or 0 for the empty one. Only the low four bits of a sample's
// coordinates count.
import package::device::pool::poolWord;
import super::layout::{BAND, BRICK_WORDS, SAMPLE_CHUNK};
import super::masks::{loadMask, maskBitOf, maskCount, maskHas, maskRank};

// The level of the surface, which no sample has.
const SURFACE_LEVEL: f32 = 127.5;
const LEVELS_A_CELL: f32 = SURFACE_LEVEL / f32(BAND);

// The four levels of the row of a brick that holds a sample.
fn brickRowAt(chunk: u32, at: vec3i) -> u32 {
  if (chunk == 0u) {
    return 0xffffffffu;
  }
  let brick = maskBitOf(at >> vec3u(2u));
  let listed = loadMask(chunk + SAMPLE_CHUNK_LISTED);
  if (maskHas(listed, brick)) {
    return poolWord(chunk + SAMPLE_CHUNK_BRICKS + BRICK_WORDS * maskRank(listed, brick) + (maskBitOf(at) >> 2u));
  }
  return select(0xffffffffu, 0u, maskHas(loadMask(chunk + SAMPLE_CHUNK_SOLID), brick));
}

// For a sample that is inside.
fn sampleMaterial(chunk: u32, at: vec3i) -> u32 {
  var index = poolWord(chunk + SAMPLE_CHUNK_FILL);
  let painted = loadMask(chunk + SAMPLE_CHUNK_PAINTED);
  let brick = maskBitOf(at >> vec3u(2u));
  if (maskHas(painted, brick)) {
    let bit = maskBitOf(at);
    var planes = poolWord(chunk + SAMPLE_CHUNK_PLANES);
    var address = chunk + SAMPLE_CHUNK_BRICKS + BRICK_WORDS * maskCount(loadMask(chunk + SAMPLE_CHUNK_LISTED));
    address += 2u * countOneBits(planes) * maskRank(painted, brick) + (bit >> 5u);
    for (; planes != 0u; planes &= planes - 1u) {
      index ^= ((poolWord(address) >> (bit & 31u)) & 1u) << countTrailingZeros(planes);
      address += 2u;
    }
  }
  return index;
}
