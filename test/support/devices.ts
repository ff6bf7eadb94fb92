import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { afterAll, beforeAll, describe } from 'vitest';
import { openDevice } from '../../src/node/device.ts';

const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';
if (existsSync(SWIFTSHADER)) process.env.VK_ICD_FILENAMES ??= SWIFTSHADER;

// The Vulkan loader complains if this is unset.
process.env.XDG_RUNTIME_DIR ??= tmpdir();

// Dawn polls for finished work from `setImmediate`, which would keep a core busy for as long as SwiftShader compiles.
const immediately = setImmediate;
const isDawnsPoll = (callback) => !callback.name && callback.length === 0 && `${callback}`.includes('[native code]');
globalThis.setImmediate = (callback, ...given) =>
  isDawnsPoll(callback) ? setTimeout(callback, 1) : immediately(callback, ...given);

const KINDS = ['cpu', 'gpu'];
const wanted = process.env.ISOLITH_TEST_DEVICES?.split(',') ?? KINDS;

export const wantsDevice = (kind) => wanted.includes(kind);

/** Runs a suite once on each device. `suite` gets a function that returns the open device. */
export function describeOnDevices(name, suite) {
  for (const kind of KINDS) {
    describe.skipIf(!wantsDevice(kind))(`${name} (${kind})`, () => {
      const opened = {};
      beforeAll(async () => {
        opened.device = await openDevice({ kind });
      });
      afterAll(() => opened.device?.dispose());
      suite(() => opened.device);
    });
  }
}
