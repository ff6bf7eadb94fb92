import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hostDevice } from '../../src/device/cpu/host-device.ts';
import { openDevice } from '../../src/node/device.ts';
import { wantsDevice } from '../support/devices.ts';
import { CLOSE, DECLARATIONS, EXACT } from './support/language-cases.ts';
import { asFloats, runCases } from './support/run-cases.ts';

describe.skipIf(!wantsDevice('gpu'))('the CPU device agrees with Dawn on', () => {
  const bodies = [...Object.values(EXACT), ...CLOSE.map((expression) => `return bitcast<vec4u>(${expression});`)];
  const results = {};
  beforeAll(async () => {
    results.device = await openDevice({ kind: 'gpu' });
    results.dawn = await runCases(results.device, bodies, DECLARATIONS);
    results.cpu = await runCases(hostDevice(), bodies, DECLARATIONS);
  });
  afterAll(() => results.device?.dispose());

  test.each(Object.keys(EXACT).map((name, index) => [name, index]))('%s', (_, index) => {
    expect(results.cpu[index]).toEqual(results.dawn[index]);
  });

  test.each(CLOSE.map((expression, index) => [expression, index + Object.keys(EXACT).length]))('%s', (_, index) => {
    const expected = asFloats(results.dawn[index]);
    const errors = asFloats(results.cpu[index]).map((x, at) => Math.abs(x - expected[at]) / (1 + Math.abs(x)));
    expect(Math.max(...errors)).toBeLessThan(2e-3);
  });
});
