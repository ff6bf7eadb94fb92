import { expect, test } from 'vitest';
import { hasBrowser, openPage, runInPage, serveFolder } from '../support/browser.ts';

// The canvas is read in the task that drew it, since a WebGPU canvas hands its pixels over afterwards.
const DRAW_EXAMPLE = (device) => `
  const { createRenderer, load } = await import('isolith');
  const scene = await load('/examples/operations.jsonc');
  const canvas = Object.assign(document.body.appendChild(document.createElement('canvas')), { width: 96, height: 48 });
  const renderer = await createRenderer({ canvas, device: '${device}' });
  const frame = await renderer.draw(scene, { frameTime: Infinity });
  const copy = new OffscreenCanvas(96, 48).getContext('2d');
  copy.drawImage(canvas, 0, 0);
  const shown = copy.getImageData(0, 0, 96, 48).data;
  const other = await createRenderer({ device: 'cpu' });
  const { data } = await other.render(scene, { width: 96, height: 48 });
  const difference = data.reduce((sum, value, index) => sum + Math.abs(value - shown[index]), 0) / data.length;
  return { kind: renderer.device.info.kind, width: frame.width, difference, colors: new Set(new Uint32Array(shown.buffer)).size };`;

test.skipIf(!hasBrowser).each(['gpu', 'cpu'])('a browser draws an example to a canvas on the %s', async (kind) => {
  const { page, errors } = await openPage(await serveFolder(), { webgpu: kind === 'gpu' });
  const { difference, colors, ...drawn } = await runInPage(page, DRAW_EXAMPLE(kind === 'gpu' ? 'gpu' : 'auto'));
  expect(errors).toEqual([]);
  expect(drawn).toEqual({ kind, width: 96 });
  expect(colors).toBeGreaterThan(100);
  expect(difference).toBeLessThan(8);
});
