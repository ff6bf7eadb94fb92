// Sorts steps into bins of 4³ top cells by their boxes, so that pruning starts from short tapes. A bin's tape keeps the
// steps' order, and with each shape the words of the groups around it.
import { perAxis, subtract, type Vec3 } from '../../math/vector.ts';
import { JOIN, joinOf, KIND, kindOf, WORD } from '../field/step.ts';
import type { StepList } from '../field/step-list.ts';
import { hasFiniteBox } from '../field/survey.ts';
import { type BinRange, type Grid, slopOf } from './grid.ts';
import { BLOCK_SIDE } from './layout.ts';

/** The tape of bin x + counts.x · (y + counts.y · z) is `words` from its start to the next bin's. */
export interface Bins {
  readonly words: Uint32Array;
  readonly starts: Uint32Array;
}

/** Ranges of bins are six integers: the first on each axis, then the last. */
const NO_RANGE = Int32Array.of(2 ** 30, 2 ** 30, 2 ** 30, -1, -1, -1);

function include(ranges: Int32Array, at: number, other: Int32Array, from: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (other[from + axis] < ranges[at + axis]) ranges[at + axis] = other[from + axis];
    if (other[from + axis + 3] > ranges[at + axis + 3]) ranges[at + axis + 3] = other[from + axis + 3];
  }
}

function copy(ranges: Int32Array, at: number, other: Int32Array, from: number): void {
  for (let index = 0; index < 6; index++) ranges[at + index] = other[from + index];
}

/** `shapeRange` writes a shape's range at `at`, and returns false if it has none. */
export function distribute(
  { count, tapeWords }: { readonly count: number; readonly tapeWords: Uint32Array },
  counts: Vec3,
  shapeRange: (step: number, ranges: Int32Array, at: number) => boolean,
): Bins {
  const ranges = new Int32Array(6 * count);
  const placed = new Uint32Array(count);
  // For each open group, the bins in which it has words so far, and where its OPEN is in `placed`.
  const folds = new Int32Array(6 * 64);
  const opens: number[] = [];
  let [fold, placedCount] = [0, 0];
  folds.set(NO_RANGE);
  for (let step = 0; step < count; step++) {
    const word = tapeWords[step];
    const kind = kindOf(word);
    const at = 6 * placedCount;
    // Where an intersection or a morph has nothing to offer, it must still be there to remove what came before.
    const everywhere = joinOf(word) === JOIN.INTERSECT || joinOf(word) === JOIN.MORPH;
    if (kind === KIND.NONE) continue;
    if (kind === KIND.OPEN) {
      opens.push(placedCount);
      fold += 6;
      copy(folds, fold, NO_RANGE, 0);
    } else if (kind === KIND.CLOSE) {
      fold -= 6;
      include(folds, fold, folds, fold + 6);
      copy(ranges, at, folds, everywhere ? fold : fold + 6);
      copy(ranges, 6 * (opens.pop() as number), ranges, at);
    } else if (kind === KIND.OFFSET || everywhere) copy(ranges, at, folds, fold);
    else if (shapeRange(step, ranges, at)) include(folds, fold, ranges, at);
    else continue;
    placed[placedCount++] = word;
  }

  const [width, layer] = [counts[0], counts[0] * counts[1]];
  const starts = new Uint32Array(layer * counts[2] + 2);
  let words = new Uint32Array(0);
  // A counting sort: the first pass counts into starts[bin + 2], and the second advances starts[bin + 1].
  for (const filling of [false, true]) {
    for (let index = 0, at = 0; index < placedCount; index++, at += 6) {
      for (let z = ranges[at + 2]; z <= ranges[at + 5]; z++) {
        for (let y = ranges[at + 1]; y <= ranges[at + 4]; y++) {
          const row = z * layer + y * width;
          for (let bin = row + ranges[at]; bin <= row + ranges[at + 3]; bin++) {
            if (filling) words[starts[bin + 1]++] = placed[index];
            else starts[bin + 2]++;
          }
        }
      }
    }
    if (filling) break;
    for (let bin = 1; bin < starts.length; bin++) starts[bin] += starts[bin - 1];
    words = new Uint32Array(starts[starts.length - 1]);
  }
  for (let bin = 1; bin < starts.length - 1; bin++)
    if (starts[bin] > starts[bin - 1]) words[starts[bin] - 1] |= WORD.LAST;
  return { words, starts };
}

export function binSteps(list: StepList, grid: Grid, range: BinRange): Bins {
  const { boxes } = list;
  const slop = slopOf(grid);
  const binSize = BLOCK_SIDE * grid.cellSize;
  const low = perAxis((axis) => grid.low[axis] + range.first[axis] * binSize);
  const counts = subtract(range.end, range.first);
  const density = 1 / binSize;
  return distribute(list, counts, (step, ranges, at) => {
    for (let axis = 0; axis < 3; axis++) {
      const first = (boxes[6 * step + axis] - slop - low[axis]) * density;
      const last = (boxes[6 * step + axis + 3] + slop - low[axis]) * density;
      if (last < 0 || first >= counts[axis]) return false;
      ranges[at + axis] = Math.max(first, 0);
      ranges[at + axis + 3] = Math.min(last, counts[axis] - 1);
    }
    return true;
  });
}

/** The tape for all of space outside the bounded shapes' boxes. */
export function unboundedTape(list: StepList): Uint32Array {
  return distribute(list, [1, 1, 1], (step, ranges, at) => {
    ranges.fill(0, at, at + 6);
    return !hasFiniteBox(list.boxes, 6 * step);
  }).words;
}
