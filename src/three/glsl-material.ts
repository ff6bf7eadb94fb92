// The material for WebGLRenderer. material.ts says what it does, and handover.wgsl how its textures are packed.
import * as THREE from 'three';
import { DEPTH_DIGITS, LOG_DEPTH, LOG_PEAK, TILE } from './handover.ts';
import type { ShadowLight } from './lights.ts';
import { FAINTEST, type FrameMaterial, type Placement, SETTINGS } from './material.ts';

const vertexShader = (declarations: string, position: string): string => /* glsl */ `
${declarations}
varying vec3 cover;
void main() {
  cover = vec3(position.xy, 1.0);
  gl_Position = ${position};
}`;

const COMMON = /* glsl */ `
uniform mat4 projectionMatrix;
uniform sampler2D texels;
varying vec3 cover;

vec2 coverUv() {
  return cover.xy * vec2(0.5, -0.5) + 0.5;
}

float depthOf(vec4 texel) {
  return exp2(dot(round(255.0 * texel.rgb), vec3(${DEPTH_DIGITS})) - ${LOG_DEPTH.BIAS}.0);
}

float windowDepth(float viewDepth) {
  vec4 clip = projectionMatrix * vec4(0.0, 0.0, -viewDepth, 1.0);
  #ifdef USE_REVERSED_DEPTH_BUFFER
    return clip.z / clip.w;
  #else
    return 0.5 * clip.z / clip.w + 0.5;
  #endif
}`;

const CASTER = /* glsl */ `${COMMON}
uniform vec3 shadowView;
void main() {
  float viewDepth = shadowView.x + depthOf(textureLod(texels, coverUv(), 0.0));
  if (viewDepth > shadowView.z) discard;
  gl_FragDepth = windowDepth(max(viewDepth, shadowView.y));
  gl_FragColor = vec4(1.0);
}`;

/** By the flag of a kind of light: three's name for its count, its uniforms' prefix, and the lookup of its shadow. */
const LOOKUPS = {
  isDirectionalLight: ['DIR', 'directional', 'getShadow($, directionalShadowMatrix[#] * point)'],
  isSpotLight: ['SPOT', 'spot', 'getShadow($, spotLightMatrix[#] * point)'],
  isPointLight: [
    'POINT',
    'point',
    'getPointShadow($, pointShadowMatrix[#] * point, @.shadowCameraNear, @.shadowCameraFar)',
  ],
  isSunLight: ['SUN', 'sun', 'getSunShadow(sunShadowMap[#], @, #)'],
};

function shadowCode(light: ShadowLight, slot: number, casting: readonly ShadowLight[]): string {
  const [flag, [count, prefix, lookup]] = Object.entries(LOOKUPS).find(([flag]) => flag in light) as [string, string[]];
  // three.js numbers the lights of a kind in the scene's order, and spot lights with a map first.
  const hasMap = (other: ShadowLight): number => Number(Boolean(Reflect.get(other, 'map')));
  const index = casting
    .filter((other) => flag in other)
    .sort((a, b) => hasMap(b) - hasMap(a))
    .indexOf(light);
  const visibility = lookup
    .replace('$', `${prefix}ShadowMap[#], @.shadowMapSize, @.shadowIntensity, @.shadowBias, @.shadowRadius`)
    .replaceAll('@', `${prefix}LightShadows[#]`)
    .replaceAll('#', `${index}`);
  return /* glsl */ `
  #if defined(USE_SHADOWMAP) && NUM_${count}_LIGHT_SHADOWS > ${index}${count === 'POINT' ? ' && !defined(SHADOWMAP_TYPE_VSM)' : ''}
    kept -= (1.0 - pow2(filtered(${TILE.UNLIT + slot}.0))) * (1.0 - ${visibility});
  #endif`;
}

const frameShader = (shadows: readonly string[]): string => /* glsl */ `
#include <common>
${COMMON}
uniform mat3 rayOrigins, rayDirections;
uniform vec4 view, tiling;

// In texels, and far enough within the tile that filtering reads no other.
vec2 pointIn(float tile) {
  float columns = round(tiling.z / tiling.x);
  float row = floor((tile + 0.5) / columns);
  return vec2(tile - row * columns, row) * tiling.xy + clamp(coverUv() * tiling.xy, vec2(0.5), tiling.xy - 0.5);
}

vec3 filtered(float tile) {
  return textureLod(texels, pointIn(tile) / tiling.zw, 0.0).rgb;
}

// What three's chunks take from a vertex shader is set here for each pixel.
#undef varying
#define varying
#include <fog_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <shadowmap_pars_fragment>
#if NUM_DIR_LIGHT_SHADOWS > 0
  uniform mat4 directionalShadowMatrix[NUM_DIR_LIGHT_SHADOWS];
#endif
#if NUM_SPOT_LIGHT_COORDS > 0
  uniform mat4 spotLightMatrix[NUM_SPOT_LIGHT_COORDS];
#endif
#if NUM_POINT_LIGHT_SHADOWS > 0
  uniform mat4 pointShadowMatrix[NUM_POINT_LIGHT_SHADOWS];
#endif

void main() {
  vec3 extra = filtered(${TILE.EXTRAS}.0);
  float depth = depthOf(texelFetch(texels, ivec2(pointIn(${TILE.DEPTHS}.0)), 0));
  float viewDepth = max(view.x + depth, view.y);
  if (extra.y < ${FAINTEST} || viewDepth > view.z) discard;
  gl_FragDepth = windowDepth(viewDepth);
  #ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    if (!isOrthographic) gl_FragDepth = 0.5 * log2(1.0 + viewDepth) * logDepthBufFC;
  #endif

  vec4 point = vec4(rayOrigins * cover + depth * (1.0 - pow2(extra.z)) * (rayDirections * cover), 1.0);
  #if defined(USE_SHADOWMAP) && NUM_SUN_LIGHT_SHADOWS > 0
    vSunShadowWorldPosition = vec4(point.xyz, viewDepth);
    vSunShadowWorldNormal = vec3(0.0);
  #endif
  vec3 kept = vec3(1.0);
  ${shadows.join('')}

  float peak = exp2(extra.x * ${LOG_PEAK.RANGE}.0 - ${LOG_PEAK.BIAS}.0);
  gl_FragColor = vec4(peak * pow2(filtered(${TILE.COLORS}.0)) * max(kept, 0.0), extra.y);
  #ifdef USE_FOG
    vFogDepth = viewDepth;
  #endif
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
  #include <fog_fragment>
}`;

const uniformsOf = (values: object): Record<string, THREE.IUniform> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));

export class GlslFrameMaterial extends THREE.ShaderMaterial implements FrameMaterial {
  readonly caster: THREE.ShaderMaterial;
  #shadows: string | undefined;

  constructor({ rayOrigins, rayDirections, view, tiling, shadowView, objectFromCover }: Placement) {
    super({
      ...{ ...SETTINGS, lights: true, fog: true, visible: false },
      uniforms: {
        ...THREE.UniformsUtils.merge([THREE.UniformsLib.lights, THREE.UniformsLib.fog]),
        ...uniformsOf({ rayOrigins, rayDirections, view, tiling, texels: null }),
      },
      vertexShader: vertexShader('uniform vec4 view;', 'vec4(view.w * position.xy, 0.5, 1.0)'),
    });
    this.caster = new THREE.ShaderMaterial({
      uniforms: uniformsOf({ shadowView, objectFromCover, texels: null }),
      vertexShader: vertexShader(
        'uniform mat3 objectFromCover;',
        'projectionMatrix * modelViewMatrix * vec4(objectFromCover * cover, 1.0)',
      ),
      fragmentShader: CASTER,
    });
  }

  show(atlas: THREE.Texture, lights: readonly ShadowLight[], casting: readonly ShadowLight[]): void {
    this.uniforms.texels.value = atlas;
    const shadows = lights.map((light, slot) => shadowCode(light, slot, casting));
    if (this.#shadows !== `${shadows}`)
      Object.assign(this, { fragmentShader: frameShader(shadows), needsUpdate: true });
    this.#shadows = `${shadows}`;
    this.visible = true;
  }

  prepare(): void {
    this.uniformsNeedUpdate = true;
  }

  prepareShadow(depths: THREE.Texture | undefined): void {
    this.caster.uniforms.texels.value = depths ?? null;
    this.caster.uniformsNeedUpdate = true;
  }

  override dispose(): void {
    this.caster.dispose();
    super.dispose();
  }
}
