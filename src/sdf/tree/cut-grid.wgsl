// Finds a ray's cell in the grid of a voxel object's cutters.

// A point this share of a cell short of a side is already in the next cell.
const CUT_NUDGE: f32 = 0.01;

struct CutCell {
  // Negative in the space that is kept.
  tape: u32,
  // Where the ray leaves the cell, or ends.
  end: f32,
}

fn cutGridVector(address: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(sdfTree[address], sdfTree[address + 1u], sdfTree[address + 2u]));
}

fn cutCellAt(grid: u32, ray: Ray, t: f32) -> CutCell {
  let density = cutGridVector(grid + CUT_GRID_DENSITY);
  let counts = cutGridVector(grid + CUT_GRID_COUNTS);
  let inverse = inverseDirection(ray.direction) / density;
  let forward = inverse > vec3f(0.0);
  let point = (ray.origin + t * ray.direction - cutGridVector(grid + CUT_GRID_LOW)) * density;
  let cell = clamp(floor(point + select(vec3f(-CUT_NUDGE), vec3f(CUT_NUDGE), forward)), vec3f(0.0), counts - 1.0);
  let side = cell + select(vec3f(0.0), vec3f(1.0), forward);
  let ahead = select(vec3f(FAR), (side - point) * inverse, (side > vec3f(0.0)) & (side < counts));
  let end = t + max(min(ahead.x, min(ahead.y, ahead.z)), ROUNDING * abs(t));
  let index = u32(cell.x + counts.x * (cell.y + counts.y * cell.z));
  return CutCell(CELL_TAPE + grid + sdfTree[grid + CUT_GRID_CELLS + index], min(end, ray.far));
}
