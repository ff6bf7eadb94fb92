import { JOIN_DEFAULTS, type NodeBase, type Operation } from '../node.ts';
import { JOIN } from './step.ts';

/** How a step joins its fold. Lengths are in field units, and a negative width is a chamfer. */
export interface Join {
  code: number;
  width: number;
  depth: number;
}

/**
 * Later blends can draw a value down towards the surface, but less with each: from three widths away the surface moves
 * by about 2e-4 of a width at most. A chamfer's pull fades more slowly.
 */
export const BLEND_REACH = 3;
export const CHAMFER_REACH = 8;

export const HARD_UNION: Join = { code: JOIN.UNION, width: 0, depth: 0 };

const JOIN_CODES: Record<Operation, number> = {
  union: JOIN.UNION,
  subtract: JOIN.SUBTRACT,
  intersect: JOIN.INTERSECT,
  paint: JOIN.PAINT,
  groove: JOIN.GROOVE,
  morph: JOIN.MORPH,
};

export function joinFor(node: NodeBase, operation: Operation, scale: number): Join {
  const code = JOIN_CODES[operation];
  if (operation === 'morph') return { code, width: node.morph ?? JOIN_DEFAULTS.morph, depth: 0 };
  if (operation !== 'groove')
    return { code, width: scale * (node.chamfer ? -node.chamfer : (node.blend ?? 0)), depth: 0 };
  const [width, depth] = node.groove ?? JOIN_DEFAULTS.groove;
  return { code, width: (scale * width) / 2, depth: scale * depth };
}
