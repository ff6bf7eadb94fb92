// Checks each node on its own. What depends on the rest of the scene is the census's to check.

import { canonicalName, checkValue, isRecord, show, unknownKey, unknownType } from '../../base/check-value.ts';
import { getOrInsert } from '../../base/collections.ts';
import { type CodeFault, enclose, SceneError, within } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import type { NodeModifier } from '../../geometry/sdf/node.ts';
import { COMPILER, checkCode, type WarpCode } from '../../geometry/sdf/shapes/custom.ts';
import { isWorld } from '../../geometry/voxel/is-world.ts';
import type { VoxelWorld } from '../../geometry/voxel/world.ts';
import type { SceneGroup, SceneNode } from '../model/document.ts';
import { checkTracks } from '../model/tracks.ts';
import { fieldsOf, isAttachment, NODE_TYPES } from './node-types.ts';

/** What stands for a node: its data, a model from the builder, or a voxel world. */
export type NodeLike =
  | SceneNode
  | { toJSON(): SceneNode }
  | VoxelWorld
  | (Omit<SceneGroup, 'children'> & { readonly children: readonly NodeLike[] });

// Nodes and lists that have been checked are immutable, so they are passed on as they are. The mark is a private field,
// which copies do not inherit and JSON does not show. Unlike a WeakSet of 100,000 nodes, it costs the collector nothing.

/** A constructor that returns its argument makes a subclass put its fields on that object. */
const Existing = function (this: unknown, target: object) {
  return target;
} as unknown as new (
  target: object,
) => object;

class Mark extends Existing {
  readonly #trusted = true;

  static isOn(value: object): boolean {
    return #trusted in value && value.#trusted;
  }
}

const isTrusted = (value: unknown): boolean => typeof value === 'object' && value !== null && Mark.isOn(value);

/** Marks a new node or list that was checked, or put together from checked parts. */
export const trust = <Data extends SceneNode | readonly SceneNode[]>(data: Data): Data =>
  new Mark(data) as object as Data;

/** The keys that refer to a material or a definition. */
const NAME_KEYS = ['material', 'of'];

const TYPE_NAMES = NODE_TYPES.map(({ type }) => type);

function makeRules(type: unknown) {
  const nodeType = NODE_TYPES.find((candidate) => candidate.type === type);
  if (!nodeType) throw unknownType(type, TYPE_NAMES);
  const fields = Object.entries(fieldsOf(nodeType));
  const required = fields.filter(([, field]) => field._zod.optin !== 'optional').map(([key]) => key);
  return { ...nodeType, keys: new Map(fields), required };
}

const rulesByType = new Map<unknown, ReturnType<typeof makeRules>>();
const rulesOf = (type: unknown) => getOrInsert(rulesByType, type, makeRules);

/** Keys that hold other things than plain values, and are checked apart. */
const isStructural = (type: string, key: string, value: unknown): boolean =>
  key === 'type' || key === 'animate' || (key === 'children' && type === 'group') || isAttachment(type, key, value);

/** A node and its warps share the compiler that any of them came with, so it lasts through edits. It checks the warps. */
function passCompilerOn(input: Record<string, unknown>, node: Record<string, unknown>): void {
  const holder = [input, ...((input.modifiers ?? []) as object[])].find((one) => COMPILER in one);
  const attached = holder && { [COMPILER]: holder[COMPILER] };
  Object.assign(node, attached);
  if (!node.modifiers) return;
  node.modifiers = (node.modifiers as NodeModifier[]).map((modifier, index) => {
    if (modifier.type !== 'warp') return modifier;
    const warp = { ...modifier, ...attached } as WarpCode;
    const conflict = checkCode(warp, '"formula" and "code"');
    if (conflict) throw enclose(errorOf(conflict), 'modifiers', index);
    return warp;
  });
}

type Conflict = { key: string; item?: number; message: string; codeFault?: CodeFault };

const errorOf = ({ key, item, message, codeFault }: Conflict): SceneError =>
  new SceneError(message, item === undefined ? [key] : [key, item], undefined, { codeFault });

/** Checks and copies a node's own values. Only the keys that it has are looked at, so the cost follows the file. */
export function checkStillNode(input: unknown): Record<string, unknown> {
  if (!isRecord(input)) throw new SceneError(`expected a node such as { "type": "box" }, not ${show(input)}.`);
  const { type, keys, required, shape } = rulesOf(input.type);
  const node: Record<string, unknown> = { type };
  for (const key in input) {
    const value = input[key];
    if (value === undefined) continue;
    const field = keys.get(key);
    if (!field && !isStructural(type, key, value)) {
      throw unknownKey(key, [...keys.keys(), 'animate', ...(type === 'group' ? ['children'] : [])]);
    }
    try {
      node[key] = field ? checkValue(field, value) : value;
    } catch (error) {
      throw enclose(error, key);
    }
  }
  if (type === 'custom' || node.modifiers) passCompilerOn(input, node);
  for (const key of NAME_KEYS) if (key in node) node[key] = canonicalName(node[key]);
  for (const key of required) if (!(key in node)) throw new SceneError(`"${key}" is missing.`);
  if (node.rotation && node.quaternion) {
    throw new SceneError('give "rotation" or "quaternion", not both.', ['quaternion']);
  }
  if (node.blend && node.chamfer) throw new SceneError('give "blend" or "chamfer", not both.', ['chamfer']);
  if (type === 'voxels' && !node.src && !node.world) throw new SceneError('"src" is missing. It names a voxel file.');
  const conflict = shape?.check?.({ ...shape.defaults, ...node });
  if (!conflict) return node;
  throw errorOf(conflict);
}

function checkNodeTracks(node: Record<string, unknown>): unknown {
  const tracks = checkTracks(node.animate, node, checkStillNode);
  const { shape, fields, keys } = rulesOf(node.type);
  for (const track of Object.keys(tracks)) {
    const [key] = track.split('.');
    if (!keys.has(key) || key === 'op' || key === 'src' || (!shape && key in fields && key !== 'frame')) {
      throw new SceneError(`"${key}" cannot change over time.`, ['animate', track]);
    }
  }
  const material = tracks.material?.map((keyframe) => ({ ...keyframe, value: canonicalName(keyframe.value) }));
  return material ? { ...tracks, material } : tracks;
}

/** Checks a node and its descendants, and returns it as immutable data. */
export function checkNode(input: unknown, depth = 0): SceneNode {
  if (isTrusted(input)) return input as SceneNode;
  if (input instanceof Promise) throw new SceneError('expected a node, not a promise. Put `await` before its call.');
  if (isWorld(input)) return checkNode({ type: 'voxels', world: input });
  if (isRecord(input) && typeof input.toJSON === 'function') return checkNode(input.toJSON(), depth);
  const node = checkStillNode(input);
  if (node.animate !== undefined) node.animate = checkNodeTracks(node);
  if (node.type === 'group') node.children = within(['children'], () => checkNodes(node.children ?? [], depth + 1));
  return trust(node as unknown as SceneNode);
}

export const tooDeep = (): SceneError => new SceneError(`groups are nested past the limit of ${LIMITS.nesting}.`);

/**
 * `box(10, { chamfer: 2 })` reads as a box with bevelled edges. Only models are checked, since a saved file may have lost
 * the node that its first one joined. A list in which each has a chamfer is meant as joins.
 */
export function checkFirstChamfer([first, second]: readonly SceneNode[]): void {
  if (!first.chamfer || first.op || second?.chamfer) return;
  throw new SceneError(
    `"chamfer" bevels the join with what comes before, and nothing comes before this ${first.type}. ` +
      'Give it to the join, as in a.union(b, { chamfer }). For a shape\'s own edges, use "round".',
  );
}

export function checkNodes(input: unknown, depth = 0): readonly SceneNode[] {
  if (!Array.isArray(input)) throw new SceneError(`expected a list of nodes, not ${show(input)}.`);
  if (isTrusted(input)) return input;
  if (depth > LIMITS.nesting) throw tooDeep();
  const nodes: SceneNode[] = [];
  try {
    for (const item of input) nodes.push(checkNode(item, depth));
  } catch (error) {
    throw enclose(error, nodes.length);
  }
  if (typeof input[0]?.toJSON === 'function') checkFirstChamfer(nodes);
  return trust(nodes);
}
