import type { Bindings, Kernel } from '../../device/device.ts';
import { substitute } from '../../device/program.ts';
import { type DeviceFilm, filmBytes, PLANE_BYTES, padRegion, wholeRegion } from '../film.ts';
import { batchOf } from '../integrators/batch.ts';
import passes from '../integrators/passes.wgsl';
import pathTracer, { withPathTracer } from '../integrators/path-tracer.program.ts';
import preview from '../integrators/preview.program.ts';
import type { SlicePlan, Slicer } from '../integrators/slicer.ts';
import { TimeSlicer } from '../integrators/time-slicer.ts';
import pathState from '../integrators/wavefront/path-state.wgsl';
import primarySurfaces from '../integrators/wavefront/primary-surfaces.wgsl';
import shade from '../integrators/wavefront/shade.wgsl';
import { WaveSlicer } from '../integrators/wavefront/wave-slicer.ts';
import { Wavefront, type WavefrontIntegrator } from '../integrators/wavefront/wavefront.ts';
import whittedState from '../integrators/wavefront/whitted-state.wgsl';
import type { RenderScene } from '../render-scene.ts';
import type { TraceRange } from '../renderer.ts';
import { PREVIEW_SAMPLES, type RenderSettings } from '../settings.ts';
import type { Workspace } from '../workspace.ts';
import { preparePhotons, tracePhotons } from './photon-pass.ts';

const PROGRAMS = {
  passes: {
    name: 'passes',
    source: passes,
    precompiled: () => import('../integrators/passes.wgsl?wasm'),
    textured: () => import('../textured/passes.program.ts?wasm'),
  },
  preview: {
    name: 'preview',
    source: preview,
    precompiled: () => import('../integrators/preview.program.ts?wasm'),
    textured: () => import('../textured/preview.program.ts?wasm'),
  },
  path: {
    name: 'path tracer',
    source: pathTracer,
    precompiled: () => import('../integrators/path-tracer.program.ts?wasm'),
    textured: () => import('../textured/path-tracer.program.ts?wasm'),
  },
};
const PATH_WAVEFRONT: WavefrontIntegrator = {
  program: { name: 'path tracer', source: substitute(withPathTracer(shade), whittedState, pathState) },
  ownPlanes: 3,
  shadowStride: 3,
};
const SURFACES_WAVEFRONT: WavefrontIntegrator = {
  program: { name: 'surfaces', source: primarySurfaces },
  ownPlanes: 0,
  shadowStride: 0,
};

/** Short enough for signals to be heard, and for no driver to reset the GPU, which idles at the end of each slice. */
const SLICE_MILLISECONDS = { accelerated: 200, other: 80 };
/** Pixels that look flat take this share of a preview's samples. */
const FLAT_SHARE = 1 / PREVIEW_SAMPLES;

/** An integrator with its kernels. */
export interface Integrator {
  /** `own` holds the film and whatever else it writes. */
  slice(plan: SlicePlan, own: Bindings): Slicer;
  /** A preview's. */
  readonly markFlat?: Kernel;
}

/** The integrator of a picture, for the scene as it is at the call. */
export async function compileFilm(
  renderScene: RenderScene,
  { pass, quality }: Pick<RenderSettings, 'pass' | 'quality'>,
): Promise<Integrator> {
  const { device } = renderScene;
  if (pass === 'color' && quality === 'final' && renderScene.usesWavefront) {
    const wavefront = await Wavefront.compile(renderScene, PATH_WAVEFRONT);
    return { slice: (plan, own) => new WaveSlicer(device, plan, wavefront, own) };
  }
  const [kernel, markFlat] = await Promise.all(
    pass !== 'color'
      ? [renderScene.kernel(PROGRAMS.passes, 'tracePass', pass === 'steps')]
      : quality === 'final'
        ? [renderScene.kernel(PROGRAMS.path, 'integrate')]
        : ['integrate', 'markFlat'].map((entry) => renderScene.kernel(PROGRAMS.preview, entry)),
  );
  return {
    markFlat,
    slice: (plan, own) =>
      new TimeSlicer(device, plan, (batch, columns, rows) =>
        device.dispatch(kernel, { ...renderScene.bindings, ...own, batch }, columns, rows),
      ),
  };
}

/** An integrator that fills `surfaces` as the `id` pass does, and may leave the film as it is. */
export async function compileSurfaces(renderScene: RenderScene): Promise<Integrator> {
  if (!renderScene.usesWavefront) return compileFilm(renderScene, { pass: 'id', quality: 'final' });
  const wavefront = await Wavefront.compile(renderScene, SURFACES_WAVEFRONT);
  return {
    slice: (plan, own) =>
      new TimeSlicer(renderScene.device, plan, (batch, columns, rows) => {
        for (const paths of wavefront.bands({ ...own, batch }, columns, rows)) paths.step(paths.count, paths.count);
      }),
  };
}

/** Traces part of the snapshot that a scene holds. The film may cover more than was asked for. */
export async function traceFilm(
  renderScene: RenderScene,
  workspace: Workspace,
  settings: RenderSettings,
  range: TraceRange,
): Promise<DeviceFilm> {
  const { device } = renderScene;
  const { firstSample = 0, sampleCount = settings.samples - firstSample, signal, timeLimit = Infinity } = range;
  const isPreview = settings.pass === 'color' && settings.quality === 'preview';
  // A preview compares each pixel with its neighbours.
  const region = padRegion(range.region ?? wholeRegion(settings), Number(isPreview), settings);
  const pixels = region.width * region.height;
  const film = workspace.zeroed('film', filmBytes(region, settings));
  const endSample = firstSample + sampleCount;
  const milliseconds = SLICE_MILLISECONDS[device.info.accelerated ? 'accelerated' : 'other'];
  let deadline = Infinity;
  let reached = firstSample;

  const hasPhotonPass = settings.pass === 'color' && settings.quality === 'final';
  if (hasPhotonPass) preparePhotons(renderScene);
  const { slice, markFlat } = await compileFilm(renderScene, settings);
  if (hasPhotonPass) {
    for await (const _ of tracePhotons(renderScene, settings, milliseconds)) if (signal?.aborted) break;
  }

  /** Traces the next samples up to `end`, while the progress goes from `from` to `to`. */
  async function run(end: number, own: Bindings, from = 0, to = 1): Promise<void> {
    const slicer = slice({ region, settings, firstSample: reached, endSample: end }, { film, ...own });
    deadline = Math.min(deadline, performance.now() + 1000 * timeLimit);
    while (!slicer.isDone) {
      const mayStop = slicer.isEven && reached + slicer.samples > firstSample;
      if (mayStop && (signal?.aborted || performance.now() >= deadline)) break;
      await slicer.advance(milliseconds);
      range.onProgress?.(from + (to - from) * slicer.progress);
    }
    reached += slicer.samples;
  }

  if (settings.pass !== 'color') {
    await run(firstSample + 1, { surfaces: workspace.take('surfaces', 8 * pixels) });
  } else if (markFlat) {
    const skippedSamples = workspace.zeroed('skipped samples', 4 * pixels);
    const flatEnd = firstSample + Math.ceil(sampleCount * FLAT_SHARE);
    await run(flatEnd, { skippedSamples }, 0, flatEnd < endSample ? 0.5 : 1);
    if (reached === flatEnd && flatEnd < endSample) {
      const bindings = { ...renderScene.bindings, film, skippedSamples, batch: batchOf(region, settings) };
      device.dispatch(markFlat, bindings, region.width, region.height);
      await run(endSample, { skippedSamples }, 0.5);
    }
  } else {
    await run(endSample, { moments: workspace.zeroed('moments', PLANE_BYTES * pixels) });
  }
  return { buffer: film, region, samples: reached - firstSample };
}
