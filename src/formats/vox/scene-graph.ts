import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { add, perAxis, type Vec3, ZERO } from '../../math/vector.ts';
import type { Attributes, GraphNode, Model, VoxFile } from './file.ts';

/** A quarter turn or mirror, then a move: result[i] = signs[i] · point[axes[i]] + offset[i]. */
export interface Pose {
  readonly axes: Vec3;
  readonly signs: Vec3;
  readonly offset: Vec3;
}

export interface Instance {
  readonly model: Model;
  /** The model's origin is its pivot, the corner floor(size / 2). */
  readonly worldFromModel: Pose;
}

/** Turns z up into y up, without mirroring. */
const WORLD_FROM_FILE: Pose = { axes: [0, 2, 1], signs: [1, 1, -1], offset: ZERO };
const NO_ROTATION = 4;
const EARLIER_WINS_FROM_VERSION = 200;

const damaged = (fault: string): IsolithError => new IsolithError(`The scene graph is damaged: ${fault}.`);

function compose(aFromB: Pose, bFromC: Pose): Pose {
  const { axes, signs, offset } = aFromB;
  return {
    axes: perAxis((axis) => bFromC.axes[axes[axis]]),
    signs: perAxis((axis) => signs[axis] * bFromC.signs[axes[axis]]),
    offset: perAxis((axis) => signs[axis] * bFromC.offset[axes[axis]] + offset[axis]),
  };
}

/** `_r` holds the columns of the first two rows' non-zero entries in two bits each, then the three rows' signs. */
function poseOf({ _r, _t }: Attributes = {}): Pose {
  const code = Number(_r ?? NO_ROTATION);
  const [first, second] = [code & 3, (code >> 2) & 3];
  if (first === second || first === 3 || second === 3) throw damaged(`"${_r}" is not a rotation`);
  const offset = _t?.trim().split(/\s+/).map(Number) ?? ZERO;
  if (offset.length !== 3 || !offset.every(Number.isFinite)) throw damaged(`"${_t}" is not a position`);
  return {
    axes: [first, second, 3 - first - second],
    signs: perAxis((axis) => (code & (16 << axis) ? -1 : 1)),
    offset: perAxis((axis) => Math.trunc(offset[axis])),
  };
}

/** The keyframes before and after `frame`, and how far it is from one to the other. */
function keysAround<Key>(keys: Key[], timeOf: (key: Key) => number, frame: number, loops: boolean): [Key, Key, number] {
  if (keys.length < 2) return [keys[0], keys[0], 0];
  const sorted = keys.toSorted((a, b) => timeOf(a) - timeOf(b));
  const start = timeOf(sorted[0]);
  const period = timeOf(sorted[sorted.length - 1]) - start + 1;
  const time = loops && frame > start ? start + ((frame - start) % period) : frame;
  const index = sorted.findLastIndex((key) => timeOf(key) <= time);
  const [before, after] = [sorted[Math.max(index, 0)], sorted[Math.min(index + 1, sorted.length - 1)]];
  return [before, after, before === after ? 0 : (time - timeOf(before)) / (timeOf(after) - timeOf(before))];
}

const frameOf = ({ _f }: Attributes): number => Number(_f) | 0;

/** Up to the last keyframe of any node that has several. */
export function frameCountOf({ nodes, models }: VoxFile): number {
  if (nodes.size === 0) return Math.max(models.length, 1);
  const keys = [...nodes.values()].flatMap((node) => {
    if (node.kind === 'group' || node.frames.length < 2) return [];
    return node.kind === 'shape' ? node.frames.map(({ attributes }) => attributes) : node.frames;
  });
  return keys.reduce((count, key) => Math.max(count, frameOf(key) + 1), 1);
}

/**
 * What a node holds at one frame. Shared nodes are resolved once, so instances are counted before they exist, and
 * chains are folded into one branch, so that listing the instances takes time in proportion to their count.
 */
interface Branch {
  readonly instanceCount: number;
  readonly model?: Model;
  readonly pose?: Pose;
  readonly children?: readonly Branch[];
}

export const isHidden = (node: GraphNode, { hiddenLayers }: VoxFile): boolean =>
  node.attributes._hidden === '1' || (node.kind === 'transform' && hiddenLayers.has(node.layer));

function resolveGraph(file: VoxFile, frame: number): Branch {
  const { nodes, models } = file;
  const resolved = new Map<number, Branch>();

  function resolve(id: number, depth: number): Branch {
    if (depth > LIMITS.voxNesting) throw damaged(`it has a cycle, or nests past the limit of ${LIMITS.voxNesting}`);
    const branch = resolved.get(id) ?? resolveAnew(id, depth);
    resolved.set(id, branch);
    return branch;
  }

  function resolveAnew(id: number, depth: number): Branch {
    const node = nodes.get(id);
    if (!node) throw damaged(`node ${id} is missing`);
    if (isHidden(node, file)) return { instanceCount: 0 };
    const loops = node.attributes._loop === '1';
    if (node.kind === 'group') {
      const children = node.children.map((child) => resolve(child, depth + 1)).filter((child) => child.instanceCount);
      if (children.length === 1) return children[0];
      return { instanceCount: children.reduce((sum, child) => sum + child.instanceCount, 0), children };
    }
    if (node.kind === 'shape') {
      const [key] = keysAround(node.frames, ({ attributes }) => frameOf(attributes), frame, loops);
      if (key && !models[key.model]) throw damaged(`model ${key.model} is missing`);
      return key ? { instanceCount: 1, model: models[key.model] } : { instanceCount: 0 };
    }
    const [before, after, fraction] = keysAround(node.frames, frameOf, frame, loops);
    const [from, to] = [poseOf(before), poseOf(after)];
    const travel = perAxis((axis) => Math.round((to.offset[axis] - from.offset[axis]) * fraction));
    const pose = { ...from, offset: add(from.offset, travel) };
    const child = resolve(node.child, depth + 1);
    return { ...child, pose: child.pose ? compose(pose, child.pose) : pose };
  }

  return resolve(0, 0);
}

/** The visible instances at a frame, in the order to paint them: where they overlap, the last one wins. */
export function instancesOf(file: VoxFile, frame: number): Instance[] {
  if (file.models.length === 0) return [];
  if (file.nodes.size === 0) {
    // Without a graph, the models are the frames of a loop, and the editor stands each on the ground.
    const model = file.models[frame % file.models.length];
    return [{ model, worldFromModel: { ...WORLD_FROM_FILE, offset: [0, model.size[2] >> 1, 0] } }];
  }
  const root = resolveGraph(file, frame);
  if (root.instanceCount > LIMITS.voxInstances) {
    throw new IsolithError(
      `The file places more than the limit of ${LIMITS.voxInstances.toLocaleString('en')} models.`,
    );
  }
  const instances: Instance[] = [];
  // The stack takes the last child first, which is the order for files in which the earlier instance wins.
  const stack: [Branch, Pose][] = [[root, WORLD_FROM_FILE]];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [{ model, pose, children = [] }, worldFromParent] = next;
    const worldFromModel = pose ? compose(worldFromParent, pose) : worldFromParent;
    if (model) instances.push({ model, worldFromModel });
    for (const child of children) stack.push([child, worldFromModel]);
  }
  return file.version >= EARLIER_WINS_FROM_VERSION ? instances : instances.reverse();
}
