import * as z from 'zod/mini';
import { notLoaded } from '../../../base/errors.ts';
import { optional } from '../../../base/fields.ts';
import { type Bounds, EMPTY_BOUNDS } from '../../../math/bounds.ts';
import { type Vec3, ZERO } from '../../../math/vector.ts';
import source from './mesh.wgsl';
import { defineShape } from './shape.ts';

/** What loading attaches to a `mesh` node. Its distances, interpolated, are 1-Lipschitz and positive at the border. */
export interface MeshSamples {
  readonly block: Float32Array;
  /** The point of the file's space that the block's positions count from. */
  readonly origin: Vec3;
  readonly bounds: Bounds;
}

const samplesOf = (node: object): MeshSamples | undefined => (node as { samples?: MeshSamples }).samples;

export const mesh = defineShape({
  type: 'mesh',
  description: "A triangle mesh from a file, as sampled distances. It keeps the file's coordinates.",
  fields: {
    src: optional(z.string(), "Path of a .glb, .gltf, .obj, .stl, .3mf or .ply file, from the scene's folder."),
    resolution: optional(z.int().check(z.positive()), 'Samples along the longest side.', 128),
    up: optional(z.enum(['y', 'z']), 'Which axis is up in the file. By default z for STL and 3MF, and otherwise y.'),
  },
  positional: ['src'],
  source,
  boundedByAxis: true,
  gradient: 'costly',
  data(node) {
    const samples = samplesOf(node);
    if (!samples) throw notLoaded(`The mesh "${node.src}"`);
    return samples.block;
  },
  origin: (node) => samplesOf(node)?.origin ?? ZERO,
  inexact: () => 'everywhere',
  distorted: () => true,
  bounds: (node) => samplesOf(node)?.bounds ?? EMPTY_BOUNDS,
  check: (node) =>
    node.src || samplesOf(node) ? undefined : { key: 'src', message: 'a mesh needs the path of a file' },
});
