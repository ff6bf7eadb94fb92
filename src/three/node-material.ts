// The material for WebGPURenderer. material.ts says what it does, and handover.wgsl how its textures are packed.
import * as TSL from 'three/tsl';
import * as THREE from 'three/webgpu';
import { DEPTH_DIGITS, LOG_DEPTH, LOG_PEAK, TILE } from './handover.ts';
import type { ShadowLight } from './lights.ts';
import { FAINTEST, type FrameMaterial, type Placement, SETTINGS } from './material.ts';

type Float = THREE.Node<'float'>;
type Color = THREE.Node<'vec3'>;

const NO_FOG = { near: 1e29, far: 1e30, density: 0 };

const corner = TSL.vec3(TSL.positionGeometry.xy, 1);
const cover = corner.toVarying();
const coverUv = cover.xy.mul(TSL.vec2(0.5, -0.5)).add(0.5);
const depthOf = (texel: THREE.TextureNode): Float =>
  TSL.exp2(TSL.dot(texel.rgb.mul(255).round(), TSL.vec3(...DEPTH_DIGITS)).sub(LOG_DEPTH.BIAS));

/** In texels, and far enough within the tile that filtering reads no other. */
function pointIn(tile: number, { xy: size, z: width }: THREE.Node<'vec4'>): THREE.Node<'vec2'> {
  const columns = width.div(size.x).round();
  const row = TSL.float(tile + 0.5)
    .div(columns)
    .floor();
  const origin = TSL.vec2(TSL.float(tile).sub(row.mul(columns)), row).mul(size);
  return origin.add(coverUv.mul(size).clamp(TSL.vec2(0.5), size.sub(0.5)));
}

function windowDepth(viewDepth: Float, { renderer, camera }: THREE.NodeBuilder): Float {
  const viewZ = viewDepth.clamp(TSL.cameraNear, TSL.cameraFar).negate();
  if (renderer.logarithmicDepthBuffer && (camera as THREE.PerspectiveCamera).isPerspectiveCamera) {
    return TSL.viewZToLogarithmicDepth(viewZ, TSL.cameraNear, TSL.cameraFar) as Float;
  }
  const clip = TSL.cameraProjectionMatrix.mul(TSL.vec4(0, 0, viewZ, 1));
  const share = clip.z.div(clip.w);
  return renderer.coordinateSystem === THREE.WebGLCoordinateSystem && !renderer.reversedDepthBuffer
    ? share.mul(0.5).add(0.5)
    : share;
}

/** Borrows the shadow node of each light, so that no shadow map is drawn twice. */
class ShadowingModel extends THREE.LightingModel {
  readonly #kept = TSL.vec3(1).toVar();

  constructor(
    private readonly unlit: ReadonlyMap<THREE.Light, THREE.TextureNode>,
    private readonly shade: (kept: Color) => Color,
  ) {
    super();
  }

  override start(builder: THREE.NodeBuilder): void {
    this.#kept.assign(TSL.vec3(1));
    super.start(builder);
  }

  override direct({ lightNode }: THREE.LightingModelDirectInput): void {
    const { light, shadowNode } = lightNode as unknown as { light: THREE.Light; shadowNode: Color | null };
    const unlit = this.unlit.get(light)?.rgb;
    if (unlit && shadowNode) this.#kept.subAssign(unlit.mul(unlit).oneMinus().mul(TSL.vec3(1).sub(shadowNode)));
  }

  override finish({ context }: THREE.NodeBuilder): void {
    (context as { outgoingLight: Color }).outgoingLight.assign(this.shade(this.#kept.max(0)));
  }
}

export class NodeFrameMaterial extends THREE.NodeMaterial implements FrameMaterial {
  readonly #placement: Placement;
  readonly #fogColor = TSL.uniform(new THREE.Color());
  /** Near, far and density, which cover both of three's kinds of fog. */
  readonly #fogShape = TSL.uniform(new THREE.Vector3());
  #built: { key: string; atlas: THREE.TextureNode; model(): THREE.LightingModel } | undefined;
  readonly #blank = new THREE.DataTexture(new Uint8Array(4), 1, 1);
  readonly #shadowDepths = TSL.texture(this.#blank, coverUv, 0);

  constructor(placement: Placement) {
    super();
    // Fog is applied here, at the traced depth.
    Object.assign(this, { ...SETTINGS, fog: false, visible: false });
    this.#placement = placement;
    this.#blank.needsUpdate = true;
    this.vertexNode = TSL.vec4(corner.xy.mul(TSL.uniform(placement.view).w), 0.5, 1);
    // A shadow pass takes this and `depthNode`, and leaves the rest.
    this.positionNode = TSL.uniform(placement.objectFromCover).mul(corner);
  }

  show(atlas: THREE.Texture, lights: readonly ShadowLight[]): void {
    const key = `${lights.map(({ id }) => id)}`;
    if (this.#built?.key === key) this.#built.atlas.value = atlas;
    else this.#build(key, TSL.texture(atlas, coverUv, 0), lights);
    this.visible = true;
  }

  prepare({ fog }: THREE.Scene): void {
    const { near, far, density } = { ...NO_FOG, ...fog };
    this.#fogShape.value.set(near, far, density);
    if (fog) this.#fogColor.value.copy(fog.color);
  }

  prepareShadow(depths: THREE.Texture | undefined): void {
    this.#shadowDepths.value = depths ?? this.#blank;
  }

  override setupLightingModel(): THREE.LightingModel {
    return this.#built?.model() as THREE.LightingModel;
  }

  /** The traced colour has the environment in it. */
  override setupEnvironment(): null {
    return null;
  }

  override customProgramCacheKey(): string {
    return `${super.customProgramCacheKey()} ${this.id} ${this.#built?.key}`;
  }

  override dispose(): void {
    this.#blank.dispose();
    super.dispose();
  }

  #build(key: string, atlas: THREE.TextureNode, lights: readonly ShadowLight[]): void {
    const placement = this.#placement;
    const [view, tiling] = [placement.view, placement.tiling].map((value) => TSL.uniform(value));
    const filtered = (tile: number): THREE.TextureNode => atlas.sample(pointIn(tile, tiling).div(tiling.zw));
    const [colors, extras] = [TILE.COLORS, TILE.EXTRAS].map(filtered);
    const depth = depthOf(atlas.load(TSL.ivec2(pointIn(TILE.DEPTHS, tiling))));
    const viewDepth = view.x.add(depth);
    const { x: near, y: far, z: density } = this.#fogShape;
    const haze = TSL.smoothstep(near, far, viewDepth).max(viewDepth.mul(density).pow2().negate().exp().oneMinus());
    const color = colors.rgb.mul(colors.rgb).mul(extras.x.mul(LOG_PEAK.RANGE).sub(LOG_PEAK.BIAS).exp2());
    const shade = (kept: Color): Color => TSL.mix(color.mul(kept), this.#fogColor, haze);
    const [origin, direction] = [placement.rayOrigins, placement.rayDirections].map((rays) =>
      TSL.uniform(rays).mul(cover),
    );

    this.lights = lights.length > 0;
    this.receivedShadowPositionNode = origin.add(direction.mul(depth.mul(extras.z.pow2().oneMinus())));
    this.colorNode = TSL.Fn(({ material }: THREE.NodeBuilder) => {
      if (material !== this) return TSL.vec4(1);
      TSL.Discard(extras.y.lessThan(FAINTEST).or(viewDepth.greaterThan(view.z)));
      return TSL.vec4(shade(TSL.vec3(1)), extras.y);
    })();
    const shadowDepth = TSL.uniform(placement.shadowView).x.add(depthOf(this.#shadowDepths));
    this.depthNode = TSL.Fn((builder: THREE.NodeBuilder) =>
      windowDepth(builder.material === this ? viewDepth : shadowDepth, builder),
    )();
    const byLight = new Map(lights.map((light, slot) => [light, filtered(TILE.UNLIT + slot)]));
    this.#built = { key, atlas, model: () => new ShadowingModel(byLight, shade) };
    this.needsUpdate = true;
  }
}
