import { build } from 'vite';
import { expect, it, onTestFinished } from 'vitest';
import { sourcePlugins } from '../../scripts/plugins.ts';
import { createRenderer, createTerrain, Scene } from '../../src/index.ts';
import { openDevice } from '../../src/node/device.ts';
import { hasBrowser, openPage, runInPage, serveFolder } from '../support/browser.ts';

const SETTINGS = { endless: true, size: [64, 64, 64], memory: 16, viewDistance: 300 };

it('draws endless land to the horizon with no crack, and never waits for it in real time', async () => {
  const device = await openDevice({ kind: 'cpu', threads: 1 });
  const renderer = await createRenderer({ device });
  onTestFinished(() => device.dispose());
  const generator = { generate: (column) => column.eachPillar((_x, _z, fill) => fill(0, 8, 1)) };
  const world = createTerrain({ ...SETTINGS, viewDistance: 16_000 }, { generator });
  // A column of pixels that sees the ground from 60 to 10,000 cells away.
  const camera = { position: [1e6, 18, 3], target: [1e6 + 100, 18 - 100 * Math.tan(0.085), 3], fov: 9.7 };
  const scene = new Scene({ camera, objects: [world] });
  const [width, height] = [1, 128];

  const first = await renderer.draw(scene, { width, height, samples: 0 });
  expect([first.converged, world.cells.solidCount]).toEqual([false, 0]);
  const { data } = await renderer.render(scene, { width, height, pass: 'depth', output: 'floats' });
  const halfView = Math.tan((9.7 / 360) * Math.PI);
  for (const [row, depth] of data.entries()) {
    const dip = 0.085 + Math.atan(((2 * row + 1) / height - 1) * halfView);
    expect(depth * Math.sin(dip), `row ${row}`).toBeCloseTo(10, 1);
  }
  expect(data[0]).toBeGreaterThan(9000);
});

it('shows no line under clear water where levels meet', async () => {
  const device = await openDevice({ kind: 'cpu', threads: 1 });
  const renderer = await createRenderer({ device });
  onTestFinished(() => device.dispose());
  const glow = (color) => ({ color, emission: 1 });
  const generator = {
    materials: [glow('#fff'), glow('#444'), { color: '#8cd', roughness: 0, transmission: 1, absorption: 0.02 }],
    generate: (column) =>
      column.eachPillar((x, _z, fill) => {
        fill(0, 8, 1 + ((x >> 5) & 1));
        fill(8, 40, 3);
      }),
  };
  // A column of pixels that crosses the borders of several levels, above a striped floor.
  const camera = { projection: 'orthographic', height: 300, position: [0, 240, 3], target: [400, 40, 3] };
  const [levels, whole] = await Promise.all(
    [{ ...SETTINGS, viewDistance: 2000 }, { size: [1600, 64, 64] }].map(async (settings) => {
      const objects = [createTerrain(settings, { generator })];
      const scene = new Scene({ camera, objects, environment: { type: 'color', color: '#000' }, lights: [] });
      return [...(await renderer.render(scene, { width: 1, height: 128, samples: 1, denoise: false })).data];
    }),
  );
  expect(new Set(whole).size).toBeGreaterThan(4);
  expect(levels.filter((byte, at) => Math.abs(byte - whole[at]) > 8)).toEqual([]);
});

it.skipIf(!hasBrowser)('streams the same land from workers in a page that Vite built', async () => {
  const { output } = await build({
    configFile: false,
    logLevel: 'silent',
    plugins: sourcePlugins(),
    build: { write: false, rolldownOptions: { input: 'test/worlds/page.ts' } },
  });
  const files = Object.fromEntries(output.map(({ fileName, code }) => [`/${fileName}`, code]));
  const { page, errors } = await openPage(await serveFolder(undefined, { files }), { webgpu: false });
  const call = `streamLand(${JSON.stringify(SETTINGS)}, [5000, 30, 0])`;
  const counts = await runInPage(page, `await import('/${output[0].fileName}'); return ${call};`);

  const here = createTerrain(SETTINGS);
  await here.settle([5000, 30, 0]);
  expect(counts).toEqual(here.layers.map(({ world }) => world.cells.solidCount));
  expect([page.workers().length > 0, errors]).toEqual([true, []]);
});
