// Draws while anything changes or the picture is still refining, and then does no work at all.
import { effect, signal } from '@preact/signals';
import {
  createRenderer,
  type DeviceKind,
  type DrawOptions,
  type Frame,
  type Renderer,
  type SceneDocument,
} from 'isolith';
import { messageOf, notify } from '../state/notices.ts';
import { currentScene, edits, project, selection, time } from '../state/project.ts';
import { pass, shows } from '../state/workspace.ts';
import { cameraOverride, gridSpacing, looksThroughCamera, view, viewportSize } from './view.ts';

const STATUS_MILLISECONDS = 250;
/** The CPU device draws on this thread, so its frames are kept short. */
const CPU_FRAME_MILLISECONDS = 30;
const THUMBNAIL = { width: 384, height: 240 };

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

let running: { canvas: HTMLCanvasElement; renderer: Renderer } | undefined;

/** The editor's camera has a position, which would otherwise take a bare model's ground away. */
export const groundOf = ({ film, environment, camera }: SceneDocument): boolean | number =>
  film?.ground ?? !(environment || camera?.position || film?.transparent);

function optionsFor(renderer: Renderer): DrawOptions {
  const scene = currentScene();
  return {
    time: scene.time,
    camera: cameraOverride(),
    film: { ground: groundOf(scene.at(scene.time)) },
    pass: pass.peek(),
    outline: selection.peek().map((handle) => handle.path ?? []),
    frameTime: renderer.device.info.kind === 'cpu' ? CPU_FRAME_MILLISECONDS : undefined,
    ...(shows.grid.peek() && !looksThroughCamera.peek() && { grid: { spacing: gridSpacing() } }),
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

function watchForLoss(renderer: Renderer, wake: () => void): void {
  const { device } = renderer;
  device.lost.then(() => {
    if (running?.renderer !== renderer) return;
    notify('The graphics device was lost. Studio is starting a new one; nothing of yours is lost.', 'warning');
    wake();
  });
}

/** Returns a function that stops it. */
export function startDrawing(canvas: HTMLCanvasElement): () => void {
  let [isWanted, isDrawing, isStopped] = [true, true, false];
  let watched: Renderer['device'] | undefined;
  let [pace, publishedAt] = [0, 0];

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
        const frame = await renderer.draw(currentScene(), optionsFor(renderer));
        const now = performance.now();
        const took = now - (last ?? start);
        [pace, last] = [pace ? pace + 0.2 * (took - pace) : took, now];
        isWanted ||= !frame.converged;
        drawFault.value = undefined;
        if (!isWanted || now - publishedAt > STATUS_MILLISECONDS) {
          publishedAt = now;
          publish(renderer, frame, pace);
        }
      } catch (error) {
        drawFault.value = messageOf(error);
      }
      if (watched !== renderer.device) watchForLoss(renderer, wake);
      watched = renderer.device;
    }
    isDrawing = false;
  }

  function wake(): void {
    isWanted = true;
    if (!isDrawing && running) drawFrames(running.renderer);
  }

  const causes = [project, edits, time, selection, view, looksThroughCamera, viewportSize, pass, shows.grid];
  const stopWatching = effect(() => {
    for (const cause of causes) cause.value;
    wake();
  });
  createRenderer({ canvas, device: deviceChoice }).then(
    (renderer) => {
      if (isStopped) return renderer.dispose();
      running = { canvas, renderer };
      return drawFrames(renderer);
    },
    (error) => {
      drawFault.value = messageOf(error);
    },
  );
  return () => {
    isStopped = true;
    stopWatching();
    running?.renderer.dispose();
    running = undefined;
  };
}

export async function takeThumbnail(): Promise<Blob | undefined> {
  if (!running || !drawStatus.peek() || document.hidden) return undefined;
  const { canvas } = running;
  const small = new OffscreenCanvas(THUMBNAIL.width, THUMBNAIL.height);
  const cover = Math.max(small.width / canvas.width, small.height / canvas.height);
  const [width, height] = [cover * canvas.width, cover * canvas.height];
  small.getContext('2d')?.drawImage(canvas, (small.width - width) / 2, (small.height - height) / 2, width, height);
  return small.convertToBlob({ type: 'image/jpeg', quality: 0.8 });
}
