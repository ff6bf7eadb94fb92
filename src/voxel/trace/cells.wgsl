// Reading stored cells. The layout is described in ../storage/layout.ts.

// The same grid with its cells counted from `anchor`, a multiple of 16, so that coordinates near it are small.
fn anchoredGrid(grid: VoxelGrid, anchor: vec3i) -> VoxelGrid {
  var moved = grid;
  moved.low -= anchor;
  moved.high -= anchor;
  moved.words += chunkOffset(grid, anchor);
  return moved;
}

// Wraps around for negative cells, which adding it to an address undoes.
fn chunkOffset(grid: VoxelGrid, cell: vec3i) -> u32 {
  return u32((cell.x >> 4u) + (cell.z >> 4u) * grid.strideZ + (cell.y >> 4u) * grid.strideY);
}

// The low byte of each coordinate, in the order x, z, y.
fn packCell(cell: vec3i) -> u32 {
  return (u32(cell.x) & 0xffu) | ((u32(cell.z) & 0xffu) << 8u) | (u32(cell.y) << 16u);
}

// What a chunk's or brick's pattern says of a child, in the low halfword. The child's coordinates are the two bits
// from `shift` on in each byte of `packed`.
fn childOf(store: u32, record: u32, packed: u32, shift: u32) -> u32 {
  // The product moves x, z and the low bit of y next to each other at the top.
  let index = ((packed & (0x010303u << shift)) * (0x08208000u >> shift)) >> 27u;
  let pair = poolWord(store + poolWord(store + record - PATTERN_BEFORE_RECORD) + index);
  return select(pair, pair >> 16u, (packed & (0x020000u << shift)) != 0u);
}

fn brickOf(store: u32, chunk: u32, child: u32) -> u32 {
  return poolWord(store + chunk + CHUNK_BRICKS + (child & 63u));
}

// The material index of a brick's solid cell, given how many come before it.
fn brickMaterial(brick: u32, rank: u32) -> u32 {
  let header = poolWord(brick + BRICK_PALETTE);
  let bits = (header >> 8u) & 255u;
  if (bits == 0u) {
    return header >> 16u;
  }
  let position = bits * rank;
  let indices = brick + BRICK_PALETTE + 1u + ((header & 255u) >> 1u);
  let halfword = 1u + ((poolWord(indices + (position >> 5u)) >> (position & 31u)) & ((1u << bits) - 1u));
  return (poolWord(brick + BRICK_PALETTE + (halfword >> 1u)) >> (16u * (halfword & 1u))) & 0xffffu;
}

// A cell's material index, and the side less one of an aligned cube around it that holds nothing else.
struct VoxelRegion {
  index: u32,
  spread: i32,
}

fn regionAt(grid: VoxelGrid, cell: vec3i) -> VoxelRegion {
  let chunk = poolWord(grid.words + chunkOffset(grid, cell));
  if (chunk >= FIRST_EMPTY_WORD) {
    return VoxelRegion(0u, 15);
  }
  let packed = packCell(cell);
  let part = childOf(grid.store, chunk, packed, 2u);
  if ((part & CHILD_LISTED) == 0u) {
    let fill = poolWord(grid.store + chunk + CHUNK_FILL);
    let listed = poolWord(grid.store + chunk + CHUNK_LISTED) | poolWord(grid.store + chunk + CHUNK_LISTED + 1u);
    let isUniform = (fill >> 16u) == CHUNK_CELLS && listed == 0u;
    return VoxelRegion(select(0u, fill & 0xffffu, (part & CHILD_SOLID) != 0u), select(3, 15, isUniform));
  }
  let brick = brickOf(grid.store, chunk, part);
  let child = childOf(grid.store, brick, packed, 0u);
  if ((child & CHILD_SOLID) == 0u) {
    return VoxelRegion(0u, 0);
  }
  return VoxelRegion(brickMaterial(grid.store + brick, child & 63u), 0);
}
