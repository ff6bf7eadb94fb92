import { defineStruct } from '../../../device/struct.ts';

/** What the kernels of brush.wgsl are asked. Lengths are in cells, and count from the corner of the field's own chunk. */
export const StrokeJob = defineStruct('StrokeJob', {
  /** The first cell of a box of chunks. */
  low: 'vec3i',
  /** In: a tape that is right all over the box. Out, from `pruneChunks`: the shortest such tape, or 0 if none is in reach. */
  tape: 'u32',
  /** The cell after the last. */
  high: 'vec3i',
  /** Where in `sdfTree` pruned tapes may be written. Out: the same, after the new tape. */
  free: 'u32',
  /** The brush is cut to this box. */
  clipLow: 'vec3f',
  /** The brush's distance matters this far outside it. */
  outerReach: 'f32',
  clipHigh: 'vec3f',
  innerReach: 'f32',
  /** The side of a cell in the field's units. */
  cellSize: 'f32',
  /** Out, from `pruneChunks`: 1 if every sample is deeper than `innerReach`. */
  solid: 'u32',
  /** One of `PAINT`. */
  paint: 'u32',
  /** The heap address of the chunk to change. */
  chunk: 'u32',
  /** Which samples change: one of `TARGET`, or those with this material, where 0 is outside. */
  selection: 'u32',
  /** Their new material, or 0 to carve, or `TARGET.LISTED`. */
  material: 'u32',
  /** Out, from `strokeChunk`: how many samples changed side or material, and whether `chunkRecord` holds a new chunk. */
  changedCount: 'u32',
  hasChanged: 'u32',
});

/** `LISTED` stands for the materials in `chunkMaterials`. */
export const TARGET = { ALL: 2 ** 16, SOLID: 2 ** 16 + 1, LISTED: 2 ** 16 + 2 } as const;

/** What the kernels of dense.wgsl are asked. Lengths are in cells. */
export const DenseJob = defineStruct('DenseJob', {
  /** Of the window, in bricks. */
  size: 'vec3i',
  /** The heap address of a chunk. */
  chunk: 'u32',
  /** Where that chunk starts in the window, in bricks. */
  corner: 'vec3i',
  /** One of `DENSE`. */
  operation: 'u32',
  /** The bricks of the window that may change. */
  coreLow: 'vec3i',
  /** As in `StrokeJob`, but for `material`, which is 0 where the brush has several. */
  selection: 'u32',
  coreHigh: 'vec3i',
  material: 'u32',
  /** For flattening: the plane's distance at the window's first sample is w, and xyz is its gradient. */
  plane: 'vec4f',
  /** In rows: the steps along z and y in the window, and the length of one of its planes. */
  strideZ: 'i32',
  strideY: 'i32',
  planeRows: 'i32',
  /** How far to redistance, and to blur. */
  reach: 'f32',
  blurRadius: 'f32',
  /** 1 or -1 to redistance only samples of that sign, or 0 for all. */
  side: 'f32',
  /** The width of a blend, or of a fade. */
  blend: 'f32',
  strength: 'f32',
  /** The material of all that is solid in the window, or 0 if they differ. */
  soleMaterial: 'u32',
  /** Out: how many samples are listed in `mixedSamples`, or have changed, or whether there is any surface. */
  count: 'u32',
  /** Out, from `changeChunk`: a mask of the bricks that it has expanded. */
  bricks: 'vec2u',
});

export const DENSE = { UNITE: 0, CUT: 1, PAINT: 2, SMOOTH: 3, FLATTEN: 4 } as const;

/** Two materials mix in this many steps. */
export const MIX_STEPS = 16;
