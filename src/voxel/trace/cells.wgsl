// Reading stored cells. The layout is described in ../storage/layout.ts.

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

// Where a cell is described: a chunk or a brick, and what its pattern says of the child that holds the cell.
struct CellPlace {
  record: u32,
  child: u32,
}

fn isSolidPlace(place: CellPlace) -> bool {
  return (place.child & CHILD_SOLID) != 0u;
}

// Goes down from a chunk into a listed brick.
fn placeInBrick(store: u32, inChunk: CellPlace, packed: u32) -> CellPlace {
  let brick = poolWord(store + inChunk.record + CHUNK_BRICKS + (inChunk.child & 63u));
  return CellPlace(brick, childOf(store, brick, packed, 0u));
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

// For a solid place that is not a listed brick.
fn materialIndexAt(store: u32, place: CellPlace) -> u32 {
  if ((place.child & CHILD_LISTED) == 0u) {
    return poolWord(store + place.record + CHUNK_FILL) & 0xffffu;
  }
  return brickMaterial(store + place.record, place.child & 63u);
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
  var place = CellPlace(chunk, childOf(grid.store, chunk, packed, 2u));
  var spread = 0;
  if ((place.child & CHILD_LISTED) == 0u) {
    let solids = poolWord(grid.store + chunk + CHUNK_FILL) >> 16u;
    let listed = poolWord(grid.store + chunk + CHUNK_LISTED) | poolWord(grid.store + chunk + CHUNK_LISTED + 1u);
    spread = select(3, 15, solids == CHUNK_CELLS && listed == 0u);
  } else {
    place = placeInBrick(grid.store, place, packed);
  }
  if (!isSolidPlace(place)) {
    return VoxelRegion(0u, spread);
  }
  return VoxelRegion(materialIndexAt(grid.store, place), spread);
}
