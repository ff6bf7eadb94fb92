// Finds the cell at a point. Grid coordinates run from 1 to 2 across a cube that holds the grid, so the 23 bits of a
// coordinate's mantissa count fractions of the cube, and their upper bits name a cell on each level.
import package::geometry::sdf::field::cell_format::{BLOCK_CELLS, CELL, SKIP_TABLE};
import package::geometry::sdf::field::step::{sdfGrid, sdfTree};
import package::geometry::sdf::field::tape::tapeDistance;

const MANTISSA: u32 = 0x7fffff;

struct TreeCell {
  word: u32,
  // The cell spans 2^shift mantissa units.
  shift: u32,
}

fn skipSize(code: u32) -> u32 {
  return ((SKIP_TABLE >> (4u * code)) & 15u) + 1u;
}

fn topCell(mantissas: vec3u) -> TreeCell {
  let top = mantissas >> vec3u(sdfGrid.topShift);
  return TreeCell(sdfTree[sdfGrid.cells + top.x + sdfGrid.size.x * (top.y + sdfGrid.size.y * top.z)], sdfGrid.topShift);
}

fn isBlock(cell: TreeCell) -> bool {
  return (cell.word & ~CELL_ADDRESS_MASK) == CELL_BLOCK;
}

fn childCell(block: TreeCell, mantissas: vec3u) -> TreeCell {
  let shift = block.shift - 2u;
  let cell = (mantissas >> vec3u(shift)) & vec3u(3u);
  return TreeCell(sdfTree[block.word - CELL_BLOCK + cell.x + 4u * cell.y + 16u * cell.z], shift);
}

fn descendTree(mantissas: vec3u) -> TreeCell {
  var cell = topCell(mantissas);
  while (isBlock(cell)) {
    cell = childCell(cell, mantissas);
  }
  return cell;
}

// The cell that holds a place if the tree had only so many levels. The place and the shift count the cells of the last.
fn treeCell(place: vec3u, levels: u32) -> TreeCell {
  let lastShift = sdfGrid.topShift - 2u * levels;
  let mantissas = place << vec3u(lastShift);
  var cell = topCell(mantissas);
  while (isBlock(cell) && cell.shift > lastShift) {
    cell = childCell(cell, mantissas);
  }
  if (isBlock(cell)) {
    cell.word = sdfTree[cell.word - CELL_BLOCK + BLOCK_CELLS];
  }
  return TreeCell(cell.word, cell.shift - lastShift);
}

// The word of the cell that holds a point in device space: a tape if it is at least CELL_TAPE.
fn cellAt(p: vec3f) -> u32 {
  let at = 1.0 + (p - sdfGrid.low) * sdfGrid.scale;
  if (any(at < vec3f(1.0)) || any(at >= 1.0 + sdfGrid.extent)) {
    return sdfGrid.outer;
  }
  return descendTree(bitcast<vec3u>(at) & vec3u(MANTISSA)).word;
}

// The field where it is within the margin of 0. Elsewhere, the margin with the field's sign.
fn treeDistance(p: vec3f) -> f32 {
  let word = cellAt(p);
  if (word < CELL_TAPE) {
    return select(sdfGrid.margin, -sdfGrid.margin, word == CELL_SOLID);
  }
  return clamp(tapeDistance(word, p), -sdfGrid.margin, sdfGrid.margin);
}
