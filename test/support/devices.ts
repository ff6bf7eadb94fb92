import { existsSync } from 'node:fs';
import { afterAll, beforeAll, describe } from 'vitest';
import { requestDawnDevice } from '../../src/node/dawn.ts';

const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';
if (existsSync(SWIFTSHADER)) process.env.VK_ICD_FILENAMES ??= SWIFTSHADER;

const openers = { gpu: requestDawnDevice };
const wanted = process.env.ISOLITH_TEST_DEVICES?.split(',') ?? Object.keys(openers);

/** Runs a suite once on each device. `suite` gets a function that returns the open device. */
export function describeOnDevices(name, suite) {
  for (const [kind, open] of Object.entries(openers)) {
    describe.skipIf(!wanted.includes(kind))(`${name} (${kind})`, () => {
      const opened = {};
      beforeAll(async () => {
        opened.device = await open();
        if (!opened.device) throw new Error(`No ${kind} device could be opened.`);
      });
      afterAll(() => opened.device?.dispose());
      suite(() => opened.device);
    });
  }
}
