// What the mesher's kernels take and give. Lengths are in cells, and sample (x, y, z) lies at (x, y, z).
import { defineStruct } from '../../device/struct.ts';

/** Samples along a side of a brick. A row of them is one byte of signs. */
export const BRICK = 8;
export const BRICK_WORDS = BRICK ** 3 / 32;

export const BRICK_STATE = { OUTSIDE: 0, INSIDE: 1, MIXED: 2 } as const;

export const MeshJob = defineStruct('MeshJob', {
  /** Where sample (0, 0, 0) lies in device space, and the size of a cell there. */
  origin: 'vec3f',
  cell: 'f32',
  bricks: 'vec3u',
  /** The items of this dispatch, which starts at item `first` of all. */
  count: 'u32',
  /** The solid is cut off outside this box. */
  low: 'vec3f',
  first: 'u32',
  high: 'vec3f',
  withMaterials: 'u32',
  /** Whether a triangle that cuts off a sharp edge gets a point on that edge, and not the nearest. */
  seeksEdges: 'u32',
  /** Whether triangles are measured for the report, and not only to find where leaves must split. */
  isThorough: 'u32',
  /** Whether the field has a user's function, whose value may be near 0 where there is no surface. */
  hasFunctions: 'u32',
  /** Whether it has a mesh or a smooth world, whose slope changes from one cell of its samples to the next. */
  hasSamples: 'u32',
  /** A bit for each shape whose formula hides no small feature. */
  simpleShapes: 'u32',
  /** The levels of the pruned tree down to cells that are four of the grid's wide. */
  coarseLevels: 'u32',
  /** The most that the mesh may stray. */
  tolerance: 'f32',
  /** The side of the smallest leaves that split to show a thin feature. */
  finest: 'f32',
});

/** A grid edge with one end inside: x | y << 16, then z | axis << 16 | whether the low end is the inside one << 18. */
export const EDGE_WORDS = 2;

// The last word of each of these is a scale: the side of the octree's leaves there, or 1 on a uniform grid.

/** A point inside and a point outside. */
export const SEGMENT_WORDS = 7;

/** Three positions, each followed by its normal. For an edge, the third normal is zero. */
export const FEATURE_WORDS = 19;

/** An edge across a thin wall: its two ends, the way that its triangles face, and the difference of its ends' normals. */
export const RIM_WORDS = 13;

/** The centre of a block of eight leaves. */
export const CUBE_WORDS = 4;

/** A triangle's corners, with no scale. */
export const TRIANGLE_WORDS = 9;

/** An edge's ends and the far corners of its two triangles, with no scale. */
export const CREASE_WORDS = 12;

/** A point and a direction, with no scale. */
export const RAY_WORDS = 6;

/** Where one of those strays most: the nearest point on the surface, the distance, and the corner that starts that edge, or `WITHIN`. */
export const DEVIATION_WORDS = 5;
export const DEVIATION = { ERROR: 3, PROBE: 4 } as const;
export const WITHIN = 3;
/** In place of that corner, where no point of the surface was found. */
export const NO_POINT = 4;

/** A triangle's corners, its step and its material's offset. */
export const PROJECTION_WORDS = 11;
/** Its corners' texture coordinates, and how far a warp takes the image from those. */
export const PROJECTED_WORDS = 7;

/** What is found of a leaf: its sample's position, the thickness of any sheet that holds it, and `LEAF` flags. */
export const LEAF_WORDS = 5;

export const LEAF = {
  /** Of the sample. */
  INSIDE: 1,
  /** The surface is in the leaf, or close by. */
  NEAR: 2,
  SPLITS: 4,
  /** Only meshing it will tell its error: it holds a sharp edge, or a thin sheet that is curved. */
  CREASED: 8,
  /** It splits because its faces point every way. */
  ROUGH: 16,
  /** It is at a knife edge, or at the bottom of a crack. */
  ACUTE: 32,
} as const;

/** An error of up to this many tolerances is not worth smaller leaves: splitting the triangles mends it. */
export const MENDABLE_EXCESS = 4;
