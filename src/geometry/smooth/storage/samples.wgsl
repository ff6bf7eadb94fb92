// Reading samples through a grid. Positions are in cells from its anchor, with the samples at whole numbers.
import package::device::pool::poolWord;
import package::geometry::samples::chunk::{LEVELS_A_CELL, SURFACE_LEVEL, brickRowAt};
import package::geometry::samples::layout::{BAND, SURFACE_CHUNK};
import package::geometry::voxel::grid::empty_boxes::FIRST_EMPTY_WORD;
import package::geometry::voxel::trace::cells::chunkOffset;
import package::geometry::voxel::trace::records::VoxelGrid;

// The pool address of the chunk that holds a sample, or 0 if it is empty. The grid must show it.
fn sampleChunkAt(grid: VoxelGrid, at: vec3i) -> u32 {
  let word = poolWord(grid.words + chunkOffset(grid, at));
  var chunk = 0u;
  if (word < FIRST_EMPTY_WORD) {
    chunk = poolWord(grid.store + word + SURFACE_CHUNK_SAMPLES);
  }
  return select(grid.store + chunk, 0u, chunk == 0u);
}

// The levels of `count` samples along x, up to four, from the low byte on.
fn levelsFrom(grid: VoxelGrid, first: vec3i, count: i32) -> u32 {
  var chunk = sampleChunkAt(grid, first);
  let skipped = 8u * u32(first.x & 3);
  var levels = brickRowAt(chunk, first) >> skipped;
  if ((first.x & 3) + count > 4) {
    let next = first + vec3i(3, 0, 0);
    if ((next.x & 15) < 4) {
      chunk = sampleChunkAt(grid, next);
    }
    levels |= brickRowAt(chunk, next) << (32u - skipped);
  }
  return levels;
}

// The field in one cell, in levels from the surface: constant + linear·p + crossed·(yz, zx, xy) + triple·xyz.
struct Trilinear {
  linear: vec3f,
  constant: f32,
  crossed: vec3f,
  triple: f32,
}

fn trilinearIn(grid: VoxelGrid, cell: vec3i) -> Trilinear {
  var rows = vec4u(0u);
  for (var row = 0; row < 4; row++) {
    rows = vec4u(rows.yzw, levelsFrom(grid, cell + vec3i(0, row & 1, row >> 1u), 2));
  }
  let west = vec4f(vec4i(rows & vec4u(255u)));
  let alongX = vec4f(vec4i((rows >> vec4u(8u)) & vec4u(255u))) - west;
  return Trilinear(
    vec3f(alongX.x, west.y - west.x, west.z - west.x),
    west.x - SURFACE_LEVEL,
    vec3f(west.w - west.z - west.y + west.x, alongX.z - alongX.x, alongX.y - alongX.x),
    alongX.w - alongX.z - alongX.y + alongX.x,
  );
}

fn trilinearValue(field: Trilinear, p: vec3f) -> f32 {
  return field.constant + dot(field.linear, p) + dot(field.crossed, p.yzx * p.zxy) + field.triple * p.x * p.y * p.z;
}

fn trilinearGradient(field: Trilinear, p: vec3f) -> vec3f {
  return field.linear + field.crossed.zxy * p.yzx + field.crossed.yzx * p.zxy + field.triple * p.yzx * p.zxy;
}

// The gradient (xyz) and the distance in cells (w) at any point. It stops at ±BAND.
fn smoothSample(grid: VoxelGrid, p: vec3f) -> vec4f {
  if (any(p < grid.low - 4.0) || any(p > grid.high + 4.0)) {
    return vec4f(0.0, 0.0, 0.0, f32(BAND));
  }
  let field = trilinearIn(grid, vec3i(floor(p)));
  return vec4f(trilinearGradient(field, fract(p)), trilinearValue(field, fract(p))) / LEVELS_A_CELL;
}
