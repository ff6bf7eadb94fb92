// An object casts a shadow by drawing its traced depth into the light's own shadow map.
import * as THREE from 'three';
import type { Device, Kernel } from '../device/device.ts';
import type { Program } from '../device/program.ts';
import { packCamera } from '../query/camera/device-camera.ts';
import { matrixCamera } from '../render/camera.ts';
import { shrunk } from '../render/realtime/dynamic-resolution.ts';
import type { RenderScene } from '../render/render-scene.ts';
import { Workspace } from '../render/workspace.ts';
import { Handover } from './handover.ts';
import source from './shadow-map.wgsl';
import type { ShadowView } from './shadow-views.ts';
import { type Route, UploadedTexture } from './uploads.ts';

const PROGRAM: Program = { name: 'shadow map', source, precompiled: () => import('./shadow-map.wgsl?wasm') };

/** The most texels of all views together, while they change and once the picture has come to rest. */
const TEXELS = {
  accelerated: { moving: 2 ** 21, resting: 2 ** 23 },
  other: { moving: 2 ** 15, resting: 2 ** 19 },
};
/** Updates after which a view that has not changed is traced again in more detail. */
const RESTING_UPDATES = 10;

export interface ShadowMap {
  readonly view: ShadowView;
  readonly depths: THREE.Texture;
}

interface Slot {
  readonly upload: UploadedTexture;
  map?: ShadowMap;
  /** What the map shows, and for how many updates that has been wanted. */
  key?: string;
  age: number;
}

/** The depths that an object's shadow views see. Each is traced only when it or the object has changed. */
export class ShadowMaps {
  /** Whether another update would change nothing. */
  isConverged = true;
  readonly #space: Workspace;
  readonly #slots: Slot[] = [];
  #compilation: { variant: string; settled: Promise<unknown>; kernel?: Kernel; failure?: unknown } | undefined;

  constructor(
    private readonly device: Device,
    private readonly route: Route,
    private readonly pack: Kernel,
  ) {
    this.#space = new Workspace(device);
  }

  get maps(): ShadowMap[] {
    return this.#slots.flatMap(({ map }) => map ?? []);
  }

  /** `revision` changes with the scene's geometry. While a GPU compiles, the last maps stay. */
  async update(scene: RenderScene, views: readonly ShadowView[], revision: number): Promise<void> {
    for (const { upload } of this.#slots.splice(views.length)) upload.dispose();
    const kernel = views.length > 0 && (await this.#kernelFor(scene));
    this.isConverged = kernel !== undefined;
    if (!kernel) return;
    const budget = TEXELS[this.device.info.accelerated ? 'accelerated' : 'other'];
    for (const [index, view] of views.entries()) {
      this.#slots[index] ??= { upload: new UploadedTexture(this.route, THREE.NearestFilter), age: 0 };
      const [slot, key] = [this.#slots[index], JSON.stringify([view, revision])];
      Object.assign(slot, { key, age: slot.key === key ? slot.age + 1 : 0 });
      const isWhole = view.size[0] * view.size[1] * views.length <= budget.moving;
      this.isConverged &&= isWhole || slot.age >= RESTING_UPDATES;
      if (slot.age > 0 && (isWhole || slot.age !== RESTING_UPDATES)) continue;
      const texels = (slot.age > 0 ? budget.resting : budget.moving) / views.length;
      slot.map = { view, depths: await this.#trace(scene, kernel, view, texels, slot.upload) };
    }
  }

  dispose(): void {
    for (const part of [this.#space, ...this.#slots.map(({ upload }) => upload)]) part.dispose();
  }

  async #kernelFor(scene: RenderScene): Promise<Kernel | undefined> {
    const { variant } = scene;
    if (this.#compilation?.variant !== variant) {
      const settled = scene.kernel(PROGRAM, 'traceShadowMap').then(
        (kernel) => Object.assign(compilation, { kernel }),
        (failure) => Object.assign(compilation, { failure }),
      );
      const compilation: { variant: string; settled: Promise<unknown> } = { variant, settled };
      this.#compilation = compilation;
    }
    if (this.device.info.kind === 'cpu') await this.#compilation.settled;
    if (this.#compilation.failure) throw this.#compilation.failure;
    return this.#compilation.kernel;
  }

  #trace(scene: RenderScene, kernel: Kernel, view: ShadowView, texels: number, upload: UploadedTexture) {
    const { local, depthRange } = view;
    const size = shrunk(view.size, texels);
    const [width, height] = size;
    const stride = this.route.strideOf(width);
    const filterRadius = (view.filterRadius * width) / view.size[0];
    const layout = { stride, size, inputSize: size, columns: 1, tile: 0 };
    const bindings = {
      handover: Handover.pack({ depthAxis: local.depthAxis, ...layout, depthRange, filterRadius }),
      camera: packCamera(matrixCamera(local.matrices), size, scene.geometry.origin),
      cornerDepths: this.#space.take('corner depths', 4 * (width + 1) * (height + 1)),
      texels: this.#space.take('shadow map', 4 * stride * height),
    };
    this.device.dispatch(kernel, { ...scene.bindings, ...bindings }, width + 1, height + 1);
    this.device.dispatch(this.pack, bindings, width, height);
    return upload.fill(bindings.texels, size);
  }
}
