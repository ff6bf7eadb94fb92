import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hostDevice } from '../../src/device/cpu/host-device.ts';
import { openDevice } from '../../src/node/device.ts';
import { wantsDevice } from '../support/devices.ts';
import { randomProgram } from './support/random-program.ts';
import { runCases } from './support/run-cases.ts';

const COUNT = Number(process.env.ISOLITH_RANDOM_PROGRAMS ?? 8);

describe.skipIf(!wantsDevice('gpu'))('the CPU device agrees with Dawn', () => {
  const opened = {};
  beforeAll(async () => {
    opened.gpu = await openDevice({ kind: 'gpu' });
  });
  afterAll(() => opened.gpu?.dispose());

  test.each(Array.from({ length: COUNT }, (_, seed) => seed + 1))('on random program %i', async (seed) => {
    const { body, declarations } = randomProgram(seed);
    const expected = await runCases(opened.gpu, [body], declarations);
    expect(await runCases(hostDevice(), [body], declarations)).toEqual(expected);
  });
});
