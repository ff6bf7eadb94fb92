// Builds the photon map of a picture, before its paths. It depends on the whole picture's settings alone, so tiles and
// sample ranges still merge.
import { subjectBounds } from '../../accel/bounds.ts';
import type { Bindings, DeviceBuffer, Kernel } from '../../device/device.ts';
import { translate } from '../../math/bounds.ts';
import { clamp, scale, ZERO } from '../../math/vector.ts';
import { CELL_AT, HotSpot, PHOTON_UNITS, PhotonMap } from '../../shading/photon-map/layout.ts';
import { PHOTON_TASK, PhotonBatch, Probe } from '../integrators/photons/layout.ts';
import source from '../integrators/photons/trace-photons.wgsl';
import { SliceSize } from '../integrators/slice-size.ts';
import type { RenderScene } from '../render-scene.ts';
import type { RenderSettings } from '../settings.ts';
import type { Snapshot } from '../snapshot.ts';
import {
  bentAmong,
  hotSpotOf,
  Probes,
  partsOf,
  type Spot,
  type Target,
  targetOf,
  type Volley,
  volleyOf,
} from './photon-plan.ts';
import { choosePhotonSources, mayHavePhotons, type WeightedSource } from './photon-sources.ts';

const PROGRAM = {
  name: 'photons',
  source,
  precompiled: () => import('../integrators/photons/trace-photons.wgsl?wasm'),
  textured: () => import('../textured/photons.program.ts?wasm'),
};

/** A photon costs about two paths. */
const PATHS_A_PHOTON = 32;
const PHOTONS = { least: 2 ** 15, most: 2 ** 20 };
/** Along a side, in a scene that has no glass or mirror. */
const FEW_PROBES = 24;
/** In gaps between photons, were they spread over a square as wide as the target's radius. */
const LEAST_SHIFT = 12;
const MOST_HOT_SPOTS = 4;
const FIRST_SLICE = 2 ** 11;
const COMPILE_POLL_MS = 4;

type BatchValues = Partial<Parameters<typeof PhotonBatch.pack>[0]>;
type Slices<Result = void> = AsyncGenerator<void, Result>;

/** The map that each scene on a device holds. */
const built = new WeakMap<RenderScene, { key: string; document: object; isEdited(): boolean }>();

const compilePhotons = (renderScene: RenderScene): Promise<Kernel> => renderScene.kernel(PROGRAM, 'tracePhotons');

/** Lets a GPU compile the kernel beside the path tracer's, if the lights need it. `tracePhotons` reports a failure. */
export function preparePhotons(renderScene: RenderScene): void {
  const { device, lights } = renderScene;
  if (device.info.kind === 'gpu' && mayHavePhotons(lights.photonSources, lights.hasSpecular)) {
    compilePhotons(renderScene).catch(() => {});
  }
}

class PhotonPass {
  readonly #size: SliceSize;

  constructor(
    private readonly renderScene: RenderScene,
    private readonly kernel: Kernel,
    private readonly milliseconds: number,
  ) {
    this.#size = new SliceSize(FIRST_SLICE, renderScene.device.info.kind === 'gpu');
  }

  async *probe(values: BatchValues, probesAcross: number): Slices<Probes> {
    const [{ device, workspace }, count] = [this.renderScene, probesAcross ** 2];
    const photonProbes = workspace.take('photon probes', 4 * Probe.wordCount * count);
    yield* this.#run({ ...values, probesAcross }, count, 1, { photonProbes });
    return new Probes(await device.read(photonProbes, 0, 4 * Probe.wordCount * count));
  }

  async *emit(values: BatchValues, { squares, pairsAcross }: Volley, own: Bindings): Slices {
    const { device, workspace } = this.renderScene;
    const [corners, across] = [new Float32Array(Probe.wordCount * squares.length), values.probesAcross as number];
    for (const [at, index] of squares.entries())
      corners.set([index % across, Math.floor(index / across)], at * Probe.wordCount);
    const photonProbes = workspace.take('photon probes', corners.byteLength);
    device.write(photonProbes, 0, corners);
    const count = squares.length * pairsAcross ** 2;
    yield* this.#run({ ...values, task: PHOTON_TASK.EMIT, pairsAcross }, count, 12, { ...own, photonProbes });
  }

  /** `cost` is an invocation's, in probes. */
  async *#run(values: BatchValues, count: number, cost: number, own: Bindings): Slices {
    const { renderScene } = this;
    const blank = {
      centre: ZERO,
      radius: 0,
      low: ZERO,
      high: ZERO,
      light: 0,
      isSphere: 0,
      part: [0, 0],
      partsAcross: 1,
      holeRadius: 0,
      isOutermost: 0,
      sunDistance: 0,
      leastShift: 0,
      task: 0,
      probesAcross: 1,
      pairsAcross: 1,
    };
    const unused = {
      photonCells: renderScene.workspace.take('no photon cells', 4),
      photonGrid: new Uint32Array(PhotonMap.wordCount),
    };
    for (let first = 0; first < count; ) {
      const [start, end] = [
        performance.now(),
        Math.min(first + Math.ceil(this.#size.samplesFor(this.milliseconds) / cost), count),
      ];
      const photonBatch = PhotonBatch.pack({ ...blank, ...values, first, end });
      renderScene.device.dispatch(
        this.kernel,
        { ...renderScene.bindings, ...unused, ...own, photonBatch },
        end - first,
      );
      if (end === count) return;
      await renderScene.device.finish();
      this.#size.record({ samples: cost * (end - first), milliseconds: Math.max(performance.now() - start, 0.1) });
      first = end;
      yield;
    }
  }
}

interface Survey {
  readonly volleys: readonly { readonly values: BatchValues; readonly volley: Volley }[];
  readonly hotSpots: readonly Spot[];
}

async function* survey(
  pass: PhotonPass,
  sources: readonly WeightedSource[],
  target: Target,
  photons: number,
): Slices<Survey> {
  const found: { values: BatchValues; probes: Probes; bent: number[]; weight: number }[] = [];
  const hotSpots: Spot[] = [];
  for (const { source, weight: share } of sources) {
    const { position, size, intensity, ...light } = source;
    const parts = photons > 0 ? partsOf(source, target) : [[0, 0]];
    const probesAcross = Math.max(
      Math.round(Math.sqrt(photons / Math.sqrt(sources.length) / parts.length) / 4),
      FEW_PROBES,
    );
    const common = {
      ...light,
      leastShift: (LEAST_SHIFT * target.radius) / Math.sqrt(Math.max(photons, 1)),
      task: PHOTON_TASK.PROBE_LIGHT,
      probesAcross,
      partsAcross: Math.sqrt(parts.length),
    };
    const probed: Probes[] = [];
    for (const part of parts) {
      for (const { weight, ...lattice } of target.lattices) {
        const values = { ...common, ...lattice, part };
        const probes = yield* pass.probe(values, probesAcross);
        const bent = photons > 0 ? bentAmong(probes, lattice.isOutermost ? target : undefined) : [];
        probed.push(probes);
        if (bent.length > 0) found.push({ values, probes, bent, weight: (share * weight) / parts.length });
      }
    }
    const spot = hotSpotOf(source, probed, target);
    if (spot && hotSpots.length < MOST_HOT_SPOTS) hotSpots.push(spot);
  }
  const total = found.reduce((sum, { weight }) => sum + weight, 0);
  const volleys = found.map(({ values, probes, bent, weight }) => ({
    values,
    volley: volleyOf(probes, bent, (photons * weight) / total),
  }));
  return { volleys, hotSpots };
}

async function* buildMap(renderScene: RenderScene, pass: PhotonPass, snapshot: Snapshot, photons: number): Slices {
  const { device, geometry, lights } = renderScene;
  const subject = translate(subjectBounds(snapshot.document), scale(geometry.origin, -1));
  const probesAcross = Math.max(Math.round(Math.sqrt(photons) / 6), FEW_PROBES);
  const target = targetOf(yield* pass.probe({ task: PHOTON_TASK.PROBE_CAMERA }, probesAcross), subject);
  const { sources = [], techniques = 0 } = target
    ? choosePhotonSources(lights.photonSources, target, lights.hasSpecular)
    : {};
  const { volleys = [], hotSpots = [] } = target ? yield* survey(pass, sources, target, photons) : {};
  const count = volleys.reduce((sum, { volley }) => sum + volley.count, 0);
  const flux = volleys.reduce((sum, { volley }) => sum + volley.count * volley.flux, 0);
  const mostCells = Math.min(PHOTONS.most, 2 ** Math.floor(Math.log2(device.maxBufferBytes / (8 * CELL_AT.END))));
  const cellCount = Math.min(2 ** Math.ceil(Math.log2(Math.max(count, 2 * PHOTONS.least))), mostCells);
  const header = {
    centre: target?.centre ?? ZERO,
    radius: target?.radius ?? 0,
    cellSize: Math.min(...volleys.map(({ volley }) => volley.cellSize)),
    unitFlux: flux / PHOTON_UNITS,
    cellMask: cellCount - 1,
    cells: PhotonMap.wordCount + hotSpots.length * HotSpot.wordCount,
    hotSpotCount: hotSpots.length,
  };
  let cells: ArrayBuffer | undefined;
  if (count > 0) {
    const photonCells: DeviceBuffer = renderScene.workspace.zeroed('photon cells', 4 * CELL_AT.END * cellCount);
    const own = { photonCells, photonGrid: PhotonMap.pack(header) };
    for (const { values, volley } of volleys) yield* pass.emit(values, volley, own);
    cells = await device.read(photonCells, 0, 4 * CELL_AT.END * cellCount);
  }
  const parts = [PhotonMap.pack(header), ...hotSpots.map(HotSpot.pack), new Uint32Array(cells ?? new ArrayBuffer(0))];
  lights.storePhotonMap(parts, count > 0 ? techniques : 0, hotSpots.length > 0);
}

/** Gives the scene the photon map of a final picture, if it needs one. It yields after slices of about `milliseconds`. */
export async function* tracePhotons(renderScene: RenderScene, settings: RenderSettings, milliseconds: number): Slices {
  const { geometry, lights } = renderScene;
  const snapshot = renderScene.snapshot as Snapshot;
  if (!mayHavePhotons(lights.photonSources, lights.hasSpecular) || settings.strategy !== 'both') return;
  const paths = snapshot.size[0] * snapshot.size[1] * settings.samples;
  const photons = lights.hasSpecular ? clamp(paths / PATHS_A_PHOTON, PHOTONS.least, PHOTONS.most) : 0;
  const { document, camera, heading, size, film } = snapshot;
  const [key, last] = [
    JSON.stringify([camera, heading, size, film.ground, photons, geometry.origin]),
    built.get(renderScene),
  ];
  if (last?.key !== key || last.document !== document || last.isEdited()) {
    built.delete(renderScene);
    const isEdited = geometry.watchEdits();
    const compiled = compilePhotons(renderScene);
    // A view goes on drawing while a GPU compiles.
    while (!(await Promise.race([compiled, new Promise((resolve) => setTimeout(resolve, COMPILE_POLL_MS))]))) yield;
    yield* buildMap(renderScene, new PhotonPass(renderScene, await compiled, milliseconds), snapshot, photons);
    if (!geometry.isStreaming) built.set(renderScene, { key, document, isEdited });
  }
  renderScene.usePhotonMap();
}
