import { type ScalarKind, scalarType } from 'wesl/core';
import { fail } from './errors.ts';
import { literal, type Value } from './value.ts';

const HEXADECIMAL = /^0x([\da-f]*)(\.[\da-f]*)?(?:p([+-]?\d+))?([iufh])?$/i;
const SUFFIXES: Record<string, ScalarKind> = { i: 'i32', u: 'u32', f: 'f32' };

export function parseLiteral(text: string): Value {
  const [value, hasPoint, suffix] = split(text);
  if (suffix === 'h') fail('The CPU device does not support f16.');
  const kind =
    typeof value === 'boolean' ? 'bool' : (SUFFIXES[suffix] ?? (hasPoint ? 'abstract-float' : 'abstract-int'));
  return { type: scalarType(kind), parts: [literal(kind, Number(value))] };
}

function split(text: string): [value: number | boolean, hasPoint: boolean, suffix: string] {
  if (text === 'true' || text === 'false') return [text === 'true', false, ''];
  const hexadecimal = HEXADECIMAL.exec(text);
  if (!hexadecimal) return [Number.parseFloat(text), /[.e]/i.test(text), text.slice(-1)];
  const [, whole, fraction, exponent, suffix] = hexadecimal;
  const digits = fraction?.slice(1) ?? '';
  const value = Number.parseInt(whole + digits, 16) * 2 ** (Number(exponent ?? 0) - 4 * digits.length);
  return [value, Boolean(fraction ?? exponent), suffix];
}
