// The pruned tapes of a field, on a device. The buffer holds the cutaways' headers, the head and then the body of each
// TapeGrid, and then what the kernels allocate. An edit appends; a full build starts again.

import type { Bindings, Device, DeviceBuffer } from '../../../device/device.ts';
import { isEmpty } from '../../../math/bounds.ts';
import { clamp } from '../../../math/vector.ts';
import { SdfGrid } from '../field/cell-format.ts';
import { cutTapesOf } from '../field/cut-tapes.ts';
import type { SdfField } from '../field/field.ts';
import type { Changes } from '../field/step-list.ts';
import { type Survey, survey } from '../field/survey.ts';
import { shapes as vocabulary } from '../vocabulary.ts';
import { chooseAnalytic, keptAnalytic, tapeWithout } from './analytic-shapes.ts';
import { CUT_GRID, cutDetail, cutHeader, isMoved, isSameTape, masksAlike } from './cut-grid.ts';
import { cellCountOf, gridFields, holds, reachOf } from './grid.ts';
import { findImmersed, type Immersed } from './immersed.ts';
import { type Detail, isSameTree, MOST_RAYS, NO_GRID, type Plan, planTree } from './plan.ts';
import { Pruner, type TreeKernels } from './pruner.ts';
import { type BinPass, type Span, TapeGrid } from './tape-grid.ts';

/** Room that a grid gets once a shape has left it, so that a drag does not rebuild it on every frame. */
const ROOM_TO_MOVE = 0.1;
/** The bins' tapes of edits may take this many words, beyond as many as a full build's. Cutaways share as many. */
const EDIT_WORDS = 2 ** 15;
/** Heads have room for tapes this many times as long, and share this many words more. */
const HEAD_GROWTH = 1.5;
const SPARE_HEAD_WORDS = 1024;
/** A tree that edits have filled gets room for more of them: this many times a full build, up to this many words. */
const EDIT_ROOM = { builds: 4, words: 2 ** 24 };
/** Reading back how full the tree is costs as much as an edit. */
const EDITS_AN_AUDIT = 8;
/** The most that the kernels may allocate. */
const MOST_WORDS = 2 ** 26;
/** Stands in for the size of the smallest shape where none is bounded. */
const SMALL = 1e-3;

/** A guess at what the kernels will allocate. If it is too low, the audit finds out. */
function expectedWords(rays: number, shapeCount: number): number {
  const atFullDetail = clamp(2 ** 23, 300 * shapeCount, 2 ** 14 * shapeCount);
  return Math.min(rays + 64 * shapeCount, atFullDetail, MOST_WORDS);
}

/** What pruning needs. `bindings` gives the steps, the pool and this tree, once its plan is made. */
export interface Builder {
  readonly kernels: TreeKernels | undefined;
  bindings(): Bindings;
}

/** Address 0 stays unused, so that it can mean none. */
const headerAddress = (cutaway: number): number => 1 + CUT_GRID.WORDS * cutaway;

export class SdfTree {
  buffer: DeviceBuffer;
  /** For each of the field's cutaways, the address of its header. */
  cuts = new Map<string, number>();
  /** Settles when the tree knows whether its last build had room. */
  audit: Promise<void> | undefined;
  /** Whether the kernels ran out of room. The tree is still right, and the next update makes it fast. */
  cramped = false;
  /** Whether rays in a clear shape meet the shapes in it. Pictures want that; queries are about the one solid. */
  showsImmersed = false;
  readonly #pruner: Pruner;
  #shapes: TapeGrid | undefined;
  #immersed: { readonly version: number; readonly found: Immersed | undefined } | undefined;
  /** One for each route, and then any of immersed shapes, which are kept and traced as theirs are. */
  #cutaways: TapeGrid[] = [];
  #routes: readonly string[] = [];
  #allowedWords = 0;
  /** What the kernels asked for in the last full build that was audited, and whether they got it. */
  #builtWords = 0;
  #didBuildFit = true;
  #edits = 0;

  constructor(
    private readonly device: Device,
    private readonly field: SdfField,
  ) {
    this.buffer = device.createBuffer(16, 'pruned tree');
    this.#pruner = new Pruner(device);
  }

  /** That of the shapes. Each full build makes a new one. */
  get plan(): Plan {
    return this.#shapes?.plan ?? NO_GRID;
  }

  /** That of the field as it is now, which may be ahead of the tree. */
  get immersed(): Immersed | undefined {
    const { version } = this.field;
    if (this.showsImmersed && this.#immersed?.version !== version) {
      this.#immersed = { version, found: findImmersed(this.field) };
    }
    return this.#immersed?.found;
  }

  /** The `sdfGrid` uniform. `data` is the address of the field's data in the pool. */
  uniform(data: number, grid = this.#shapes): Uint32Array {
    const { origin, margin, survey } = this.field;
    const { plan, addresses } = grid ?? { plan: NO_GRID, addresses: { whole: 0, outer: 0, analytic: 0, cells: 0 } };
    const finest = Number.isFinite(survey.smallest) ? survey.smallest : SMALL;
    const corners = isEmpty(survey.detailed) ? [] : [...survey.detailed.min, ...survey.detailed.max];
    const reach = Math.max(survey.remotest, finest, reachOf(plan), ...corners.map(Math.abs));
    const shapesCut = Number([...this.field.usage.shapes].some((index) => vocabulary[index].cuts));
    const grain = 4e-7 * finest;
    const own = { origin, data, margin, grain, reach, shapesCut };
    // Spreads here would take a tenth of a small brush stroke's time.
    return SdfGrid.pack(Object.assign(own, addresses, gridFields(plan), this.#immersedFields));
  }

  update(changes: Changes, detail: Detail, builder: Builder): void {
    const shapes = this.#shapes;
    if (!shapes || changes.restructured || this.cramped || this.#isReplanned(shapes, detail)) {
      this.#build(detail, 0, builder);
      return;
    }
    const { list, cutaways } = this.field;
    const isReworded = list.tape() !== shapes.tape || cutaways !== this.#routes;
    const { rays } = shapes.detail;
    if (!isReworded && (changes.first >= changes.end || rays === 0)) return;
    const analytic = keptAnalytic(list, shapes.analytic);
    const surveyed = analytic && this.#surveyWithout(analytic);
    if (!surveyed) this.#build(detail, 0, builder);
    else if (rays > 0 && !detail.region && !holds(shapes.plan, surveyed.detailed)) {
      this.#build(detail, ROOM_TO_MOVE, builder);
    } else {
      shapes.analytic = analytic;
      if (!this.#edit(shapes, surveyed, changes, isReworded, builder)) this.#build(detail, 0, builder);
    }
  }

  dispose(): void {
    this.buffer.dispose();
    this.#pruner.dispose();
  }

  #isReplanned({ plan, analytic, detail: known }: TapeGrid, detail: Detail): boolean {
    if (detail.cellSize !== known.cellSize || detail.region !== known.region) return true;
    if (Math.min(detail.rays, MOST_RAYS) <= 2 * known.rays) return false;
    const isAlike = (grid: TapeGrid): boolean =>
      isSameTree(grid.plan, planTree(grid.survey, cutDetail(detail, grid.tape, this.#cutaways.length), 0));
    const planned = planTree(this.#surveyWithout(analytic), detail, 0);
    return known.rays === 0 || !isSameTree(plan, planned) || !this.#cutaways.every(isAlike);
  }

  #surveyWithout(analytic: readonly number[]): Survey {
    const { list, origin } = this.field;
    return analytic.length > 0 ? survey(tapeWithout(list.tape(), analytic), list, origin) : this.field.survey;
  }

  #build(detail: Detail, room: number, builder: Builder): void {
    const { list, origin } = this.field;
    const tapes = this.#withImmersed([...cutTapesOf(this.field).values()]);
    // A region's cells are read for their distances, so they hold every shape.
    const analytic = detail.rays > 0 && !detail.region ? chooseAnalytic(list, this.field.survey) : [];
    const shapes = new TapeGrid(list, list.tape(), this.#surveyWithout(analytic), detail, room, analytic);
    const cutaways = tapes.map(
      (tape) => new TapeGrid(list, tape, survey(tape, list, origin), cutDetail(detail, tape, tapes.length), 0),
    );
    [this.#shapes, this.#cutaways, this.cramped] = [shapes, cutaways, false];
    this.#nameCutaways();

    const grids = [shapes, ...cutaways];
    let end = headerAddress(cutaways.length);
    const take = (wordCount: number): Span => {
      const first = end;
      end += Math.ceil(wordCount);
      return { first, end };
    };
    const heads = grids.map((grid) => take(HEAD_GROWTH * grid.headWords + SPARE_HEAD_WORDS / grids.length));
    const words = new Uint32Array(end);
    // A cutaway may be planned anew in its place, with more cells.
    const bodyWords = (grid: TapeGrid, sharers = cutaways.length): number =>
      (grid === shapes ? 1 : 2) * cellCountOf(grid.plan) +
      2 * grid.binWords +
      EDIT_WORDS / (grid === shapes ? 1 : sharers);
    const passes = grids.map(
      (grid, index) => grid.place(heads[index], take(grid.hasCells ? bodyWords(grid) : 0)) ?? [],
    );
    for (const grid of grids) words.set(grid.writeHead() ?? [], grid.head.first);
    for (const [index, grid] of cutaways.entries()) words.set(cutHeader(grid), headerAddress(index));

    const expected = grids
      .filter(({ hasCells }) => hasCells)
      .reduce(
        (sum, grid) => sum + expectedWords(grid.detail.rays, grid.survey.shapeCount) + 4 * cellCountOf(grid.plan),
        0,
      );
    this.#reserve(end, expected > 0 ? Math.max(this.#allowedWords, Math.min(expected, MOST_WORDS)) : 0);
    this.device.write(this.buffer, 0, words);
    if (expected === 0) return;
    this.#pruner.reset(end);
    for (const [index, grid] of grids.entries()) this.#prune(grid, passes[index], builder);
    this.audit ??= this.#checkRoom(this.buffer.byteLength / 4, end);
  }

  /** Prunes again what the changes touch. Returns false if a full build is better, or needed. */
  #edit(shapes: TapeGrid, survey: Survey, changes: Changes, isReworded: boolean, builder: Builder): boolean {
    const { list, cutaways } = this.field;
    if (cutaways.length !== this.#routes.length || (isReworded && !shapes.outlivesRewording(survey))) return false;
    const isHeadStale = isReworded || survey.unbounded !== shapes.survey.unbounded;
    [shapes.tape, shapes.survey] = [list.tape(), survey];
    const passes = shapes.edit(changes);
    if (!passes || (isHeadStale && !this.#writeHead(shapes))) return false;
    const tapes = this.#withImmersed(
      isReworded ? [...cutTapesOf(this.field).values()] : cutaways.map((_, index) => this.#cutaways[index].tape),
    );
    const editCutaway = (tape: Uint32Array, index: number): boolean =>
      this.#editCutaway(index, tape, cutDetail(shapes.detail, tape, tapes.length), changes, builder);
    if (tapes.length !== this.#cutaways.length || !tapes.every(editCutaway)) return false;
    if (cutaways !== this.#routes) this.#nameCutaways();
    this.#prune(shapes, passes, builder);
    if (this.#hasCells && ++this.#edits % EDITS_AN_AUDIT === 0) {
      this.audit ??= this.#checkRoom(this.buffer.byteLength / 4, undefined);
    }
    return true;
  }

  /** A cutaway that cannot be edited is planned anew in its place. Returns false if that is too small. */
  #editCutaway(index: number, tape: Uint32Array, detail: Detail, changes: Changes, builder: Builder): boolean {
    const { list, origin } = this.field;
    let grid = this.#cutaways[index];
    const { head, body } = grid;
    const isReworded = !isSameTape(tape, grid.tape);
    if (!isReworded && (detail.rays === 0 || !isMoved(tape, changes))) return true;
    const surveyed = survey(tape, list, origin);
    const isHeld = holds(grid.plan, surveyed.detailed);
    const isAlike = detail.rays === grid.detail.rays && masksAlike(tape, grid.tape) && grid.outlivesRewording(surveyed);
    // Shapes come and go from an immersed tape as others move, and the changes do not have their boxes.
    const isEditable = !isReworded || (isAlike && index < this.#routes.length);
    [grid.tape, grid.survey] = [tape, surveyed];
    let passes = isHeld && isEditable ? grid.edit(changes) : undefined;
    if (!passes) {
      grid = new TapeGrid(list, tape, surveyed, detail, isHeld ? 0 : ROOM_TO_MOVE);
      this.#cutaways[index] = grid;
      passes = grid.place(head, body);
    }
    if (!passes || !this.#writeHead(grid)) return false;
    this.device.write(this.buffer, 4 * headerAddress(index), cutHeader(grid));
    this.#prune(grid, passes, builder);
    return true;
  }

  get #immersedFields() {
    const [first, last] = [this.#routes.length, this.#cutaways.length - 1];
    const found = last >= first ? this.immersed : undefined;
    return {
      immersed: [found?.opaque ? headerAddress(first) : 0, found?.clear ? headerAddress(last) : 0],
      immersedBody: found?.body ?? 0,
      isImmersedAnalytic: Number(found?.isAnalytic ?? false),
    };
  }

  #withImmersed(cutTapes: Uint32Array[]): Uint32Array[] {
    return [...cutTapes, this.immersed?.opaque, this.immersed?.clear].filter((tape) => tape !== undefined);
  }

  #nameCutaways(): void {
    this.#routes = this.field.cutaways;
    this.cuts = new Map(this.#routes.map((route, index) => [route, headerAddress(index)]));
  }

  #writeHead(grid: TapeGrid): boolean {
    const words = grid.writeHead();
    if (words?.length) this.device.write(this.buffer, 4 * grid.head.first, words);
    return words !== undefined;
  }

  get #hasCells(): boolean {
    return this.#shapes?.hasCells || this.#cutaways.some(({ hasCells }) => hasCells);
  }

  #prune(grid: TapeGrid, passes: readonly BinPass[], builder: Builder): void {
    for (const pass of passes) {
      if (!builder.kernels) throw new Error('A tree with a grid needs its kernels.');
      this.device.write(this.buffer, 4 * pass.binTapes, pass.bins.words);
      const bindings = builder.bindings();
      const sdfGrid = this.uniform((bindings.sdfGrid as Uint32Array)[SdfGrid.offsets.data], grid);
      const pruning = { ...pass, plan: grid.plan, cells: grid.addresses.cells, capacity: this.buffer.byteLength / 4 };
      this.#pruner.run(pruning, builder.kernels, { ...bindings, sdfGrid });
    }
  }

  #reserve(hostWords: number, allowedWords: number): void {
    const bindable = Math.max(hostWords, Math.floor(this.device.maxBufferBytes / 4));
    if (4 * Math.min(hostWords + allowedWords, bindable) <= this.buffer.byteLength) return;
    this.buffer.dispose();
    this.buffer = this.device.createBuffer(
      4 * Math.min(Math.ceil(1.1 * (hostWords + allowedWords)), bindable),
      'pruned tree',
    );
  }

  async #checkRoom(capacity: number, firstFree: number | undefined): Promise<void> {
    const shapes = this.#shapes;
    // A lost device is reported by the frame that follows.
    const demand = await this.#pruner.demand().catch(() => 0);
    this.audit = undefined;
    const isEdited = firstFree === undefined;
    if (!isEdited) [this.#builtWords, this.#didBuildFit] = [demand - firstFree, demand <= capacity];
    // Edits fill the tree with what they replace, unless a full build has since cleared that.
    if (demand <= capacity || (isEdited && shapes !== this.#shapes)) return;
    const most = Math.min(MOST_WORDS, Math.floor(this.device.maxBufferBytes / 4));
    if (capacity >= most && !this.#didBuildFit) return;
    const built = this.#builtWords;
    const spare = isEdited ? Math.min(EDIT_ROOM.builds * built, EDIT_ROOM.words) : built / 2;
    this.#allowedWords = Math.min(Math.max(this.#allowedWords, Math.ceil(built + spare)), most);
    this.cramped = true;
  }
}
