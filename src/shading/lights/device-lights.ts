import type { DeviceScene } from '../../accel/device-scene.ts';
import { HostBuffer } from '../../device/host-buffer.ts';
import { centreOf, sizeOf } from '../../math/bounds.ts';
import { length, radians, subtract, type Vec3 } from '../../math/vector.ts';
import { hasHardShadows } from './analytic-lights.ts';
import { SceneEmitters } from './emitters.ts';
import type { EnvironmentTable } from './environment-table.ts';
import { ALWAYS_SAMPLED, AnalyticLight, LIGHT_BVH_ROOT, LIGHT_KIND, Lights, MOST_LIGHT_AOVS } from './lights.ts';
import type { SceneLights } from './scene-lights.ts';

/** An analytic light by its index, or an emitter by its box in device space. */
export interface PhotonSource {
  /** A sun has none. */
  readonly position?: Vec3;
  /** A lamp's diameter, or a sun's in radians. */
  readonly size: number;
  /** The irradiance that it gives from a distance of 1. */
  readonly intensity: number;
  readonly light?: number;
  readonly low?: Vec3;
  readonly high?: Vec3;
  readonly isSphere?: number;
}

const NO_PHOTONS = { photonTechniques: 0, hasHotSpots: 0 };

/** A scene's analytic lights, environment and light BVH, in buffers for its pool. */
export class DeviceLights {
  readonly #analytic = new HostBuffer(ALWAYS_SAMPLED.whitted * AnalyticLight.wordCount);
  readonly #environment = new HostBuffer(2048);
  readonly #bvh = new HostBuffer(2 * LIGHT_BVH_ROOT);
  readonly #photonMap = new HostBuffer(64);
  readonly buffers = [this.#analytic, this.#environment, this.#bvh, this.#photonMap];
  readonly #emitters = new SceneEmitters(this.#bvh);
  /** In how many ways a vertex samples the lights that were last uploaded. */
  techniques = 0;
  /** Whether the scene has glass or a mirror. */
  hasSpecular = false;
  #hasTransmission = false;
  #lights: SceneLights['lights'] = [];
  #photons = NO_PHOTONS;
  #table: EnvironmentTable | undefined;

  constructor(private readonly scene: DeviceScene) {}

  /**
   * The lights that may make a caustic or a hot spot, by the path tracer's ways to sample them: the first light if there
   * is one, the others, and the emitters.
   */
  get photonSources(): PhotonSource[][] {
    const inDevice = (point: Vec3): Vec3 => subtract(point, this.scene.origin);
    const analytic = this.#lights.map(({ kind, position, strength, radius, across, along }, light) => ({
      light,
      position: kind === LIGHT_KIND.DISTANT ? undefined : inDevice(position),
      size: 2 * Math.max(radius, length(across), length(along)),
      intensity: Math.max(...strength) * (kind === LIGHT_KIND.RECTANGLE ? 4 * length(across) * length(along) : 1),
    }));
    const emitters = this.#emitters.listed.map((emitter) => ({
      low: inDevice(emitter.min),
      high: inDevice(emitter.max),
      isSphere: Number(emitter.isSphere === true),
      position: inDevice(centreOf(emitter)),
      size: Math.max(...sizeOf(emitter)),
      // A convex body shows a quarter of its area, on average.
      intensity: emitter.power / 4,
    }));
    const groups: PhotonSource[][] = analytic.length > 0 ? [analytic.slice(0, 1), analytic.slice(1)] : [[]];
    return [...groups, emitters];
  }

  storePhotonMap(parts: readonly Uint32Array[], photonTechniques: number, hasHotSpots: boolean): void {
    const buffer = this.#photonMap;
    buffer.reserve(parts.reduce((sum, part) => sum + part.length, 0));
    let end = 0;
    for (const part of parts) {
      buffer.words.set(part, end);
      end += part.length;
    }
    buffer.touch(0, end);
    this.#photons = { photonTechniques, hasHotSpots: Number(hasHotSpots) };
  }

  /** Sizes the buffers, before the scene places them. */
  prepare({ lights, table }: SceneLights): void {
    this.#lights = lights;
    this.#analytic.reserve(lights.length * AnalyticLight.wordCount);
    if (table === this.#table) return;
    this.#table = table;
    const { length } = table.floats;
    if (length > this.#environment.words.length || length * 1000 < this.#environment.words.length) {
      this.#environment.resize(Math.max(length, 2048));
    }
    this.#environment.floats.set(table.floats);
    this.#environment.touch(0, length);
  }

  /** Lists the emitters of the updated scene. Returns whether their buffer has grown. */
  findEmitters(focus: Vec3): boolean {
    const { length } = this.#bvh.words;
    const emission = this.scene.emission(focus);
    this.#emitters.update(emission, focus);
    this.#hasTransmission = emission.hasTransmission;
    this.hasSpecular = emission.hasTransmission || emission.hasMirrors === true;
    return this.#bvh.words.length !== length;
  }

  /** Uploads the buffers, and returns the `lights` uniform. `aovLights` are indices of `lights`. */
  upload(
    { lights, table, turn, gain }: SceneLights,
    alwaysSampled: number,
    aovLights: readonly number[],
    usesPhotons: boolean,
  ): Uint32Array {
    const { origin, pool } = this.scene;
    const emitters = this.#emitters;
    lights.forEach((light, index) => {
      const position = subtract(light.position, origin);
      AnalyticLight.write(this.#analytic, index * AnalyticLight.wordCount, { ...light, position });
    });
    this.#analytic.touch(0, lights.length * AnalyticLight.wordCount);
    this.scene.relink();
    this.techniques =
      Math.min(lights.length, alwaysSampled + 1) + Number(!emitters.isEmpty) + Number(table.cells[0] > 0);
    return Lights.pack({
      environment: pool.addressOf(this.#environment),
      environmentSize: table.size,
      environmentCells: table.cells,
      environmentRotation: [Math.cos(radians(turn)), Math.sin(radians(turn))],
      environmentGain: gain,
      analytic: pool.addressOf(this.#analytic),
      count: lights.length,
      alwaysSampled: Math.min(lights.length, alwaysSampled),
      hasHardShadows: Number(lights.slice(0, 1).every(hasHardShadows)),
      hasTransmission: Number(this.#hasTransmission),
      hasEmitters: Number(!emitters.isEmpty),
      bvh: pool.addressOf(this.#bvh),
      aovLights: Int32Array.from({ length: MOST_LIGHT_AOVS }, (_, at) =>
        aovLights[at] < alwaysSampled ? aovLights[at] : -1,
      ),
      aovCount: aovLights.length,
      photonMap: pool.addressOf(this.#photonMap),
      ...(usesPhotons ? this.#photons : NO_PHOTONS),
      bvhOrigin: subtract(emitters.anchor, origin),
    });
  }
}
