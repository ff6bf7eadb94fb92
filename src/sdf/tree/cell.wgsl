// Finds the cell at a point. Grid coordinates count the finest cells from the grid's corner.

var<uniform> sdfGrid: SdfGrid;

struct TreeCell {
  word: u32,
  // The cell is 2^shift finest cells wide.
  shift: u32,
}

fn skipSize(code: u32) -> u32 {
  return ((SKIP_TABLE >> (4u * code)) & 15u) + 1u;
}

fn treeCell(finest: vec3u) -> TreeCell {
  var shift = sdfGrid.topShift;
  let top = finest >> vec3u(shift);
  var word = sdfTree[sdfGrid.cells + top.x + sdfGrid.size.x * (top.y + sdfGrid.size.y * top.z)];
  while ((word & ~CELL_ADDRESS_MASK) == CELL_BLOCK) {
    shift -= 2u;
    let cell = (finest >> vec3u(shift)) & vec3u(3u);
    word = sdfTree[(word & CELL_ADDRESS_MASK) + cell.x + 4u * cell.y + 16u * cell.z];
  }
  return TreeCell(word, shift);
}

fn gridExtent() -> vec3f {
  return vec3f(sdfGrid.size << vec3u(sdfGrid.topShift));
}

// The word of the cell that holds a point in device space: a tape if it is at least CELL_TAPE.
fn cellAt(p: vec3f) -> u32 {
  let at = (p - sdfGrid.low) * sdfGrid.density;
  if (any(at < vec3f(0.0)) || any(at >= gridExtent())) {
    return sdfGrid.outer;
  }
  return treeCell(vec3u(at)).word;
}

// The field where it is within the margin of 0. Elsewhere, the margin with the field's sign.
fn treeDistance(p: vec3f) -> f32 {
  let word = cellAt(p);
  if (word < CELL_TAPE) {
    return select(sdfGrid.margin, -sdfGrid.margin, word == CELL_SOLID);
  }
  return clamp(tapeDistance(word, p), -sdfGrid.margin, sdfGrid.margin);
}
