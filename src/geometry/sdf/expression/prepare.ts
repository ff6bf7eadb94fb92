// From a formula to the data that the interpreters read. It loads on demand.
import { getOrInsert, setLru } from '../../../base/collections.ts';
import { IsolithError } from '../../../base/errors.ts';
import { type Bounds, centreOf, EMPTY_BOUNDS, isEmpty, isFiniteBounds } from '../../../math/bounds.ts';
import { splat } from '../../../math/vector.ts';
import { type FormulaTree, parseFormula, partsOf } from '../formula/parse.ts';
import type { CustomCode, PreparedExpression } from '../shapes/custom.ts';
import { checkRange } from './check-range.ts';
import { csgData } from './csg-data.ts';
import { withDomains } from './domains.ts';
import { boxOf, findBounds } from './find-bounds.ts';
import { generalData } from './general-data.ts';
import { Graph, type Term, termsUnder } from './graph.ts';
import { lower } from './lower.ts';
import { balance, normalise } from './normalise.ts';
import { Evaluator } from './tape.ts';

type Parameters = NonNullable<CustomCode['parameters']>;

/**
 * A formula with this many choices gains more from simplifying than from compiling, and so does one this long. So does one
 * with this many exponentials, as metaballs have: most of them vanish in each cell.
 */
const INTERPRETED = { choices: 16, operations: 600, exponentials: 6 };

export function analyse(
  tree: FormulaTree,
  parameters: Parameters = {},
): { graph: Graph; root: Term; evaluator: Evaluator } {
  const graph = new Graph();
  const root = normalise(graph, lower(graph, withDomains(tree, parameters), parameters));
  return { graph, root, evaluator: new Evaluator(termsUnder(root)) };
}

/** Undefined if there are no bounds and the solid may be endless. */
export function prepareExpression(
  tree: FormulaTree,
  parameters?: Parameters,
  given?: Bounds,
): PreparedExpression | undefined {
  const { graph, root, evaluator } = analyse(tree, parameters);
  const found = given ?? findBounds(evaluator);
  if (!found || !(isEmpty(found) || isFiniteBounds(found))) return undefined;
  const bounds = isEmpty(found) ? { min: splat(-1), max: splat(1) } : found;
  const box = boxOf(bounds);
  const csg = evaluator.isCsg ? csgData(evaluator, box) : undefined;
  if (!csg) checkRange(tree, parameters ?? {}, bounds);
  return {
    type: csg ? 'csg' : 'expression',
    data: csg ?? generalData(new Evaluator(termsUnder(balance(graph, root, box)), true), box),
    origin: centreOf(bounds),
    bounds: isEmpty(found) ? EMPTY_BOUNDS : bounds,
  };
}

interface Interpreted {
  readonly tree: FormulaTree;
  readonly isLong: boolean;
  readonly readsTime: boolean;
  /** By numbers and bounds; null if endless. Nodes keep these alive, and a copy of a node finds its original's. */
  readonly prepared: Map<string, WeakRef<PreparedExpression> | null>;
}

/** Null if the formula is compiled. That goes by its form alone, so that no change of a number leads to a compilation. */
function classify(tree: FormulaTree, hasParameters: boolean): Interpreted | null {
  const parts = partsOf(tree);
  const countOf = (some: typeof parts): number => some.reduce((sum, { args }) => sum + Math.max(args.length - 1, 1), 0);
  const isLong = countOf(parts) >= INTERPRETED.operations;
  const hasChoices = countOf(parts.filter(({ op }) => op === 'min' || op === 'max')) >= INTERPRETED.choices;
  // With parameters it stays compiled, so that a slider can move them.
  const fades = countOf(parts.filter(({ op }) => op === 'exp')) >= INTERPRETED.exponentials && !hasParameters;
  // Each moment needs an octree of its own.
  const readsTime = parts.some(({ args }) => args.includes('time'));
  if (parts.some(({ op }) => op === 'noise') || !(isLong || ((hasChoices || fades) && !readsTime))) return null;
  return { tree, isLong, readsTime, prepared: new Map() };
}

const REMEMBERED = 256;
const byText = new Map<string, Interpreted | null>();
const byNode = new WeakMap<CustomCode, PreparedExpression | null>();

function interpreted({ formula, parameters = {} }: CustomCode): Interpreted | null {
  const names = Object.keys(parameters).sort();
  // The compiler says what is wrong with such parameters.
  const isFaulty = names.some((name) => /^[xyz]$/.test(name) || typeof parameters[name] !== 'number');
  if (formula === undefined || isFaulty) return null;
  const key = `${names};${formula}`;
  const known = byText.get(key);
  return setLru(
    byText,
    key,
    known === undefined ? classify(parseFormula(formula, names), names.length > 0) : known,
    REMEMBERED,
  );
}

/** Parses a node's formula, if it has one, and says whether it is interpreted. */
export const interprets = (node: CustomCode): boolean => interpreted(node) !== null;

function prepareNode(node: CustomCode): PreparedExpression | null {
  const formula = interpreted(node);
  if (!formula) return null;
  const { tree, isLong, readsTime, prepared } = formula;
  const numbers = { time: readsTime ? (node.time ?? 0) : 0, ...node.parameters };
  const key = JSON.stringify([numbers, node.bounds]);
  const known = prepared.get(key);
  const expression = known === null ? undefined : (known?.deref() ?? prepareExpression(tree, numbers, node.bounds));
  setLru(prepared, key, expression ? new WeakRef(expression) : null, REMEMBERED);
  // An octree needs a box. A compiled formula does not, and may serve as an endless cutter.
  if (expression || !isLong) return expression ?? null;
  throw new IsolithError('the solid is endless, or cannot be shown to end. Set its bounds to cut it off.', {
    code: 'ENDLESS_FORMULA',
  });
}

/** Undefined for a node whose code or formula is compiled. */
export const expressionOf = (node: CustomCode): PreparedExpression | undefined =>
  node.formula === undefined ? undefined : (getOrInsert(byNode, node, prepareNode) ?? undefined);
