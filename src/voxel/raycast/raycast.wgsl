var<storage, read_write> query: RayQuery;

@compute @workgroup_size(1)
fn raycast() {
  let grid = anchoredGrid(loadVoxelGrid(query.grid), query.anchor);
  let hit = traceGrid(grid, startWalk(query.origin, query.direction), vec2f(0.0, query.far), false);
  query.index = hit.index;
  if (hit.t == FAR) {
    return;
  }
  if (hit.index == 0u) {
    query.index = regionAt(grid, hit.cell).index;
  }
  query.cell = hit.cell;
  query.axis = hit.axis;
  query.plane = hit.plane;
}
