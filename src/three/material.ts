import {
  cameraFar,
  cameraNear,
  cameraProjectionMatrix,
  Discard,
  Fn,
  mix,
  positionGeometry,
  smoothstep,
  texture,
  uniform,
  vec2,
  vec4,
  viewZToLogarithmicDepth,
} from 'three/tsl';
import {
  Color,
  DoubleSide,
  type Fog,
  type FogExp2,
  type NodeBuilder,
  NodeMaterial,
  type PerspectiveCamera,
  type TextureNode,
  Vector3,
  WebGLCoordinateSystem,
} from 'three/webgpu';
import type { Pictures } from './frame-textures.ts';

/** Less cover than this neither shows nor hides anything. */
const FAINTEST = 1 / 255;
const NO_FOG = { near: 1e29, far: 1e30, density: 0 };

/** Lays a traced frame over the whole view, each pixel at its own depth. three.js then tone-maps it with the rest. */
export class FrameMaterial extends NodeMaterial {
  /** 0 while another camera renders, such as a mirror's, for which the frame would be wrong. */
  readonly #isShown = uniform(0);
  readonly #fogColor = uniform(new Color());
  /** Near, far and density, which cover both of three's kinds of fog. */
  readonly #fogShape = uniform(new Vector3());
  #sources: { colors: TextureNode; depths: TextureNode } | undefined;

  constructor() {
    super();
    // It is drawn after opaque meshes so that its edges blend with them. Fog is applied here, at the traced depth.
    Object.assign(this, {
      transparent: true,
      side: DoubleSide,
      forceSinglePass: true,
      allowOverride: false,
      fog: false,
    });
    this.visible = false;
    this.vertexNode = vec4(positionGeometry.xy.mul(this.#isShown), 0.5, 1);
  }

  show({ colors, depths }: Pictures): void {
    this.#sources ??= this.#build({ colors, depths });
    this.#sources.colors.value = colors;
    this.#sources.depths.value = depths;
    this.visible = true;
  }

  /** Call it before each render. */
  follow(isTracedCamera: boolean, fog: Fog | FogExp2 | null): void {
    const { near, far, density } = { ...NO_FOG, ...fog };
    this.#isShown.value = Number(isTracedCamera);
    this.#fogShape.value.set(near, far, density);
    if (fog) this.#fogColor.value.copy(fog.color);
  }

  #build(pictures: Pictures): { colors: TextureNode; depths: TextureNode } {
    const place = positionGeometry.xy.mul(vec2(0.5, -0.5)).add(0.5).toVarying();
    const [colors, depths] = [texture(pictures.colors, place), texture(pictures.depths, place)];
    const depth = depths.r;
    const { x: near, y: far, z: density } = this.#fogShape;
    const haze = smoothstep(near, far, depth).max(depth.mul(density).pow2().negate().exp().oneMinus());
    this.colorNode = Fn(() => {
      Discard(colors.a.lessThan(FAINTEST).or(depth.greaterThan(cameraFar)));
      return vec4(mix(colors.rgb.div(colors.a), this.#fogColor, haze), colors.a.min(1));
    })();
    this.depthNode = Fn(({ renderer, camera }: NodeBuilder) => {
      const viewZ = depth.clamp(cameraNear, cameraFar).negate();
      if (renderer.logarithmicDepthBuffer && (camera as PerspectiveCamera).isPerspectiveCamera) {
        return viewZToLogarithmicDepth(viewZ, cameraNear, cameraFar);
      }
      const clip = cameraProjectionMatrix.mul(vec4(0, 0, viewZ, 1));
      const share = clip.z.div(clip.w);
      return renderer.coordinateSystem === WebGLCoordinateSystem && !renderer.reversedDepthBuffer
        ? share.mul(0.5).add(0.5)
        : share;
    })();
    return { colors, depths };
  }
}
