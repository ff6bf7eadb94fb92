// Draws while anything changes or the picture is still refining, and then does no work at all.

import { computed, effect, signal } from '@preact/signals';
import {
  createRenderer,
  type DeviceKind,
  type DrawOptions,
  type Frame,
  groundOf,
  type Pass,
  type Renderer,
} from 'isolith';
import { messageOf, notify } from '../state/notices.ts';
import { currentScene, edits, editUnderWay, gesture, project, selection, shown, time } from '../state/project.ts';
import { dependOn } from '../state/watch.ts';
import { dialog, pass, refines, shows } from '../state/workspace.ts';
import { layers } from './layers.ts';
import { section, viewedScene } from './section.ts';
import { offerFrame } from './thumbnail.ts';
import { cameraOverride, gridSpacing, looksThroughCamera, view, viewportSize } from './view.ts';

const STATUS_FRAMES = 30;
/** The CPU device draws on this thread, so its frames are kept short. */
const CPU_FRAME_MILLISECONDS = 30;
/** The time that is shown is the median of so many frames, which leaves out a pause to compile. */
const TIMED_FRAMES = 7;
const RETRY_MILLISECONDS = 2000;

export interface DrawStatus {
  readonly device: Renderer['device']['info'];
  readonly frame: Pick<Frame, 'converged' | 'samples' | 'width' | 'height'>;
  readonly milliseconds: number;
  readonly bytes: number;
}

export const deviceChoice = (new URLSearchParams(location.search).get('device') ?? 'auto') as DeviceKind;
export const drawStatus = signal<DrawStatus | undefined>(undefined);
/** Why nothing can be drawn. */
export const drawFault = signal<string | undefined>(undefined);
/** Whether the picture is waiting for shaders. */
export const isCompiling = signal(false);

const outline = computed(() => shown.value && selection.value.map((handle) => handle.path ?? []));

let editsBeforeDrag = 0;

/** A stroke has frames with no dab, and path tracing must not start in each such gap. */
function isMidStroke(): boolean {
  if (!gesture.peek()?.isInViewport) editsBeforeDrag = edits.peek();
  return edits.peek() !== editsBeforeDrag;
}

function optionsFor(renderer: Renderer): DrawOptions {
  const scene = currentScene();
  return {
    time: scene.time,
    camera: cameraOverride(),
    // The editor's camera has a position, which would otherwise take a bare model's ground away.
    film: { ground: groundOf(scene.at(scene.time)) },
    pass: pass.peek(),
    samples: !isMidStroke() && refines.peek() ? undefined : 0,
    outline: outline.peek(),
    frameTime: renderer.device.info.kind === 'cpu' ? CPU_FRAME_MILLISECONDS : undefined,
    grid: shows.grid.peek() && !looksThroughCamera.peek() ? { spacing: gridSpacing() } : undefined,
  };
}

function fit(canvas: HTMLCanvasElement, renderer: Renderer): void {
  const density = renderer.device.info.accelerated ? devicePixelRatio : 1;
  const [width, height] = viewportSize.peek().map((side) => Math.max(Math.round(side * density), 1));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

function publish({ device }: Renderer, frame: Frame, milliseconds: number): void {
  const worlds = device.heap ? 0 : currentScene().worlds.reduce((sum, world) => sum + world.bytes, 0);
  const bytes = device.allocatedBytes + worlds;
  drawStatus.value = { device: device.info, frame, milliseconds, bytes };
}

/** Returns a function that stops it. */
export function startDrawing(canvas: HTMLCanvasElement): () => void {
  let [isWanted, isDrawing, isStopped] = [true, true, false];
  let running: Renderer | undefined;
  let [watched, lost]: (Renderer['device'] | undefined)[] = [];
  let drawnPass: Pass | undefined;
  let frameCount = 0;
  let frameTimes: number[] = [];

  async function drawFrames(renderer: Renderer): Promise<void> {
    isDrawing = true;
    let last: number | undefined;
    while (isWanted) {
      await new Promise(requestAnimationFrame);
      if (isStopped) break;
      const start = performance.now();
      isWanted = false;
      try {
        fit(canvas, renderer);
        const options = optionsFor(renderer);
        // The first frame of a pass waits for its kernels.
        if (options.pass !== drawnPass) isCompiling.value = true;
        const frame = await renderer.draw(viewedScene(), options);
        drawnPass = options.pass;
        isCompiling.value = frame.compiling;
        const now = performance.now();
        frameTimes = [...frameTimes.slice(1 - TIMED_FRAMES), now - (last ?? start)];
        last = now;
        // A long edit gets the thread to itself, as an export's trial does the device. Each wakes this when it ends.
        isWanted ||= !frame.converged && !editUnderWay.peek() && (frame.compiling || dialog.peek() !== 'export');
        drawFault.value = undefined;
        // A draft can do without its picture.
        if (!frame.compiling && !section.peek() && !layers.peek()) offerFrame(renderer.device, frame).catch(() => {});
        if (!isWanted || frameCount++ % STATUS_FRAMES === 0) {
          publish(renderer, frame, frameTimes.toSorted((a, b) => a - b)[(frameTimes.length - 1) >> 1]);
        }
      } catch (error) {
        isCompiling.value = false;
        drawFault.value = messageOf(error);
      }
      watchForLoss(renderer.device);
    }
    isDrawing = false;
  }

  /** The renderer opens a new device for its next frame. This asks for that frame. */
  function watchForLoss(device: Renderer['device']): void {
    // A driver that is being reset has no adapter to give at first.
    if (device === lost) setTimeout(wake, RETRY_MILLISECONDS);
    if (device === watched) return;
    watched = device;
    device.lost.then(() => {
      if (isStopped) return;
      lost = device;
      drawnPass = undefined;
      notify('The graphics device was lost. Studio is starting a new one; your work is safe.', 'warning');
      wake();
    });
  }

  function wake(): void {
    isWanted = true;
    if (!isDrawing && running) drawFrames(running);
  }

  const causes = [
    project,
    edits,
    editUnderWay,
    gesture,
    dialog,
    time,
    selection,
    view,
    looksThroughCamera,
    viewportSize,
    section,
    layers,
    pass,
    refines,
    shows.grid,
  ];
  const stopWatching = effect(() => {
    dependOn(...causes);
    wake();
  });
  createRenderer({ canvas, device: deviceChoice }).then(
    (renderer) => {
      if (isStopped) return renderer.dispose();
      running = renderer;
      return drawFrames(renderer);
    },
    (error) => {
      drawFault.value = messageOf(error);
    },
  );
  return () => {
    isStopped = true;
    stopWatching();
    running?.dispose();
    running = undefined;
  };
}
