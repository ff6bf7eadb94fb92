// Gives each leaf of an octree its sample, and says whether the leaf has to split. Lengths are in the leaf's sides.
//
// Where all normals lie in one cone, the surface is a height field, and so hides no hole, gap, wall or body (Plantinga
// and Vegter 2004, with probes in place of intervals).
import package::geometry::sdf::field::cell_format::CELL;
import package::geometry::sdf::field::gradient::NO_SHAPE;
import package::geometry::sdf::field::point::stepGradient;
import package::geometry::sdf::field::step::{KIND, WORD, kindOf, sdfGrid, sdfSteps, stepOf};
import package::geometry::sdf::field::tape::{firstWord, tapeDistance, wordAt};
import package::geometry::sdf::tree::cell::cellAt;
import super::field::{
  LEAST_SLOPE, TIE, Tangent, aboveRounding, beyondBox, cellScale, cellSide, coarseCell, coarsePlace, devicePoint,
  fieldValue, largest, meshJob, probeAt,
};
import super::kernel_io::{BRICK_STATE, CUBE_WORDS, LEAF, LEAF_WORDS, MENDABLE_EXCESS};
import super::probes::{
  PROBES, addFarSides, addFoot, areParallel, confirmFeet, feet, fitsCone, footCount, footCurvature, heightAbove, highestStep, isNearby, probeLeaf,
  probePosition, probedCorners, tangents,
};
import super::scans::{isFaceWhole, isWallWhole};
import super::sheets::{PARALLEL_COSINE, sampleInSheet, sheetThickness};
import super::signs::{
  ROOT_THREE, classifyCube, inputPoint, meshOutput, octant, perturbedSample, readScale, sampleAt, storeVector,
};

// In cells, the sides of leaves: on the gentle surface of a lone shape, and on any surface.
const GENTLE_SIDE: f32 = 4.0;
const USUAL_SIDE: f32 = 2.0;
// Cosines of a cone's half-angle: of a 47° wedge, and of a 17° one. Between them, samples move to keep the edge whole.
const PLAIN_CONE: f32 = 0.4;
const WIDEST_CONE: f32 = 0.15;
// 30°.
const CREASE_COSINE: f32 = 0.866;
// A chord of 1.5 sides lies this far under a curve of curvature 1.
const SAGITTA: f32 = 0.28;

struct Leaf {
  sample: vec3f,
  thickness: f32,
  flags: u32,
}

struct TapeCensus {
  shapes: u32,
  // Whether one formula may hold features of any size, anywhere.
  isIntricate: bool,
}

fn censusOf(tape: u32) -> TapeCensus {
  var census = TapeCensus(0u, false);
  var word = firstWord(tape);
  for (var next = 1u; ; next++) {
    if (kindOf(word) <= KIND_WARPED) {
      let formula = sdfSteps[stepOf(word)].formula;
      census.shapes++;
      census.isIntricate = census.isIntricate || formula >= 32u || ((meshJob.simpleShapes >> formula) & 1u) == 0u;
    }
    if (word >= WORD_LAST) {
      break;
    }
    word = wordAt(tape, next);
  }
  return census;
}

// Whether one of the tape's shapes is small here. A shallow dent or a hole in a thin wall can lie between the probes
// of the whole field, but the shape's own field points at it from afar. A thin layer along `axis` hides from no probe.
fn hasSmallShape(tape: u32, centre: vec3f, axis: vec3f) -> bool {
  var word = firstWord(tape);
  for (var next = 1u; word < WORD_LAST || next > 1u; next++) {
    footCount = 0u;
    for (var index = 0u; index < PROBES && kindOf(word) <= KIND_WARPED; index++) {
      let p = probePosition(centre, index);
      let united = word & ~(WORD_JOIN_MASK << WORD_JOIN_SHIFT);
      let sample = stepGradient(united, NO_SHAPE, probeAt(p, false));
      let slope = max(length(sample.xyz), LEAST_SLOPE);
      let tangent = Tangent(sample.xyz / slope, sample.w / cellSide(), slope);
      if (index == 0u && abs(tangent.value) > 0.5 * ROOT_THREE) {
        break;
      }
      addFoot(p, tangent);
      footCount -= u32(!isNearby(feet[footCount - 1u], centre));
    }
    if (!fitsCone(WIDEST_CONE) && !areParallel(axis, PARALLEL_COSINE)) {
      return true;
    }
    if (word >= WORD_LAST) {
      break;
    }
    word = wordAt(tape, next);
  }
  return false;
}

// Whether all the feet lie on one smooth face.
fn isGentle() -> bool {
  var gentle = footCount >= PROBES;
  for (var index = 1u; index < footCount; index++) {
    gentle = gentle && dot(tangents[0].normal, tangents[index].normal) > PARALLEL_COSINE && abs(heightAbove(0u, index)) < 0.01;
  }
  return gentle;
}

// `value` is the field's at the centre.
fn examineLeaf(centre: vec3f, sibling: u32, tape: u32, value: f32) -> Leaf {
  var census = TapeCensus(1u, false);
  if (tape >= CELL_TAPE) {
    census = censusOf(tape);
  }
  var leaf = Leaf(centre, 0.0, select(0u, LEAF_INSIDE, value < 0.0));
  let isLarge = cellScale > USUAL_SIDE;
  if (isLarge && census.shapes > 1u) {
    leaf.flags |= LEAF_NEAR | LEAF_SPLITS;
    return leaf;
  }
  let isColored = probeLeaf(centre, sibling, tape);
  var isNear = false;
  var isCrossed = false;
  for (var index = 0u; index < footCount; index++) {
    isNear = isNear || isNearby(feet[index], centre);
    isCrossed = isCrossed || tangents[index].value * value < 0.0;
  }
  leaf.flags |= select(0u, LEAF_NEAR, isNear);
  if ((isLarge && !isGentle()) || (isColored && isNear)) {
    leaf.flags |= LEAF_SPLITS;
    return leaf;
  }

  var isPlain = fitsCone(PLAIN_CONE);
  // What looks like an edge may be a speck: one that no probe is in, or in a formula one beside a face.
  if (!isPlain || ((census.isIntricate || !isCrossed) && !areParallel(tangents[0].normal, CREASE_COSINE))) {
    confirmFeet(centre);
    if (fitsCone(WIDEST_CONE)) {
      addFarSides();
    }
    isPlain = fitsCone(PLAIN_CONE);
  }
  var splits = !isPlain && !fitsCone(WIDEST_CONE);
  let axis = tangents[0].normal;
  var isCreased = !areParallel(axis, CREASE_COSINE) || highestStep() * cellScale > meshJob.tolerance;
  let strays = isNear && !isCreased && SAGITTA * footCurvature() * cellScale > f32(MENDABLE_EXCESS) * meshJob.tolerance;
  if (splits) {
    let thickness = sheetThickness();
    var inSheet = vec4f(0.0);
    if (thickness != 0.0) {
      inSheet = sampleInSheet(centre, thickness);
    }
    if (inSheet.w != 0.0) {
      leaf.sample = inSheet.xyz;
      leaf.thickness = abs(thickness);
      splits = thickness > 0.0 && census.isIntricate && !isWallWhole(tape, centre, thickness);
    }
    // The faces of a curved sheet may cross, if their chords stray by as much as it is thick.
    isCreased = isCreased || SAGITTA * footCurvature() > 0.1 * abs(thickness);
    // A knife edge is as sharp at any size, and a sheet that is still too thin could not be printed.
    splits = splits && (cellScale > meshJob.finest || !areParallel(axis, PARALLEL_COSINE));
  }
  var sampled = value;
  if (leaf.thickness != 0.0) {
    sampled = fieldValue(leaf.sample);
  } else if (!isPlain) {
    let sample = sampleAt(centre);
    leaf.sample = sample.position;
    sampled = sample.value;
  } else if (abs(value) < aboveRounding(TIE)) {
    let sample = perturbedSample(centre);
    leaf.sample = sample.position;
    sampled = sample.value;
  }
  let isRough = splits && !areParallel(axis, PARALLEL_COSINE);
  if (census.isIntricate && cellScale > 1.0 && !splits && !strays && leaf.thickness == 0.0) {
    splits = footCount == 0u || highestStep() > 0.1 || (!isCreased && !isFaceWhole(tape, centre));
  }
  splits = splits || strays || (isNear && census.shapes > 1u && hasSmallShape(tape, centre, axis));
  leaf.flags = select(0u, LEAF_INSIDE, sampled < 0.0) | select(0u, LEAF_NEAR, isNear) |
    select(0u, LEAF_SPLITS, splits && cellScale >= meshJob.finest) | select(0u, LEAF_CREASED, isCreased) |
    select(0u, LEAF_ROUGH, isRough) | select(0u, LEAF_ACUTE, !isPlain && leaf.thickness == 0.0);
  return leaf;
}

fn classifyLeaf(centre: vec3f, sibling: u32) -> Leaf {
  var leaf = Leaf(centre, 0.0, 0u);
  let beyond = largest(beyondBox(centre));
  if (beyond > 0.5) {
    return leaf;
  }
  if (cellScale > GENTLE_SIDE) {
    let state = classifyCube(centre - 0.499, 0.998, 0.002);
    let isMixed = state == BRICK_STATE_MIXED || (state == BRICK_STATE_INSIDE && beyond >= -0.5);
    leaf.flags = select(select(0u, LEAF_INSIDE, state == BRICK_STATE_INSIDE), LEAF_NEAR | LEAF_SPLITS, isMixed);
    return leaf;
  }
  var tape = cellAt(devicePoint(centre));
  // The tape must hold in the whole leaf, as the outer one does everywhere.
  if (cellScale >= 1.0 && tape != sdfGrid.outer) {
    tape = coarseCell(coarsePlace(centre)).word;
  }
  var value = select(1.0, -1.0, tape == CELL_SOLID);
  if (tape >= CELL_TAPE) {
    value = tapeDistance(tape, devicePoint(centre)) / cellSide();
  }
  if (value > 0.5 * ROOT_THREE || (value < -0.5 * ROOT_THREE && beyond < -0.5)) {
    leaf.flags = select(0u, LEAF_INSIDE, value < 0.0);
    return leaf;
  }
  return examineLeaf(centre, sibling, tape, max(value, beyond));
}

// Takes the centres of blocks of eight siblings, and gives what is found of each sibling.
@compute @workgroup_size(64)
fn classifyLeaves(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= meshJob.count) {
    return;
  }
  readScale(CUBE_WORDS * id.x + 3u);
  let middle = inputPoint(CUBE_WORDS * id.x);
  probedCorners = 0u;
  // A count that the compiler cannot know keeps it from unrolling the loop.
  for (var sibling = 0u; sibling < 8u * u32(cellScale > 0.0); sibling++) {
    let leaf = classifyLeaf(middle + vec3f(octant(sibling)) - 0.5, sibling);
    let at = LEAF_WORDS * (8u * id.x + sibling);
    storeVector(at, cellScale * leaf.sample);
    meshOutput[at + 3u] = bitcast<u32>(cellScale * leaf.thickness);
    meshOutput[at + 4u] = leaf.flags;
  }
}
