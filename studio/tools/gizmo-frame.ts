// What the move, rotate and scale tools share.
import { math, type NodeHandle, type SceneNode, type Vec3 } from 'isolith';
import { AXES, outermost, pivotOf, worldFromNode } from '../state/placement.ts';
import { edit, selection } from '../state/project.ts';
import { nodeSubject, setValues, stillNode } from '../state/subject.ts';
import { snapping, toolName, usesLocalAxes } from '../state/workspace.ts';
import type { Pointer } from './tool.ts';

export const ARM_PIXELS = 84;

/** In the world. The axes have length 1. */
export interface GizmoFrame {
  readonly pivot: Vec3;
  readonly axes: readonly Vec3[];
}

/** A selected node as it was when the drag began. */
export interface Held {
  readonly handle: NodeHandle;
  readonly node: SceneNode;
  readonly worldFromParent: math.Transform;
  readonly parentFromWorld: math.Transform;
}

export function gizmoFrame(): GizmoFrame | undefined {
  const handle = selection.peek().at(-1);
  if (!handle) return undefined;
  // A node can only be stretched along its own axes.
  const isLocal = usesLocalAxes.peek() || toolName.peek() === 'scale';
  const transform = isLocal ? worldFromNode(handle) : math.IDENTITY;
  return { pivot: pivotOf(handle), axes: AXES.map((axis) => math.normalize(math.transformDirection(transform, axis))) };
}

/** -1 for the handle in the middle. */
export const axisOf = (handle: string): number => 'xyz'.indexOf(handle.slice(-1));

/** Returns a function that gives each selected node new values, worked out from how it is now. */
export function holdSelection(label: string): (valuesFor: (held: Held) => Record<string, unknown>) => void {
  const all = outermost(selection.peek()).map((handle): Held => {
    const worldFromParent = worldFromNode(handle.parent);
    return { handle, node: stillNode(handle), worldFromParent, parentFromWorld: math.invert(worldFromParent) };
  });
  return (valuesFor) =>
    edit(label, () => {
      for (const held of all) setValues(nodeSubject(held.handle), valuesFor(held));
    });
}

/** Ctrl does the opposite of the snapping switch. */
export function snapped(value: number, kind: 'move' | 'rotate' | 'scale', { control }: Pointer): number {
  const step = snapping[kind].peek();
  return snapping.isOn.peek() === control ? value : Math.round(value / step) * step;
}
