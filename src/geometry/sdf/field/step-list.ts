import { LIMITS } from '../../../base/limits.ts';
import type { Bounds } from '../../../math/bounds.ts';
import type { SdfNode } from '../node.ts';
import { tooManyShapes } from './measure.ts';
import { KIND, kindOf, Step, wordFor } from './step.ts';

/** What changed in a list since it was last read. */
export interface Changes {
  /** Most steps are new or were numbered anew, or device space moved, so no earlier tape holds. */
  restructured: boolean;
  /** The steps in [first, end) may have new numbers. */
  first: number;
  end: number;
  /** These hold all the space in which the surface may have changed, as old and as new boxes: least x, y, z, then greatest. */
  readonly left: Float64Array;
  readonly entered: Float64Array;
}

export const emptyBox = (): Float64Array =>
  Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);

export const boundsOfBox = (boxes: Float64Array, at = 0): Bounds => ({
  min: [boxes[at], boxes[at + 1], boxes[at + 2]],
  max: [boxes[at + 3], boxes[at + 4], boxes[at + 5]],
});

export const hasFiniteBox = (boxes: Float64Array, at: number): boolean =>
  boxes[at + 3] - boxes[at] + boxes[at + 4] - boxes[at + 1] + boxes[at + 5] - boxes[at + 2] < Infinity;

const noChanges = (): Changes => ({
  restructured: false,
  first: Infinity,
  end: 0,
  left: emptyBox(),
  entered: emptyBox(),
});

function grown<Kind extends Uint32Array | Int32Array | Float64Array>(array: Kind, length: number): Kind {
  const copy = new (array.constructor as new (length: number) => Kind)(length);
  copy.set(array);
  return copy;
}

/** Paths by their first index. True is a node that is wanted whole. */
type Branch = (Branch | true)[];

function treeOf(paths: readonly (readonly number[])[]): Branch {
  const root: Branch = [];
  for (const path of paths) {
    path.reduce<Branch | true>((branch, index, depth) => {
      if (branch === true) return true;
      branch[index] = depth === path.length - 1 || (branch[index] ?? []);
      return branch[index];
    }, root);
  }
  return root;
}

/**
 * A field's steps in flat arrays, with the nodes that they came from. A step keeps its number while others come and go,
 * so that pruned tapes outlive such edits. Its *place* is its index in `order`.
 */
export class StepList {
  /** Steps are numbered below this. Some may be free. */
  count = 0;
  shapeCount = 0;
  /** The first `length` entries are the steps, in the order that they run. `StepEditor` makes each new order. */
  order: Int32Array = new Int32Array(0);
  spareOrder: Int32Array = new Int32Array(0);
  length = 0;
  /** The `Step` records. */
  words = new Uint32Array(0);
  floats = new Float32Array(0);
  /** Each step's tape word. */
  tapeWords = new Uint32Array(0);
  /** For each shape, the box in device space outside which it cannot matter. Six numbers a step. */
  boxes = new Float64Array(0);
  /** The same, from the shape's position. */
  ownBoxes = new Float64Array(0);
  /** The node that starts at each step, how many steps it has, its parent's first step, and its index there. */
  readonly nodes: (SdfNode | undefined)[] = [];
  sizes = new Int32Array(0);
  parents = new Int32Array(0);
  indices = new Int32Array(0);
  changes: Changes = { ...noChanges(), restructured: true };
  #free: number[] = [];
  #tape: Uint32Array | undefined;

  /** Whether each step's number is its place, as in a new list. */
  get isInOrder(): boolean {
    return this.count === this.length && this.order.subarray(0, this.length).every((step, place) => step === place);
  }

  takeChanges(): Changes {
    const { changes } = this;
    this.changes = noChanges();
    return changes;
  }

  clear(): void {
    this.count = this.length = this.shapeCount = this.nodes.length = 0;
    [this.#free, this.#tape, this.changes.restructured] = [[], undefined, true];
  }

  /** A step that is on no tape, and has an empty box. */
  allocate(): number {
    if (this.#free.length > 0) return this.#free.pop() as number;
    const step = this.count;
    if (step >= this.tapeWords.length) {
      if (step >= LIMITS.shapes) throw tooManyShapes();
      this.reserve(Math.max(4 * step, 64));
    }
    this.tapeWords[step] = wordFor(step, KIND.NONE);
    this.#emptyBox(step);
    this.nodes.push(undefined);
    return this.count++;
  }

  free(step: number): void {
    this.setWord(step, wordFor(step, KIND.NONE));
    this.nodes[step] = undefined;
    this.#free.push(step);
  }

  setWord(step: number, word: number): void {
    const old = this.tapeWords[step];
    if (old === word) return;
    if (kindOf(old) <= KIND.WARPED) {
      this.shapeCount--;
      this.touch(step);
      this.#emptyBox(step);
    }
    if (kindOf(word) <= KIND.WARPED) this.shapeCount++;
    this.tapeWords[step] = word;
    this.#tape = undefined;
  }

  /** Counts a step's box among the changes. */
  touch(step: number): void {
    const [{ boxes }, { left }] = [this, this.changes];
    for (let axis = 0, at = 6 * step; axis < 3; axis++, at++) {
      left[axis] = Math.min(left[axis], boxes[at]);
      left[axis + 3] = Math.max(left[axis + 3], boxes[at + 3]);
    }
  }

  /** Starts to rewrite a step, and returns the offset of its record. */
  write(step: number, word: number): number {
    const { changes } = this;
    this.setWord(step, word);
    changes.first = Math.min(changes.first, step);
    changes.end = Math.max(changes.end, step + 1);
    return step * Step.wordCount;
  }

  /** Sets one axis of a step's box. */
  setSides(step: number, axis: number, low: number, high: number): void {
    const { boxes } = this;
    const { left, entered } = this.changes;
    const at = 6 * step + axis;
    left[axis] = Math.min(left[axis], boxes[at]);
    left[axis + 3] = Math.max(left[axis + 3], boxes[at + 3]);
    entered[axis] = Math.min(entered[axis], low);
    entered[axis + 3] = Math.max(entered[axis + 3], high);
    boxes[at] = low;
    boxes[at + 3] = high;
  }

  setBox(step: number, { min, max }: Bounds): void {
    for (let axis = 0; axis < 3; axis++) this.setSides(step, axis, min[axis], max[axis]);
  }

  /** The tape of all steps. It is the same array until a word changes. */
  tape(): Uint32Array {
    this.#tape ??= this.tapeOf(0, this.length);
    return this.#tape;
  }

  /** The tape of the places in [first, end). */
  tapeOf(first: number, end: number): Uint32Array {
    const { order, tapeWords } = this;
    const words = new Uint32Array(end - first);
    let length = 0;
    for (let place = first; place < end; place++) {
      const word = tapeWords[order[place]];
      if (kindOf(word) !== KIND.NONE) words[length++] = word;
    }
    return words.subarray(0, length);
  }

  /** The place after the node that starts at a place. */
  endOf(place: number): number {
    return place + this.sizes[this.order[place]];
  }

  /** Child indices from the scene's `objects` down to the node that made a step, or to the instance that placed it. */
  pathOf(step: number): number[] {
    const path: number[] = [];
    for (let at = step; at >= 0; at = this.parents[at]) if (this.indices[at] >= 0) path.unshift(this.indices[at]);
    return path;
  }

  /** The steps of some nodes, each given by its child indices, as rising ranges. */
  stepsUnder(paths: readonly (readonly number[])[]): [first: number, end: number][] {
    const { order, indices } = this;
    const ranges: [number, number][] = [];
    const add = (step: number): void => {
      const last = ranges[ranges.length - 1];
      if (last?.[1] === step) last[1]++;
      else ranges.push([step, step + 1]);
    };
    const collect = (first: number, end: number, branch: Branch): void => {
      for (let place = first; place < end; place = this.endOf(place)) {
        // Steps that modifiers add have no index of their own.
        const inner = indices[order[place]] < 0 ? branch : branch[indices[order[place]]];
        if (inner === true) order.subarray(place, this.endOf(place)).forEach(add);
        else if (inner) collect(place + 1, this.endOf(place), inner);
      }
    };
    collect(0, this.length, treeOf(paths));
    return ranges.sort(([a], [b]) => a - b);
  }

  reserve(stepCount: number): void {
    const capacity = Math.min(stepCount, LIMITS.shapes);
    if (capacity <= this.tapeWords.length) return;
    this.words = grown(this.words, capacity * Step.wordCount);
    this.floats = new Float32Array(this.words.buffer);
    this.tapeWords = grown(this.tapeWords, capacity);
    this.boxes = grown(this.boxes, 6 * capacity);
    this.ownBoxes = grown(this.ownBoxes, 6 * capacity);
    this.sizes = grown(this.sizes, capacity);
    this.parents = grown(this.parents, capacity);
    this.indices = grown(this.indices, capacity);
  }

  #emptyBox(step: number): void {
    const { boxes } = this;
    for (let at = 6 * step; at < 6 * step + 3; at++) {
      boxes[at] = Infinity;
      boxes[at + 3] = -Infinity;
    }
  }
}
