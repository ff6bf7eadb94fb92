// Generates the WGSL that chooses a shape's or a modifier's formula by its index.
import type { Source } from '../device/program.ts';
import type { Usage } from './field/step-writer.ts';
import type { Shape } from './shape.ts';
import { modifiers, shapes } from './vocabulary.ts';

const textOf = (source: Source): string => (typeof source === 'string' ? source : source.map(textOf).join('\n'));

const switchOn = (cases: readonly (string | false | undefined)[], fallback: string): string =>
  `switch (formula) {\n${cases.map((body, index) => (body ? `case ${index}u: { ${body} }\n` : '')).join('')}default: {}\n}\nreturn ${fallback};`;

/** A shape with data is evaluated in its own units, and `size.x` is its scale. */
const distanceCall = ({ type, data }: Shape): string =>
  data ? `size.x * ${type}Distance(p / size.x, stepData(step))` : `${type}Distance(p, size)`;

const hasGradient = ({ type, source }: Shape): boolean => textOf(source).includes(`fn ${type}Gradient(`);
const gradientCall = ({ type, data }: Shape): string =>
  `${type}Gradient(${data ? 'p / size.x, stepData(step)' : 'p, size'})`;

/** A convex function stays above its tangents, and any other falls no faster than the point moves. */
function boundBody(shape: Shape): string {
  const tangent = `if (!SDF_SPARES_TANGENTS || reach.w > 0.0) { return value + vec2f(0.0, dot(${gradientCall(shape)}, reach.xyz)); }`;
  const hasTangent = shape.convex && hasGradient(shape);
  return `let value = ${distanceCall(shape)}; ${hasTangent ? tangent : ''} return value - vec2f(0.0, reach.w);`;
}

const gradientBody = (shape: Shape): string | false =>
  hasGradient(shape) && `return vec4f(${gradientCall(shape)}, ${distanceCall(shape)});`;

const shapeCases = (bodyOf: (shape: Shape) => string | false): (string | false)[] =>
  shapes.map(bodyOf).map((body, index) => body && `if (SDF_SHAPE_${index}) { ${body} }`);

export const formulaSource = (): Source => [
  shapes.map(({ source }) => source),
  modifiers.map((modifier) => (modifier.kind === 'copies' ? [] : modifier.source)),
  `${shapes.map((_, index) => `const SDF_SHAPE_${index}: bool = true;`).join('\n')}
fn shapeBound(formula: u32, p: vec3f, reach: vec4f, size: vec4f, step: u32) -> vec2f {
${switchOn(shapeCases(boundBody), 'vec2f(FAR)')}
}
fn shapeGradient(formula: u32, p: vec3f, size: vec4f, step: u32) -> vec4f {
${switchOn(shapeCases(gradientBody), 'vec4f(FAR)')}
}
fn applyOffset(formula: u32, distance: f32, p: vec3f, numbers: vec4f) -> f32 {
${switchOn(
  modifiers.map(({ kind, type }) => kind === 'offset' && `return ${type}Offset(distance, p, numbers);`),
  'distance',
)}
}
fn applyWarp(formula: u32, p: vec3f, numbers: vec4f) -> vec3f {
${switchOn(
  modifiers.map(({ kind, type }) => kind === 'warp' && `return ${type}Warp(p, numbers);`),
  'p',
)}
}`,
];

/** A stack this deep fits in registers, and all but the most nested scenes fit in it. */
const SHALLOW_STACK = 4;

/** Lets GPU kernels leave out what a field does not use. */
export const formulaConstants = (usage: Usage): Record<string, number | boolean> => ({
  ...Object.fromEntries(shapes.map((_, index) => [`SDF_SHAPE_${index}`, usage.shapes.has(index)])),
  SDF_SPARES_TANGENTS: false,
  SDF_HAS_SHAPES: usage.shapes.size > 0,
  SDF_HAS_MODIFIERS: usage.modifiers,
  SDF_HAS_RARE_JOINS: usage.rareJoins,
  ...(usage.stack <= SHALLOW_STACK && { SDF_STACK: SHALLOW_STACK }),
});
