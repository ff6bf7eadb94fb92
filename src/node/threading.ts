import { availableParallelism } from 'node:os';
import type { Threading } from '../device/cpu/threads/crew.ts';

export const nodeThreading = (count = availableParallelism()): Threading => ({
  count,
  start(script) {
    // Loaded here because a small job never needs it.
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const listen = `process.getBuiltinModule('node:worker_threads').parentPort.on('message', task.default);`;
    const worker = new Worker(`${script};${listen}`, { eval: true, execArgv: [] });
    // A helper that cannot start has taken no work, so the others do its share.
    worker.on('error', () => {}).unref();
    return worker;
  },
});
