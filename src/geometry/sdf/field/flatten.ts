// Walks a scene's nodes and writes their steps. Nodes are immutable, so one that was there before, under
// unchanged parents, keeps its steps: an edit costs what it changed.
import { IsolithError } from '../../../base/errors.ts';
import { LIMITS } from '../../../base/limits.ts';
import type { Material } from '../../../material/material.ts';
import { type Bounds, isEmpty, sizeOf, transformBounds } from '../../../math/bounds.ts';
import { invert } from '../../../math/transform.ts';
import { length, type Vec3, ZERO } from '../../../math/vector.ts';
import { childrenOf, type FieldSource, nextReplaced, operationOf, type SdfNode } from '../node.ts';
import { REDISTANCE } from '../redistance/layout.ts';
import { type Zone, zonesOf } from './blend-zones.ts';
import { diffChildren } from './child-diff.ts';
import { type Exactness, evenlyScaled, isUneven } from './exactness.ts';
import { isPlainShape } from './frame.ts';
import { type FoldReach, HARD_UNION, type Join, joinFor, reachOf } from './join.ts';
import { type Measurer, tooDeep } from './measure.ts';
import { type Modified, writeModifier } from './modify.ts';
import { seamsOf } from './seams.ts';
import { actsEverywhere, KIND, kindOf } from './step.ts';
import { StepEditor } from './step-editor.ts';
import type { Scope, StepWriter } from './step-writer.ts';
import type { Surface, Surfaces } from './surfaces.ts';

const NO_MATERIALS: NonNullable<FieldSource['materials']> = {};

/** What flattening finds besides steps, by step. */
export interface Findings {
  /** Boxes in device space of the shapes that give light. */
  readonly emissive: Map<number, { bounds: Bounds; material: Material }>;
  readonly folds: Map<number, Fold>;
}

/** A group's joins, and what it gave its children. */
interface Fold {
  readonly joins: FoldReach;
  readonly margin: number;
  /** The zones of the distorted children, as text. Undefined if no blend or offset made it matter which those are. */
  readonly zones: ReadonlyMap<SdfNode, string> | undefined;
  /** Whether it has steps between its children, which only a fresh walk can place. */
  readonly hasSeams: boolean;
}

/** What is known of the nodes, for one set of definitions. */
export interface Analysis {
  readonly measurer: Measurer;
  readonly exactness: Exactness;
  readonly surfaces: Surfaces;
}

/** A signed distance is corrected up to this many times the widest blend. */
const CORRECTED_WIDTHS = 2;

/** A node's solid in its own space, with its first `modifierCount` modifiers. */
function unplaced(node: SdfNode, modifierCount: number): SdfNode {
  const { position, rotation, quaternion, scale, op, blend, chamfer, modifiers, ...own } = node;
  return { ...own, modifiers: modifiers?.slice(0, modifierCount) };
}

/** Where a node stands in the walk. */
interface Position {
  /** The first step of the node above, or -1. */
  readonly parent: number;
  /** Whether the nodes here may differ from what was written, even if they are the same objects. */
  readonly fresh: boolean;
  /** Whether the nodes here are listed in the scene's `objects`, and not in a definition. */
  readonly listed: boolean;
  readonly depth: number;
  /** Accumulators that are set aside. */
  readonly stack: number;
}

function differsOnlyIn(changed: 'children' | 'position', a: SdfNode, b: SdfNode): boolean {
  let unmatched = 0;
  for (const key in b) {
    const value = b[key as keyof SdfNode];
    if (key === changed || value === undefined) continue;
    if (value !== a[key as keyof SdfNode]) return false;
    unmatched--;
  }
  for (const key in a) if (key !== changed && a[key as keyof SdfNode] !== undefined) unmatched++;
  return unmatched === 0;
}

/** Whether the children that a fold keeps through an edit would be written as they were. */
const keepsZones = (before: Fold['zones'], now: Fold['zones']): boolean =>
  before && now ? [...now].every(([child, zone]) => (before.get(child) ?? zone) === zone) : !before?.size && !now?.size;

export class Flattener {
  readonly #editor: StepEditor;

  constructor(
    private readonly source: FieldSource,
    private readonly writer: StepWriter,
    private readonly analysis: Analysis,
    private readonly findings: Findings,
  ) {
    const { emissive } = findings;
    this.#editor = new StepEditor(writer.list, (step) => emissive.size > 0 && emissive.delete(step));
  }

  /** Writes the source's objects, and returns how many steps it had to write. */
  run(scope: Scope, fresh: boolean): number {
    this.#fold(this.source.objects, scope, { parent: -1, fresh, listed: true, depth: 0, stack: 0 });
    this.#editor.finish();
    return this.#editor.takenCount;
  }

  #fold(children: readonly SdfNode[], outer: Scope, position: Position): void {
    const known = this.findings.folds.get(position.parent);
    const joins = reachOf(children, known?.joins);
    const margin = outer.margin + outer.frame.scale * (joins.reach + (joins.morphs ? this.#spanOf(children) : 0));
    // A morph's surface depends on the fields as they are.
    const distorted =
      !joins.morphs && (joins.reach > 0 || outer.zone) ? this.#distortedAmong(children, known) : undefined;
    const zoneAt = zonesOf(children, distorted ?? [], outer, this.analysis.measurer);
    const zones = distorted && new Map<SdfNode, string>();
    for (const index of distorted ?? []) {
      zones?.set(children[index], (zones.get(children[index]) ?? '') + (JSON.stringify(zoneAt.get(index)) ?? ''));
    }
    const seams = joins.reach > 0 && !joins.morphs ? seamsOf(children, this.analysis.measurer) : undefined;
    const hasSeams = Boolean(seams?.size);
    this.findings.folds.set(position.parent, { joins, margin, zones, hasSeams });
    const plain = { ...outer, margin, zone: undefined };
    const scopeOf = (index: number): Scope =>
      zoneAt.size > 0 && zoneAt.has(index) ? { ...plain, zone: zoneAt.get(index) } : plain;
    if (!position.fresh && known?.margin === margin && keepsZones(known.zones, zones) && !hasSeams && !known.hasSeams) {
      this.#editFold(known, children, scopeOf, position);
      return;
    }
    const here = { ...position, fresh: true };
    for (let index = 0; index < children.length; index++) {
      const seam = seams?.get(index);
      if (seam) {
        const before = { type: 'group', children: children.slice(0, index) } as const;
        const surface = this.analysis.surfaces.forSeam(before, seam.narrowest, seam.region);
        if (surface) this.#appendSigned(surface, outer.frame.scale * seam.widest, plain, position.parent);
      }
      this.#child(children[index], index, scopeOf(index), here, undefined);
    }
  }

  /** If the fold had no distorted child before, only those that were replaced are read. */
  #distortedAmong(children: readonly SdfNode[], known: Fold | undefined): number[] {
    const before = known?.zones?.size === 0 ? known.joins.children : [];
    const found: number[] = [];
    for (let index = 0; index < children.length; index++) {
      if (children[index] !== before[index] && this.analysis.exactness.isDistorted(children[index])) found.push(index);
    }
    return found;
  }

  /** Keeps the steps of the children that were there `before`, wherever they now stand. */
  #editFold(
    { joins: { children: before }, zones }: Fold,
    children: readonly SdfNode[],
    scopeOf: (index: number) => Scope,
    position: Position,
  ): void {
    const editor = this.#editor;
    const { list } = this.writer;
    const { place: start, oldEnd } = editor;
    const editAt = diffChildren(before, children);
    const mayShift = before.length === children.length && !zones?.size;
    for (let oldIndex = 0, index = 0; oldIndex < before.length || index < children.length; ) {
      const old = before[oldIndex];
      const child = children[index];
      // The first child joins nothing, and so is written differently.
      const joinsAlike = (oldIndex === 0) === (index === 0);
      if (old === child && joinsAlike) {
        const count = this.#keepRun(before, oldIndex, children, index, position.parent);
        oldIndex += count;
        index += count;
        continue;
      }
      if (mayShift && this.#shift(old, child, scopeOf(index))) {
        oldIndex++;
        index++;
        continue;
      }
      const edit = old === child ? 'replace' : editAt(oldIndex, index);
      const oldSize = edit === 'insert' ? 0 : list.sizes[editor.oldStep()];
      // The first and last words of a child say how it joins.
      const oldFirst = oldSize > 0 ? list.tapeWords[editor.oldStep()] : 0;
      const oldLast = oldSize > 0 ? list.tapeWords[editor.oldStep(oldSize - 1)] : 0;
      const { place } = editor;
      editor.oldEnd = editor.oldPlace + oldSize;
      // A stretched group in a zone had other steps around those of its children.
      const isAlike = oldSize > 0 && joinsAlike && !(zones?.size && zones.get(old) && isUneven(old));
      if (edit !== 'remove') this.#child(child, index, scopeOf(index++), position, isAlike ? old : undefined);
      if (edit !== 'insert') oldIndex++;
      editor.dropRest();
      editor.oldEnd = oldEnd;
      const first = edit === 'remove' ? 0 : list.tapeWords[editor.stepAt(place)];
      const last = edit === 'remove' ? 0 : list.tapeWords[editor.stepAt(editor.place - 1)];
      // An intersection that comes or goes changes all that is before it in the fold, however far away.
      if ((actsEverywhere(oldFirst) || actsEverywhere(first)) && (first !== oldFirst || last !== oldLast)) {
        for (let earlier = start; earlier < place; earlier++) list.touch(editor.stepAt(earlier));
      }
    }
  }

  /** Moves the step of a shape whose position is all that changed. False if it must be written anew. */
  #shift(old: SdfNode, node: SdfNode, { frame, zone }: Scope): boolean {
    const [step, { emissive }] = [this.#editor.oldStep(), this.findings];
    if (zone || (emissive.size > 0 && emissive.has(step)) || !differsOnlyIn('position', old, node)) return false;
    if (!this.writer.shift(step, frame, node.position ?? ZERO)) return false;
    this.writer.list.nodes[this.#editor.take()] = node;
    return true;
  }

  /** Keeps children for as long as they are the same, and returns how many that was. */
  #keepRun(
    before: readonly SdfNode[],
    oldIndex: number,
    children: readonly SdfNode[],
    index: number,
    parent: number,
  ): number {
    const editor = this.#editor;
    const { parents, indices, sizes } = this.writer.list;
    const count = nextReplaced(children, before, index, oldIndex - index) - index;
    const last = editor.oldStep(count - 1);
    // Children that are one step each, and keep their indices, are passed at once.
    if (oldIndex === index && last >= 0 && parents[last] === parent && indices[last] === index + count - 1) {
      editor.keep(count - 1 + sizes[last]);
      return count;
    }
    for (let kept = 0; kept < count; kept++) {
      const step = editor.oldStep();
      indices[step] = index + kept;
      editor.keep(sizes[step]);
    }
    return count;
  }

  #child(node: SdfNode, index: number, scope: Scope, position: Position, before: SdfNode | undefined): void {
    const { place } = this.#editor;
    this.#node(node, index, scope, position, before);
    this.#own(place, node, position.parent, position.listed ? index : -1);
  }

  /** A morph's surface depends on both fields anywhere between the two solids. */
  #spanOf(children: readonly SdfNode[]): number {
    const { bounds } = this.analysis.measurer.fold(children.map((child) => ({ ...child, op: 'union' })));
    return isEmpty(bounds) ? 0 : length(sizeOf(bounds));
  }

  #node(node: SdfNode, index: number, outer: Scope, position: Position, before: SdfNode | undefined): void {
    if (node.hidden) {
      this.writer.marker(this.#editor.take(), KIND.NONE);
      return;
    }
    const operation = operationOf(node, index);
    const join = joinFor(node, operation, outer.frame.scale);
    const scope = this.#painted(node, outer, operation !== 'union');
    if (isPlainShape(node) && !scope.zone) {
      this.#shape(node, node.position ?? ZERO, scope, join);
    } else this.#placed(node, index, scope, join, position, before);
  }

  /** A node that needs a frame of its own. */
  #placed(node: SdfNode, index: number, scope: Scope, join: Join, position: Position, before?: SdfNode): void {
    const modifierCount = node.modifiers?.length ?? 0;
    const fresh =
      position.fresh ||
      (scope.zone !== undefined && isUneven(node)) ||
      modifierCount > 0 ||
      !(before?.type === 'group' && differsOnlyIn('children', before, node));
    const write = (written: SdfNode, around: Scope, by: Join, starts: boolean, at: Position): void =>
      this.#body(written, modifierCount, { ...around, frame: around.frame.placed(written) }, by, starts, {
        ...at,
        fresh,
      });
    const even = scope.zone && isUneven(node) ? evenlyScaled(node) : node;
    if (even) {
      write(even, scope, join, index === 0, position);
      return;
    }
    const turned = { ...scope, frame: scope.frame.placed({ ...node, scale: undefined }) };
    const scaled = { ...unplaced(node, modifierCount), scale: node.scale };
    this.#redistanced(node, scaled, turned, join, index === 0, position, (by, starts, at) =>
      write(node, { ...scope, zone: undefined }, by, starts, at),
    );
  }

  /** Has `write` write a distorted node, and then corrects it for the scope's zone. `solid` is the node in that scope. */
  #redistanced(
    node: SdfNode,
    solid: SdfNode,
    scope: Scope,
    join: Join,
    starts: boolean,
    position: Position,
    write: (join: Join, starts: boolean, position: Position) => void,
  ): void {
    const { frame } = scope;
    const { region, narrowest, widest } = scope.zone as Zone;
    const local = transformBounds(invert(frame.outerFromNode), region);
    const surface = this.analysis.surfaces.forBlend(solid, narrowest / frame.scale, local);
    if (!surface) {
      write(join, starts, position);
      return;
    }
    this.#group(scope, join, starts, { ...position, fresh: true }, (inside) => {
      const { place } = this.#editor;
      write(HARD_UNION, true, inside);
      this.#own(place, node, inside.parent, -1);
      this.#appendSigned(surface, widest, scope, inside.parent);
    });
  }

  /** Makes the accumulator the distance to a surface, for blends up to a width in field units. */
  #appendSigned(surface: Surface, widest: number, scope: Scope, parent: number): void {
    this.writer.redistance(this.#editor.take(), surface, REDISTANCE.SIGNED, CORRECTED_WIDTHS * widest, scope);
    this.#own(this.#editor.place - 1, undefined, parent, -1);
  }

  #painted({ material: written, color }: SdfNode, outer: Scope, cuts: boolean): Scope {
    if (written === undefined && color === undefined) return cuts && outer.named ? { ...outer, named: false } : outer;
    const { materials = NO_MATERIALS } = this.source;
    if (typeof written === 'string' && !Object.hasOwn(materials, written)) {
      throw new IsolithError(`There is no material named "${written}".`);
    }
    const base = typeof written === 'string' ? materials[written] : (written ?? outer.material);
    const material = color === undefined ? base : this.writer.data.recolour(base, color);
    return { frame: outer.frame, material, named: true, margin: outer.margin, warped: outer.warped, zone: outer.zone };
  }

  /** A node with its first `modifierCount` modifiers, in its own space. `starts`: nothing comes before it. */
  #body(node: SdfNode, modifierCount: number, scope: Scope, join: Join, starts: boolean, position: Position): void {
    const written = node.modifiers?.[modifierCount - 1];
    if (scope.zone && this.analysis.exactness.distorts(node, modifierCount)) {
      this.#redistanced(node, unplaced(node, modifierCount), scope, join, starts, position, (by, first, at) =>
        this.#body(node, modifierCount, { ...scope, zone: undefined }, by, first, at),
      );
    } else if (written) {
      this.#group(scope, join, starts, position, (inside) =>
        writeModifier(written, scope, this.#modified(node, modifierCount, inside)),
      );
    } else if (node.type === 'group' || node.type === 'instance') {
      const listed = position.listed && node.type === 'group';
      this.#group(scope, join, starts, position, (inside) =>
        this.#fold(childrenOf(node, this.source.definitions), scope, { ...inside, listed }),
      );
    } else this.#shape(node, ZERO, scope, join);
  }

  /** What a node's modifier number `modifierCount`, counting from 1, acts on. */
  #modified(node: SdfNode, modifierCount: number, position: Position): Modified {
    const owned = (write: () => void): void => {
      const { place } = this.#editor;
      write();
      this.#own(place, node, position.parent, -1);
    };
    return {
      writer: this.writer,
      measure: (applied) => this.analysis.measurer.own(node, modifierCount - (applied ? 0 : 1)).bounds,
      surfaceFor: (offset, parameters) => {
        const { exactness, surfaces } = this.analysis;
        if (exactness.suits(offset, parameters, node, modifierCount - 1)) return undefined;
        return surfaces.forOffset(unplaced(node, modifierCount - 1), offset.reach(parameters));
      },
      inner: (scope, join, first) => owned(() => this.#body(node, modifierCount - 1, scope, join, first, position)),
      group: (scope, first, contents) =>
        owned(() =>
          this.#group(scope, HARD_UNION, first, position, (inside) =>
            contents(this.#modified(node, modifierCount, inside)),
          ),
        ),
      append: (write) => {
        write(this.#editor.take());
        this.#own(this.#editor.place - 1, undefined, position.parent, -1);
      },
    };
  }

  #group(scope: Scope, join: Join, starts: boolean, position: Position, contents: (inside: Position) => void): void {
    if (position.depth >= LIMITS.nesting) throw tooDeep();
    const { writer } = this;
    const parent = this.#editor.take();
    // At the start of a fold there is nothing to set aside.
    const stack = position.stack + (starts ? 0 : 1);
    writer.usage.stack = Math.max(writer.usage.stack, stack);
    writer.marker(parent, starts ? KIND.NONE : KIND.OPEN, starts ? undefined : join);
    contents({ ...position, parent, depth: position.depth + 1, stack });
    if (starts) return;
    const close = this.#editor.take();
    // Writing it again would have all the steps between it and an edited child uploaded.
    const isKept = kindOf(writer.list.tapeWords[close]) === KIND.CLOSE && writer.list.parents[close] === parent;
    if (position.fresh || !isKept) writer.close(close, join, scope.margin);
    this.#own(this.#editor.place - 1, undefined, parent, -1);
  }

  #shape(node: SdfNode, position: Vec3, scope: Scope, join: Join): void {
    const step = this.#editor.take();
    const own = this.writer.shape(step, node, position, scope, join);
    if (!scope.material?.emission) return;
    const bounds = scope.warped?.box ?? transformBounds(scope.frame.placed({ position }).outerFromNode, own);
    this.findings.emissive.set(step, { bounds, material: scope.material });
  }

  /** Gives a node the steps from a place on. */
  #own(place: number, node: SdfNode | undefined, parent: number, index: number): void {
    const { list } = this.writer;
    const step = this.#editor.stepAt(place);
    list.nodes[step] = node;
    list.sizes[step] = this.#editor.place - place;
    list.parents[step] = parent;
    list.indices[step] = index;
  }
}
