import { sceneBounds } from '../accel/bounds.ts';
import { DeviceScene, type SceneUpdate } from '../accel/device-scene.ts';
import type { Bindings, Device, Kernel } from '../device/device.ts';
import type { Constants, Program } from '../device/program.ts';
import { isFiniteBounds } from '../math/bounds.ts';
import { add, scale } from '../math/vector.ts';
import { packCamera } from '../query/camera/device-camera.ts';
import { DeviceLights } from '../shading/lights/device-lights.ts';
import { ALWAYS_SAMPLED } from '../shading/lights/lights.ts';
import { indicesIn, sceneLightsOf } from '../shading/lights/scene-lights.ts';
import { packFog } from '../shading/medium.ts';
import type { TracingProgram } from '../shading/textures.ts';
import { nearPlaneOf } from './camera.ts';
import type { Snapshot } from './snapshot.ts';
import { Workspace } from './workspace.ts';

/** A scene with its camera, lights and environment on a device. */
export class RenderScene {
  readonly geometry: DeviceScene;
  /** For the paths of a wavefront, which only one picture needs at a time. */
  readonly workspace: Workspace;
  readonly lights: DeviceLights;
  snapshot: Snapshot | undefined;
  #bindings: Bindings = {};
  /** Uploads the snapshot's lights, and returns their uniform. */
  #uploadLights: ((usesPhotons: boolean) => Uint32Array) | undefined;
  /** What kernels go on doing once a scene has needed it, so that a batch of files settles on one kernel. */
  readonly #kept = {
    VOXEL_DETAILS: false,
    VOXEL_CUTS: false,
    VOXEL_BVH: false,
    SDF_HAS_CUT_OUTS: false,
    SDF_HAS_IMMERSED: false,
    SDF_TRACES_IMMERSED: false,
  };
  /** Kept like those, once a scene has had textures. */
  #textured: ((plain: TracingProgram) => Program) | undefined;

  constructor(readonly device: Device) {
    this.geometry = new DeviceScene(device);
    this.geometry.shapes.tree.showsImmersed = true;
    this.workspace = new Workspace(device);
    this.lights = new DeviceLights(this.geometry);
  }

  /** For programs that trace. Dispatch before the next `await`: the CPU reads worlds in place, and edits move them. */
  get bindings(): Bindings {
    if (!this.device.heap) return this.#bindings;
    this.geometry.relink();
    return { ...this.#bindings, ...this.geometry.bindings };
  }

  /** Changes when the scene needs other kernels than before. The CPU's precompiled ones suit all but custom shapes. */
  get variant(): string {
    const { key } = this.geometry.shapes.programs;
    const { length } = this.geometry.kinds;
    return (
      JSON.stringify(this.device.info.kind === 'cpu' ? key && length : [length, this.#constants]) +
      key +
      (this.#textured ? ' textured' : '')
    );
  }

  /** Queues pay where thousands of threads share few registers. A software adapter has neither. */
  get usesWavefront(): boolean {
    return this.device.info.accelerated;
  }

  /** The most shadow rays that leave a vertex: one for each way to sample light, and one for ambient occlusion. */
  get shadowRays(): number {
    return this.lights.techniques + 1;
  }

  get #constants(): Constants {
    return { ...this.geometry.constants, ...this.#kept };
  }

  kernel(program: TracingProgram, entryPoint: string, countsSteps = false): Promise<Kernel> {
    const constants = { ...this.#constants, COUNT_STEPS: countsSteps };
    return this.geometry.kernel(this.#textured?.(program) ?? program, entryPoint, constants);
  }

  /** Takes in a snapshot as far as `variant` and `kernel` depend on it, so that kernels compile during `update`. */
  async stage(snapshot: Snapshot): Promise<void> {
    this.snapshot = undefined;
    await this.geometry.stage(snapshot.document, this.#updateOf(snapshot));
    await this.#loadTextures();
    this.#keepConstants(snapshot);
  }

  /** Returns a function that goes back to the `variant` of now. The present document must be staged after it. */
  checkpoint(): () => void {
    const [kept, textured, restoreGeometry] = [{ ...this.#kept }, this.#textured, this.geometry.checkpoint()];
    return () => {
      this.#textured = textured;
      Object.assign(this.#kept, kept);
      restoreGeometry();
    };
  }

  /** Uploads what differs from the last snapshot. */
  async update(snapshot: Snapshot, reading?: SceneUpdate['reading']): Promise<void> {
    const { document, camera, integrator } = snapshot;
    const { geometry } = this;
    this.snapshot = undefined;
    const lit = integrator === 'none' ? ({ environment: { type: 'color' }, lights: [] } as const) : document;
    const sceneLights = await sceneLightsOf(lit, snapshot.heading, integrator === 'path');
    this.lights.prepare(sceneLights);
    const near = nearPlaneOf(camera, document);
    const update = { ...this.#updateOf(snapshot), reading };
    await geometry.update(document, update);
    // A world may be edited during any wait.
    if (await this.#loadTextures()) geometry.relink();
    if (integrator !== 'none' && this.lights.findEmitters(update.focus)) await geometry.update(document, update);
    const alwaysSampled = ALWAYS_SAMPLED[integrator === 'path' ? 'path' : 'whitted'];
    const aovLights = snapshot.lightAovs ? indicesIn(sceneLights, lit.lights ?? []).slice(0, snapshot.lightAovs) : [];
    this.#uploadLights = (usesPhotons) => this.lights.upload(sceneLights, alwaysSampled, aovLights, usesPhotons);
    const lights = this.#uploadLights(false);
    this.#keepConstants(snapshot);
    this.#bindings = {
      ...geometry.bindings,
      lights,
      camera: packCamera(camera, snapshot.size, geometry.origin, near),
      fog: packFog(document.fog, geometry.origin),
      groundHeight: Float32Array.of(groundHeight(snapshot) - geometry.origin[1]),
    };
    this.snapshot = snapshot;
  }

  /** Makes paths read the photon map that `lights` holds, until the next update. */
  usePhotonMap(): void {
    const lights = this.#uploadLights?.(true);
    this.#bindings = { ...this.#bindings, ...this.geometry.bindings, lights };
  }

  dispose(): void {
    for (const part of [this.geometry, this.workspace, ...this.lights.buffers]) part.dispose();
  }

  #updateOf({ document, camera, size, rays, isRealtime }: Snapshot): SceneUpdate {
    const focus = add(camera.position, scale(camera.forward, nearPlaneOf(camera, document)));
    const view = { ...camera, rows: size[1] };
    return { focus, view, rays, buffers: this.lights.buffers, realTime: isRealtime === true };
  }

  /** Returns whether it had to wait. */
  async #loadTextures(): Promise<boolean> {
    if (this.#textured || !this.geometry.hasTextures) return false;
    this.#textured = (await import('../shading/textures.ts')).texturedProgram;
    return true;
  }

  #keepConstants({ isRealtime = false }: Snapshot): void {
    const { constants, shapes } = this.geometry;
    // In real time, neither the first glass voxel nor a second object may compile.
    this.#kept.VOXEL_DETAILS ||= isRealtime || constants.VOXEL_DETAILS === true;
    this.#kept.VOXEL_BVH ||= isRealtime || constants.VOXEL_BVH === true;
    // Voxels learn of their cuts only once the tree is built.
    this.#kept.VOXEL_CUTS ||= shapes.field.cutaways.length > 0;
    this.#kept.SDF_HAS_CUT_OUTS ||= shapes.field.data.hasCutOuts;
    const { immersed } = shapes.tree;
    this.#kept.SDF_HAS_IMMERSED ||= immersed !== undefined;
    this.#kept.SDF_TRACES_IMMERSED ||= immersed !== undefined && (!immersed.isAnalytic || immersed.clear !== undefined);
  }
}

/** Beyond the kernels' FAR if the film has no shadow catcher. */
function groundHeight({ document, film, integrator }: Snapshot): number {
  if (typeof film.ground === 'number') return film.ground;
  const bounds = film.ground && integrator !== 'none' ? sceneBounds(document) : undefined;
  return bounds && isFiniteBounds(bounds) ? bounds.min[1] : -1e31;
}
