import { withoutUndefined } from '../base/collections.ts';
import { IsolithError } from '../base/errors.ts';
import type { Camera } from '../document/model/stage.ts';
import { hasOwnStage, storedStageOf } from '../document/model/stored-stage.ts';
import { isEmpty } from '../math/bounds.ts';
import { Orbit, type OrbitValues } from '../query/camera/orbit.ts';
import type { RayHit } from '../query/rays/queries.ts';
import type { Scene } from '../query/scene.ts';
import { type Attributes, checkViewpoint, readAttributes, readDevice } from './attributes.ts';
import { attachControls, placeIn, sizeOfElement } from './controls.ts';
import { Framing } from './framing.ts';
import type { Parts } from './parts.ts';
import { requestFrame, ViewerScreen } from './screen.ts';

/** Turning by itself resumes this long after the user's last move. */
const SPIN_DELAY_MILLISECONDS = 3000;
/** A longer gap between frames was a pause, and the motion does not leap over it. */
const LONGEST_STEP_SECONDS = 0.25;
/** For all the viewers that draw. The CPU device works on the page's own thread, so its frames stay short. */
const FRAME_MILLISECONDS = { gpu: 16, cpu: 30 };

/** When each scene was last moved on, so that one which several viewers play keeps its speed. */
const playedAt = new WeakMap<Scene, number>();

export interface ShowingOptions {
  /** Has the attributes, and gets the events. */
  readonly host: HTMLElement;
  readonly parts: Parts;
  /** Ends the showing and frees what it holds. */
  readonly signal: AbortSignal;
  /** Whether a scene is the page's to free. */
  isGiven(scene: Scene): boolean;
  onProgress(share: number): void;
  /** There is no picture. */
  onError(error: unknown): void;
  /** Tells the page of a fault that leaves the picture as it is. */
  report(error: unknown): void;
}

/** Opens the device while the file loads. The first frame reports a bad `device`. */
function earlyScreen({ host, parts }: ShowingOptions): ViewerScreen | undefined {
  try {
    return new ViewerScreen(parts.surface, readDevice(host));
  } catch {
    return undefined;
  }
}

/** Shows a scene, which is only borrowed, or the file at an address. */
export async function openShowing(source: Scene | string, options: ShowingOptions): Promise<Showing> {
  const { host, signal, onProgress } = options;
  signal.throwIfAborted();
  const isFile = typeof source === 'string';
  if (!isFile && typeof source.at !== 'function') {
    throw new IsolithError("The viewer's scene must be a Scene. Wrap shapes or a world in new Scene(…).");
  }
  const screen = earlyScreen(options);
  try {
    const scene = isFile
      ? await (await import('./load-file.ts')).loadFile(host, source, { signal, onProgress })
      : source;
    onProgress(1);
    return new Showing(scene, screen, options);
  } catch (error) {
    screen?.dispose();
    throw error;
  }
}

/** A scene with a sky of its own may be meant to show only that. */
const isBlank = (scene: Scene): boolean =>
  scene.duration === 0 && !hasOwnStage(scene.document, 'environment') && isEmpty(scene.bounds());

/** One scene in one viewer. It draws while the viewer is on screen and the picture is changing, and at no other time. */
export class Showing {
  readonly #framing: Framing;
  #screen: ViewerScreen | undefined;
  #attributes: Attributes | undefined;
  /** What has been changed of the first view. Until the view is moved, the scene is framed for each size. */
  #viewpoint: Partial<OrbitValues> | undefined;
  /** Until the page adds something, if the file has nothing to draw. */
  #isBlankFile: boolean;
  /** The fault that the page was last told of. Scrolling or resizing meets it again, which is no news. */
  #toldFault: string | undefined;
  #isOnScreen = false;
  #hasLoaded = false;
  #isShown = false;
  #isDrawing = false;
  #drawnAt = 0;
  #resuming: ReturnType<typeof setTimeout> | undefined;
  #drawing = Promise.resolve();

  constructor(
    readonly scene: Scene,
    screen: ViewerScreen | undefined,
    private readonly options: ShowingOptions,
  ) {
    const { parts, signal, isGiven } = options;
    this.#screen = screen;
    this.#framing = new Framing(scene, this.#readAttributes);
    this.#isBlankFile = !isGiven(scene) && isBlank(scene);
    const visibility = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries.at(-1)?.isIntersecting === true;
      this.#wake();
    });
    const observers = [visibility, new ResizeObserver(this.#wake)];
    for (const observer of observers) observer.observe(parts.surface);
    const stopWatching = scene.onChange(this.#wake);
    const isEnabled = (): boolean => this.#isShown && this.#attributes?.hasControls === true;
    attachControls(parts.surface, { isEnabled, steer: (change) => this.#steer(change) }, signal);
    const end = async (): Promise<void> => {
      for (const observer of observers) observer.disconnect();
      stopWatching();
      clearTimeout(this.#resuming);
      // A frame that is under way still needs the scene.
      await this.#drawing;
      this.#screen?.dispose();
      if (!isGiven(scene)) scene.dispose();
    };
    if (signal.aborted) end();
    else signal.addEventListener('abort', end);
    this.#wake();
  }

  get orbit(): Orbit {
    const changed = this.#viewpoint;
    return changed instanceof Orbit ? changed : this.#framing.orbit(this.#aspect).with(changed ?? {});
  }

  get storedCameras(): number[] {
    return [...(storedStageOf(this.scene.document)?.cameras.keys() ?? [])];
  }

  setViewpoint(values: unknown): void {
    try {
      const changes = values === undefined || values === null ? undefined : withoutUndefined(checkViewpoint(values));
      const now = this.#viewpoint;
      this.#moveTo(changes && (now instanceof Orbit ? now.with(changes) : { ...now, ...changes }));
    } catch (error) {
      this.options.report(error);
    }
  }

  followAttributes(): void {
    this.#attributes = this.#toldFault = undefined;
    this.#wake();
  }

  pick(pointer: { clientX: number; clientY: number }): RayHit | null {
    const { surface } = this.options.parts;
    const [width, height] = sizeOfElement(surface);
    return this.scene.pick(placeIn(surface, pointer), { width, height, camera: this.#camera });
  }

  get #aspect(): number {
    const [width, height] = sizeOfElement(this.options.parts.surface);
    return width / height;
  }

  get #camera(): Camera {
    return this.#viewpoint ? this.orbit.camera : this.#framing.camera(this.#aspect);
  }

  readonly #readAttributes = (): Attributes => {
    this.#attributes ??= readAttributes(this.options.host, this.scene.document);
    return this.#attributes;
  };

  #moveTo(viewpoint: Partial<OrbitValues> | undefined): void {
    if (!viewpoint) this.#framing.forget();
    this.#viewpoint = viewpoint;
    this.#wake();
  }

  #steer(change: (from: Orbit) => Orbit | undefined): boolean {
    const from = this.orbit;
    const asked = change(from);
    const to = asked && this.#framing.limit(from, asked, this.#aspect);
    if (JSON.stringify(to) === JSON.stringify(from)) return false;
    this.#moveTo(to);
    clearTimeout(this.#resuming);
    this.#resuming = setTimeout(() => {
      this.#resuming = undefined;
      if (this.#attributes?.spin) this.#wake();
    }, SPIN_DELAY_MILLISECONDS);
    this.options.host.dispatchEvent(new Event('camera-change'));
    return true;
  }

  /** The first picture is drawn even off screen, so that `load` means that there is one. */
  readonly #wake = (): void => {
    if (this.#isOnScreen || !this.#hasLoaded) requestFrame(this.#drawSafely);
  };

  readonly #drawSafely = async (company: number): Promise<void> => {
    if (this.options.signal.aborted) return;
    if (this.#isDrawing) return void this.#drawing.then(this.#wake);
    this.#isDrawing = true;
    const drawn = this.#draw(company).catch(async (error) => {
      // The loss asks for another frame.
      if (await this.#screen?.wasLost()) return;
      this.#isShown = false;
      if (this.#toldFault !== String(error)) this.options.onError(error);
      this.#toldFault = String(error);
    });
    this.#drawing = drawn.then(() => {
      this.#isDrawing = false;
    });
    // The page's other viewers go on while this one waits for its first kernels.
    if (this.#isShown) await this.#drawing;
  };

  #screenFor({ device, backdrop }: Attributes): ViewerScreen {
    if (this.#screen?.device !== device) {
      const old = this.#screen;
      this.#screen = new ViewerScreen(this.options.parts.surface, device);
      this.#isShown = false;
      old?.dispose();
    }
    this.#screen.onLoss = this.#wake;
    this.#screen.canvas.style.backgroundColor = backdrop;
    return this.#screen;
  }

  async #draw(company: number): Promise<void> {
    const { scene } = this;
    const { host, parts, signal } = this.options;
    const attributes = this.#readAttributes();
    const renderer = await this.#screenFor(attributes).prepare();
    if (signal.aborted) return;
    const isMoving = this.#advance(attributes);
    const { ground } = renderer.settings(scene, { time: scene.time }).film;
    if (!this.#isShown) parts.compiling.hidden = false;
    const { converged, compiling } = await renderer.draw(scene, {
      camera: this.#camera,
      time: scene.time,
      // A bare model would lose its ground once the camera has a position.
      film: { ...attributes.film, ground, ...this.#framing.film },
      frameTime: FRAME_MILLISECONDS[renderer.device.info.kind] / company,
      samples: attributes.samples,
    });
    if (signal.aborted) return;
    parts.compiling.hidden = !compiling;
    const [wasShown, hadLoaded, wasBlank] = [this.#isShown, this.#hasLoaded, this.#isBlankFile];
    this.#isShown = this.#hasLoaded = true;
    this.#toldFault = undefined;
    this.#isBlankFile &&= isBlank(scene);
    if (!wasShown || wasBlank)
      parts.show('shown', this.#isBlankFile ? 'The file has no shapes or voxels to show.' : '');
    if (!hadLoaded) host.dispatchEvent(new Event('load'));
    if (isMoving || !converged) this.#wake();
    else host.dispatchEvent(new Event('settle'));
  }

  /** Turns the view and plays the scene by the time since the last frame. Returns whether they will go on. */
  #advance({ spin, plays }: Attributes): boolean {
    const { scene } = this;
    const now = performance.now();
    const secondsSince = (then: number): number =>
      this.#hasLoaded ? Math.min((now - then) / 1000, LONGEST_STEP_SECONDS) : 0;
    const duration = plays ? scene.duration : 0;
    if (duration > 0) {
      scene.time = (scene.time + secondsSince(playedAt.get(scene) ?? now)) % duration;
      playedAt.set(scene, now);
    }
    // A turn fixes the view, so it waits for something to frame.
    const spins = spin !== 0 && this.#resuming === undefined && (this.#viewpoint !== undefined || !isBlank(scene));
    if (spins && this.#hasLoaded) this.#viewpoint = this.orbit.turn([spin * secondsSince(this.#drawnAt), 0], 1);
    this.#drawnAt = now;
    return spins || duration > 0;
  }
}
