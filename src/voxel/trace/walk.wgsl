// Walking a ray through cells. It visits exactly the solid cells that Amanatides and Woo's traversal would, but leaves
// a whole empty box at each step.
//
// The walk is mirrored so that the ray heads up every axis: cell c of a mirrored axis is called ~c. A cell is kept in
// integers, and the time at which the ray crosses a plane always comes from `crossing`, so nothing accumulates, and
// the result does not depend on which boxes were skipped. Planes crossed at the same time are crossed in the order
// x, y, z, so a ray never slips between two cells that share an edge.
struct Walk {
  origin: vec3f,
  direction: vec3f,
  inverse: vec3f,
  // -1 on mirrored axes, and 0 on the others.
  mirror: vec3i,
}

// The ray reaches `cell` at `t`.
struct WalkPoint {
  cell: vec3i,
  t: f32,
}

fn startWalk(origin: vec3f, direction: vec3f) -> Walk {
  let inverse = inverseDirection(direction);
  let mirrored = inverse < vec3f(0.0);
  return Walk(select(origin, -origin, mirrored), abs(direction), abs(inverse), select(vec3i(0), vec3i(-1), mirrored));
}

fn crossing(walk: Walk, planes: vec3f) -> vec3f {
  return (planes - walk.origin) * walk.inverse;
}

// The cell at time t. A plane that the ray meets just then has been crossed where `tiesCrossed` says so.
fn cellAtTime(walk: Walk, t: f32, tiesCrossed: vec3<bool>) -> vec3i {
  let nearest = round(walk.origin + walk.direction * t);
  let times = crossing(walk, nearest);
  let crossed = (times < vec3f(t)) | ((times == vec3f(t)) & tiesCrossed);
  return vec3i(nearest) - select(vec3i(1), vec3i(0), crossed);
}

// Leaves the box that holds `cell` and ends before `ends`. One axis always advances, so every walk ends.
fn leaveBox(walk: Walk, cell: vec3i, ends: vec3i) -> WalkPoint {
  let times = crossing(walk, vec3f(ends));
  let t = min(times.x, min(times.y, times.z));
  let byX = times.x == t;
  let byY = !byX & (times.y == t);
  let byZ = !byX & !byY;
  let next = max(cellAtTime(walk, t, vec3<bool>(true, byZ, false)), cell);
  return WalkPoint(select(next, ends, vec3<bool>(byX, byY, byZ)), t);
}

// The axis of the last of three planes to be crossed.
fn lastAxis(times: vec3f) -> u32 {
  return select(select(0u, 1u, times.y >= times.x), 2u, times.z >= max(times.x, times.y));
}

// The mirrored first cell of a grid, and the first beyond it.
fn gridStart(grid: VoxelGrid, walk: Walk) -> vec3i {
  return select(grid.low, -grid.high, walk.mirror < vec3i(0));
}

fn gridEnd(grid: VoxelGrid, walk: Walk) -> vec3i {
  return select(grid.high, -grid.low, walk.mirror < vec3i(0));
}

// Where the walk starts: at `near`, or where the ray enters the grid if that is later. It may lie beyond the grid.
fn enterGrid(grid: VoxelGrid, walk: Walk, near: f32) -> WalkPoint {
  let start = gridStart(grid, walk);
  let times = crossing(walk, vec3f(start));
  let t = max(near, max(times.x, max(times.y, times.z)));
  let axis = select(lastAxis(times), 2u, t == near);
  return WalkPoint(max(cellAtTime(walk, t, vec3u(0u, 1u, 2u) <= vec3u(axis)), start), t);
}

const VARIANT: u32 = 1;

// An empty aligned box around an empty child of a mask, as its sides less one.
fn emptyAround(mask: vec2u, bit: u32) -> vec3i {
  let half = select(mask.x, mask.y, bit >= 32u);
  var sides = select(0u, 0x010101u, (half & (0x00330033u << (bit & 10u))) == 0u);
  if (VARIANT >= 2u) {
    let columns = mask.x | mask.y;
    sides = select(sides, 0x030300u, (columns & (0x11111111u << (bit & 3u))) == 0u);
    sides = select(sides, 0x000303u, (columns & (0x000f000fu << (bit & 12u))) == 0u);
  }
  if (VARIANT >= 1u) {
    sides = select(sides, 0x030003u, (half & (0xffffu << (bit & 16u))) == 0u);
    sides = select(sides, 0x030103u, half == 0u);
  }
  return vec3i(vec3u(sides, sides >> 8u, sides >> 16u) & vec3u(3u));
}

// Advances to the first solid cell from `point` on, and returns whether there is one in the grid before `far`.
fn walkToSolid(grid: VoxelGrid, walk: Walk, far: f32, point: ptr<function, WalkPoint>) -> bool {
  let end = gridEnd(grid, walk);
  let words = grid.words + (grid.planeWords & u32(walk.mirror.y));
  let boxShift = u32((walk.mirror.x & 8) | (walk.mirror.z & 16));
  var at = *point;
  var found = false;
  while (all(at.cell < end) & (at.t < far)) {
    countStep();
    let cell = at.cell ^ walk.mirror;
    let word = poolWord(words + chunkOffset(grid, cell));
    var last: vec3i;
    if (word >= FIRST_EMPTY_WORD) {
      let box = ((word >> boxShift) & 255u) - LOWEST_BOX;
      let width = i32(box & ((1u << BOX_WIDTH_BITS) - 1u));
      last = (at.cell | vec3i(15)) + 16 * vec3i(width, i32(box >> BOX_WIDTH_BITS), width);
    } else {
      let chunk = grid.store + word;
      var mask = loadMask(chunk);
      let listed = loadMask(chunk + CHUNK_LISTED);
      var bit = childBit(cell >> vec3u(2u));
      var childSide = 4;
      if (maskHas(listed, bit)) {
        mask = loadMask(grid.store + poolWord(chunk + CHUNK_BRICKS + maskRank(listed, bit)));
        bit = childBit(cell);
        childSide = 1;
      }
      if (maskHas(mask, bit)) {
        found = true;
        break;
      }
      last = at.cell | (emptyAround(mask, bit) * childSide + (childSide - 1));
    }
    at = leaveBox(walk, at.cell, last + 1);
  }
  *point = at;
  return found;
}
