// Floors, walls and other large shapes that only unite with the rest are left out of the tree, and intersected in closed
// form. Rays then skip the space beside them, the tapes of what stands on them are shorter, and the grid is tighter.
import { isEmpty, sizeOf } from '../../../math/bounds.ts';
import { JOIN, joinOf, KIND, kindOf, Step, WORD } from '../field/step.ts';
import type { StepList } from '../field/step-list.ts';
import type { Survey } from '../field/survey.ts';
import { shapeIndexOf, shapes } from '../vocabulary.ts';

/** The kinds of tape word that trace/analytic.wgsl can intersect, beside the shapes with a `span`. */
export const ANALYTIC = {
  SPHERE: shapeIndexOf({ type: 'sphere' }),
  BOX: shapeIndexOf({ type: 'box' }),
  PLANE: shapeIndexOf({ type: 'plane' }),
};

/** Every ray tests each of them. */
const MOST_SHAPES = 12;
/** A shape is large if it is this share of the scene, or this many times the typical shape. */
const LARGE = { ofScene: 1 / 8, ofTypical: 4 };

const numberOf = ({ floats }: StepList, word: number, offset: number): number =>
  floats[(word & WORD.STEP_MASK) * Step.wordCount + offset];

/** The wanted words of an analytic kind that only hard unions act on, in the tape's order. */
function separableWords(list: StepList, isWanted: (word: number) => boolean): number[] {
  const tape = list.tape();
  const words: number[] = [];
  let depth = 0;
  // Going backwards, the depth of the fold in which a step has acted on all that is before it.
  let actedOn = Infinity;
  for (let index = tape.length - 1; index >= 0 && actedOn > 0; index--) {
    const word = tape[index];
    const kind = kindOf(word);
    if (kind === KIND.OPEN) {
      if (actedOn === depth) actedOn = Infinity;
      depth--;
      continue;
    }
    const unites = joinOf(word) === JOIN.UNION && numberOf(list, word, Step.offsets.blend) === 0;
    if (!unites || kind === KIND.OFFSET) actedOn = Math.min(actedOn, depth);
    if (kind === KIND.CLOSE) depth++;
    const isAnalytic =
      kind === ANALYTIC.SPHERE || kind === ANALYTIC.BOX || kind === ANALYTIC.PLANE || shapes[kind]?.span;
    if (isAnalytic && actedOn === Infinity && isWanted(word)) words.push(word);
  }
  return words.reverse();
}

/** Some of a tape's words as a tape for closed forms alone, if they are few and all planes, spheres and boxes that only unite. */
export function analyticTape(list: StepList, words: Uint32Array): Uint32Array | undefined {
  const shapeWords = words.filter((word) => kindOf(word) <= KIND.WARPED);
  const isSimple = (word: number): boolean => Object.values(ANALYTIC).includes(kindOf(word));
  if (shapeWords.length > MOST_SHAPES || !shapeWords.every(isSimple)) return undefined;
  return separableWords(list, (word) => shapeWords.includes(word)).length === shapeWords.length
    ? shapeWords
    : undefined;
}

/** The words that a new tree leaves out. */
export function chooseAnalytic(list: StepList, { detailed, typical }: Survey): number[] {
  const extentOf = (word: number): number => numberOf(list, word, Step.offsets.extent);
  const sceneExtent = isEmpty(detailed) ? 0 : sizeOf(detailed).reduce((sum, side) => sum + side) / 3;
  const least = Math.min(LARGE.ofScene * sceneExtent, LARGE.ofTypical * typical);
  const large = separableWords(list, (word) => extentOf(word) >= least);
  const largest = new Set(large.toSorted((a, b) => extentOf(b) - extentOf(a)).slice(0, MOST_SHAPES));
  return large.filter((word) => largest.has(word));
}

/** Those of them that are still on the tape after an edit. Undefined if one must now go into the cells. */
export function keptAnalytic(list: StepList, before: readonly number[]): readonly number[] | undefined {
  const present = new Set(before.filter((word) => list.tapeWords[word & WORD.STEP_MASK] === word));
  const kept = present.size > 0 ? separableWords(list, (word) => present.has(word)) : [];
  return kept.length === present.size ? kept : undefined;
}

export function tapeWithout(tape: Uint32Array, words: readonly number[]): Uint32Array {
  if (words.length === 0) return tape;
  const rest = new Uint32Array(tape.length - words.length);
  let from = 0;
  for (const [removed, word] of words.entries()) {
    const at = tape.indexOf(word, from);
    rest.set(tape.subarray(from, at), from - removed);
    from = at + 1;
  }
  rest.set(tape.subarray(from), from - words.length);
  return rest;
}
