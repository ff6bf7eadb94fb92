// Sorts steps into bins of 4³ top cells by their boxes, so that pruning starts from short tapes. A bin's tape keeps the
// steps' order, and with each shape the words of the groups around it.
import { LIMITS } from '../../../base/limits.ts';
import { perAxis, subtract, type Vec3 } from '../../../math/vector.ts';
import { BLOCK_SIDE } from '../field/cell-format.ts';
import { actsEverywhere, JOIN, joinOf, KIND, kindOf, WORD } from '../field/step.ts';
import { hasFiniteBox, type StepList } from '../field/step-list.ts';
import { type BinRange, type Grid, slopOf } from './grid.ts';

/** The tape of bin x + counts.x · (y + counts.y · z) is `words` from its start to the next bin's. */
export interface Bins {
  readonly words: Uint32Array;
  readonly starts: Uint32Array;
}

/** Writes the range of a shape's bins at `at`: the first on each axis, then the last. Returns false if it has none. */
type ShapeRange = (step: number, ranges: Int32Array, at: number) => boolean;

/** An entry is a range of bins, and then the word that goes in them. */
const ENTRY = 7;
const NO_RANGE = Int32Array.of(2 ** 30, 2 ** 30, 2 ** 30, -1, -1, -1);

/** Kept between calls, since an edit would spend longer clearing a new one than using it. */
let entries = new Int32Array(0);

function include(ranges: Int32Array, at: number, other: Int32Array, from: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (other[from + axis] < ranges[at + axis]) ranges[at + axis] = other[from + axis];
    if (other[from + axis + 3] > ranges[at + axis + 3]) ranges[at + axis + 3] = other[from + axis + 3];
  }
}

function copy(ranges: Int32Array, at: number, other: Int32Array, from: number): void {
  for (let index = 0; index < 6; index++) ranges[at + index] = other[from + index];
}

/** Fills `entries`, and returns where they end. */
function listEntries(tape: Uint32Array, counts: Vec3, shapeRange: ShapeRange): number {
  if (entries.length < ENTRY * tape.length) entries = new Int32Array(2 * ENTRY * tape.length);
  // For each open group, the bins in which it has words so far, and the entry of its OPEN.
  const folds = new Int32Array(6 * (LIMITS.nesting + 2));
  const opens: number[] = [];
  let fold = 0;
  let at = 0;
  folds.set(NO_RANGE);
  for (let index = 0; index < tape.length; index++) {
    const word = tape[index];
    const kind = kindOf(word);
    // Where an intersection or a morph has nothing to offer, it must still be there to remove what came before.
    const everywhere = actsEverywhere(word);
    if (kind === KIND.OPEN) {
      opens.push(at);
      fold += 6;
      copy(folds, fold, NO_RANGE, 0);
    } else if (kind === KIND.CLOSE) {
      fold -= 6;
      include(folds, fold, folds, fold + 6);
      copy(entries, at, folds, everywhere ? fold : fold + 6);
      copy(entries, opens.pop() as number, entries, at);
    } else if (kind === KIND.OFFSET || everywhere) copy(entries, at, folds, fold);
    else if (kind === KIND.EVERYTHING) {
      entries.set([0, 0, 0, counts[0] - 1, counts[1] - 1, counts[2] - 1], at);
      copy(folds, fold, entries, at);
    } else if (shapeRange(word & WORD.STEP_MASK, entries, at)) include(folds, fold, entries, at);
    else continue;
    entries[at + 6] = word;
    at += ENTRY;
  }
  return at;
}

/** Advances each bin's cursor past its entries' words, and writes them there if given `words`. */
function scatter(end: number, [width, height]: Vec3, cursors: Uint32Array, words?: Uint32Array): void {
  const list = entries;
  for (let at = 0; at < end; at += ENTRY) {
    const length = list[at + 3] - list[at];
    const word = list[at + 6];
    for (let z = list[at + 2]; z <= list[at + 5]; z++) {
      for (let y = list[at + 1]; y <= list[at + 4]; y++) {
        const first = list[at] + width * (y + height * z);
        if (words) for (let bin = first; bin <= first + length; bin++) words[cursors[bin]++] = word;
        else for (let bin = first; bin <= first + length; bin++) cursors[bin]++;
      }
    }
  }
}

/** A counting sort of a tape's words into `counts` bins on each axis. */
function distribute(tape: Uint32Array, counts: Vec3, shapeRange: ShapeRange): Bins {
  const end = listEntries(tape, counts, shapeRange);
  const binCount = counts[0] * counts[1] * counts[2];
  const starts = new Uint32Array(binCount + 1);
  scatter(end, counts, starts.subarray(1));
  for (let bin = 0; bin < binCount; bin++) starts[bin + 1] += starts[bin];
  const words = new Uint32Array(starts[binCount]);
  scatter(end, counts, starts.slice(), words);
  for (let bin = 0; bin < binCount; bin++) {
    if (starts[bin + 1] > starts[bin]) words[starts[bin + 1] - 1] |= WORD.LAST;
  }
  return { words, starts };
}

export function binSteps(tape: Uint32Array, { boxes }: StepList, grid: Grid, range: BinRange): Bins {
  const slop = slopOf(grid);
  const binSize = BLOCK_SIDE * grid.cellSize;
  const counts = subtract(range.end, range.first);
  const low = perAxis((axis) => grid.low[axis] + range.first[axis] * binSize);
  const [left, bottom, back] = perAxis((axis) => low[axis] - slop);
  const [right, top, front] = perAxis((axis) => low[axis] + counts[axis] * binSize + slop);
  return distribute(tape, counts, (step, ranges, at) => {
    const box = 6 * step;
    // An edit's few bins miss nearly every shape. Without branches that test is several times as fast.
    const missesLow = +(boxes[box + 3] < left) | +(boxes[box + 4] < bottom) | +(boxes[box + 5] < back);
    if (missesLow | +(boxes[box] > right) | +(boxes[box + 1] > top) | +(boxes[box + 2] > front)) return false;
    for (let axis = 0; axis < 3; axis++) {
      ranges[at + axis] = Math.max((boxes[box + axis] - slop - low[axis]) / binSize, 0);
      ranges[at + axis + 3] = Math.min((boxes[box + axis + 3] + slop - low[axis]) / binSize, counts[axis] - 1);
    }
    return true;
  });
}

/** A tape with only some of its shapes, and the words that act on those. */
export function tapeOfShapes(tape: Uint32Array, isKept: (step: number) => boolean): Uint32Array {
  return distribute(tape, [1, 1, 1], (step, ranges, at) => {
    ranges.fill(0, at, at + 6);
    return isKept(step);
  }).words;
}

/** The tape for all of space outside the bounded shapes' boxes. What is intersected with those counts as bounded too. */
export function unboundedTape(tape: Uint32Array, { boxes }: StepList): Uint32Array {
  const endless: number[] = [];
  // For each open group, how many of those came before it.
  const starts = [0];
  for (const word of tape) {
    const [kind, step] = [kindOf(word), word & WORD.STEP_MASK];
    const operandStart = kind === KIND.CLOSE ? starts.pop() : endless.length;
    if (kind === KIND.OPEN) starts.push(endless.length);
    else if (kind === KIND.EVERYTHING) endless.push(-1);
    else if (kind <= KIND.WARPED && !hasFiniteBox(boxes, 6 * step)) endless.push(step);
    const isMask = joinOf(word) === JOIN.INTERSECT && (kind <= KIND.WARPED || kind === KIND.CLOSE);
    if (isMask && endless.length === operandStart) endless.length = starts[starts.length - 1];
  }
  const kept = new Set(endless);
  return tapeOfShapes(tape, (step) => kept.has(step));
}
