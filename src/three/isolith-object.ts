import * as THREE from 'three';
import * as z from 'zod/mini';
import { subjectBounds } from '../accel/bounds.ts';
import { IsolithError } from '../base/errors.ts';
import { checkOptions, defineOptions, type OptionsOf } from '../base/options.ts';
import { DEVICE_KINDS } from '../device/choose.ts';
import type { Device } from '../device/device.ts';
import type { DeviceLease } from '../device/lease.ts';
import type { SceneSource } from '../document/editable-scene.ts';
import type { SceneDocument } from '../document/model/document.ts';
import { Scene } from '../query/scene.ts';
import { drawOptions } from '../render/renderer.ts';
import { type LocalCamera, localCamera } from './camera.ts';
import { EnvironmentReader } from './environment.ts';
import { castsShadow, isSameLighting, type Lighting, lightingOf, lightsIn, type ShadowLight } from './lights.ts';
import { type FrameMaterial, Placement } from './material.ts';
import { RelitScene } from './relit-scene.ts';
import { isWebGL, isWebGPU, leaseFor, longestSideFor, routeBetween, type ThreeRenderer } from './renderer.ts';
import { type ShadowView, shadowViewsOf } from './shadow-views.ts';
import { Tracer } from './tracer.ts';

const objectOptions = defineOptions({
  /** `three`, the default, follows the lights of the three.js scene if it has any. `own` keeps the Isolith scene's. */
  lighting: z.enum(['three', 'own']),
  /** Milliseconds that tracing a frame should take. The resolution drops to hold it. 8 by default; 25 without a GPU. */
  frameTime: drawOptions.shape.frameTime,
  /** How many path-traced samples the picture converges to while nothing moves. By default 0, which is none. */
  samples: drawOptions.shape.samples,
  /** `auto`, the default, traces on a hardware GPU if the browser has WebGPU, and otherwise on the CPU. */
  device: z.enum(DEVICE_KINDS),
});

export type IsolithObjectOptions = OptionsOf<typeof objectOptions>;

/** Half of what a frame of Isolith alone would take, since three.js needs time too. */
const FRAME_MILLISECONDS = { accelerated: 8, other: 25 };
/** One triangle that covers the view, and five vertices that are not drawn: `getVertexPosition` gives a box's eight. */
const COVER = [-1, -1, 0, 3, -1, 0, -1, 3, 0, ...new Array(15).fill(0)];

/** What an object has for one renderer. */
interface Home {
  readonly renderer: ThreeRenderer;
  readonly lease: DeviceLease;
  tracer?: Tracer;
  material?: FrameMaterial;
}

/** All that an update traces. */
interface View {
  readonly document: SceneDocument;
  readonly camera: LocalCamera;
  readonly size: THREE.Vector2;
  readonly lighting: Lighting | undefined;
  /** The lights that have shadow maps, and those whose maps fall on it. */
  readonly casting: readonly ShadowLight[];
  readonly received: readonly ShadowLight[];
  readonly shadowViews: readonly ShadowView[];
}

function isSameView(a: View, b: View): boolean {
  const [first, second] = [a, b].map(({ camera, size, received, shadowViews }) =>
    JSON.stringify([camera, size, received.map(({ id }) => id), shadowViews]),
  );
  return a.document === b.document && isSameLighting(a.lighting, b.lighting) && first === second;
}

/** Each renderer's material loads alone, so that a page with a `WebGLRenderer` never fetches `three/webgpu`. */
const materialFor = async (renderer: ThreeRenderer, placement: Placement): Promise<FrameMaterial> =>
  isWebGL(renderer)
    ? new (await import('./glsl-material.ts')).GlslFrameMaterial(placement)
    : new (await import('./node-material.ts')).NodeFrameMaterial(placement);

const blankMaterial = (): THREE.Material => new THREE.MeshBasicMaterial({ visible: false });
const rootOf = (object: THREE.Object3D): THREE.Scene =>
  object.parent ? rootOf(object.parent) : (object as THREE.Scene);
const isShown = ({ visible, parent }: THREE.Object3D): boolean => visible && (!parent || isShown(parent));

/**
 * An Isolith scene as an object of a three.js scene. It and the meshes around it hide and shadow each other.
 *
 * @example
 * const traced = new IsolithObject(box([2, 1, 2]).union(sphere(0.8), { blend: 0.3 }));
 * scene.add(traced);
 * renderer.setAnimationLoop(async () => {
 *   await traced.update(renderer, camera);
 *   renderer.render(scene, camera);
 * });
 */
export class IsolithObject extends THREE.Mesh<THREE.BufferGeometry, THREE.Material> {
  readonly isIsolithObject = true;
  /** What it shows. Edits appear after the next `update`. */
  readonly scene: Scene;
  readonly #options: IsolithObjectOptions;
  /** If it made the scene: itself and its clones, until each is disposed. */
  #owners: Set<IsolithObject> | undefined;
  readonly #relit: RelitScene;
  readonly #environment = new EnvironmentReader();
  readonly #placement = new Placement();
  #home: Home | undefined;
  #camera: THREE.Camera | undefined;
  #updating: Promise<void> | undefined;
  /** What the last update traced, if anything. */
  #traced: View | undefined;
  #isDisposed = false;

  /** A `Scene` stays yours to dispose. Anything else that makes a scene, such as a model or a world, gets its own. */
  constructor(source: Scene | SceneSource, options: IsolithObjectOptions = {}) {
    super(
      new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(COVER, 3)),
      blankMaterial(),
    );
    checkOptions('IsolithObject', objectOptions, options);
    this.scene = source instanceof Scene ? source : new Scene(source);
    this.#owners = this.scene === source ? undefined : new Set([this]);
    this.#options = options;
    this.#relit = new RelitScene(this.scene);
    this.geometry.setDrawRange(0, 3);
    this.frustumCulled = false;
    // Ahead of other transparent things, which then sort against its depth.
    this.renderOrder = -1;
  }

  /** In its own space, without endless shapes. `Box3.setFromObject` reads it. */
  get boundingBox(): THREE.Box3 {
    const { min, max } = subjectBounds(this.scene.at(this.scene.time));
    return new THREE.Box3(new THREE.Vector3(...min), new THREE.Vector3(...max));
  }

  /** @internal The corners of its box, which a precise `Box3.setFromObject` reads in place of `boundingBox`. */
  override getVertexPosition(corner: number, target: THREE.Vector3): THREE.Vector3 {
    const box = this.boundingBox;
    const side = (bit: number): THREE.Vector3 => (corner & bit ? box.max : box.min);
    return box.isEmpty() ? target.setScalar(0) : target.set(side(1).x, side(2).y, side(4).z);
  }

  /** True when another `update` would change nothing. A page that renders on demand goes on until then. */
  get converged(): boolean {
    const [home, last] = [this.#home, this.#traced];
    if (!home?.tracer || !this.#camera) return false;
    const view = this.#viewOf(home.renderer, this.#camera);
    if (!view || !last) return view === last;
    const isLit = this.#options.lighting === 'own' || this.#environment.isCurrent(rootOf(this));
    return isLit && home.tracer.isConverged && isSameView(view, last);
  }

  /** The share of the canvas's pixels that the last `update` traced. It is below 1 while `frameTime` is too short. */
  get resolution(): number {
    return this.#home?.tracer?.resolution ?? 0;
  }

  /** Traces what the camera sees. Await it before each `renderer.render`, after moving things. */
  update(renderer: ThreeRenderer, camera: THREE.Camera): Promise<void> {
    if (this.#isDisposed) return Promise.reject(new IsolithError('The IsolithObject has been disposed.'));
    if (!(isWebGL(renderer) || isWebGPU(renderer)) || !camera?.isCamera) {
      return Promise.reject(new IsolithError('update takes a WebGLRenderer or a WebGPURenderer, and a camera.'));
    }
    if (this.#home?.renderer !== renderer) {
      this.#leaveHome();
      this.#home = { renderer, lease: leaseFor(renderer, this.#options.device ?? 'auto') };
    }
    const home = this.#home;
    this.#camera = camera;
    // An animation loop does not wait, so calls that overlap become one. Objects queue, so that each is timed alone.
    this.#updating ??= home.lease
      .queue(() => home.lease.run(async (device) => this.#updateOn(home, await device())))
      .finally(() => {
        this.#updating = undefined;
      });
    return this.#updating;
  }

  /** @internal */
  override onBeforeRender(_: unknown, scene: THREE.Scene, camera: THREE.Camera): void {
    // WebGPURenderer calls this for shadow maps too, and may draw those in the middle of this object's own draw.
    if (this.material.allowOverride) return;
    this.#placement.placeFrame(camera, camera === this.#camera && this.#traced !== undefined);
    this.#home?.material?.prepare(scene);
  }

  /** @internal */
  override onBeforeShadow(renderer: ThreeRenderer, _: unknown, camera: THREE.Camera, shadowCamera: THREE.Camera): void {
    const maps = (this.#traced && this.#home?.tracer?.shadows.maps) ?? [];
    this.#home?.material?.prepareShadow(this.#placement.placeShadow(isWebGL(renderer) ? shadowCamera : camera, maps));
    this.material.allowOverride = true;
  }

  /** @internal */
  override onAfterShadow(): void {
    this.material.allowOverride = false;
  }

  override raycast({ ray, near, far }: THREE.Raycaster, intersections: THREE.Intersection[]): void {
    if (this.matrixWorld.determinant() === 0) return;
    const start = this.worldToLocal(ray.at(near, new THREE.Vector3()));
    const stride = this.worldToLocal(ray.at(near + 1, new THREE.Vector3())).sub(start);
    const hit = this.scene.raycast(start.toArray(), stride.toArray(), Math.max(far - near, 0) * stride.length());
    if (!hit) return;
    const point = this.localToWorld(new THREE.Vector3(...hit.position));
    const normal = new THREE.Vector3(...hit.normal);
    const face = { a: 0, b: 0, c: 0, normal, materialIndex: 0 };
    intersections.push({ distance: point.distanceTo(ray.origin), point, normal, face, object: this, isolith: hit });
  }

  /** Another placement of the same scene. */
  override clone(recursive?: boolean): this {
    const twin = new IsolithObject(this.scene, this.#options);
    twin.#owners = this.#owners?.add(twin);
    return twin.copy(this, recursive) as this;
  }

  /** Takes another object's place and settings, and keeps its own scene. */
  override copy(source: THREE.Mesh, recursive?: boolean): this {
    const { geometry, material } = this;
    return Object.assign(super.copy(source, recursive), { geometry, material });
  }

  /** Frees what it has on the device. A scene that it made goes with the last of its clones. */
  override dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#leaveHome();
    this.geometry.dispose();
    super.dispose();
    const release = (): void => {
      if (this.#owners?.delete(this) && this.#owners.size === 0) this.scene.dispose();
    };
    Promise.resolve(this.#updating).then(release, release);
  }

  #leaveHome(): void {
    const home = this.#home;
    home?.lease.release(() => {
      home.tracer?.dispose();
      home.material?.dispose();
    });
    this.#home = undefined;
    this.material = blankMaterial();
  }

  async #updateOn(home: Home, device: Device): Promise<void> {
    const { renderer } = home;
    home.material ??= await materialFor(renderer, this.#placement);
    if (home.tracer?.device !== device) {
      home.tracer?.dispose();
      home.tracer = await Tracer.open(device, routeBetween(device, renderer), longestSideFor(renderer));
    }
    if (this.#options.lighting !== 'own') await this.#environment.read(renderer, rootOf(this));
    await home.tracer.catchUp();
    await this.#trace(home as Required<Home>);
    // An edit can make a GPU wait all the same. If controls moved the camera meanwhile, meshes would slide against it.
    const [traced, camera] = [this.#traced?.camera, this.#camera as THREE.Camera];
    const hasSlipped = traced && JSON.stringify(traced) !== JSON.stringify(this.#localCamera(camera));
    if (hasSlipped) await this.#trace(home as Required<Home>);
  }

  #localCamera(camera: THREE.Camera): LocalCamera | undefined {
    for (const part of [this, camera]) part.updateWorldMatrix(true, false);
    return localCamera(camera, this.matrixWorld);
  }

  /** Undefined if it is hidden, on another layer, or scaled to nothing. */
  #viewOf(renderer: ThreeRenderer, viewer: THREE.Camera): View | undefined {
    const camera = this.#localCamera(viewer);
    if (!camera || !isShown(this) || !viewer.layers.test(this.layers)) return undefined;
    const root = rootOf(this);
    const lights = lightsIn(root, viewer);
    const casting = renderer.shadowMap.enabled ? lights.filter(castsShadow) : [];
    const { lighting, received } =
      this.#options.lighting === 'own'
        ? { lighting: undefined, received: [] }
        : lightingOf(lights, this.receiveShadow ? casting : [], this, (ambient) =>
            this.#environment.environmentFor(root, this.matrixWorld, ambient),
          );
    const shadowViews = this.castShadow
      ? casting.flatMap((light) => shadowViewsOf(light, renderer, viewer, this.matrixWorld))
      : [];
    const size = renderer.getDrawingBufferSize(new THREE.Vector2()).floor().clampScalar(1, Infinity);
    return { document: this.scene.at(this.scene.time), camera, size, lighting, casting, received, shadowViews };
  }

  async #trace(home: Required<Home>): Promise<void> {
    const { renderer, tracer, material } = home;
    const view = this.#viewOf(renderer, this.#camera as THREE.Camera);
    if (!view) this.#traced = undefined;
    if (!view || this.#home !== home) return;
    const { samples = 0, frameTime = FRAME_MILLISECONDS[tracer.device.info.accelerated ? 'accelerated' : 'other'] } =
      this.#options;
    const { camera, size, lighting, casting, received, shadowViews } = view;
    this.#relit.relight(lighting);
    const options = { frameTime, samples, time: this.scene.time, lightAovs: received.length };
    const frame = await tracer.trace(this.#relit, camera, shadowViews, { width: size.x, height: size.y, ...options });
    if (this.#home !== home) return;
    this.#traced = view;
    this.#placement.tiling.set(...frame.tileSize, ...frame.size);
    // While a kernel compiles, the frame is an earlier one, perhaps under other lights.
    material.show(frame.texture, received.slice(0, frame.lights), casting);
    const { caster } = material;
    Object.assign(this, { material, customDepthMaterial: caster, customDistanceMaterial: caster });
  }
}
