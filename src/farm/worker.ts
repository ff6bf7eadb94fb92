import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job as QueuedTask } from 'bullmq';
import { version } from '../../package.json';
import { IsolithError } from '../base/errors.ts';
import { bufferOf } from '../node/buffer.ts';
import type { DeviceChoice } from '../node/jobs/job.ts';
import { openParcel } from '../node/jobs/parcel.ts';
import { encodeTile } from '../node/jobs/tile-bytes.ts';
import { tracePiece } from '../node/jobs/tracing.ts';
import { encodeFilm } from '../render/film.ts';
import type { Renderer } from '../render/renderer.ts';
import type { Scene } from '../scene/scene.ts';
import { trimCache } from './blobs.ts';
import { HEARTBEAT_SECONDS, type WorkerStatus } from './roster.ts';
import type { Store } from './store.ts';
import { QUEUE_PREFIX, queueNameOf } from './task-queue.ts';
import type { Task } from './tasks.ts';

const STALL_SECONDS = 30;
/** A task that has taken down more workers than this is failed. */
const MOST_STALLS = 5;
const CANCEL_CHECK_MS = 1000;
const BEATS_BETWEEN_TRIMS = 60;

export interface WorkOptions extends DeviceChoice {
  /** Stops the worker. The task in hand goes back to the queue. */
  readonly signal?: AbortSignal;
  /** Seconds of silence after which this worker's task is given to another. 30 by default. */
  readonly stall?: number;
  readonly onReady?: (worker: WorkerStatus) => void;
  /** Gets each task that was finished. */
  readonly onTask?: (task: { job: string; name: string; seconds: number }) => void;
  readonly onWarning?: (message: string) => void;
}

/** Traces tasks, and keeps the last scene on the device for the next one. */
class Tracer {
  readonly #store: Store;
  readonly #renderer: Renderer;
  #loaded?: { hash: string; scene: Scene };

  constructor(store: Store, renderer: Renderer) {
    this.#store = store;
    this.#renderer = renderer;
  }

  /** Returns whether it stored a result. What an abort cut short is never stored. */
  async run(task: Task, stop: AbortSignal): Promise<boolean> {
    const { results } = this.#store;
    if (stop.aborted || !(await results.isWanted(task))) return false;
    const unwanted = new AbortController();
    const abort = (): void => unwanted.abort();
    const check = (): Promise<unknown> => results.isWanted(task).then((isWanted) => isWanted || abort(), abort);
    const timer = setInterval(check, CANCEL_CHECK_MS);
    stop.addEventListener('abort', abort);
    try {
      const bytes = await this.#trace(task, unwanted.signal);
      return !unwanted.signal.aborted && (await results.store(task, bytes));
    } finally {
      clearInterval(timer);
      stop.removeEventListener('abort', abort);
    }
  }

  async #trace(task: Task, signal: AbortSignal): Promise<Buffer> {
    const renderer = this.#renderer;
    if (this.#loaded?.hash !== task.scene) {
      this.dispose();
      const scene = await openParcel(task.scene, (part) => this.#store.blobs.get(part), { device: renderer.device });
      this.#loaded = { hash: task.scene, scene };
    }
    const { scene } = this.#loaded;
    // They are resolved already. Doing it again checks them.
    const settings = renderer.settings(scene, task.settings);
    const control = { signal, timeLimit: task.timeLimit };
    if (task.name === task.tileName)
      return encodeTile(await renderer.render(scene, { ...settings, ...control, region: task.tile.region }));
    return bufferOf(encodeFilm(await tracePiece(renderer, scene, settings, task.piece, control)));
  }

  dispose(): void {
    this.#loaded?.scene.dispose();
    this.#loaded = undefined;
  }
}

/** Until it is stopped: says that the worker is there, clears abandoned jobs away, and names those that it refuses. */
async function keepHouse(
  store: Store,
  self: WorkerStatus,
  stop: AbortSignal,
  warn: (message: string) => void,
): Promise<void> {
  let refused = new Set<string>();
  for (let beat = 0; !stop.aborted; beat++) {
    try {
      await store.roster.announce(self);
      const foreign = (await store.jobs.sweep()).filter((job) => job.version !== version);
      for (const job of foreign.filter(({ id }) => !refused.has(id))) {
        warn(`Refusing job ${job.id}: it is from Isolith ${job.version}, and this worker runs version ${version}.`);
      }
      refused = new Set(foreign.map(({ id }) => id));
      if (beat % BEATS_BETWEEN_TRIMS === 0) await trimCache();
    } catch (error) {
      if (!stop.aborted) warn((error as Error).message);
    }
    await sleep(HEARTBEAT_SECONDS * 1000, undefined, { signal: stop }).catch(() => undefined);
  }
}

export async function runWorker(store: Store, renderer: Renderer, options: WorkOptions): Promise<void> {
  const { stall = STALL_SECONDS, onWarning = console.warn } = options;
  const { bullmq, redis, scrub } = store.connection;
  const { device } = renderer;
  const self = {
    name: `${hostname()}-${randomUUID().slice(0, 4)}`,
    version,
    device: `${device.info.kind} (${device.info.name})`,
  };
  const warn = (message: string): void => onWarning(scrub(message));
  const lost = new AbortController();
  device.lost.then((reason) => lost.abort(new IsolithError(`The worker's device was lost: ${reason}`)));
  const stop = AbortSignal.any([lost.signal, ...(options.signal ? [options.signal] : [])]);
  const tracer = new Tracer(store, renderer);

  async function handle(queued: QueuedTask<Task>, token?: string): Promise<void> {
    const start = performance.now();
    const stored = await tracer.run(queued.data, stop).catch((error) => (stop.aborted ? false : Promise.reject(error)));
    if (stored)
      options.onTask?.({ job: queued.data.job, name: queued.data.name, seconds: (performance.now() - start) / 1000 });
    if (stored || !stop.aborted) return;
    await queued.moveToWait(token);
    throw new bullmq.WaitingError();
  }

  await store.roster.announce(self);
  const worker = new bullmq.Worker<Task>(queueNameOf(version), handle, {
    connection: redis,
    prefix: QUEUE_PREFIX,
    lockDuration: Math.ceil(stall * 1000),
    stalledInterval: Math.ceil(stall * 250),
    maxStalledCount: MOST_STALLS,
    runRetryDelay: 500,
  });
  // These are outages, which the connection reports, and locks lost in a stall, whose tasks others take up.
  worker.on('error', () => undefined);
  worker.on('failed', (queued, error) => {
    warn(`A task failed: ${error.message}`);
    const cause = scrub(`Every attempt on the farm failed. The last was on ${self.name}: ${error.message}`);
    if (queued?.finishedOn) store.results.fail(queued.data, cause).catch(() => undefined);
  });

  try {
    await worker.waitUntilReady();
    void keepHouse(store, self, stop, warn);
    options.onReady?.(self);
    if (!stop.aborted) await new Promise((stopped) => stop.addEventListener('abort', stopped));
    lost.signal.throwIfAborted();
  } finally {
    const isConnected = redis.status === 'ready';
    await worker.close(!isConnected);
    if (isConnected) await store.roster.leave(self.name);
    tracer.dispose();
  }
}
