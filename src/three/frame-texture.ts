import * as THREE from 'three';
import type { Bindings, Device, Kernel } from '../device/device.ts';
import type { Program } from '../device/program.ts';
import { type Vec2, ZERO } from '../math/vector.ts';
import { packCamera } from '../query/camera/device-camera.ts';
import { matrixCamera } from '../render/camera.ts';
import type { Frame } from '../render/renderer.ts';
import { Workspace } from '../render/workspace.ts';
import { type Atlas, atlasOf } from './atlas.ts';
import type { LocalCamera } from './camera.ts';
import { Handover, TILE } from './handover.ts';
import source from './handover.wgsl';
import { type Route, UploadedTexture } from './uploads.ts';

const PROGRAM: Program = { name: 'handover', source, precompiled: () => import('./handover.wgsl?wasm') };

export type PackingKernels = Readonly<Record<'frame' | 'light' | 'shadowMap', Kernel>>;

export async function compilePacking(device: Device): Promise<PackingKernels> {
  const entries = ['packFrame', 'packLight', 'packShadowMap'];
  const [frame, light, shadowMap] = await Promise.all(entries.map((entry) => device.kernel(PROGRAM, entry)));
  return { frame, light, shadowMap };
}

/** A frame, as handover.wgsl packs it. */
export interface PackedFrame extends Atlas {
  readonly texture: THREE.Texture;
  /** How many lights have a tile. */
  readonly lights: number;
}

/** The latest frame as a three.js texture, at the frame's own size. */
export class FrameTexture {
  readonly #space: Workspace;
  readonly #upload: UploadedTexture;
  /** A path-traced frame shows the view of the last real-time one, whose shares of light still hold. */
  #lastRealtime: Frame | undefined;

  constructor(
    private readonly device: Device,
    private readonly route: Route,
    private readonly kernels: PackingKernels,
  ) {
    this.#space = new Workspace(device);
    this.#upload = new UploadedTexture(route, THREE.LinearFilter);
  }

  async update(frame: Frame, local: LocalCamera): Promise<PackedFrame> {
    const { device, kernels } = this;
    if (frame.lightAovs) this.#lastRealtime = frame;
    const lit = this.#lastRealtime ?? frame;
    const { lightAovs = [] } = lit;
    const size: Vec2 = [frame.width, frame.height];
    const atlas = atlasOf(size, lightAovs.length);
    const stride = this.route.strideOf(atlas.size[0]);
    const texels = this.#space.take('frame atlas', 4 * stride * atlas.size[1]);
    const camera = packCamera(matrixCamera(local.matrices), size, ZERO);
    const layout = { depthAxis: local.depthAxis, stride, size, columns: atlas.columns };
    const bindingsFor = ({ width, height, linear, surfaces }: Frame, tile: number): Bindings => {
      const handover = Handover.pack({
        ...layout,
        inputSize: [width, height],
        tile,
        depthRange: [0, 0],
        filterRadius: 0,
      });
      return { handover, camera, linear, surfaces, texels };
    };
    device.dispatch(kernels.frame, bindingsFor(frame, 0), ...size);
    for (const [light, lightAov] of lightAovs.entries()) {
      device.dispatch(kernels.light, { ...bindingsFor(lit, TILE.UNLIT + light), lightAov }, ...size);
    }
    return { ...atlas, texture: await this.#upload.fill(texels, atlas.size), lights: lightAovs.length };
  }

  dispose(): void {
    for (const part of [this.#space, this.#upload]) part.dispose();
  }
}
