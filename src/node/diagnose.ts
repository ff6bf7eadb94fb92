import { execFile } from 'node:child_process';
import { availableParallelism, totalmem } from 'node:os';
import { promisify } from 'node:util';
import type { DeviceKind } from '../device/choose.ts';
import { openDevice } from './device.ts';
import probeSource from './probe.wgsl';

export interface Finding {
  readonly works: boolean;
  readonly text: string;
}

const PROBE_WORDS = 64;

/** Runs a small kernel on a device, and checks its result. */
async function probe(kind: DeviceKind): Promise<Finding & { accelerated?: boolean }> {
  try {
    const device = await openDevice({ kind });
    try {
      const squares = device.createBuffer(4 * PROBE_WORDS, 'probe');
      device.dispatch(await device.kernel({ name: 'probe', source: probeSource }, 'square'), { squares }, PROBE_WORDS);
      const works = new Uint32Array(await device.read(squares)).every((value, index) => value === index * index);
      const { name, accelerated } = device.info;
      const limit = `buffers up to ${Math.round(device.maxBufferBytes / 2 ** 20)} MiB`;
      const note = kind === 'gpu' && !accelerated ? 'in software; ' : '';
      return { works, accelerated, text: `${works ? 'works' : 'gives wrong results'}: ${name} (${note}${limit})` };
    } finally {
      device.dispose();
    }
  } catch (error) {
    return { works: false, text: (error as Error).message };
  }
}

const optionalPart = (attempt: Promise<unknown>, purpose: string, remedy: string): Promise<Finding> =>
  attempt.then(
    () => ({ works: true, text: `found, for ${purpose}` }),
    () => ({ works: false, text: `missing, and needed only for ${purpose}. ${remedy}` }),
  );

/** What this machine can do. */
export async function diagnose() {
  const machine = `${process.platform} ${process.arch}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const [cpu, gpu] = [await probe('cpu'), await probe('gpu')];
  const [sharp, ffmpeg, bullmq] = await Promise.all([
    optionalPart(import('sharp'), 'WebP and JPEG pictures', 'Run: npm install sharp'),
    optionalPart(promisify(execFile)('ffmpeg', ['-version'], { timeout: 10_000 }), 'MP4 and WebM', 'Put it on PATH.'),
    optionalPart(import('bullmq'), 'the render farm', 'Run: npm install bullmq ioredis'),
  ]);
  const auto = gpu.accelerated
    ? { works: gpu.works, text: 'takes the gpu' }
    : { works: cpu.works, text: 'takes the cpu' };
  return { node: { works: true, text: `${process.version} on ${machine}` }, cpu, gpu, auto, sharp, ffmpeg, bullmq };
}
