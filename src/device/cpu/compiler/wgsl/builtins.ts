// WGSL's built-in functions: those that are an instruction or work on any size of vector. The rest are in library.wgsl.
import { builtinFnType, concretize, elemScalar, isAbstract, type ScalarKind, type Type, typeToString } from 'wesl/core';
import type { Builder } from '../ir/builder.ts';
import { lanewise, reduceBools } from '../ir/lanewise.ts';
import type { Node } from '../ir/node.ts';
import type { Operation } from '../ir/operations.ts';
import { fail } from './errors.ts';
import { binary, childValues, dot } from './operators.ts';
import {
  childOf,
  concrete,
  convertElements,
  elementOf,
  isConstantValue,
  literal,
  type Value,
  vectorOf,
} from './value.ts';

/** A function of library.wgsl. */
export interface LibraryFunction {
  readonly parameters: readonly Type[];
  call(args: readonly Value[]): Value;
}

export type Library = (name: string) => LibraryFunction | undefined;

interface Call {
  readonly code: Builder;
  readonly kind: ScalarKind;
  builtin(name: string, ...args: Value[]): Value;
}

type Intrinsic = (call: Call, ...args: Value[]) => readonly Node[];

const instruction =
  (op: Operation): Intrinsic =>
  ({ code, kind }, ...args) =>
    lanewise(
      code,
      op,
      args.map(({ parts }) => parts),
      kind === 'bool',
    );

/** Against a NaN the instructions give their first operand, so the limit goes there: max(NaN, 0) is 0, as on a GPU. */
const extreme =
  (name: 'min' | 'max'): Intrinsic =>
  (call, a, b) => {
    const op =
      call.kind === 'f32' ? (`f32.${name}` as const) : (`i32.${name}_${call.kind === 'u32' ? 'u' : 's'}` as const);
    return instruction(op)(call, ...(isConstantValue(a) ? [a, b] : [b, a]));
  };

const number = (like: Value, value: number): Value => {
  const type = elementOf(like.type);
  return { type, parts: [literal(type.scalar, value)] };
};

const spread = (like: Value, scalar: Value): Value => ({
  type: like.type,
  parts: like.parts.map(() => scalar.parts[0]),
});

const INTRINSICS = new Map<string, Intrinsic>(
  Object.entries({
    ceil: instruction('f32.ceil'),
    floor: instruction('f32.floor'),
    round: instruction('f32.nearest'),
    trunc: instruction('f32.trunc'),
    sqrt: instruction('f32.sqrt'),
    countOneBits: instruction('i32.popcnt'),
    countLeadingZeros: instruction('i32.clz'),
    countTrailingZeros: instruction('i32.ctz'),
    min: extreme('min'),
    max: extreme('max'),
    all: ({ code }, { parts }) => [reduceBools(code, 'i32.and', parts)],
    any: ({ code }, { parts }) => [reduceBools(code, 'i32.or', parts)],
    select: (call, otherwise, chosen, condition) => instruction('select')(call, chosen, otherwise, condition),
    abs(call, x) {
      if (call.kind === 'f32') return instruction('f32.abs')(call, x);
      return call.kind === 'u32' ? x.parts : call.builtin('max', x, binary(call.code, '-', number(x, 0), x)).parts;
    },
    clamp: ({ builtin }, x, low, high) => builtin('min', builtin('max', x, low), high).parts,
    saturate: ({ builtin }, x) => builtin('clamp', x, spread(x, number(x, 0)), spread(x, number(x, 1))).parts,
    fract: ({ code, builtin }, x) => binary(code, '-', x, builtin('floor', x)).parts,
    fma: ({ code }, a, b, c) => binary(code, '+', binary(code, '*', a, b), c).parts,
    mix: ({ code }, a, b, t) =>
      binary(code, '+', binary(code, '*', a, binary(code, '-', number(t, 1), t)), binary(code, '*', b, t)).parts,
    dot: ({ code }, a, b) => dot(code, a, b).parts,
    length: ({ code, builtin }, v) =>
      (v.type.kind === 'scalar' ? builtin('abs', v) : builtin('sqrt', dot(code, v, v))).parts,
    distance: ({ code, builtin }, a, b) => builtin('length', binary(code, '-', a, b)).parts,
    normalize: ({ code, builtin }, v) => binary(code, '/', v, builtin('length', v)).parts,
    reflect: ({ code }, v, normal) =>
      binary(code, '-', v, binary(code, '*', normal, binary(code, '*', dot(code, normal, v), number(v, 2)))).parts,
    faceForward: ({ code, builtin }, v, a, b) =>
      builtin('select', binary(code, '*', v, number(v, -1)), v, binary(code, '<', dot(code, a, b), number(v, 0))).parts,
    transpose(_, { type, parts }) {
      const { cols, rows } = type.kind === 'matrix' ? type : fail('transpose needs a matrix.');
      return parts.map((_, index) => parts[(index % cols) * rows + Math.floor(index / cols)]);
    },
    determinant: ({ code }, matrix) => {
      const { type } = matrix;
      if (type.kind !== 'matrix' || type.cols !== type.rows) return fail('determinant needs a square matrix.');
      return determinant(code, childValues(matrix, type.cols)).parts;
    },
  } satisfies Record<string, Intrinsic>),
);

function determinant(code: Builder, [first, ...rest]: Value[]): Value {
  if (rest.length === 0) return first;
  const minor = (row: number): Value[] =>
    rest.map(({ type, parts }) => vectorOf(elementOf(type), parts.toSpliced(row, 1)));
  return first.parts
    .map((_, row) => binary(code, '*', childOf(first, row), determinant(code, minor(row))))
    .reduceRight((later, term) => binary(code, '-', term, later));
}

export function callBuiltin(code: Builder, library: Library, name: string, args: readonly Value[]): Value {
  const types = args.map(({ type }) => type);
  const declared = name.startsWith('texture') || args.length > 4 ? undefined : builtinFnType(name, types);
  const mismatch = (): never => fail(`There is no function ${name}(${types.map(typeToString).join(', ')}).`);
  if (!declared || declared.kind === 'unknown') return mismatch();
  const result = concretize(declared);
  const elem = elemScalar(result) ?? elementOf(concretize(types[0] ?? mismatch()));
  const intrinsic = INTRINSICS.get(name);
  let parts: readonly Node[];
  if (intrinsic) {
    if (/^(transpose|determinant)$/.test(name) && args.length !== 1) mismatch();
    const builtin: Call['builtin'] = (other, ...values) => callBuiltin(code, library, other, values);
    const converted = args.map((arg) => (isAbstract(arg.type) ? convertElements(arg, elem) : arg));
    parts = intrinsic({ code, kind: elem.scalar, builtin }, ...converted);
  } else {
    const found = library(`${name}_${elem.scalar}`) ?? fail(`The CPU device does not support ${name}.`);
    if (found.parameters.length !== args.length) mismatch();
    parts = callLibrary(found, args);
  }
  const value = { type: declared, parts };
  if (isConstantValue(value) && declared.kind !== 'struct') return value;
  return {
    type:
      declared.kind === 'struct'
        ? builtinFnType(
            name,
            args.map((arg) => concrete(arg).type),
          )
        : result,
    parts,
  };
}

/** A function of scalars is applied to each component, and one of a vec4f takes shorter vectors padded with zeros. */
function callLibrary({ parameters, call }: LibraryFunction, args: readonly Value[]): readonly Node[] {
  const converted = args.map((arg, index) => convertElements(arg, elementOf(parameters[index])));
  if (parameters.every(({ kind }) => kind === 'scalar')) {
    const length = Math.max(...converted.map(({ parts }) => parts.length));
    const component = (index: number): Value[] =>
      converted.map((arg) => (arg.type.kind === 'scalar' ? arg : childOf(arg, index)));
    const results = Array.from({ length }, (_, index) => call(component(index)).parts);
    // The members of frexp's and modf's results are vectors when the argument is.
    return results[0].flatMap((_, member) => results.map((parts) => parts[member]));
  }
  const padded = converted.map((arg, index) => {
    const type = parameters[index];
    if (type.kind !== 'vector') return arg;
    return { type, parts: Array.from({ length: type.size }, (_, part) => arg.parts[part] ?? number(arg, 0).parts[0]) };
  });
  return call(padded).parts.slice(0, args[0].parts.length);
}
