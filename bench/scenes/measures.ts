// What is measured on one scene. It uses only the public API, so that it also runs against other versions.
import { setTimeout as sleep } from 'node:timers/promises';
import type { BytePicture, Camera, Frame, Renderer, Scene } from '../../src/index.ts';
import { type Context, figure, type Row } from '../suite.ts';
import { cpuMilliseconds, median } from '../timing.ts';
import { FRAMES_A_SWING, orbitingCamera } from '../workloads/scenes.ts';
import { errorInLevels, storedPicture, writePicture } from './pictures.ts';

export type Result = Omit<Row, 'work'>;

export interface Subject extends Pick<Context, 'full' | 'threads' | 'store' | 'pictures'> {
  readonly name: string;
  readonly scene: Scene;
  readonly renderer: Renderer;
}

interface Size {
  readonly width: number;
  readonly height: number;
}

const sized = (width: number): Size => ({ width, height: (9 * width) / 16 });
const PLANS = {
  full: { large: sized(1920), small: sized(240), compared: sized(480), referenceSamples: 2048, samplingMs: 150 },
  reduced: { large: sized(256), small: sized(32), compared: sized(160), referenceSamples: 512, samplingMs: 600 },
};
const planOf = ({ full }: Subject) => PLANS[full ? 'full' : 'reduced'];

/** Frames are timed in bursts of about this length, so that the host and the device overlap as they do in a view. */
const BURST_MS = 25;
const LEAST_BURSTS = 5;
/** A picture that takes longer than this is timed once. */
const REPEAT_BELOW_MS = 400;
const DISPLAY_INTERVAL_MS = 16;

/** One thread's work is timed in CPU time, which other programs do not disturb. */
const clockOf = ({ renderer, threads }: Subject): (() => number) =>
  renderer.device.info.kind === 'cpu' && threads === 1 ? cpuMilliseconds : () => performance.now();

async function millisecondsOf(subject: Subject, work: () => Promise<unknown>): Promise<number> {
  const now = clockOf(subject);
  const start = now();
  await work();
  return now() - start;
}

/** Returns a function that draws the next frames of a drag at full resolution, and waits for the device. */
function drag({ renderer, scene }: Subject, size: Size): (frames: number) => Promise<void> {
  const cameraAt = orbitingCamera(scene);
  let frame = 0;
  return async (frames) => {
    for (const end = frame + frames; frame < end; frame++) {
      const options = { ...size, frameTime: Infinity, camera: cameraAt(frame) };
      // A frame that stands in while kernels compile is not the one to time.
      while ((await renderer.draw(scene, options)).compiling) await sleep(DISPLAY_INTERVAL_MS);
    }
    await renderer.device.finish();
  };
}

/** Draws a first frame, and with `tracesPaths` rests until the path tracer shows. Returns when each was done. */
export async function start(subject: Subject, tracesPaths: boolean): Promise<number[]> {
  const { renderer, scene } = subject;
  const draw = async (): Promise<Frame> => {
    const frame = await renderer.draw(scene, planOf(subject).small);
    await renderer.device.finish();
    return frame;
  };
  await draw();
  const firstFrame = performance.now();
  // Kernels that were still compiling would slow the frames of other scenes.
  while ((await draw()).compiling) await sleep(DISPLAY_INTERVAL_MS);
  if (!tracesPaths) return [firstFrame];
  while ((await draw()).samples === 0) await sleep(DISPLAY_INTERVAL_MS);
  return [firstFrame, performance.now()];
}

/** Keeps the device busy, since an idle GPU lowers its clock. */
export async function warmUp(subject: Subject, milliseconds: number): Promise<void> {
  const draw = drag(subject, planOf(subject).large);
  for (const end = performance.now() + milliseconds; performance.now() < end; ) await draw(2);
}

async function frameTime(subject: Subject, size: Size): Promise<Result> {
  const draw = drag(subject, size);
  // The first frame of a size allocates its buffers.
  await draw(1);
  const frames = Math.ceil(BURST_MS / (await millisecondsOf(subject, () => draw(1))));
  const times: number[] = [];
  const end = performance.now() + planOf(subject).samplingMs;
  while (times.length < LEAST_BURSTS || performance.now() < end) {
    times.push((await millisecondsOf(subject, () => draw(frames))) / frames);
  }
  return { unit: 'ms', ours: median(times), note: `${size.width} × ${size.height}, ${frames * times.length} frames` };
}

async function finalTime(subject: Subject): Promise<Result> {
  const { renderer, scene } = subject;
  const { large, small } = planOf(subject);
  const options = { ...large, quality: 'final' } as const;
  const { samples } = renderer.settings(scene, options);
  const time = () => millisecondsOf(subject, () => renderer.render(scene, options));
  // Whatever only a still picture needs is loaded and compiled first.
  await renderer.render(scene, { ...options, ...small, samples: 1 });
  const first = await time();
  const ours = first < REPEAT_BELOW_MS ? Math.min(first, await time()) : first;
  return { unit: 'ms', ours, note: `${large.width} × ${large.height}, ${samples} samples` };
}

async function errorOf(subject: Subject, kind: string, picture: BytePicture, camera: Camera): Promise<Result> {
  const { renderer, scene, name, store, pictures } = subject;
  const { compared, referenceSamples: samples } = planOf(subject);
  const lens = (camera.aperture ?? scene.document.camera?.aperture) ? 'lens' : 'pinhole';
  const stem = `${name.replace('/', '-')}-${compared.width}`;
  const options = { ...compared, camera, samples, quality: 'final', noise: 0, seed: 1 } as const;
  const reference = await storedPicture(
    `${store}/${stem}-${lens}.png`,
    () => renderer.render(scene, options) as Promise<BytePicture>,
  );
  if (pictures) await writePicture(`${pictures}/${stem}-${kind}.png`, picture);
  const { rms, bias } = errorInLevels(picture, reference);
  return {
    unit: 'levels',
    ours: rms,
    note: `RMS of 255 at ${compared.width} × ${compared.height}; mean ${figure(bias)}`,
  };
}

/** The last frame of a swing, while the camera still moves. */
async function movingError(subject: Subject): Promise<Result> {
  const { renderer, scene } = subject;
  const { compared } = planOf(subject);
  const cameraAt = orbitingCamera(scene);
  // Real-time frames have no depth of field, whose absence would hide all other error.
  const pinholeAt = (frame: number): Camera => ({ ...cameraAt(frame), aperture: 0 });
  const draw = (frame: number) => renderer.draw(scene, { ...compared, frameTime: Infinity, camera: pinholeAt(frame) });
  for (let frame = 0; frame < FRAMES_A_SWING; frame++) await draw(frame);
  const { pixels, width, height } = await draw(FRAMES_A_SWING);
  const data = new Uint8ClampedArray(await renderer.device.read(pixels, 0, 4 * width * height));
  return errorOf(subject, 'moving', { width, height, channels: 4, data }, pinholeAt(0));
}

/** A small picture with the samples that a large one gets by default, since a large reference takes too long. */
async function finalError(subject: Subject): Promise<Result> {
  const { renderer, scene } = subject;
  const { large, compared } = planOf(subject);
  const { samples } = renderer.settings(scene, { ...large, quality: 'final' });
  const camera = orbitingCamera(scene)(0);
  const picture = await renderer.render(scene, { ...compared, camera, samples, quality: 'final' });
  return errorOf(subject, 'final', picture as BytePicture, camera);
}

export const MEASURES = {
  'real-time frame': (subject: Subject) => frameTime(subject, planOf(subject).large),
  'small frame': (subject: Subject) => frameTime(subject, planOf(subject).small),
  'final picture': finalTime,
  'moving error': movingError,
  'final error': finalError,
};

export type Measure = keyof typeof MEASURES;
