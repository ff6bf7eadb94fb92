// An expression as a graph in which equal terms are one. Whatever is linear in the point, or is such a term plus the
// length of others, folds to a single primitive: planes, balls, cylinders and cones, at any angle and scale.
import { OP } from './layout.ts';
import { valueAt } from './operations.ts';

/** The coefficients of x, y, z and 1. */
export type Linear = readonly number[];

/** `plane + weight * length(rows)`. The weight is 1 or -1, or 0 with no rows. */
export interface Primitive {
  readonly plane: Linear;
  readonly weight: number;
  readonly rows: readonly Linear[];
}

export interface Term {
  readonly id: number;
  readonly op: number;
  /** A unary operation has its operand twice. */
  readonly operands: readonly Term[];
  readonly primitive?: Primitive;
  /** The terms on the longest way down. */
  readonly height: number;
}

/** `constant` plus the squares of `roots`. */
interface SumOfSquares {
  readonly roots: readonly Term[];
  readonly constant: number;
}

const NO_PLANE: Linear = [0, 0, 0, 0];
const DEEPEST_SUM = 5;

const scaled = (linear: Linear, factor: number): Linear => linear.map((entry) => entry * factor + 0);
const isLinear = ({ primitive }: Term): boolean => primitive?.weight === 0;
const isLength = ({ primitive }: Term): boolean => Boolean(primitive?.weight && !primitive.plane.some(Boolean));

export function constantOf({ primitive }: Term): number | undefined {
  if (primitive?.weight !== 0) return undefined;
  const [x, y, z, constant] = primitive.plane;
  return x === 0 && y === 0 && z === 0 ? constant : undefined;
}

export class Graph {
  readonly #terms = new Map<string, Term>();

  get size(): number {
    return this.#terms.size;
  }

  constant(value: number): Term {
    return this.#linear([0, 0, 0, value + 0]);
  }

  coordinate(axis: number): Term {
    return this.#linear(NO_PLANE.with(axis, 1));
  }

  /** `factor * term + offset`. */
  affine(term: Term, factor: number, offset = 0): Term {
    return this.apply(OP.ADD, this.apply(OP.MUL, term, this.constant(factor)), this.constant(offset));
  }

  apply(op: number, a: Term, b = a): Term {
    const [first, second] = [constantOf(a), constantOf(b)];
    if (first !== undefined && second !== undefined) return this.constant(valueAt(op, first, second));
    const commutes = op <= OP.HYPOT && op !== OP.SUB;
    // A constant goes second, so that the rules below have one place to look.
    if (commutes && second === undefined && (first !== undefined || a.id > b.id)) return this.apply(op, b, a);
    return this.#folded(op, a, b, second) ?? this.#intern(`${op} ${a.id} ${b.id}`, op, [a, b]);
  }

  /** The Euclidean length of some terms. Its slope is bounded, where that of a square root is not. */
  length(sides: readonly Term[]): Term {
    const rows = sides.flatMap((side) => (isLength(side) ? this.#rowsOf(side) : side));
    const linear = rows.filter(isLinear).slice(0, 3);
    const isRound = linear.length > 1 && linear.some((row) => constantOf(row) === undefined);
    const planes = linear.map(({ primitive }) => (primitive as Primitive).plane);
    let taken = 0;
    const rest = isRound ? rows.filter((row) => !isLinear(row) || ++taken > 3) : rows;
    const all = isRound ? [this.#primitive({ plane: NO_PLANE, weight: 1, rows: planes }), ...rest] : rest;
    if (all.length === 1) return isRound ? all[0] : this.apply(OP.ABS, all[0]);
    return all.reduce((sum, side) => this.apply(OP.HYPOT, sum, side));
  }

  squaresOf(term: Term, depth = DEEPEST_SUM): SumOfSquares | undefined {
    const constant = constantOf(term);
    if (constant !== undefined) return { roots: [], constant };
    const [a, b] = term.operands;
    if (term.op === OP.SQUARE) return { roots: [a], constant: 0 };
    const factor = term.op === OP.MUL ? (constantOf(b) ?? 0) : 0;
    const first = depth > 0 && (factor > 0 || term.op === OP.ADD) ? this.squaresOf(a, depth - 1) : undefined;
    if (!first) return undefined;
    if (factor > 0) {
      const roots = first.roots.map((root) => this.affine(root, Math.sqrt(factor)));
      return { roots, constant: first.constant * factor };
    }
    const second = this.squaresOf(b, depth - 1);
    return second && { roots: [...first.roots, ...second.roots], constant: first.constant + second.constant };
  }

  #folded(op: number, a: Term, b: Term, constant: number | undefined): Term | undefined {
    switch (op) {
      case OP.MIN:
      case OP.MAX:
        return a === b ? a : undefined;
      case OP.SUB: {
        const isSum = constant !== undefined || constantOf(a) !== undefined || (a.primitive && b.primitive);
        return isSum ? this.apply(OP.ADD, a, this.affine(b, -1)) : undefined;
      }
      case OP.ADD:
        return constant === 0
          ? a
          : a.primitive && b.primitive
            ? this.#sum(a.primitive, b.primitive)
            : this.#squaredLength(a, b);
      case OP.MUL:
        return a === b ? this.apply(OP.SQUARE, a) : constant === undefined ? undefined : this.#product(a, constant);
      case OP.SQRT: {
        const squares = this.squaresOf(a);
        if (!squares || squares.constant < 0) return undefined;
        return this.length([
          ...squares.roots,
          ...(squares.constant ? [this.constant(Math.sqrt(squares.constant))] : []),
        ]);
      }
      default:
        return undefined;
    }
  }

  #sum(a: Primitive, b: Primitive): Term | undefined {
    if (a.weight && b.weight) return undefined;
    return this.#primitive({ ...(a.weight ? a : b), plane: a.plane.map((entry, index) => entry + b.plane[index]) });
  }

  /** The square of a ball's or a cylinder's distance is two instructions, where its sum of squares is seven. */
  #squaredLength(a: Term, b: Term): Term | undefined {
    if (a.op !== OP.SQUARE || b.op !== OP.SQUARE) return undefined;
    const rows = [a.operands[0], b.operands[0]].flatMap((side) => (isLength(side) ? this.#rowsOf(side) : side));
    return rows.length <= 3 && rows.every(isLinear) ? this.apply(OP.SQUARE, this.length(rows)) : undefined;
  }

  #product(term: Term, factor: number): Term | undefined {
    if (factor === 0 || factor === 1) return factor ? term : this.constant(0);
    const { primitive, op, operands } = term;
    if (!primitive) {
      const inner = op === OP.MUL ? constantOf(operands[1]) : undefined;
      return inner === undefined ? undefined : this.affine(operands[0], valueAt(OP.MUL, inner, factor));
    }
    return this.#primitive({
      plane: scaled(primitive.plane, factor),
      weight: primitive.weight * Math.sign(factor) + 0,
      rows: primitive.rows.map((row) => scaled(row, Math.abs(factor))),
    });
  }

  #rowsOf({ primitive }: Term): Term[] {
    return (primitive as Primitive).rows.map((row) => this.#linear(row));
  }

  #linear(plane: Linear): Term {
    return this.#primitive({ plane, weight: 0, rows: [] });
  }

  #primitive(primitive: Primitive): Term {
    return this.#intern(`${primitive.weight};${primitive.plane};${primitive.rows}`, OP.LOAD, [], primitive);
  }

  #intern(key: string, op: number, operands: readonly Term[], primitive?: Primitive): Term {
    let term = this.#terms.get(key);
    if (!term) {
      const height = primitive ? 0 : 1 + Math.max(operands[0].height, operands[1].height);
      term = { id: this.#terms.size, op, operands, primitive, height };
      this.#terms.set(key, term);
    }
    return term;
  }
}

/** Each term under a root once, after its operands. The taller operand goes first, which leaves few values waiting. */
export function termsUnder(root: Term): Term[] {
  const [terms, seen, stack] = [[] as Term[], new Set<Term>(), [root]];
  while (stack.length > 0) {
    const term = stack[stack.length - 1];
    const waiting = term.operands.filter((operand) => !seen.has(operand));
    if (waiting.length > 0) stack.push(waiting.reduce((a, b) => (b.height > a.height ? b : a)));
    else {
      seen.add(term);
      terms.push(stack.pop() as Term);
    }
  }
  return terms;
}
