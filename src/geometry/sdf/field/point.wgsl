// Runs a tape once for all that shading needs: distance, gradient and material.
import package::geometry::sdf::shapes::custom::{CUSTOM_PAINTS, customMaterial};
import package::geometry::sdf::shapes::smooth_world::{SDF_HAS_SMOOTH, smoothPaint};
import package::geometry::sdf::vocabulary::{CUSTOM_SHAPE, MESH_SHAPE, SMOOTH_SHAPE};
import package::material::material::{Material, materialAt, mixMaterials};
import package::math::constants::FAR;
import super::formulas::{offsetGradient, shapeGradient};
import super::join::{joinDistance, joinShares, joinSigns};
import super::step::{
  JOIN, KIND, NAMED_MATERIAL, WORD, isOriented, joinOf, kindOf, sdfGrid, sdfSteps, stepAxes, stepData, stepOf,
};
import super::step_bound::{stepDistance, warpedSegment};
import super::tape::{SDF_STACK, firstWord, wordAt};

const CHEAP_STACK: u32 = 8;

struct FieldPoint {
  // Not normalised: blends and scales shorten it.
  gradient: vec3f,
  distance: f32,
  material: Material,
  // How much of the material a cutter named.
  named: f32,
  // The step that gives most of the material.
  step: u32,
  // On a smooth world, one more than the offset of that material in the field's data. Otherwise 0.
  painted: u32,
  // Where a cutter gives the material, one more than the step that gave it before. Otherwise 0.
  uncut: u32,
}

// The offset in the field's data of the material that a point has most of.
fn storedMaterialOf(point: FieldPoint) -> u32 {
  return select(sdfSteps[point.step].material % NAMED_MATERIAL, point.painted - 1u, SDF_HAS_SMOOTH && point.painted != 0u);
}

// Where to evaluate. `spacing` is the step of finite differences, for formulas that have no gradient.
struct FieldProbe {
  position: vec3f,
  spacing: f32,
  withMaterial: bool,
  // Evens out a sampled shape's gradient, to hide its grid. Contacts and meshes need the one that its values have.
  isShaded: bool,
}

fn emptyPoint() -> FieldPoint {
  var empty: FieldPoint;
  empty.distance = FAR;
  return empty;
}

// The gradient (xyz) and the value (w) of a step, after those of the accumulator.
fn stepGradient(word: u32, sum: vec4f, probe: FieldProbe) -> vec4f {
  let step = stepOf(word);
  var local = probe.position - sdfSteps[step].position;
  if (isOriented(word)) {
    local = local * stepAxes(step);
  }
  let isUnshaded = !probe.isShaded && (kindOf(word) == MESH_SHAPE || (SDF_HAS_SMOOTH && kindOf(word) == SMOOTH_SHAPE));
  let exact = shapeGradient(select(kindOf(word), KIND_WARPED, isUnshaded), local, sdfSteps[step].size, step);
  if (exact.w < FAR) {
    if (!isOriented(word)) {
      return exact;
    }
    return vec4f(stepAxes(step) * exact.xyz, exact.w);
  }
  if (kindOf(word) == KIND_OFFSET && sdfSteps[step].warps == 0u) {
    var axes = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    if (isOriented(word)) {
      axes = stepAxes(step);
    }
    let moved = offsetGradient(sdfSteps[step].formula, sum, local, axes, step);
    if (moved.w < FAR) {
      return moved;
    }
  }
  // Four corners of a tetrahedron: close enough together to follow a small shape that is far away, and far enough apart
  // that rounding in a large one does not show.
  let fitted = clamp(2e-3 * sdfSteps[step].extent, probe.spacing / 16.0, probe.spacing);
  let spacing = max(select(fitted, probe.spacing, kindOf(word) == KIND_OFFSET), 1e-4 * length(select(local, vec3f(0.0), kindOf(word) >= KIND_WARPED)));
  var total = vec4f(0.0);
  // A count that the compiler cannot know keeps it from unrolling the loop, with every formula in each copy.
  for (var corner = 0u; corner < 4u * u32(spacing > 0.0); corner++) {
    let away = select(vec3f(-1.0), vec3f(1.0), (vec3u(corner) == vec3u(1u, 2u, 3u)) | vec3<bool>(corner == 0u));
    let moved = sum.w + spacing * dot(sum.xyz, away);
    let value = stepDistance(word, moved, probe.position + spacing * away);
    // A shape that loses its join all round the point needs no gradient.
    let lead = dot(joinSigns(joinOf(word)), vec2f(-sum.w, value)) - abs(sdfSteps[step].blend);
    if (lead > 4.0 * spacing && joinOf(word) <= JOIN_INTERSECT && kindOf(word) != KIND_OFFSET) {
      return vec4f(0.0, 0.0, 0.0, value);
    }
    total += vec4f(away / spacing, 1.0) * value;
  }
  return 0.25 * total;
}

fn isCut(word: u32) -> bool {
  let join = joinOf(word);
  return join == JOIN_SUBTRACT || join == JOIN_INTERSECT || join == JOIN_GROOVE;
}

fn stepPoint(word: u32, sum: FieldPoint, probe: FieldProbe) -> FieldPoint {
  let value = stepGradient(word, vec4f(sum.gradient, sum.distance), probe);
  let isOffset = kindOf(word) == KIND_OFFSET;
  return FieldPoint(value.xyz, value.w, sum.material, sum.named, select(stepOf(word), sum.step, isOffset), select(0u, sum.painted, isOffset), select(0u, sum.uncut, isOffset));
}

// A point in the units of a shape that has data.
fn inShape(word: u32, position: vec3f) -> vec3f {
  let step = stepOf(word);
  var local = warpedSegment(step, position, vec4f(0.0)).p - sdfSteps[step].position;
  if (isOriented(word)) {
    local = local * stepAxes(step);
  }
  return local / sdfSteps[step].size.x;
}

// Joins a shape, whose material is still to be found, or a group.
fn joinPoints(word: u32, sum: FieldPoint, operand: FieldPoint, probe: FieldProbe) -> FieldPoint {
  var next = operand;
  let shares = joinShares(word, sum.distance, next.distance);
  // A plain cutter shows the solid's own material, and not that of an earlier cutter nearby.
  let isPlain = select(sdfSteps[next.step].material < NAMED_MATERIAL, next.named == 0.0, kindOf(word) == KIND_CLOSE);
  let uncovers = sum.uncut != 0u && isCut(word) && isPlain;
  next.step = select(next.step, sum.uncut - 1u, uncovers);
  // Most steps of a tape are too far away to show, and a pattern is costly.
  if (probe.withMaterial && shares.z != 0.0 && (kindOf(word) != KIND_CLOSE || uncovers)) {
    let material = sdfSteps[next.step].material;
    next.material = materialAt(sdfGrid.data + material % NAMED_MATERIAL, sdfGrid.origin + probe.position);
    next.named = f32(material / NAMED_MATERIAL);
    if (CUSTOM_PAINTS && kindOf(word) <= KIND_WARPED && sdfSteps[stepOf(word)].formula == CUSTOM_SHAPE) {
      let painted = customMaterial(inShape(word, probe.position), stepData(stepOf(word)), next.material);
      next.named = max(next.named, f32(any(painted.color != next.material.color)));
      next.material = painted;
    }
  }
  if (SDF_HAS_SMOOTH && probe.withMaterial && shares.z != 0.0 && kindOf(word) <= KIND_WARPED && sdfSteps[stepOf(word)].formula == SMOOTH_SHAPE) {
    let paint = smoothPaint(inShape(word, probe.position), stepData(stepOf(word)), sdfGrid.data, sdfGrid.origin + probe.position);
    next.material = paint.material;
    next.painted = paint.stored + 1u;
  }
  let share = select(shares.z, shares.z * next.named, isCut(word) && !uncovers);
  let uncut = select(next.uncut, select(select(sum.uncut, sum.step + 1u, sum.uncut == 0u), 0u, uncovers), isCut(word));
  return FieldPoint(
    shares.x * sum.gradient + shares.y * next.gradient,
    joinDistance(word, sum.distance, next.distance),
    mixMaterials(sum.material, next.material, share),
    mix(sum.named, next.named, share),
    select(sum.step, next.step, share > 0.5),
    select(sum.painted, next.painted, SDF_HAS_SMOOTH && share > 0.5),
    select(sum.uncut, uncut, share > 0.5),
  );
}

// The rest of a tape, which may have groups.
fn nestedPoint(tape: u32, first: u32, start: FieldPoint, probe: FieldProbe) -> FieldPoint {
  var aside: array<FieldPoint, SDF_STACK>;
  var depth = 0u;
  var sum = start;
  var word = firstWord(tape);
  for (var index = first; ; index++) {
    if (index > 0u) {
      word = wordAt(tape, index);
    }
    let kind = kindOf(word);
    var before = sum;
    if (kind <= KIND_OFFSET) {
      sum = stepPoint(word, sum, probe);
    } else if (kind == KIND_OPEN) {
      aside[depth] = sum;
      depth++;
      sum = emptyPoint();
    } else if (kind == KIND_CLOSE) {
      depth--;
      before = aside[depth];
    } else {
      sum.distance = -FAR;
    }
    if (kind < KIND_OFFSET || kind == KIND_CLOSE) {
      sum = joinPoints(word, before, sum, probe);
    }
    if (word >= WORD_LAST) {
      break;
    }
  }
  return sum;
}

fn tapePoint(tape: u32, probe: FieldProbe) -> FieldPoint {
  var sum = emptyPoint();
  var word = firstWord(tape);
  var index = 0u;
  // Only tapes with groups pay to clear a deep stack. A shallow one is not worth a second copy of every formula.
  while (SDF_STACK > CHEAP_STACK && kindOf(word) < KIND_OFFSET) {
    sum = joinPoints(word, sum, stepPoint(word, sum, probe), probe);
    if (word >= WORD_LAST) {
      return sum;
    }
    index++;
    word = wordAt(tape, index);
  }
  return nestedPoint(tape, index, sum, probe);
}
