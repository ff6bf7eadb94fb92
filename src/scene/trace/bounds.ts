import { type Bounds, EMPTY_BOUNDS } from '../../math/bounds.ts';
import { Measurer } from '../../sdf/measure.ts';
import type { SceneDocument, VoxelsNode } from '../document.ts';
import { drawnBounds } from './terrain-layers.ts';

const NO_DEFINITIONS = {};
/** Measurers remember nodes, so that the bounds of an edited scene cost little. */
const measurers = new WeakMap<object, { all: Measurer; finite: Measurer }>();

const framed = (node: object): Bounds => (node as VoxelsNode).world?.bounds() ?? EMPTY_BOUNDS;

function drawn(node: object): Bounds {
  const { world } = node as VoxelsNode;
  return world ? drawnBounds(world) : EMPTY_BOUNDS;
}

function measurersFor({ definitions }: SceneDocument): { all: Measurer; finite: Measurer } {
  const pair = measurers.get(definitions ?? NO_DEFINITIONS) ?? {
    all: new Measurer(definitions, { foreign: drawn }),
    finite: new Measurer(definitions, { foreign: framed, finite: true }),
  };
  measurers.set(definitions ?? NO_DEFINITIONS, pair);
  return pair;
}

/** A box that holds a scene's shapes and voxels. Sides are infinite where the shapes are. */
export const sceneBounds = (document: SceneDocument): Bounds =>
  measurersFor(document).all.fold(document.objects).bounds;

/** What a camera should frame: the same without endless shapes such as a ground plane, unless there is nothing else. */
export const subjectBounds = (document: SceneDocument): Bounds =>
  measurersFor(document).finite.fold(document.objects).bounds;
