import { faultOf } from '../state/fault.ts';
import { JOBS, type Jobs, type Reply } from './jobs.ts';

const reply = (message: Reply): void => postMessage(message);

addEventListener('message', ({ data }: MessageEvent<{ kind: keyof Jobs; job: never }>) => {
  JOBS[data.kind](data.job, {
    // Cancelling ends the worker.
    signal: new AbortController().signal,
    onProgress: (progress) => reply({ progress }),
    onWarning: (warning) => reply({ warning }),
  }).then(
    (result) => reply({ result }),
    (error) => reply({ failure: faultOf(error) }),
  );
});
