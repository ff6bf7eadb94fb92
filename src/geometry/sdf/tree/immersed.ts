// Shapes that touch are one solid, with no surface between them. A picture must still show an opaque shape that is in
// a clear one, so the opaque shapes get a tape of their own, which rays trace while they are inside the solid.
import { type Bounds, inflate, isEmpty, overlap, unite } from '../../../math/bounds.ts';
import type { SdfField } from '../field/field.ts';
import { JOIN, joinOf, KIND, kindOf, NAMED_MATERIAL, REDISTANCE_FORMULA, Step, WORD } from '../field/step.ts';
import { boundsOfBox } from '../field/step-list.ts';
import { REDISTANCE } from '../redistance/layout.ts';
import { tapeOfShapes } from './bins.ts';

export interface Immersed {
  /** The field without its clear shapes. It holds only within their boxes. */
  readonly tape: Uint32Array;
  /** The offset in the field's data of the largest clear shape's material, for a ray that did not see what it entered. */
  readonly body: number;
}

/** With more pairs of a clear and an opaque shape than this, some are taken to touch. */
const MOST_PAIRS = 2 ** 12;
/** Shapes touch across a gap of this share of the smaller one, since a ray that leaves a surface may start that far on. */
const CONTACT = 2e-3;
const AT = Step.offsets;

/** The shapes that add to the solid, by step. */
interface Parts {
  readonly clear: number[];
  readonly opaque: number[];
  /** Those that an offset may grow by their whole margin. The margins of the rest are only room for blends. */
  readonly grown: Set<number>;
  /** The steps that measure from a surface of which a clear shape is part. */
  readonly corrections: Set<number>;
}

function partsOf({ list, data }: SdfField): Parts {
  const { words, floats } = list;
  const tape = list.tape();
  const parts: Parts = { clear: [], opaque: [], grown: new Set(), corrections: new Set() };
  const clearMaterials = new Set([...data.materials].filter(([, one]) => one.transmission).map(([offset]) => offset));
  // Going backwards: the depths of the outermost fold that cuts or paints, and of the outermost that an offset acts on.
  let [depth, cutDepth, offsetDepth] = [0, Infinity, Infinity];
  const corrections: { step: number; depth: number }[] = [];
  for (let index = tape.length - 1; index >= 0; index--) {
    const word = tape[index];
    const kind = kindOf(word);
    const step = word & WORD.STEP_MASK;
    const record = step * Step.wordCount;
    if (kind === KIND.CLOSE) {
      depth++;
      if (joinOf(word) !== JOIN.UNION) cutDepth = Math.min(cutDepth, depth);
    } else if (kind === KIND.OPEN) {
      if (cutDepth === depth) cutDepth = Infinity;
      if (offsetDepth === depth) offsetDepth = Infinity;
      while (corrections.at(-1)?.depth === depth) corrections.pop();
      depth--;
    } else if (kind === KIND.OFFSET) {
      if (words[record + AT.formula] === REDISTANCE_FORMULA && floats[record + AT.size] === REDISTANCE.SIGNED) {
        corrections.push({ step, depth });
      } else offsetDepth = Math.min(offsetDepth, depth);
    } else if (cutDepth === Infinity && joinOf(word) === JOIN.UNION) {
      const isClear = clearMaterials.has(words[record + AT.material] % NAMED_MATERIAL);
      (isClear ? parts.clear : parts.opaque).push(step);
      if (offsetDepth < Infinity) parts.grown.add(step);
      if (isClear) for (const correction of corrections.splice(0)) parts.corrections.add(correction.step);
    }
  }
  return parts;
}

/** Undefined unless the box of an opaque shape touches that of a clear one. */
export function findImmersed(field: SdfField): Immersed | undefined {
  if (!field.data.hasTransmission) return undefined;
  const { list } = field;
  const { boxes, floats, words } = list;
  const { clear, opaque, grown, corrections } = partsOf(field);
  if (clear.length === 0) return undefined;
  const numberOf = (step: number, offset: number): number => floats[step * Step.wordCount + offset];
  const extentOf = (step: number): number => numberOf(step, AT.extent);
  const gapOf = (a: number, b: number): number => CONTACT * Math.min(extentOf(a), extentOf(b));
  const boxOf = (step: number): Bounds => boundsOfBox(boxes, 6 * step);
  const tightBoxOf = (step: number): Bounds => inflate(boxOf(step), grown.has(step) ? 0 : -numberOf(step, AT.margin));
  const touches = (a: number, b: number): boolean =>
    !isEmpty(overlap(inflate(tightBoxOf(a), gapOf(a, b)), tightBoxOf(b)));

  const largest = clear.reduce((a, b) => (extentOf(b) > extentOf(a) ? b : a));
  const { min, max } = clear.map(boxOf).reduce(unite);
  const isNear = (step: number): boolean => {
    const gap = gapOf(step, largest);
    for (let axis = 0, at = 6 * step; axis < 3; axis++, at++) {
      if (boxes[at] - gap > max[axis] || boxes[at + 3] + gap < min[axis]) return false;
    }
    return true;
  };
  const near = opaque.filter(isNear);
  if (near.length * clear.length <= MOST_PAIRS && !near.some((a) => clear.some((b) => touches(a, b)))) return undefined;

  const dropped = new Set(clear);
  const whole = list.tape();
  const tape = corrections.size > 0 ? whole.filter((word) => !corrections.has(word & WORD.STEP_MASK)) : whole;
  return {
    tape: tapeOfShapes(tape, (step) => isNear(step) && !dropped.has(step)).map((word) => word % WORD.LAST),
    body: words[largest * Step.wordCount + AT.material] % NAMED_MATERIAL,
  };
}
