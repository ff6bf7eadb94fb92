// Shapes that touch are one solid, with no surface between them. A picture must still show a stone in water, or wine in
// a glass. So such shapes get tapes of their own, which rays trace while they are inside the solid.
import { getOrInsert } from '../../../base/collections.ts';
import { MATERIAL_WORDS, StoredMaterial } from '../../../material/stored-material.ts';
import { GrowingBounds } from '../../../math/bounds.ts';
import type { SdfField } from '../field/field.ts';
import { JOIN, joinOf, KIND, kindOf, NAMED_MATERIAL, REDISTANCE_FORMULA, Step, WORD } from '../field/step.ts';
import { boundsOfBox, type StepList } from '../field/step-list.ts';
import { REDISTANCE } from '../redistance/layout.ts';
import { analyticTape } from './analytic-shapes.ts';
import { tapeOfShapes } from './bins.ts';

export interface Immersed {
  /** The field of the opaque shapes, if any touches a clear one. It holds only within the clear ones' boxes. */
  readonly opaque?: Uint32Array;
  /** Whether closed forms can intersect all of those, as they can a floor. */
  readonly isAnalytic: boolean;
  /** The field of the clear materials which touch a larger one, if any do. */
  readonly clear?: Uint32Array;
  /** The offset in the field's data of the largest material around those, for a ray that does not know what it is in. */
  readonly body: number;
}

/** With more pairs of shapes than this, some are taken to touch. */
const MOST_PAIRS = 2 ** 17;
/** More clear parts than this count as the one box around them. */
const FEW_PARTS = 64;
/** Shapes touch across a gap of this share of the smaller one, since a ray that leaves a surface may start that far on. */
const CONTACT = 2e-3;
const AT = Step.offsets;

const numberOf = ({ floats }: StepList, step: number, offset: number): number => floats[step * Step.wordCount + offset];
const materialOf = ({ words }: StepList, step: number): number =>
  words[step * Step.wordCount + AT.material] % NAMED_MATERIAL;

/** Whether a word only corrects the accumulator's size for a blend, by the distance to its surface. */
function isCorrection(list: StepList, word: number): boolean {
  const step = word & WORD.STEP_MASK;
  const isRedistance =
    kindOf(word) === KIND.OFFSET && list.words[step * Step.wordCount + AT.formula] === REDISTANCE_FORMULA;
  return isRedistance && numberOf(list, step, AT.size) === REDISTANCE.SIGNED;
}

/** The shapes that add to the solid, by step. */
interface Parts {
  readonly clear: number[];
  readonly opaque: number[];
  /** Those that an offset may grow by their whole margin. The margins of the rest are only room for blends. */
  readonly grown: Set<number>;
}

function partsOf({ list, data }: SdfField): Parts {
  const tape = list.tape();
  const parts: Parts = { clear: [], opaque: [], grown: new Set() };
  // Going backwards: the depths of the outermost fold that cuts or paints, and of the outermost that an offset acts on.
  let [depth, cutDepth, offsetDepth] = [0, Infinity, Infinity];
  for (let index = tape.length - 1; index >= 0; index--) {
    const word = tape[index];
    const kind = kindOf(word);
    const step = word & WORD.STEP_MASK;
    if (kind === KIND.CLOSE) {
      depth++;
      if (joinOf(word) !== JOIN.UNION) cutDepth = Math.min(cutDepth, depth);
    } else if (kind === KIND.OPEN) {
      if (cutDepth === depth) cutDepth = Infinity;
      if (offsetDepth === depth) offsetDepth = Infinity;
      depth--;
    } else if (kind === KIND.OFFSET) {
      if (!isCorrection(list, word)) offsetDepth = Math.min(offsetDepth, depth);
    } else if (cutDepth === Infinity && joinOf(word) === JOIN.UNION) {
      const isClear = data.buffer.floats[materialOf(list, step) + StoredMaterial.offsets.transmission] > 0;
      (isClear ? parts.clear : parts.opaque).push(step);
      if (offsetDepth < Infinity) parts.grown.add(step);
    }
  }
  return parts;
}

/** The tape without some parts, nor any shape that `isNear` refuses, nor the corrections that measure from those parts. */
function tapeWithoutParts(list: StepList, parts: readonly number[], isNear: (step: number) => boolean): Uint32Array {
  const dropped = new Set(parts);
  // For each open fold, whether it has lost a part so far.
  const isChanged = [false];
  const tape = list.tape().filter((word) => {
    if (kindOf(word) === KIND.OPEN) isChanged.push(false);
    else if (kindOf(word) === KIND.CLOSE ? isChanged.pop() : dropped.has(word & WORD.STEP_MASK)) {
      isChanged[isChanged.length - 1] = true;
    }
    return !(isChanged.at(-1) && isCorrection(list, word));
  });
  return tapeOfShapes(tape, (step) => isNear(step) && !dropped.has(step)).map((word) => word % WORD.LAST);
}

/** Tells from their boxes which parts may touch. */
class Contacts {
  constructor(
    private readonly list: StepList,
    private readonly grown: Parts['grown'],
    private readonly contact: number,
  ) {}

  extentOf(step: number): number {
    return numberOf(this.list, step, AT.extent);
  }

  largestOf(steps: readonly number[]): number {
    return steps.reduce((a, b) => (this.extentOf(b) > this.extentOf(a) ? b : a));
  }

  anyTouch(some: readonly number[], others: readonly number[], mostPairs = MOST_PAIRS): boolean {
    return some.length * others.length > mostPairs || some.some((a) => others.some((b) => this.#touch(a, b)));
  }

  /** A test of whether a step can matter within the boxes of some parts. */
  nearnessTo(steps: readonly number[]): (step: number) => boolean {
    const [{ boxes }, around, largest] = [this.list, new GrowingBounds(), this.largestOf(steps)];
    for (const step of steps) around.include(boundsOfBox(boxes, 6 * step));
    return (step) => {
      const gap = this.#gapOf(step, largest);
      for (let axis = 0, at = 6 * step; axis < 3; axis++, at++) {
        if (boxes[at] - gap > around.max[axis] || boxes[at + 3] + gap < around.min[axis]) return false;
      }
      return steps.length > FEW_PARTS || steps.some((other) => this.#areWithin(step, other, gap));
    };
  }

  #gapOf(a: number, b: number): number {
    return this.contact * Math.min(this.extentOf(a), this.extentOf(b));
  }

  #roomOf(step: number): number {
    return this.grown.has(step) ? 0 : numberOf(this.list, step, AT.margin);
  }

  #touch(a: number, b: number): boolean {
    return this.#areWithin(a, b, this.#gapOf(a, b) - this.#roomOf(a) - this.#roomOf(b));
  }

  #areWithin(a: number, b: number, gap: number): boolean {
    const { boxes } = this.list;
    for (let axis = 0; axis < 3; axis++) {
      const [first, second] = [6 * a + axis, 6 * b + axis];
      if (boxes[first] - boxes[second + 3] > gap || boxes[second] - boxes[first + 3] > gap) return false;
    }
    return true;
  }
}

/** The clear parts by material, from that of the largest shape down. Materials with equal values are one. */
function bodiesOf({ list, data }: SdfField, clear: readonly number[], contacts: Contacts): number[][] {
  const [keys, bodies] = [new Map<number, string>(), new Map<string, number[]>()];
  for (const step of clear.toSorted((a, b) => contacts.extentOf(b) - contacts.extentOf(a))) {
    const key = getOrInsert(keys, materialOf(list, step), (at) =>
      data.buffer.words.subarray(at, at + MATERIAL_WORDS).join(),
    );
    getOrInsert(bodies, key, () => []).push(step);
  }
  return [...bodies.values()];
}

/** Undefined unless a clear shape touches one of another material. With `mustOverlap`, to rest on one is not enough. */
export function findImmersed(field: SdfField, { mustOverlap = false } = {}): Immersed | undefined {
  if (!field.data.hasTransmission) return undefined;
  const { list } = field;
  const { clear, opaque, grown } = partsOf(field);
  if (clear.length === 0) return undefined;
  const contacts = new Contacts(list, grown, mustOverlap ? -CONTACT : CONTACT);
  const isNear = contacts.nearnessTo(clear);
  const hasOpaque = contacts.anyTouch(opaque.filter(isNear), clear);

  const bodies = bodiesOf(field, clear, contacts);
  // The bodies that touch no larger one, and the first of them that has another in it.
  const outer: number[][] = [];
  let around = Infinity;
  for (const body of bodies) {
    const larger = outer.findIndex((other) => contacts.anyTouch(body, other, (2 * MOST_PAIRS) / bodies.length ** 2));
    if (larger < 0) outer.push(body);
    else around = Math.min(around, larger);
  }
  const hasClear = around < Infinity;
  if (!hasOpaque && !hasClear) return undefined;
  const tape = hasOpaque ? tapeWithoutParts(list, clear, isNear) : undefined;
  const analytic = tape && analyticTape(list, tape);
  return {
    opaque: analytic ?? tape,
    isAnalytic: analytic !== undefined,
    clear: hasClear ? tapeWithoutParts(list, [...opaque, ...outer.flat()], isNear) : undefined,
    body: materialOf(list, outer[hasClear ? around : 0][0]),
  };
}
