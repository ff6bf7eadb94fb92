// Edits to the tree of nodes.
import { math, type NodeHandle, type NodeLike, type Place, type Scene, type SceneNode, VoxelWorld } from 'isolith';
import { sizeInView, view } from '../viewport/view.ts';
import { ORIGIN, outermost, placementOf, tidyVector, worldFromNode } from './placement.ts';
import { edit, select, selection } from './project.ts';
import { loadCodeFor, SHAPE_STARTERS } from './starters.ts';
import { nodeSubject, setValues, stillNode } from './subject.ts';

const indexOf = (handle: NodeHandle): number => handle.path?.at(-1) ?? 0;
const after = (handle: NodeHandle): Place => ({ parent: handle.parent, index: indexOf(handle) + 1 });

/** Edits the selected nodes, and selects those that `work` returns. */
function editSelected(label: string, work: (scene: Scene, handles: NodeHandle[]) => readonly NodeHandle[]): void {
  const handles = outermost(selection.peek());
  const result = handles.length > 0 ? edit(label, (scene) => work(scene, handles)) : undefined;
  if (result) select(result);
}

/** Adds a shape to the selected group, or beside the selected shape, or else where the view is aimed. */
export async function addShape(type: string): Promise<void> {
  const starter = SHAPE_STARTERS[type];
  if (starter) await loadCodeFor({ type, ...starter });
  const chosen = selection.peek().at(-1);
  const anchor = chosen && !('world' in chosen.node) && chosen.node.type !== 'plane' ? chosen : undefined;
  const place = anchor?.node.type === 'group' ? { parent: anchor } : anchor && after(anchor);
  const nodeFromWorld = math.invert(worldFromNode(place?.parent as NodeHandle | undefined));
  const size = sizeInView() * math.length(math.transformDirection(nodeFromWorld, [1, 0, 0]));
  const scale = 10 ** Math.round(Math.log10(size));
  const beside = anchor?.node.type === 'group' ? ORIGIN : anchor && (stillNode(anchor).position ?? ORIGIN);
  // Exactly where the other shape is, it might be hidden inside it.
  const position = beside ? tidyVector(math.add(beside, [0, scale / 2, 0])) : tidyVector(view.peek().target, 1);
  const node = type === 'plane' ? { type } : { type, ...starter, position, ...(scale !== 1 && { scale }) };
  const added = edit(`Add ${type}`, (scene) => scene.add(node as NodeLike, place));
  if (added) select([added]);
}

export const removeSelected = (): void =>
  editSelected('Delete', (scene, handles) => {
    for (const handle of handles.toReversed()) scene.remove(handle);
    return [];
  });

/** A copy whose voxels can be edited on their own. */
function copyOf(node: SceneNode): SceneNode {
  if (node.type === 'group') return { ...node, children: node.children.map(copyOf) };
  if (node.type !== 'voxels' || !node.world) return node;
  const world = new VoxelWorld();
  for (const [index, material] of node.world.materials) world.setMaterial(index, material);
  for (const chunk of node.world.chunks()) world.writeChunk(...chunk, node.world.readChunk(...chunk));
  return { ...node, src: undefined, world };
}

export const duplicateSelected = (): void =>
  editSelected('Duplicate', (scene, handles) => handles.map((handle) => scene.add(copyOf(handle.node), after(handle))));

/** Adds a reflection of each node across the middle plane of its group. */
export const mirrorSelected = (axis: number): void =>
  editSelected('Mirror', (scene, handles) =>
    handles.map((handle) => {
      const flip = math.parentFromNode({ scale: math.perAxis((other) => (other === axis ? -1 : 1)) });
      const node = stillNode(handle);
      const signs = math.perAxis((other) => math.splat(node.scale ?? 1)[other] * (other === axis ? -1 : 1));
      const copy = scene.add(copyOf(handle.node), after(handle));
      setValues(nodeSubject(copy), placementOf(math.compose(flip, math.parentFromNode(node)), signs));
      return copy;
    }),
  );

/** Moves nodes in the tree, before `next` or else to the end of `parent`. They stay where they are in the world. */
function reparent(scene: Scene, handles: readonly NodeHandle[], parent?: NodeHandle, next?: NodeHandle): void {
  for (const handle of handles) {
    const [from, to] = [worldFromNode(handle.parent), worldFromNode(parent)];
    const isShifted = next && handle.parent === parent && indexOf(handle) < indexOf(next);
    scene.move(handle, { parent, index: next && indexOf(next) - Number(isShifted) });
    if (from.every((value, index) => value === to[index])) continue;
    const node = stillNode(handle);
    const placed = math.compose(math.compose(math.invert(to), from), math.parentFromNode(node));
    setValues(nodeSubject(handle), placementOf(placed, node.scale));
  }
}

export const moveSelected = (parent?: NodeHandle, next?: NodeHandle): void =>
  editSelected('Reorder', (scene, handles) => {
    const siblings = parent?.children ?? scene.objects;
    const staying = next && siblings.slice(indexOf(next)).find((sibling) => !handles.includes(sibling));
    reparent(scene, handles, parent, staying);
    return handles;
  });

export const groupSelected = (): void =>
  editSelected('Group', (scene, handles) => {
    // The first child's join means nothing inside a group, so the group takes it over.
    const { op, blend, chamfer } = handles[0].node;
    const place = { parent: handles[0].parent, index: indexOf(handles[0]) };
    const group = scene.add({ type: 'group', op, blend, chamfer, children: [] }, place);
    scene.update(handles[0], { op: undefined, blend: undefined, chamfer: undefined });
    reparent(scene, handles, group);
    return [group];
  });

export const ungroupSelected = (): void =>
  editSelected('Ungroup', (scene, handles) =>
    handles.flatMap((group) => {
      const { node, children } = group;
      if (node.type !== 'group') return [group];
      for (const [index, child] of children.entries()) {
        const { material, color } = child.node;
        if (material === undefined) scene.update(child, { material: node.material, color: color ?? node.color });
        if (index === 0 || (child.node.op ?? 'union') === 'union') {
          scene.update(child, { op: node.op, ...(index === 0 && { blend: node.blend, chamfer: node.chamfer }) });
        }
      }
      reparent(scene, children, group.parent, group);
      scene.remove(group);
      return children;
    }),
  );

export const setOnSelected = (label: string, values: Readonly<Record<string, unknown>>): void =>
  void edit(label, () => {
    for (const handle of selection.peek()) setValues(nodeSubject(handle), values);
  });
