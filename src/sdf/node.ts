// Scene nodes as plain, immutable data, in the form that scene files have. Absent keys take their defaults. An edit
// replaces a node and its ancestors and shares the rest, so comparing by identity finds what changed.
import type { Material } from '../material/material.ts';
import type { Color } from '../math/color.ts';
import type { Placement } from '../math/transform.ts';
import type { Shape, ShapeParameters } from './shape.ts';
import type { SHAPES } from './shapes/index.ts';

export const OPERATIONS = ['union', 'subtract', 'intersect'] as const;
export type Operation = (typeof OPERATIONS)[number];

/** The keys that every node takes. */
export interface NodeBase extends Placement {
  readonly name?: string;
  /** A name from the scene's `materials`, or a material. Children inherit it. */
  readonly material?: string | Material;
  /** Replaces the colour of the node's own or inherited material. */
  readonly color?: Color;
  /** How the node joins what comes before it in its group. */
  readonly op?: Operation;
  /** Width of the smooth join, as a length in the parent's space. */
  readonly blend?: number;
  /** Leaves the node and its children out. */
  readonly hidden?: boolean;
}

type NodeOf<S> =
  S extends Shape<infer Type, infer Fields> ? NodeBase & { readonly type: Type } & ShapeParameters<Fields> : never;

export type ShapeNode = NodeOf<(typeof SHAPES)[number]>;

export interface GroupNode<Child> extends NodeBase {
  readonly type: 'group';
  readonly children: readonly Child[];
}

/** Places one of the scene's `definitions`, like a group with that one child. */
export interface InstanceNode extends NodeBase {
  readonly type: 'instance';
  readonly of: string;
}

export type SdfNode = ShapeNode | InstanceNode | GroupNode<SdfNode>;
