// A draft to and from plain arrays.
import package::geometry::samples::chunk::{LEVELS_A_CELL, SURFACE_LEVEL};
import package::geometry::samples::masks::{isAnySet, maskCount};
import super::draft::{
  chunkMaterials, draftFill, draftInside, draftLayers, draftPlaneBits, draftPlanes, findInside, layerOf, paintFrom, rowInChunk,
};

// In cells, and in the order of `chunkMaterials`.
var<storage, read_write> chunkDistances: array<vec4f>;

fn distancesOf(levels: vec4u) -> vec4f {
  return (vec4f(vec4i(levels & vec4u(255u))) - SURFACE_LEVEL) / LEVELS_A_CELL;
}

fn rowsOfLayer(levels: vec4u) -> mat4x4f {
  return transpose(mat4x4f(
    distancesOf(levels), distancesOf(levels >> vec4u(8u)), distancesOf(levels >> vec4u(16u)), distancesOf(levels >> vec4u(24u)),
  ));
}

// Samples that are outside get the material 0.
fn expandBrick(brick: u32, withMaterials: bool) {
  for (var y = 0u; y < 4u; y++) {
    let rows = rowsOfLayer(draftLayers[4u * brick + y]);
    let first = rowInChunk(brick, 4u * y);
    chunkDistances[first] = rows[0];
    chunkDistances[first + 4u] = rows[1];
    chunkDistances[first + 8u] = rows[2];
    chunkDistances[first + 12u] = rows[3];
    if (withMaterials) {
      chunkMaterials[first] = select(vec4u(0u), vec4u(draftFill), rows[0] < vec4f(0.0));
      chunkMaterials[first + 4u] = select(vec4u(0u), vec4u(draftFill), rows[1] < vec4f(0.0));
      chunkMaterials[first + 8u] = select(vec4u(0u), vec4u(draftFill), rows[2] < vec4f(0.0));
      chunkMaterials[first + 12u] = select(vec4u(0u), vec4u(draftFill), rows[3] < vec4f(0.0));
    }
  }
  for (var bits = select(0u, draftPlaneBits, withMaterials); bits != 0u; bits &= bits - 1u) {
    let plane = countTrailingZeros(bits);
    let mask = draftPlanes[64u * plane + brick] & draftInside[brick];
    for (var row = 0u; row < 16u && isAnySet(mask); row++) {
      let samples = vec4u(select(mask.x, mask.y, row >= 8u) >> (4u * (row & 7u))) & vec4u(1u, 2u, 4u, 8u);
      chunkMaterials[rowInChunk(brick, row)] ^= select(vec4u(1u << plane), vec4u(0u), samples == vec4u(0u));
    }
  }
}

// Replaces a brick's samples, and returns how many changed side or material. `material` is as for `paintFrom`.
fn compressBrick(brick: u32, material: u32) -> u32 {
  for (var y = 0u; y < 4u; y++) {
    let first = rowInChunk(brick, 4u * y);
    draftLayers[4u * brick + y] = layerOf(transpose(mat4x4f(
      chunkDistances[first], chunkDistances[first + 4u], chunkDistances[first + 8u], chunkDistances[first + 12u],
    )));
  }
  let before = draftInside[brick];
  findInside(brick);
  return maskCount(paintFrom(brick, draftInside[brick], material) | (before ^ draftInside[brick]));
}
