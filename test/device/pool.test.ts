import { expect, it } from 'vitest';
import { HostBuffer } from '../../src/device/host-buffer.ts';
import { Pool, poolSource } from '../../src/device/pool.ts';
import { defineStruct } from '../../src/device/struct.ts';
import { describeOnDevices } from '../support/devices.ts';

const Range = defineStruct('Range', { start: 'u32', count: 'u32' });
const program = {
  name: 'gather',
  source: [
    poolSource,
    Range.wgsl,
    `var<uniform> range: Range;
var<storage, read_write> gathered: array<u32>;
@compute @workgroup_size(64)
fn gather(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < range.count) { gathered[id.x] = poolWord(range.start + id.x); }
}`,
  ],
};

async function readThrough(device, pool, buffer) {
  pool.place([buffer]);
  pool.upload();
  const count = buffer.words.length;
  const gathered = device.createBuffer(4 * count, 'test output');
  const range = Range.pack({ start: pool.addressOf(buffer), count });
  device.dispatch(await device.kernel(program, 'gather', pool.constants), { ...pool.bindings, gathered, range }, count);
  return [...new Uint32Array(await device.read(gathered))];
}

function countingBuffer(count) {
  const buffer = new HostBuffer(count);
  buffer.words.set(Array.from({ length: count }, (_, index) => 3 * index));
  buffer.touch(0, count);
  return buffer;
}

describeOnDevices('pool', (device) => {
  it('shows edits and uploads only their part', async () => {
    const [pool, buffer] = [new Pool(device()), countingBuffer(50_000)];
    expect(await readThrough(device(), pool, buffer)).toEqual([...buffer.words]);
    const before = pool.uploadedBytes;
    buffer.words[31_000] = 7;
    buffer.touch(31_000);
    expect(await readThrough(device(), pool, buffer)).toEqual([...buffer.words]);
    expect(pool.uploadedBytes - before).toBeLessThanOrEqual(1024);
  });

  it('spreads over several bindings when one is too small', async () => {
    const small = {
      heap: device().heap,
      maxBufferBytes: 2 ** 16,
      createBuffer: (...parameters) => device().createBuffer(...parameters),
      write: (...parameters) => device().write(...parameters),
    };
    const buffer = countingBuffer(60_000);
    expect(await readThrough(device(), new Pool(small), buffer)).toEqual([...buffer.words]);
  });
});
