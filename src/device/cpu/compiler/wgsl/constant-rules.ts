// Operands that WGSL allows at run time and refuses as constants. Refusing them here too gives a custom shape the same
// verdict, with the user's line, on both devices.
import { fail } from './errors.ts';
import { isFloat } from './layout.ts';
import { elementOf, type Value } from './value.ts';

export function checkConstantOperand(operator: string, left: Value, { parts }: Value): void {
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

export function checkConstantResult({ parts }: Value): void {
  if (parts.some(({ op, value }) => op !== 'const' || !Number.isFinite(value))) {
    fail('This constant is infinite or not a number.');
  }
}
