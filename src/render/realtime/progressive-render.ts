import type { DeviceBuffer } from '../../device/device.ts';
import type { Region } from '../../image/picture.ts';
import { filmBytes, PLANE_BYTES } from '../film.ts';
import type { Slicer } from '../integrators/slicer.ts';
import { PostProcessor } from '../post/post-processor.ts';
import type { RenderScene } from '../render-scene.ts';
import type { RenderSettings } from '../settings.ts';
import type { Snapshot } from '../snapshot.ts';
import { preparePhotons, tracePhotons } from '../tracing/photon-pass.ts';
import { compileFilm, compileSurfaces, type Integrator } from '../tracing/trace-film.ts';
import type { Workspace } from '../workspace.ts';
import type { LinearFrame, TemporalFrames } from './temporal-frames.ts';

/** The last real-time frame fades out over this many samples. */
const FADE_SAMPLES = 12;
/** Post-processing costs as much as several samples, so the picture is shown again only once they have grown by this. */
const SHOWING_GROWTH = 1.25;

export function compileProgressive(renderScene: RenderScene): Promise<Integrator[]> {
  const integrators = [compileFilm(renderScene, { pass: 'color', quality: 'final' }), compileSurfaces(renderScene)];
  preparePhotons(renderScene);
  return Promise.all(integrators);
}

/** The final picture of a view at rest, traced a slice in each frame. */
export class ProgressiveRender {
  readonly #region: Region;
  readonly #film: DeviceBuffer;
  readonly #surfaces: DeviceBuffer;
  /** Finds the surface at each pixel's centre, before the paths start. */
  readonly #idPass: Slicer;
  readonly #paths: Slicer;
  #photons: AsyncGenerator<void, void> | undefined;
  #hasPhotons = false;
  #shown = 0;

  constructor(
    private readonly renderScene: RenderScene,
    private readonly workspace: Workspace,
    readonly snapshot: Snapshot,
    private readonly settings: RenderSettings,
    [paths, ids]: readonly Integrator[],
  ) {
    const [width, height] = snapshot.size;
    const region = { x: 0, y: 0, width, height };
    const film = workspace.take('film', filmBytes(region, settings));
    const surfaces = workspace.take('progressive surfaces', 8 * width * height);
    const moments = workspace.take('moments', PLANE_BYTES * width * height);
    const plan = { region, settings, firstSample: 0, endSample: 1 };
    this.#idPass = ids.slice({ ...plan, settings: { ...settings, pass: 'id' } }, { film, surfaces });
    this.#paths = paths.slice({ ...plan, endSample: settings.samples }, { film, moments });
    [this.#region, this.#film, this.#surfaces] = [region, film, surfaces];
  }

  get isDone(): boolean {
    return this.#paths.isDone;
  }

  /** Works for about this long, and returns the picture if it is worth showing again. */
  async advance(milliseconds: number, temporal: TemporalFrames): Promise<LinearFrame | undefined> {
    const { renderScene, workspace, snapshot, settings } = this;
    const [film, surfaces] = [this.#film, this.#surfaces];
    if (!this.#hasPhotons) {
      this.#photons ??= tracePhotons(renderScene, settings, milliseconds);
      this.#hasPhotons = (await this.#photons.next()).done === true;
      if (!this.#hasPhotons) return undefined;
    }
    if (!this.#idPass.isDone) {
      await this.#idPass.advance(milliseconds);
      if (this.#idPass.isDone) renderScene.device.clear(film);
      return undefined;
    }
    await this.#paths.advance(milliseconds);
    const { samples } = this.#paths;
    if (!this.isDone && (!this.#paths.isEven || samples < Math.max(2, SHOWING_GROWTH * this.#shown))) return undefined;
    this.#shown = samples;
    const region = this.#region;
    const post = new PostProcessor(workspace, { buffer: film, region }, { ...settings, height: region.height });
    await post.denoise();
    await temporal.crossfade(post.image, snapshot, 1 - samples / Math.min(FADE_SAMPLES, settings.samples));
    return { post, linear: post.image, surfaces, snapshot, samples };
  }
}
