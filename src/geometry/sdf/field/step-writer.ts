// Writes single steps. This is the inner loop of flattening, so it works on flat arrays and allocates little.
import type { Material } from '../../../material/material.ts';
import { type Bounds, inflate, isEmpty, transformBounds, translate, unite } from '../../../math/bounds.ts';
import { invert, type Transform, transformedCoordinate, transformPoint } from '../../../math/transform.ts';
import { add, perAxis, subtract, type Vec3, ZERO } from '../../../math/vector.ts';
import type { RedistanceMode } from '../redistance/layout.ts';
import { isSmoothShape, type SmoothShape } from '../shapes/smooth.ts';
import { parametersOf, shapeIndexOf, shapes } from '../vocabulary.ts';
import type { Zone } from './blend-zones.ts';
import type { DataTable, WarpChain } from './data-table.ts';
import type { Frame } from './frame.ts';
import { HARD_UNION, type Join } from './join.ts';
import { JOIN, KIND, kindOf, NAMED_MATERIAL, REDISTANCE_FORMULA, Step, WORD, wordFor } from './step.ts';
import { boundsOfBox, type StepList } from './step-list.ts';
import type { Surface } from './surfaces.ts';

/** What the children of one fold inherit. */
export interface Scope {
  readonly frame: Frame;
  readonly material: Material | undefined;
  /** Whether the nearest cutter above, or a node below it, names the material. */
  readonly named: boolean;
  /** The steps' `margin`, in field units. */
  readonly margin: number;
  /** Inside warps: the chain, and the box in device space that holds all that they bend. */
  readonly warped: { readonly chain: WarpChain; readonly box: Bounds } | undefined;
  /** Where a blend or an offset above needs true distances. */
  readonly zone?: Zone;
}

/** What the steps use, so that GPU kernels can leave the rest out. */
export interface Usage {
  readonly shapes: Set<number>;
  /** The offsets and warps, by their index in `MODIFIERS`. */
  readonly formulas: Set<number>;
  modifiers: boolean;
  rareJoins: boolean;
  stack: number;
}

/** The largest margin that stays finite in f32 sums. */
const WIDEST_MARGIN = 1e29;
/** A shape that has data in place of a size gets its scale there. */
const UNIT_SIZE = [1, 1, 1, 1];
const AT = Step.offsets;
const ROWS = [AT.rowX, AT.rowY, AT.rowZ];
const AXES = ROWS.map((_, row) => perAxis((axis) => Number(axis === row)));

/** By formula: whether a step's position is its node's, and it has nothing else that depends on that. */
const SHIFTABLE = shapes.map(({ data, origin, isHalfSpace }) => !data && !origin && !isHalfSpace);

export class StepWriter {
  readonly usage: Usage = { shapes: new Set(), formulas: new Set(), modifiers: false, rareJoins: false, stack: 0 };

  constructor(
    readonly list: StepList,
    readonly data: DataTable,
  ) {}

  /** A step with no record: OPEN or NONE. */
  marker(step: number, kind: number, join?: Join): void {
    this.list.setWord(step, wordFor(step, kind, join?.code));
  }

  close(step: number, join: Join, margin: number): void {
    this.#join(this.list.write(step, wordFor(step, KIND.CLOSE, join.code)), join, margin);
  }

  /** A shape at `position` in the frame of `scope`. Returns its box in the frame, without the position. */
  shape(step: number, node: { type: string }, position: Vec3, scope: Scope, join: Join): Bounds {
    return isSmoothShape(node)
      ? this.#smoothShape(step, node, position, scope, join)
      : this.#shape(step, node, position, scope, join);
  }

  /** Moves a step that is a whole node to a position in its parent's frame. False if it is of no plain shape. */
  shift(step: number, { outerFromNode }: Frame, position: Vec3): boolean {
    const { list } = this;
    const word = list.tapeWords[step];
    if (kindOf(word) >= KIND.WARPED || list.sizes[step] !== 1 || !SHIFTABLE[kindOf(word)]) return false;
    const record = list.write(step, word);
    for (let axis = 0, at = 6 * step; axis < 3; axis++, at++) {
      const place = transformedCoordinate(outerFromNode, position, 0, axis);
      list.floats[record + AT.position + axis] = place;
      list.setSides(step, axis, place + list.ownBoxes[at], place + list.ownBoxes[at + 3]);
    }
    return true;
  }

  /** If only strokes have changed the step, the space that they touched counts as changed, and not its whole box. */
  #smoothShape(step: number, node: SmoothShape, position: Vec3, scope: Scope, join: Join): Bounds {
    const { list } = this;
    const { left, entered } = list.changes;
    const at = step * Step.wordCount;
    const recordOf = (): string =>
      list.words
        .slice(at, at + Step.wordCount)
        .with(AT.extent, 0)
        .with(AT.data, list.tapeWords[step])
        .join();
    const [old, oldRecord, changes] = [list.nodes[step], recordOf(), [left.slice(), entered.slice()]];
    const bounds = this.#shape(step, node, position, scope, join);
    list.words[at + AT.data] = this.data.smoothData(node.state);
    const strokes = isSmoothShape(old) && !scope.warped && node.state.changesSince((old as SmoothShape).state);
    if (!strokes || recordOf() !== oldRecord) return bounds;
    // Coarse levels spread a change a little farther than it truly reaches.
    const reached = inflate(translate(strokes, position), (2 * scope.margin) / scope.frame.scale);
    const touched = isEmpty(strokes) ? strokes : transformBounds(scope.frame.outerFromNode, reached);
    [left, entered].forEach((box, side) => {
      const { min, max } = unite(boundsOfBox(changes[side]), touched);
      box.set([...min, ...max]);
    });
    return bounds;
  }

  #shape(step: number, node: { type: string }, position: Vec3, scope: Scope, join: Join): Bounds {
    const { list, data } = this;
    const { frame, warped, margin } = scope;
    const formula = shapeIndexOf(node);
    const shape = shapes[formula];
    const parameters = parametersOf(node, shape);
    let origin = shape.origin ? add(position, shape.origin(parameters)) : position;
    if (shape.isHalfSpace) {
      const [x, , z] = transformPoint(invert(frame.outerFromNode), ZERO);
      origin = [x, position[1], z];
    }
    // An index that a tape word has no room for is read from the step, like that of a warped shape.
    const kind = warped ? KIND.WARPED : Math.min(formula, KIND.WARPED);
    const record = this.#place(step, kind, formula, origin, scope, join.code);
    const { words, floats } = list;
    this.#join(record, join, margin);
    this.usage.shapes.add(formula);

    const size = shape.size?.(parameters) ?? UNIT_SIZE;
    for (let index = 0; index < 4; index++) {
      floats[record + AT.size + index] = index < size.length ? frame.scale * size[index] : 0;
    }
    if (shape.data) words[record + AT.data] = data.shapeData(node, shape.data, parameters);
    const { material } = scope;
    // Kernels read the rows of a textured step whether it is oriented or not.
    if ((material?.texture || isSmoothShape(node)) && !frame.rows)
      for (let axis = 0; axis < 3; axis++) floats.set(AXES[axis], record + ROWS[axis]);
    const stored = material?.texture
      ? data.texturedMaterial(material, frame.scale, subtract(origin, position))
      : data.material(material);
    words[record + AT.material] = stored + (scope.named ? NAMED_MATERIAL : 0);

    const bounds = shape.bounds(parameters);
    const { min, max } = bounds;
    const reach = margin / frame.scale;
    const extent = (max[0] - min[0] + max[1] - min[1] + max[2] - min[2]) / 3;
    floats[record + AT.extent] = Math.min(extent * frame.growth, WIDEST_MARGIN);
    if (warped) list.setBox(step, warped.box);
    else this.#box(step, frame.outerFromNode, position, bounds, reach);
    return bounds;
  }

  offset(
    step: number,
    formula: number,
    numbers: readonly number[],
    stretch: number,
    scope: Scope,
    origin = ZERO,
  ): void {
    const record = this.#place(step, KIND.OFFSET, formula, origin, scope, JOIN.UNION);
    this.list.floats.fill(0, record + AT.size, record + AT.size + 4).set(numbers, record + AT.size);
    this.#join(record, { ...HARD_UNION, width: 1 / stretch }, scope.margin);
    this.usage.modifiers = true;
  }

  /** An offset that measures from a surface. The length is in field units. */
  redistance(step: number, { block, origin }: Surface, mode: RedistanceMode, length: number, scope: Scope): void {
    this.offset(step, REDISTANCE_FORMULA, [mode, length, scope.frame.scale], 1, scope, origin);
    this.list.words[step * Step.wordCount + AT.data] = this.data.shapeData(block, () => block, {});
    this.usage.formulas.add(REDISTANCE_FORMULA);
  }

  #place(step: number, kind: number, formula: number, position: Vec3, { frame, warped }: Scope, join: number): number {
    const { rows, outerFromNode: matrix } = frame;
    const record = this.list.write(step, wordFor(step, kind, join) | (rows ? WORD.ORIENTED : 0));
    const { words, floats } = this.list;
    for (let axis = 0; axis < 3; axis++) {
      floats[record + AT.position + axis] = transformedCoordinate(matrix, position, 0, axis);
      for (let column = 0; rows && column < 3; column++) floats[record + ROWS[axis] + column] = rows[3 * axis + column];
    }
    words[record + AT.formula] = formula;
    // One more than the offset, so that 0 means none.
    words[record + AT.warps] = warped ? warped.chain.offset + 1 : 0;
    if (warped || kind === KIND.WARPED) this.usage.modifiers = true;
    return record;
  }

  /** `transformBounds` of the moved and inflated bounds, straight into the list. */
  #box(step: number, matrix: Transform, position: Vec3, { min, max }: Bounds, reach: number): void {
    for (let axis = 0; axis < 3; axis++) {
      let low = 0;
      let high = 0;
      for (let column = 0; column < 3; column++) {
        const weight = matrix[4 * column + axis];
        if (weight === 0) continue;
        low += weight * (weight > 0 ? min[column] - reach : max[column] + reach);
        high += weight * (weight > 0 ? max[column] + reach : min[column] - reach);
      }
      this.list.ownBoxes[6 * step + axis] = low;
      this.list.ownBoxes[6 * step + axis + 3] = high;
      const place = transformedCoordinate(matrix, position, 0, axis);
      this.list.setSides(step, axis, place + low, place + high);
    }
  }

  #join(record: number, { code, width, depth }: Join, margin: number): void {
    const { floats } = this.list;
    floats[record + AT.blend] = width;
    floats[record + AT.grooveDepth] = depth;
    floats[record + AT.margin] = Math.min(margin, WIDEST_MARGIN);
    if (code > JOIN.INTERSECT || width < 0) this.usage.rareJoins = true;
  }
}
