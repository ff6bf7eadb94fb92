import { defineStruct } from '../../device/struct.ts';

/** Previews trace a shadow ray to each of this many lights, which leaves no noise. Paths do so for one. */
export const ALWAYS_SAMPLED = { whitted: 8, path: 1 };

/** The most lights that a frame keeps apart as arbitrary output variables (AOVs). */
export const MOST_LIGHT_AOVS = 4;

/** A scene's lights and environment. Positions are in device space, and addresses in the pool. */
export const Lights = defineStruct('Lights', {
  environmentSize: 'vec2u',
  /** The cosine and sine of its rotation around y. */
  environmentRotation: 'vec2f',
  environment: 'u32',
  environmentGain: 'f32',
  /** The size of the grid by which an image is sampled. It is 0 for a dome, which paths find by chance. */
  environmentCells: 'vec2u',

  analytic: 'u32',
  count: 'u32',
  /** This many analytic lights are sampled at every vertex. One of the others is chosen at random. */
  alwaysSampled: 'u32',
  /** Whether the first light's shadows have narrow edges. */
  hasHardShadows: 'u32',
  /** Whether any surface lets shadow rays through. */
  hasTransmission: 'u32',
  hasEmitters: 'u32',
  /** Where the zero of the light BVH is. */
  bvhOrigin: 'vec3f',
  bvh: 'u32',
  /** The analytic lights whose direct light a real-time frame also keeps apart, and how many of them there are. */
  aovLights: 'vec4u',
  aovCount: 'u32',
  /** A final picture's photon map, a bit for each way of sampling lights that it has photons for, and whether it has hot spots. */
  photonMap: 'u32',
  photonTechniques: 'u32',
  hasHotSpots: 'u32',
});

export const LIGHT_KIND = { DISTANT: 0, SPHERE: 1, RECTANGLE: 2 } as const;

export const AnalyticLight = defineStruct('AnalyticLight', {
  position: 'vec3f',
  kind: 'u32',
  /** Irradiance for a sun, intensity for a sphere and radiance for a rectangle. */
  strength: 'vec3f',
  /** For a sun, the sine of its angular radius. */
  radius: 'f32',
  /** Towards a sun, or the way that a spot or rectangle faces. */
  axis: 'vec3f',
  /** Whether the camera sees it. */
  visible: 'u32',
  /** Half of each side of a rectangle. */
  across: 'vec3f',
  /** Cosines of the angles between which a spot fades. */
  coneOuter: 'f32',
  along: 'vec3f',
  coneInner: 'f32',
});

/** What a leaf of the light BVH has in place of `children`. */
export const LEAF = { BOX: 0, SPHERE: 1 } as const;

export const LightNode = defineStruct('LightNode', {
  low: 'vec3f',
  power: 'f32',
  high: 'vec3f',
  /** The offset of the first of two adjacent children, in words, or one of LEAF_SHAPES. */
  children: 'u32',
});

/** The offset in words of the light BVH's root. Smaller ones name the shapes of leaves. */
export const LIGHT_BVH_ROOT = LightNode.wordCount;
