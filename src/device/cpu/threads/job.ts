// A dispatch as threads share it: a few shared words. Each thread takes the next batch of workgroups until none is
// left, so a thread that starts late, or never, costs nothing.
import type { RunInvocations } from '../abi.ts';
import { runWorkgroups } from '../workgroups.ts';

/** Indices of the words. Those that threads write often have a cache line each. */
export const JOB = {
  /** Odd while a dispatch is open to helpers. It changes whenever they should look up. */
  serial: 0,
  /** How many kernels have been sent to each helper. */
  kernelCount: 1,
  kernel: 2,
  width: 3,
  height: 4,
  total: 5,
  batch: 6,
  failed: 7,
  next: 16,
  /** How many helpers are working on the dispatch. */
  busy: 32,
} as const;
export const JOB_WORDS = 48;

/** Waking a sleeping thread takes about as long as this many looks at a word. */
const SPINS = 20_000;

/** Runs one batch, and returns false if there was none. */
export function runBatch(job: Int32Array, run: RunInvocations, workgroupSize: readonly number[]): boolean {
  const first = Atomics.add(job, JOB.next, job[JOB.batch]);
  const end = Math.min(first + job[JOB.batch], job[JOB.total]);
  runWorkgroups(run, workgroupSize, job[JOB.width], job[JOB.height], first, end);
  return first < end;
}

/** Returns soon after a word stops being `value`, or earlier. */
export function awaitChange(job: Int32Array, word: number, value: number, maySleep: boolean): void {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(job, word) !== value) return;
  if (maySleep) Atomics.wait(job, word, value);
}
