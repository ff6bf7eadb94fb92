import type { Threading } from './crew.ts';

/** Browsers share memory between threads only on cross-origin-isolated pages. Other pages get one thread. */
export const webThreading = (count = globalThis.navigator?.hardwareConcurrency): Threading => ({
  count: globalThis.crossOriginIsolated ? count : 1,
  start(script) {
    const parts = [script, ';onmessage = ({ data }) => task.default(data);'];
    const url = URL.createObjectURL(new Blob(parts, { type: 'text/javascript' }));
    const worker = new Worker(url);
    URL.revokeObjectURL(url);
    return worker;
  },
});
