import { expect, test } from 'vitest';
import { hasBrowser, openPage, runInPage, serveFolder } from '../support/browser.ts';
import { ROOT } from '../support/cli.ts';
import { castleVox, castleWorld } from '../support/samples.ts';

test.skipIf(!hasBrowser)('a page with no bundler loads, saves and queries a scene, and opens WebGPU', async () => {
  const files = {
    '/art/castle.vox': await castleVox(),
    '/scenes/a.json': '{ "objects": [{ "type": "voxels", "src": "../art/castle.vox" }] }',
  };
  const { page, errors } = await openPage(await serveFolder(ROOT, { files }));
  const result = await runInPage(
    page,
    `const { encode, load, openDevice } = await import('isolith');
    const { bytes } = await encode(await load('scenes/a.json'), 'a.isolith');
    const scene = await load(new File([bytes], 'a.isolith'));
    const refusal = await load(bytes.fill(0, 40, 44)).catch((error) => error.message);
    const device = await openDevice({ kind: 'gpu' });
    return [scene.worlds[0].count, scene.raycast([0.5, 99, 0.5], [0, -1, 0]).voxel, refusal, device.info.kind];`,
  );
  expect([result, errors]).toEqual([[castleWorld().count, [0, 15, 0], expect.stringContaining('damaged'), 'gpu'], []]);
});
