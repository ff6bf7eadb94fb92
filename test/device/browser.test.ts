import { build } from 'rolldown';
import { describe, expect, test } from 'vitest';
import { sourcePlugins } from '../../scripts/plugins.ts';
import { hasBrowser, openPage, runInPage, serveFolder } from '../support/browser.ts';

const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

describe.skipIf(!hasBrowser)('a page without WebGPU gets the CPU device', () => {
  test.each([
    ['on all threads if it is cross-origin isolated', ISOLATION, { name: '2 threads', met: 2 }],
    ['on one thread otherwise', {}, { name: '1 thread', met: 1 }],
  ])('%s', async (_, headers, expected) => {
    const { output } = await build({ input: 'test/device/support/page.ts', plugins: sourcePlugins(), write: false });
    const files = Object.fromEntries(output.map(({ fileName, code }) => [`/${fileName}`, code]));
    const { page, errors } = await openPage(await serveFolder(undefined, { files, headers }), { webgpu: false });
    const found = await runInPage(page, `return (await import('/page.js')).default();`);
    expect(found).toMatchObject({ kind: 'cpu', ...expected });
    expect(errors).toEqual([]);
  });
});
