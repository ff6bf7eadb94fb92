import type { TaskControl } from '../state/notices.ts';
import type { Jobs, Reply } from './jobs.ts';

/** Runs a job on a worker of its own, so that the page stays live and cancelling is immediate. */
export function inBackground<Kind extends keyof Jobs>(
  kind: Kind,
  job: Parameters<Jobs[Kind]>[0],
  { signal, onProgress, onWarning }: TaskControl,
): Promise<Awaited<ReturnType<Jobs[Kind]>>> {
  signal.throwIfAborted();
  const worker = new Worker(new URL('./job.worker.ts', import.meta.url), { type: 'module' });
  return new Promise<Awaited<ReturnType<Jobs[Kind]>>>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = ({ message }) => reject(new Error(message || 'The work could not start. Is Studio still served?'));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ('progress' in data) onProgress(data.progress);
      else if ('warning' in data) onWarning(data.warning);
      else if ('failure' in data) reject(Object.assign(new Error(), data.failure));
      else resolve(data.result as Awaited<ReturnType<Jobs[Kind]>>);
    };
    worker.postMessage({ kind, job });
  }).finally(() => worker.terminate());
}

/** Encodes a scene. Its `warnings` are whatever the writer said besides what it `dropped`. */
export async function writeInBackground(job: Parameters<Jobs['write']>[0], control: TaskControl) {
  const said: string[] = [];
  const onWarning = (message: string): void => void said.push(message);
  const { dropped = [], ...output } = await inBackground('write', job, { ...control, onWarning });
  return { ...output, dropped, warnings: said.filter((text) => !text.endsWith(`left out: ${dropped.join(', ')}.`)) };
}
