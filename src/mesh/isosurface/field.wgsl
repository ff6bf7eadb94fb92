// The scene's field as the mesher sees it: measured in cells, and cut off outside the job's box.
import package::geometry::sdf::field::cell_format::CELL;
import package::geometry::sdf::field::gradient::tapeGradient;
import package::geometry::sdf::field::point::{FieldPoint, FieldProbe, emptyPoint, tapePoint};
import package::geometry::sdf::field::step::sdfGrid;
import package::geometry::sdf::tree::cell::{TreeCell, cellAt, treeCell, treeDistance};
import super::kernel_io::MeshJob;

var<uniform> meshJob: MeshJob;

// The step of finite differences, in cells.
const PROBE_SPACING: f32 = 0.02;
// A value this near to 0, in cells, could have either sign.
const TIE: f32 = 0.002;
// Where the field is this flat, its slope says nothing of the way to the surface.
const LEAST_SLOPE: f32 = 1e-6;
// Fields are 1-Lipschitz. Finite differences that find this slope straddle a jump, as at the end of a function's domain.
const JUMP_SLOPE: f32 = 4.0;
// Lengths that guard against rounding stop shrinking with cells at this scale.
const ROUNDING_SCALE: f32 = 0.25;

// The side of this invocation's cell, in the grid's cells: a power of two. Kernels measure in cells of that size.
var<private> cellScale: f32 = 1.0;

// On a GPU, this spares other scenes the code.
override MESH_HAS_FUNCTIONS: bool = true;

fn hasFunctions() -> bool {
  return MESH_HAS_FUNCTIONS && meshJob.hasFunctions != 0u;
}

fn cellSide() -> f32 {
  return meshJob.cell * cellScale;
}

fn aboveRounding(cells: f32) -> f32 {
  return cells * max(1.0, ROUNDING_SCALE / cellScale);
}

fn probeAt(p: vec3f, withMaterial: bool) -> FieldProbe {
  return FieldProbe(devicePoint(p), aboveRounding(PROBE_SPACING) * cellSide(), withMaterial, false);
}

struct Tangent {
  // Of length 1.
  normal: vec3f,
  // The field's value, and how fast it rises along the normal.
  value: f32,
  slope: f32,
}

fn devicePoint(p: vec3f) -> vec3f {
  return meshJob.origin + cellSide() * p;
}

// Where a point is among the tree's cells that are four of the grid's wide. Their tapes suit any leaf of the octree.
fn coarsePlace(p: vec3f) -> vec3u {
  let last = vec3f(sdfGrid.size << vec3u(2u * meshJob.coarseLevels)) - 1.0;
  let density = sdfGrid.density / f32(1u << (2u * (sdfGrid.levels - meshJob.coarseLevels)));
  return vec3u(clamp((devicePoint(p) - sdfGrid.low) * density, vec3f(0.0), last));
}

fn coarseCell(place: vec3u) -> TreeCell {
  return treeCell(place, meshJob.coarseLevels);
}

fn beyondBox(p: vec3f) -> vec3f {
  return max(meshJob.low / cellScale - p, p - meshJob.high / cellScale);
}

fn largest(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

// The unit vector along the first axis on which v is largest.
fn largestAxis(v: vec3f) -> vec3f {
  return select(select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), v.y >= v.z), vec3f(1.0, 0.0, 0.0), v.x >= max(v.y, v.z));
}

// Exact within the tree's margin.
fn fieldValue(p: vec3f) -> f32 {
  return max(treeDistance(devicePoint(p)) / cellSide(), largest(beyondBox(p)));
}

// `word` is that of the tree's cell.
fn cellPoint(word: u32, p: vec3f) -> FieldPoint {
  if (word < CELL_SOLID) {
    return emptyPoint();
  }
  // Only the faces that the box cuts lie in solid cells, and those have no tape of their own.
  return tapePoint(select(word, sdfGrid.whole, word == CELL_SOLID), probeAt(p, true));
}

fn cellTangent(word: u32, p: vec3f) -> Tangent {
  var sample = vec4f(0.0, 0.0, 0.0, select(sdfGrid.margin, -sdfGrid.margin, word == CELL_SOLID));
  if (word >= CELL_TAPE) {
    sample = tapeGradient(word, probeAt(p, false));
  }
  let beyond = beyondBox(p);
  let value = sample.w / cellSide();
  if (largest(beyond) > value) {
    return Tangent(largestAxis(beyond) * sign(2.0 * cellScale * p - meshJob.low - meshJob.high), largest(beyond), 1.0);
  }
  let slope = length(sample.xyz);
  if (slope > LEAST_SLOPE && (slope < JUMP_SLOPE || !hasFunctions())) {
    return Tangent(sample.xyz / slope, value, slope);
  }
  return Tangent(vec3f(0.0, 1.0, 0.0), value, 0.0);
}

fn tangentAt(p: vec3f) -> Tangent {
  return cellTangent(cellAt(devicePoint(p)), p);
}

// Whether the sign changes where a tangent says. A function's value also nears 0 at a cusp or the end of its domain.
fn isConfirmed(p: vec3f, tangent: Tangent) -> bool {
  if (!hasFunctions()) {
    return true;
  }
  let side = select(1.0, -1.0, tangent.value < 0.0);
  let past = 1.25 * tangent.value / max(tangent.slope, 0.1) + side * aboveRounding(TIE);
  return tangent.slope > 0.0 && side * fieldValue(p - past * tangent.normal) <= 0.0;
}
