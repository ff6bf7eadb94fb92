import {
  abstractFloat,
  abstractInt,
  arrayType,
  isAbstract,
  matType,
  type ScalarKind,
  type ScalarType,
  type Type,
  typeToString,
  vecType,
} from 'wesl/core';
import type { Builder } from '../ir/builder.ts';
import { constant, type Node } from '../ir/node.ts';
import { fail } from './errors.ts';
import { childrenOf, isFloat, layoutOf, nodeTypeOf } from './layout.ts';
import {
  commonTypeOf,
  componentwise,
  concrete,
  convert,
  convertElements,
  elementOf,
  literal,
  type Value,
  withElement,
  zeroOf,
} from './value.ts';

type Size = 2 | 3 | 4;

/** The type of `vec3(...)`, `mat2x2(...)` or `array(...)`, or undefined for any other name. */
export function inferredType(name: string, args: readonly Value[]): Type | undefined {
  if (name === 'array' && args.length > 0) return arrayType(commonTypeOf(args.map(({ type }) => type)), args.length);
  const match = /^(?:vec([234])|mat([234])x([234]))$/.exec(name);
  if (!match) return undefined;
  const [size, cols, rows] = match.slice(1).map(Number) as Size[];
  const types = args.map(({ type }) => elementOf(type));
  if (size) return vecType(size, elementOf(commonTypeOf(types.length > 0 ? types : [abstractInt])));
  return matType(cols, rows, elementOf(commonTypeOf([abstractFloat, ...types])));
}

/** `type(...args)`. */
export function construct(code: Builder, type: Type, args: readonly Value[]): Value {
  if (args.length === 0) return zeroOf(type);
  const mismatch = (): never =>
    fail(`${typeToString(type)} cannot be made from (${args.map((arg) => typeToString(arg.type)).join(', ')}).`);
  if (type.kind === 'array' || type.kind === 'struct') {
    if (layoutOf(type).childCount !== args.length) mismatch();
    return { type, parts: childrenOf(type).flatMap((child, index) => convert(args[index], child.type).parts) };
  }
  const elem = elementOf(type);
  const { partCount } = layoutOf(type);
  if (args.length === 1 && typeToString(withElement(args[0].type, elem)) === typeToString(type)) {
    const from = elementOf(args[0].type).scalar;
    return { type, parts: componentwise(args, (part) => cast(code, part, from, elem)) };
  }
  const parts = args.flatMap((arg) => convertElements(arg, elem).parts);
  if (type.kind === 'vector' && parts.length === 1) return { type, parts: new Array(partCount).fill(parts[0]) };
  if (parts.length !== partCount || args.some((arg) => arg.type.kind === 'matrix')) mismatch();
  return { type, parts };
}

function cast(code: Builder, part: Node, from: ScalarKind, elem: ScalarType): Node {
  const to = elem.scalar;
  if (from === to) return part;
  if (from.startsWith('abstract')) {
    if (to === 'bool') return literal(to, Number(part.value !== 0));
    if (isFloat(to) || !isFloat(from)) return literal(to, part.value);
    const [low, high] = to === 'u32' ? [0, 2 ** 32 - 1] : [-(2 ** 31), 2 ** 31 - 1];
    return literal(to, Math.trunc(Math.min(Math.max(part.value, low), high)));
  }
  if (to === 'bool') return code.op(from === 'f32' ? 'f32.ne' : 'i32.ne', part, constant(part.type, 0));
  if (to === 'f32') return code.op(from === 'u32' ? 'f32.convert_i32_u' : 'f32.convert_i32_s', part);
  if (from === 'f32') return code.op(to === 'u32' ? 'i32.trunc_sat_f32_u' : 'i32.trunc_sat_f32_s', part);
  return part;
}

export function bitcast(code: Builder, type: Type, value: Value): Value {
  const elem = elementOf(type);
  // An abstract integer may be too large for i32, and has the same bits as a u32.
  const source = elementOf(value.type).scalar === 'abstract-int' ? value : concrete(value);
  const hasBits = (side: Type): boolean => side.kind !== 'matrix' && elementOf(side).scalar !== 'bool';
  if (!hasBits(type) || !hasBits(source.type) || layoutOf(type).partCount !== source.parts.length) {
    fail(`There is no bitcast from ${typeToString(source.type)} to ${typeToString(type)}.`);
  }
  const parts = componentwise([source], (part) => {
    const bits = isAbstract(source.type) ? literal(part.value < 0 ? 'i32' : 'u32', part.value) : part;
    if (bits.type === nodeTypeOf(elem.scalar)) return bits;
    return code.op(bits.type === 'f32' ? 'i32.reinterpret_f32' : 'f32.reinterpret_i32', bits);
  });
  return { type, parts };
}
