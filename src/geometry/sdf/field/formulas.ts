// Generates the WGSL that chooses a shape's or a modifier's formula by its index, from what each one declares.
import { type Source, substitute, type WgslModule } from '../../../device/program.ts';
import constants from '../../../math/constants.wgsl';
import ray from '../../../math/ray.wgsl';
import redistance from '../redistance/redistance.wgsl';
import core from '../shapes/core.wgsl';
import type { Shape } from '../shapes/shape.ts';
import { modifiers, shapes } from '../vocabulary.ts';
import { KIND, REDISTANCE_FORMULA } from './step.ts';
import step from './step.wgsl';
import type { Usage } from './step-writer.ts';

/** The shapes after these sit behind one call, which keeps the CPU device's loop over a tape small. */
const INLINED_SHAPES = 6;
/** A GPU clears its stacks for each point, so they are short. Few depths are offered, so that edits rarely compile. */
const STACK_DEPTHS = [2, 4, 8, 16, 32];

type Indexed<Definition> = readonly (readonly [index: number, definition: Definition])[];

function switchOn<Definition>(list: Indexed<Definition>, bodyOf: (one: Definition) => string, rest: string): string {
  const cases = list.map(([index, definition]) => `case ${index}u: { ${bodyOf(definition)} }\n`);
  return `switch (formula) {\n${cases.join('')}default: {}\n}\n${rest}`;
}

/** Returns one of two expressions. It has one exit, since each costs a GPU a flag and a branch. */
function either(condition: string, type: string, ifTrue: string, ifFalse: string): string {
  if (condition === 'true' || condition === 'false') return `return ${condition === 'true' ? ifTrue : ifFalse};`;
  return `var result = ${type}(); if (${condition}) { result = ${ifTrue}; } else { result = ${ifFalse}; } return result;`;
}

/** A shape with data is evaluated in its own units, and `size.x` is its scale. */
function sampleOf(shape: Shape, p = 'p'): string {
  const { type, data, gradient } = shape;
  if (!gradient) return `vec4f(0.0, 0.0, 0.0, ${distanceOf(shape, p)})`;
  if (!data) return `${type}Sample(${p}, size)`;
  return `(${type}Sample(${p} / size.x, stepData(step)) * vec4f(1.0, 1.0, 1.0, size.x))`;
}

function distanceOf(shape: Shape, p = 'p'): string {
  const { type, data, gradient } = shape;
  if (gradient === 'cheap') return `${sampleOf(shape, p)}.w`;
  return data ? `size.x * ${type}Distance(${p} / size.x, stepData(step))` : `${type}Distance(${p}, size)`;
}

const NO_REACH = 'if (SDF_SPARES_TANGENTS && reach.w == 0.0) { return vec2f(value); }';
/** No formula changes faster than its point moves. */
const LIPSCHITZ_BOUND = 'return value - vec2f(0.0, sign(reach.w) * length(reach.xyz));';

const NEEDS_ONLY_SIGN = 'sdfSteps[step].margin == 0.0';

/**
 * A ray stops where a bound has passed 0 by the field's rounding error, which after a long cast is deep in the solid. So
 * a cast's bound falls by this much more, and a short step crosses the surface.
 */
const CAST_SLACK = 'sign(value) * 1e-4 * length(p)';

const changedBy = (change: string): string =>
  `return value + vec2f(0.0, clamp(${change}, -length(reach.xyz), length(reach.xyz)));`;

/** A convex function stays above its tangents and below its chords. */
const isConvex = ({ convex, gradient }: Shape) => convex && gradient;

/** Returns the bound of a shape that is `value` at `p`, with that `sample`. */
function boundOf(shape: Shape, sample: string): string {
  if (isConvex(shape)) {
    return `if (reach.w > 0.0) { return value + vec2f(0.0, dot(${sample}.xyz, reach.xyz)); }
return vec2f(value, ${distanceOf(shape, '(p + reach.xyz)')});`;
  }
  if (!shape.bound) return '';
  const change = shape.data
    ? `size.x * ${shape.type}Change(p / size.x, reach / size.x, vec4f(${sample}.xyz, value / size.x), stepData(step))`
    : `${shape.type}Change(p, reach, ${sample}, size)`;
  if (shape.bound === 'sign') return `if (${NEEDS_ONLY_SIGN}) { ${changedBy(change)} } ${LIPSCHITZ_BOUND}`;
  if (!shape.cast) return changedBy(change);
  const share = `max(${shape.type}Cast(p / size.x, reach.xyz / size.x, stepData(step)), 1e-12)`;
  const cast = changedBy(`-(value + ${CAST_SLACK}) / ${share}`);
  return `if (${NEEDS_ONLY_SIGN} && value * reach.w > 0.0) { ${cast} } ${changedBy(change)}`;
}

const inlinedBoundOf = (shape: Shape): string =>
  `let value = ${distanceOf(shape)}; ${NO_REACH} ${boundOf(shape, sampleOf(shape)) || LIPSCHITZ_BOUND}`;

const returnSample = (shape: Shape): string => `return ${sampleOf(shape)};`;

const isAmong = (list: Indexed<Shape>): string =>
  list.map(([index]) => `(formula == ${index}u)`).join(' | ') || 'false';

/** `shapeGradient` takes a tape word's kind, and those from `WARPED` on are no shapes' indices. */
const withGradients = (list: Indexed<Shape>) => list.filter(([index, { gradient }]) => gradient && index < KIND.WARPED);

/** The formulas that a field uses, or all of them. */
function formulasOf(usage?: Usage): WgslModule {
  const used = [...shapes.entries()].filter(([index]) => usage?.shapes.has(index) ?? true);
  const withCore = used.filter(([, shape]) => shape.core);
  // The CPU is quicker with each shape's own formula.
  const shared = usage && withCore.length > 1 ? withCore : [];
  const own = used.filter((entry) => !shared.includes(entry));
  const inlined = own.filter(([index, { gradient }]) => index < INLINED_SHAPES || gradient === 'costly');
  const called = own.filter((entry) => !inlined.includes(entry));
  const withSpan = used.filter(([, shape]) => shape.span);
  const [offsets, warps] = ['offset', 'warp'].map((kind) =>
    [...modifiers.entries()].filter(([index, one]) => one.kind === kind && (usage?.formulas.has(index) ?? true)),
  );
  const redistances = usage?.formulas.has(REDISTANCE_FORMULA) ?? true;
  const ifRedistancing = (code: string) => (redistances ? `if (formula == ${REDISTANCE_FORMULA}u) { ${code} }` : '');
  return {
    imports: [
      redistances ? redistance : [],
      constants,
      ray,
      step,
      core,
      [...own, ...offsets, ...warps].map(([, one]) => ('source' in one ? one.source : [])),
    ],
    code: `fn shapeSample(formula: u32, p: vec3f, size: vec4f, step: u32) -> vec4f {
${switchOn(called, returnSample, 'return vec4f(FAR);')}
}
fn calledBound(formula: u32, p: vec3f, reach: vec4f, size: vec4f, step: u32) -> vec2f {
let sample = shapeSample(formula, p, size, step);
let value = sample.w;
${NO_REACH}
${switchOn(called, (shape) => boundOf(shape, 'sample'), LIPSCHITZ_BOUND)}
}
fn ownBound(formula: u32, p: vec3f, reach: vec4f, size: vec4f, step: u32) -> vec2f {
${switchOn(inlined, inlinedBoundOf, 'return calledBound(formula, p, reach, size, step);')}
}
fn ownGradient(formula: u32, p: vec3f, size: vec4f, step: u32) -> vec4f {
${switchOn(withGradients(inlined), returnSample, `if (${isAmong(withGradients(called))}) { return shapeSample(formula, p, size, step); }`)}
return vec4f(FAR);
}
fn coreOf(formula: u32, size: vec4f) -> Core {
var core = ${shared[0]?.[1].core ?? 'Core()'};
${shared.map(([index, shape]) => `if (formula == ${index}u) { core = ${shape.core}; }`).join('\n')}
return core;
}
fn shapeBound(formula: u32, p: vec3f, reach: vec4f, size: vec4f, step: u32) -> vec2f {
${either(own.length > 0 ? isAmong(shared) : 'true', 'vec2f', 'coreBound(p, reach, coreOf(formula, size))', 'ownBound(formula, p, reach, size, step)')}
}
fn shapeGradient(formula: u32, p: vec3f, size: vec4f, step: u32) -> vec4f {
${either(isAmong(shared), 'vec4f', 'coreSample(p, coreOf(formula, size))', 'ownGradient(formula, p, size, step)')}
}
const SHAPES_HAVE_SPANS: bool = ${withSpan.length > 0};
fn shapeSpan(formula: u32, ray: Ray, growth: f32, data: u32) -> vec2f {
${switchOn(withSpan, ({ type }) => `return ${type}Span(ray, growth, data);`, 'return vec2f(FAR, -FAR);')}
}
fn applyOffset(formula: u32, inner: vec2f, p: vec3f, reach: vec4f, numbers: vec4f, step: u32) -> vec2f {
${ifRedistancing('return redistanceBound(inner, p, reach.w, numbers, stepData(step));')}
${switchOn(offsets, ({ type }) => `return ${type}Offset(inner, p, reach, numbers, sdfSteps[step].margin);`, 'return inner;')}
}
fn offsetGradient(formula: u32, inner: vec4f, p: vec3f, axes: mat3x3f, step: u32) -> vec4f {
${ifRedistancing('return redistanceSample(inner, p, axes, sdfSteps[step].size, stepData(step));')}
return vec4f(FAR);
}
fn applyWarp(formula: u32, p: vec3f, numbers: vec4f) -> vec3f {
${switchOn(warps, (warp) => `return ${warp.type}Warp(p, ${'data' in warp ? 'sdfGrid.data + u32(numbers.x)' : 'numbers'});`, 'return p;')}
}
fn warpTangent(formula: u32, p: vec3f, along: vec3f, numbers: vec4f) -> vec4f {
${switchOn(warps, (warp) => `return ${'data' in warp ? 'vec4f(along, FAR)' : `${warp.type}Tangent(p, along, numbers)`};`, 'return vec4f(along, 0.0);')}
}`,
  };
}

const everyFormula = formulasOf();

export const shapeBound: WgslModule = everyFormula;
export const shapeGradient: WgslModule = everyFormula;
export const shapeSpan: WgslModule = everyFormula;
export const SHAPES_HAVE_SPANS: WgslModule = everyFormula;
export const applyOffset: WgslModule = everyFormula;
export const offsetGradient: WgslModule = everyFormula;
export const applyWarp: WgslModule = everyFormula;
export const warpTangent: WgslModule = everyFormula;

/** A program's source without the formulas that a field does not use. */
export const withFormulasOf = (source: Source, usage: Usage): Source =>
  substitute(source, everyFormula, formulasOf(usage));

/** Lets GPU kernels leave out the rest of what a field does not use. */
export const formulaConstants = (usage: Usage): Record<string, number | boolean> => ({
  SDF_SPARES_TANGENTS: false,
  SDF_HAS_SPHERES: usage.shapes.has(0),
  SDF_HAS_SHAPES: usage.shapes.size > 0,
  SDF_HAS_MODIFIERS: usage.modifiers,
  SDF_HAS_RARE_JOINS: usage.rareJoins,
  SDF_STACK: STACK_DEPTHS.find((depth) => depth >= usage.stack) as number,
});
