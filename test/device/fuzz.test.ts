import { expect, test } from 'vitest';
import { HostDevice } from '../../src/device/cpu/host-device.ts';
import { CALL_ISOLATED, mutant, tryIsolating } from './support/mutations.ts';
import { runCases } from './support/run-cases.ts';

const COUNT = Number(process.env.ISOLITH_FUZZ_CASES ?? 400);

test('mutated WGSL compiles and runs to its end, or gets an error with a line', {
  timeout: 120_000 + 20 * COUNT,
}, async () => {
  let accepted = 0;
  for (let seed = 0; seed < COUNT; seed++) {
    const text = mutant(seed);
    const result = tryIsolating(text);
    if (result instanceof Error) {
      expect(result.line, `seed ${seed}`).toBeLessThanOrEqual(text.split('\n').length);
      continue;
    }
    const device = new HostDevice();
    await expect(runCases(device, [CALL_ISOLATED], result), `seed ${seed}`).resolves.toHaveLength(1);
    device.dispose();
    accepted++;
  }
  expect(accepted).toBeGreaterThan(COUNT / 10);
  expect(accepted).toBeLessThan(COUNT / 2);
});
