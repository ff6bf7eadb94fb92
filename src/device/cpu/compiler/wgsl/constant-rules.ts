// Operands that WGSL allows at run time and refuses as constants. Refusing them here too gives a custom shape the same
// verdict, with the user's line, on both devices.

import { isPlace } from './access.ts';
import { fail } from './errors.ts';
import { isFloat } from './layout.ts';
import { binary, type Operator } from './operators.ts';
import type { Place } from './place.ts';
import type { Scope } from './scope.ts';
import { concrete, elementOf, type Value } from './value.ts';

function checkConstantOperand(operator: string, left: Value, { parts }: Value): void {
  const { scalar } = elementOf(left.type);
  if ('/%'.includes(operator) && !isFloat(scalar) && parts.some(({ type, value }) => type === 'i32' && value === 0)) {
    fail('This divides by zero.');
  }
  if (/<<|>>/.test(operator) && scalar !== 'abstract-int' && parts.some(({ value }) => value >>> 0 > 31)) {
    fail('A shift must be by less than 32.');
  }
}

export function checkConstantIndex({ parts: [{ value }] }: Value, count: number): void {
  if (value < 0 || value >= count) fail(`The index ${value} is out of range.`);
}

/** `args` holds undefined for each argument that is not a constant. */
export function checkConstantArguments(name: string, args: readonly (Value | undefined)[]): void {
  const anyPair = (first: number, test: (a: number, b: number) => boolean): boolean => {
    const [a, b] = args.slice(first);
    const numbers = (value: Value): number[] =>
      value.parts.map((part) => (elementOf(value.type).scalar === 'u32' ? part.value >>> 0 : part.value));
    return Boolean(a && b && numbers(a).some((number, index) => test(number, numbers(b)[index])));
  };
  if (name === 'clamp' && anyPair(1, (low, high) => low > high)) fail('The lower limit is above the upper one.');
  if (name === 'smoothstep' && anyPair(0, (low, high) => low === high)) fail('The two edges are equal.');
  if (/^(extract|insert)Bits$/.test(name) && anyPair(args.length - 2, (offset, count) => offset + count > 32)) {
    fail('The bits do not fit in 32.');
  }
}

function checkConstantResult({ parts }: Value): void {
  if (parts.some(({ op, value }) => op !== 'const' || !Number.isFinite(value))) {
    fail('This constant is infinite or not a number.');
  }
}

/** Marks a result as a constant if all that it was made from are. */
export function madeFrom<Result extends Value | Place>(result: Result, ...sources: (Value | Place)[]): Result {
  if (isPlace(result)) return result;
  const isConst = sources.every((source) => 'isConst' in source && source.isConst);
  if (isConst) checkConstantResult(result);
  return { ...result, isConst };
}

/** A binary operator, with the rules for constant operands. */
export function operate(scope: Scope, operator: Operator, left: Value, right: Value): Value {
  if (right.isConst) checkConstantOperand(operator, left, right);
  const shiftsAtRunTime = (operator === '<<' || operator === '>>') && !right.isConst;
  return madeFrom(binary(scope.code, operator, shiftsAtRunTime ? concrete(left) : left, right), left, right);
}
