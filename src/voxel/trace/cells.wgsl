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

fn childBit(child: vec3i) -> u32 {
  return u32((child.x & 3) | ((child.z & 3) << 2u) | ((child.y & 3) << 4u));
}

fn loadMask(address: u32) -> vec2u {
  return vec2u(poolWord(address), poolWord(address + 1u));
}

fn maskHas(mask: vec2u, bit: u32) -> bool {
  return ((select(mask.x, mask.y, bit >= 32u) >> (bit & 31u)) & 1u) != 0u;
}

// How many bits are set below `bit`.
fn maskRank(mask: vec2u, bit: u32) -> u32 {
  let below = (1u << (bit & 31u)) - 1u;
  let upper = bit >= 32u;
  return countOneBits(select(mask.x, mask.y, upper) & below) + select(0u, countOneBits(mask.x), upper);
}

fn brickMaterial(brick: u32, mask: vec2u, bit: u32) -> u32 {
  let header = poolWord(brick + BRICK_PALETTE);
  let bits = (header >> 8u) & 255u;
  if (bits == 0u) {
    return header >> 16u;
  }
  let position = bits * maskRank(mask, bit);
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
  let word = poolWord(grid.words + chunkOffset(grid, cell));
  if (word >= FIRST_EMPTY_WORD) {
    return VoxelRegion(0u, 15);
  }
  let chunk = grid.store + word;
  let brickBit = childBit(cell >> vec3u(2u));
  let listed = loadMask(chunk + CHUNK_LISTED);
  if (!maskHas(listed, brickBit)) {
    let occupied = loadMask(chunk);
    let isUniform = (occupied.x & occupied.y & ~listed.x & ~listed.y) == 0xffffffffu;
    let index = select(0u, poolWord(chunk + CHUNK_FILL) & 0xffffu, maskHas(occupied, brickBit));
    return VoxelRegion(index, select(3, 15, isUniform));
  }
  let brick = grid.store + poolWord(chunk + CHUNK_BRICKS + maskRank(listed, brickBit));
  let mask = loadMask(brick);
  let bit = childBit(cell);
  if (!maskHas(mask, bit)) {
    return VoxelRegion(0u, 0);
  }
  return VoxelRegion(brickMaterial(brick, mask, bit), 0);
}
