// The function behind a custom shape or warp. Each text is checked once.
import { getOrInsert } from '../../../base/collections.ts';
import { IsolithError, notLoaded } from '../../../base/errors.ts';
import { WgslError } from '../../../device/cpu/compiler/snippet.ts';
import { withDomains } from '../expression/domains.ts';
import { interprets } from '../expression/prepare.ts';
import { parseFormula } from '../formula/parse.ts';
import { wgslOf } from '../formula/to-wgsl.ts';
import { type CustomCode, textOf, type WarpCode } from '../shapes/custom.ts';
import type { LinkedFunction } from './link.ts';
import { UserFunction } from './user-function.ts';

type Written = CustomCode | WarpCode;

const known = new Map<string, { plain: LinkedFunction; derived: LinkedFunction }>();

export const isWarp = (written: Written): written is WarpCode => Object(written).type === 'warp';

const sortedParameters = ({ parameters = {} }: Written) =>
  Object.entries(parameters)
    .map(([name, value]) => [name, [value].flat()] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1));

/** The numbers that its calls read. */
export const valuesOf = (written: Written): number[] => [
  ...sortedParameters(written).flatMap(([, value]) => value),
  written.time ?? 0,
];

function fromFormulas(formula: string | readonly string[], names: readonly string[]): UserFunction {
  const trees = [formula].flat().map((text, index) => {
    try {
      const tree = parseFormula(text, names);
      return typeof formula === 'string' ? withDomains(tree) : tree;
    } catch (error) {
      throw typeof formula === 'string' ? error : Object.assign(error as Error, { index });
    }
  });
  const lengths = new Map(names.map((_, index) => [`a${index}`, 1]));
  try {
    return new UserFunction(wgslOf(trees, names), trees.length > 1 ? 'warp' : 'sdf', lengths);
  } catch (cause) {
    if (!(cause instanceof WgslError)) throw cause;
    throw new IsolithError('the formula is too long to compile, as a warp and one with noise or time must be.', {
      cause,
    });
  }
}

/** The function as kernels hold it, without its derived forms and with them. */
export function functionOf(written: Written): { plain: LinkedFunction; derived: LinkedFunction } {
  const { formula, src } = written;
  const text = textOf(written);
  if (text === undefined) {
    throw notLoaded(`"${src}"`);
  }
  const entry = isWarp(written) ? 'warp' : 'sdf';
  const lengths = new Map(sortedParameters(written).map(([name, value]) => [name, value.length]));
  try {
    return getOrInsert(known, JSON.stringify([entry, formula, ...lengths]) + text, () => {
      const code =
        formula === undefined ? new UserFunction(text, entry, lengths) : fromFormulas(formula, [...lengths.keys()]);
      const id = 2 * known.size;
      return { plain: { id, code, isDerived: false }, derived: { id: id + 1, code, isDerived: true } };
    });
  } catch (cause) {
    if (!(cause instanceof WgslError) || written.code !== undefined) throw cause;
    throw new IsolithError(`${src}:${cause.line}:${cause.column}: ${cause.reason}`, { cause });
  }
}

/** A mistake throws an error that names its line. */
export function check(written: Written): void {
  for (const [name, { length }] of written.formula === undefined ? [] : sortedParameters(written)) {
    if (/^[xyz]$/.test(name)) throw new IsolithError(`"${name}" is a coordinate, and cannot be a parameter.`);
    if (length !== 1) throw new IsolithError(`a formula's parameters are numbers, and "${name}" is a list.`);
  }
  if (isWarp(written) || !interprets(written)) functionOf(written);
}
