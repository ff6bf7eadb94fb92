import type { DeviceBuffer } from '../../device/device.ts';
import type { Vec2 } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { sceneCamera } from '../../scene/stage/scene-camera.ts';
import { Developer } from '../develop/developer.ts';
import { COLOR_PLANES, PLANE_BYTES } from '../film.ts';
import { historyProgram } from '../programs.ts';
import type { DrawOptions, Frame } from '../renderer.ts';
import { type RenderSettings, resolveSettings } from '../settings.ts';
import type { DeviceStage, Shot } from '../stage/device-stage.ts';
import { sunHeading } from '../stills.ts';
import { traceFilm } from '../trace-film.ts';
import { Workspace } from '../workspace.ts';
import { matrixCamera } from './matrix-camera.ts';
import { type Exposure, MovingFrames } from './moving-frames.ts';
import { Pacer, shrunk } from './pacer.ts';
import { compileRestKernels, RestingPicture, type RestKernels } from './resting-picture.ts';
import type { Screen } from './screen.ts';
import { selectionOf } from './selection.ts';

const LIMITS_BY_DEVICE = {
  accelerated: { frameTime: 16, pixels: 3840 * 2160, timedEvery: 4 },
  other: { frameTime: 50, pixels: 800 * 500, timedEvery: 1 },
};
/** Frames without change before the path tracer starts, and before a view that has no path tracer counts as converged. */
const STILL_FRAMES = { resting: 3, converged: 20 };

interface Compilation {
  readonly variant: string;
  ready?: RestKernels;
  failure?: unknown;
}

/** Draws real-time frames while the scene or the camera moves, and converges to the final picture when they rest. */
export class LiveView {
  readonly #space: Workspace;
  readonly #moving: MovingFrames;
  readonly #pacer: Pacer;
  readonly #limits: (typeof LIMITS_BY_DEVICE)['other'];
  #seen: { scene?: Scene; document?: object; content?: string; view?: string; outline?: string; heading: number } = {
    heading: 0,
  };
  #stillFrames = 0;
  #drawnFrames = 0;
  #rest: RestingPicture | undefined;
  /** For the kinds of shape that the scene had when they were asked for. */
  #restKernels: Compilation | undefined;
  #drawnVariant = '';
  #exposure: Exposure | undefined;
  #frame: Frame | undefined;

  constructor(
    private readonly stage: DeviceStage,
    private readonly screen: Screen | undefined,
  ) {
    const { accelerated } = stage.device.info;
    this.#space = new Workspace(stage.device);
    this.#moving = new MovingFrames(stage, this.#space);
    this.#pacer = new Pacer(accelerated);
    this.#limits = LIMITS_BY_DEVICE[accelerated ? 'accelerated' : 'other'];
  }

  /** The last frame, while a new kind of shape keeps the next one waiting for its kernel. */
  get interim(): Frame | undefined {
    return this.#frame && this.stage.variant !== this.#drawnVariant ? { ...this.#frame, converged: false } : undefined;
  }

  async draw(scene: Scene, options: DrawOptions): Promise<Frame> {
    const { stage } = this;
    const { camera = {}, samples, outline = [], frameTime = this.#limits.frameTime } = options;
    const plain = 'clipFromCamera' in camera ? { position: [0, 0, 1] as const } : camera;
    const settings = resolveSettings(
      scene,
      { ...options, camera: plain, samples: samples || undefined, quality: 'final' },
      stage.device.info,
    );
    const document = scene.at(settings.time);
    const mostPixels = Math.min(this.#limits.pixels, stage.device.maxBufferBytes / (COLOR_PLANES * PLANE_BYTES));
    const size = shrunk([settings.width, settings.height], mostPixels);
    const resolved =
      'clipFromCamera' in camera
        ? matrixCamera(camera, 1)
        : sceneCamera(document, settings.width / settings.height, camera);
    // A game that moves the scene's camera must not drag the default sun along.
    const heading =
      scene === this.#seen.scene && (plain.position || document.camera?.position)
        ? this.#seen.heading
        : sunHeading(scene, plain);
    const shot: Shot = {
      document,
      camera: resolved,
      heading,
      size,
      film: settings.film,
      lighting: 'glances',
      rays: Infinity,
    };

    const { camera: _, ...content } = document;
    const seen = this.#seen;
    const view = JSON.stringify([resolved, settings.width, settings.height, settings.film, samples]);
    const isEdited =
      !isShallowEqual(content, seen.document) || this.#contentKey(settings) !== seen.content || stage.scene.isStreaming;
    if (isEdited || view !== seen.view || stage.shot !== (this.#rest?.shot ?? this.#exposure?.shot)) {
      this.#stillFrames = 0;
      this.#rest = undefined;
    } else this.#stillFrames++;
    if (scene !== seen.scene) this.#moving.forget();

    const wasConverged = this.#stillFrames > 0 && this.#frame?.converged === true;
    const tracesPaths = samples !== 0 && settings.pass === 'color';
    let exposure: Exposure | undefined;
    if (!wasConverged) {
      exposure =
        tracesPaths && (await this.#startRest(shot, settings))
          ? await this.#rest?.advance(frameTime, this.#moving)
          : await this.#exposeMoving(shot, settings, {
              isEdited,
              frameTime,
              isSharp: !tracesPaths && this.#stillFrames >= STILL_FRAMES.resting,
            });
    }
    const outlineKey = JSON.stringify(outline);
    this.#seen = { scene, document: content, content: this.#contentKey(settings), view, outline: outlineKey, heading };
    this.#drawnVariant = stage.variant;
    this.#exposure = exposure ?? (this.#exposure as Exposure);
    const {
      linear,
      surfaces,
      shot: {
        size: [width, height],
      },
    } = this.#exposure;
    const pixels =
      !exposure && outlineKey === seen.outline && this.#frame
        ? this.#frame.pixels
        : await this.#show(this.#exposure, outline);
    const enough = settings.pass === 'color' ? STILL_FRAMES.converged : STILL_FRAMES.resting;
    const converged = wasConverged || (tracesPaths ? this.#rest?.isDone === true : this.#stillFrames >= enough);
    this.#frame = { converged, samples: this.#exposure.samples, width, height, pixels, linear, surfaces };
    return this.#frame;
  }

  /** Makes the next frame start afresh. */
  forget(): void {
    this.#seen = { heading: 0 };
  }

  dispose(): void {
    this.#space.dispose();
  }

  /** What changes a picture without changing the document. */
  #contentKey({ pass }: RenderSettings): string {
    return `${pass} ${this.stage.scene.voxelObjects.reduce((sum, { world }) => sum + world.version, 0)}`;
  }

  /** Whether the path tracer has taken over. It compiles while real-time frames go on. */
  async #startRest(shot: Shot, settings: RenderSettings): Promise<boolean> {
    const { stage } = this;
    if (this.#rest || this.#stillFrames < STILL_FRAMES.resting) return this.#rest !== undefined;
    if (this.#restKernels?.variant !== stage.variant) {
      const kernels: Compilation = { variant: stage.variant };
      this.#restKernels = kernels;
      compileRestKernels(stage).then(
        (ready) => Object.assign(kernels, { ready }),
        (failure) => Object.assign(kernels, { failure }),
      );
    }
    if (this.#restKernels?.failure) throw this.#restKernels.failure;
    if (!this.#restKernels?.ready) return false;
    this.#rest = new RestingPicture(
      stage,
      this.#space,
      { ...shot, lighting: 'paths' },
      settings,
      this.#restKernels.ready,
    );
    await stage.update(this.#rest.shot);
    return true;
  }

  async #exposeMoving(
    whole: Shot,
    settings: RenderSettings,
    frame: { isEdited: boolean; isSharp: boolean; frameTime: number },
  ): Promise<Exposure> {
    const { stage } = this;
    const size: Vec2 = frame.isSharp ? whole.size : shrunk(whole.size, this.#pacer.pixels);
    const shot: Shot = { ...whole, size, lighting: settings.pass === 'color' ? 'glances' : 'none' };
    await stage.update(shot);
    let exposure: Exposure | undefined;
    const expose = async (): Promise<void> => {
      exposure =
        settings.pass === 'color'
          ? await this.#moving.expose(shot, settings, whole.size[0] * whole.size[1], frame.isEdited)
          : await this.#exposePass(shot, settings);
    };
    // Timing a frame waits for it, which also keeps frames from piling up. One that compiles would mislead.
    if (stage.variant === this.#drawnVariant && !frame.isSharp && ++this.#drawnFrames % this.#limits.timedEvery === 0) {
      this.#pacer.record(size[0] * size[1], (await stage.device.time(expose)) / frame.frameTime);
    } else await expose();
    return exposure as Exposure;
  }

  async #exposePass(shot: Shot, settings: RenderSettings): Promise<Exposure> {
    const [width, height] = shot.size;
    const film = await traceFilm(this.stage, this.#space, { ...settings, width, height }, {});
    const surfaces = this.#space.take('surfaces', 8 * width * height);
    return { developer: new Developer(this.#space, film, settings), linear: film.buffer, surfaces, shot, samples: 0 };
  }

  async #show(
    { developer, linear, surfaces, shot }: Exposure,
    outline: NonNullable<DrawOptions['outline']>,
  ): Promise<DeviceBuffer> {
    const { device, scene } = this.stage;
    const pixels = await developer.print('bytes', shot.lighting === 'none' ? undefined : linear);
    if (outline.length > 0) {
      const ids = selectionOf(scene, outline);
      const selection = this.#space.take('selection', ids.byteLength);
      device.write(selection, 0, ids);
      const kernel = await device.kernel(await historyProgram(), 'drawOutline');
      device.dispatch(kernel, { frameSize: Uint32Array.from(shot.size), pixels, surfaces, selection }, ...shot.size);
    }
    await this.screen?.(pixels, ...shot.size);
    return pixels;
  }
}

function isShallowEqual(a: object, b: object = {}): boolean {
  return Object.keys({ ...a, ...b }).every((key) => Reflect.get(a, key) === Reflect.get(b, key));
}
