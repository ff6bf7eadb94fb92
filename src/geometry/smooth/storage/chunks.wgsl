// Kernels on whole chunks, for the host: records to and from plain arrays, and the cells that hold surface.
import package::geometry::samples::layout::{BRICK_WORDS, SAMPLE_CHUNK, SURFACE_CHUNK};
import package::geometry::samples::masks::{isAnySet, loadMask, maskBitOf, maskHas, maskOfBit, maskRank};
import super::draft::{ALL_SET, insideOfLayers, loadLayer, packDraft, putRecordWord, unpackDraft};
import super::job::ChunkJob;
import super::plain::{compressBrick, expandBrick};

var<storage, read_write> chunkJob: ChunkJob;

fn expandAll(withMaterials: bool) {
  unpackDraft(chunkJob.chunk);
  for (var brick = 0u; brick < 64u; brick++) {
    expandBrick(brick, withMaterials);
  }
}

@compute @workgroup_size(1)
fn expandDistances() {
  expandAll(false);
}

@compute @workgroup_size(1)
fn expandChunk() {
  expandAll(true);
}

@compute @workgroup_size(1)
fn compressChunk() {
  for (var brick = 0u; brick < 64u; brick++) {
    compressBrick(brick, chunkJob.material);
  }
  packDraft();
}

// For 5³ bricks: the samples that are inside (xy) and outside (zw).
var<private> brickSides: array<vec4u, 125>;

fn sidesOfBrick(chunk: u32, brick: u32) -> vec4u {
  let listed = loadMask(chunk + SAMPLE_CHUNK_LISTED);
  var inside = vec2u(select(0u, ALL_SET, maskHas(loadMask(chunk + SAMPLE_CHUNK_SOLID), brick)));
  if (maskHas(listed, brick)) {
    let at = chunk + SAMPLE_CHUNK_BRICKS + BRICK_WORDS * maskRank(listed, brick);
    inside = vec2u(insideOfLayers(loadLayer(at), loadLayer(at + 4u)), insideOfLayers(loadLayer(at + 8u), loadLayer(at + 12u)));
  }
  return vec4u(inside, ~inside);
}

// A cell holds surface if both masks have it once each sample is joined with the next along x, z and y. Writes a
// SURFACE_CHUNK, with its length in place of its samples.
@compute @workgroup_size(1)
fn findSurface() {
  for (var y = 0; y < 5; y++) {
    let chunks = select(chunkJob.lower, chunkJob.upper, y == 4);
    for (var z = 0; z < 5; z++) {
      let pair = select(chunks.xy, chunks.zw, z == 4);
      var next = sidesOfBrick(pair.y, maskBitOf(vec3i(0, y, z)));
      for (var x = 3; x >= 0; x--) {
        let own = sidesOfBrick(pair.x, maskBitOf(vec3i(x, y, z)));
        brickSides[x + 5 * z + 25 * y] = own | ((own >> vec4u(1u)) & vec4u(0x77777777u)) | ((next << vec4u(3u)) & vec4u(0x88888888u));
        next = own;
      }
    }
    for (var at = 25 * y; at < 25 * y + 20; at++) {
      let own = brickSides[at];
      brickSides[at] = own | ((own >> vec4u(4u)) & vec4u(0x0fff0fffu)) | ((brickSides[at + 5] << vec4u(12u)) & vec4u(0xf000f000u));
    }
  }
  var bricks = vec2u(0u);
  var end = SURFACE_CHUNK_CELLS;
  for (var brick = 0u; brick < 64u; brick++) {
    let at = (brick & 3u) + 5u * ((brick >> 2u) & 3u) + 25u * (brick >> 4u);
    let own = brickSides[at];
    let above = brickSides[at + 25u];
    let sides = own | (own >> vec4u(16u)) | (vec4u(own.y, above.x, own.w, above.z) << vec4u(16u));
    let cells = sides.xy & sides.zw;
    if (isAnySet(cells)) {
      bricks |= maskOfBit(brick);
      putRecordWord(end, cells.x);
      putRecordWord(end + 1u, cells.y);
      end += 2u;
    }
  }
  putRecordWord(SURFACE_CHUNK_BRICKS, bricks.x);
  putRecordWord(SURFACE_CHUNK_BRICKS + 1u, bricks.y);
  putRecordWord(SURFACE_CHUNK_SAMPLES, end);
}
