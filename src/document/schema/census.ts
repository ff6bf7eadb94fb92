// Checks what depends on the rest of the scene: names, cycles, limits, and how shapes meet voxels.

import { show } from '../../base/check-value.ts';
import { enclose, SceneError, within } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { suggest } from '../../base/suggest.ts';
import { modifierIndexOf, modifiers, parametersOf } from '../../geometry/sdf/vocabulary.ts';
import { isSmooth } from '../../geometry/smooth/is-smooth.ts';
import {
  hasClock,
  holdsVoxels,
  type SceneNode,
  type SceneSettings,
  type TerrainNode,
  type VoxelsNode,
} from '../model/document.ts';
import { tooDeep } from './check-node.ts';

/** What a node holds, counting every instance. */
export interface Tally {
  /** Primitives and voxel objects, with each copy that modifiers make. */
  readonly shapes: number;
  /** Nodes that place a world, and those of them that have no distances. */
  readonly worlds: number;
  readonly voxels: number;
  /** Nodes with keyframes, or with a function of the time. */
  readonly animated: number;
  /** Levels of groups. */
  readonly depth: number;
}

export const NOTHING: Tally = { shapes: 0, worlds: 0, voxels: 0, animated: 0, depth: 0 };
const ONE_SHAPE: Tally = { ...NOTHING, shapes: 1 };
const SMOOTH_WORLD: Tally = { ...ONE_SHAPE, worlds: 1 };
const VOXEL_WORLD: Tally = { ...SMOOTH_WORLD, voxels: 1 };

/** An .isolith file, an entry of one and a stand-in may each be either kind of world, which is checked once it has loaded. */
function worldTally(node: VoxelsNode | TerrainNode): Tally {
  if (node.type === 'terrain') return node.smooth ? SMOOTH_WORLD : VOXEL_WORLD;
  return (node.world ? isSmooth(node.world) : /(\.isolith|^voxels\/\d+|^memory:\d+)$/i.test(node.src ?? ''))
    ? SMOOTH_WORLD
    : VOXEL_WORLD;
}

const HARD_OPERATIONS: readonly string[] = ['union', 'subtract', 'intersect'];
const USE_A_BRUSH = 'To mould a shape into voxels, use it as a brush and stamp it: fill, carve or paint.';

export function checkLimits({ shapes, depth }: Tally): void {
  if (depth > LIMITS.nesting) throw tooDeep();
  if (shapes <= LIMITS.shapes) return;
  throw new SceneError(
    `with every instance and copy, it is past the limit of ${LIMITS.shapes.toLocaleString('en')} shapes.`,
  );
}

/** The key by which a node's join needs the distance to what comes before it, if any does. Voxels have no distance. */
export function distanceKeyOf(node: SceneNode): string | undefined {
  if (node.blend || node.animate?.blend) return 'blend';
  if (node.chamfer || node.animate?.chamfer) return 'chamfer';
  return node.op === undefined || HARD_OPERATIONS.includes(node.op) ? undefined : 'op';
}

/** How many of a node its modifiers make. */
export function copiesOf(node: SceneNode): number {
  return (node.modifiers ?? []).reduce((copies, written) => {
    const modifier = modifiers[modifierIndexOf(written)];
    return modifier.kind === 'copies' ? copies * modifier.count(parametersOf(written, modifier)) : copies;
  }, 1);
}

/** The index of a node's first modifier that does more than copy it, or -1. */
export const distortingModifierOf = ({ modifiers: written = [] }: SceneNode): number =>
  written.findIndex((one) => modifiers[modifierIndexOf(one)].kind !== 'copies' || Object(one).blend);

/** Checks the modifiers of a node that holds voxels. */
export function checkVoxelModifiers(node: SceneNode): void {
  const index = distortingModifierOf(node);
  const written = node.modifiers?.[index];
  if (!written) return;
  const key = Object(written).blend ? 'blend' : written.type;
  throw new SceneError(`voxels cannot take "${key}". ${USE_A_BRUSH}`, ['modifiers', index]);
}

/** Counts and checks nodes against one set of materials and definitions. */
export class Census {
  readonly #materials: Readonly<Record<string, unknown>>;
  readonly #definitions: Readonly<Record<string, SceneNode>>;
  readonly #lists = new WeakMap<readonly SceneNode[], Tally>();
  readonly #defined = new Map<string, Tally>();
  /** The definitions that are being counted, outermost first. */
  readonly #open: string[] = [];

  constructor({ materials = {}, definitions = {} }: SceneSettings) {
    this.#materials = materials;
    this.#definitions = definitions;
    for (const name of Object.keys(definitions)) this.#ofDefinition(name);
  }

  of(node: SceneNode): Tally {
    this.#checkMaterial(node.material);
    const contents = this.#contentsOf(node);
    if (contents.voxels > 0) checkVoxelModifiers(node);
    const tally = node.modifiers ? { ...contents, shapes: contents.shapes * copiesOf(node) } : contents;
    if (!node.animate && !hasClock(node)) return tally;
    for (const { value } of node.animate?.material ?? []) within(['animate'], () => this.#checkMaterial(value));
    return { ...tally, animated: tally.animated + 1 };
  }

  ofList(nodes: readonly SceneNode[]): Tally {
    const known = this.#lists.get(nodes);
    if (known) return known;
    const total = { ...NOTHING };
    let index = 0;
    try {
      for (; index < nodes.length; index++) {
        const tally = this.of(nodes[index]);
        if (index > 0) checkJoin(nodes[index], tally.voxels > 0, total.voxels > 0);
        total.shapes += tally.shapes;
        total.worlds += tally.worlds;
        total.voxels += tally.voxels;
        total.animated += tally.animated;
        total.depth = Math.max(total.depth, tally.depth);
      }
    } catch (error) {
      throw enclose(error, index);
    }
    checkLimits(total);
    this.#lists.set(nodes, total);
    return total;
  }

  #contentsOf(node: SceneNode): Tally {
    if (node.type !== 'group' && node.type !== 'instance') return holdsVoxels(node) ? worldTally(node) : ONE_SHAPE;
    const inner =
      node.type === 'group' ? within(['children'], () => this.ofList(node.children)) : this.#ofInstance(node.of);
    return { ...inner, depth: inner.depth + 1 };
  }

  #checkMaterial(name: unknown): void {
    if (typeof name !== 'string' || Object.hasOwn(this.#materials, name)) return;
    const hint = name.startsWith('#') ? 'A colour goes under "color".' : suggest(name, Object.keys(this.#materials));
    throw new SceneError(`no material is named ${show(name)}. ${hint}`, ['material']);
  }

  #ofInstance(name: string): Tally {
    if (!Object.hasOwn(this.#definitions, name)) {
      const hint = suggest(name, Object.keys(this.#definitions));
      throw new SceneError(`no definition is named ${show(name)}. ${hint}`, ['of']);
    }
    if (this.#open.includes(name)) {
      const cycle = [...this.#open.slice(this.#open.indexOf(name)), name].join(' → ');
      throw new SceneError(`a definition cannot contain itself: ${cycle}.`, ['of']);
    }
    if (this.#open.length > LIMITS.nesting) throw tooDeep();
    return this.#ofDefinition(name);
  }

  #ofDefinition(name: string): Tally {
    const known = this.#defined.get(name);
    if (known) return known;
    this.#open.push(name);
    try {
      const tally = this.of(this.#definitions[name]);
      this.#defined.set(name, tally);
      return tally;
    } catch (error) {
      if (!(error instanceof SceneError)) throw error;
      // A fault belongs to the innermost definition, not to the path of instances that led there.
      const inner = error.path.lastIndexOf(DEFINITION);
      const path = inner < 0 ? [name, ...error.path] : error.path.slice(inner + 1);
      throw new SceneError(error.reason, [this.#open.length > 1 ? DEFINITION : 'definitions', ...path]);
    } finally {
      this.#open.pop();
    }
  }
}

/** Marks where a path enters a definition. No index is negative. */
const DEFINITION = -1;

/** Checks how a node joins the siblings before it. */
export function checkJoin(node: SceneNode, hasVoxels: boolean, followsVoxels: boolean): void {
  if (hasVoxels && (node.op ?? 'union') !== 'union') {
    throw new SceneError(`voxels cannot ${node.op}: only shapes cut and mask.`, ['op']);
  }
  const key = hasVoxels || followsVoxels ? distanceKeyOf(node) : undefined;
  if (!key) return;
  const aside = hasVoxels ? '' : ' To join it with other shapes only, group it with them or list the voxels after it.';
  throw new SceneError(`voxels cannot take a ${key === 'op' ? node.op : key}. ${USE_A_BRUSH}${aside}`, [key]);
}
