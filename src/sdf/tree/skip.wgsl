// Grows the empty cubes that rays skip, one size at a time. A cube of the next size is eight overlapping ones of the
// size before. Cubes only grow, so a neighbour's word is valid whether or not it has had its turn.

// Cells past `size` count as empty: traversal stops at the edge of a block or of the grid anyway.
fn growSkips(first: u32, strides: vec2u, size: vec3u, cell: vec3u) {
  let address = cellAddress(first, strides, cell);
  var word = sdfTree[address];
  if (word >= CELL_SOLID) {
    return;
  }
  let before = prunePass.stage - 1u;
  let gain = i32(skipSize(prunePass.stage) - skipSize(before));
  let unit = vec3i(1, vec2i(strides));
  // Offsets to the neighbours on each side, or none where there is no cell.
  let backward = select(vec3i(0), -gain * unit, vec3i(cell) >= vec3i(gain));
  let forward = select(vec3i(0), gain * unit, vec3i(cell) + gain < vec3i(size));
  for (var octant = 0u; octant < 8u; octant++) {
    let shift = 3u * octant;
    let offsets = select(backward, forward, (vec3u(octant) & vec3u(1u, 2u, 4u)) != vec3u(0u));
    var grows = ((word >> shift) & 7u) == before;
    for (var corner = 7; grows && corner > 0; corner--) {
      let other = sdfTree[i32(address) + dot(offsets, (vec3i(corner) >> vec3u(0u, 1u, 2u)) & vec3i(1))];
      grows = other < CELL_SOLID && ((other >> shift) & 7u) >= before;
    }
    word += select(0u, 1u << shift, grows);
  }
  sdfTree[address] = word;
}

// Stage 0 shrinks the cubes to single cells, as an edit nearby requires.
@compute @workgroup_size(4, 4, 4)
fn growGridSkips(@builtin(global_invocation_id) id: vec3u) {
  let cell = prunePass.windowLow + id;
  if (any(cell >= prunePass.windowHigh)) {
    return;
  }
  let strides = vec2u(sdfGrid.size.x, sdfGrid.size.x * sdfGrid.size.y);
  let address = cellAddress(sdfGrid.cells, strides, cell);
  if (prunePass.stage > 0u) {
    growSkips(sdfGrid.cells, strides, sdfGrid.size, cell);
  } else if (sdfTree[address] < CELL_SOLID) {
    sdfTree[address] = CELL_EMPTY;
  }
}

@compute @workgroup_size(64)
fn growBlockSkips(@builtin(global_invocation_id) id: vec3u) {
  let end = firstJobOf(sdfGrid.levels + 1u);
  for (var index = firstJobOf(1u) + id.y; index < end; index += prunePass.rows) {
    growSkips(pruneJobs[index].cells, vec2u(4u, 16u), vec3u(4u), blockCell(id.x));
  }
}
