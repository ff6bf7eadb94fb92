import { describe, expect, test } from 'vitest';
import { BLUE, cubeBlock, GREEN, packZip, picture, RED, schematicOf } from '../formats/support/packs.ts';
import { chunk, dictionary, ints, model, voxFile } from '../formats/support/vox.ts';
import { hasBrowser, openPage, runInPage, serveFolder } from '../support/browser.ts';
import { ROOT } from '../support/cli.ts';
import { castleVox } from '../support/samples.ts';
import { hueOf, look, PATIENCE } from './page.ts';

/** Red faces +z and green faces -z. */
const TWO_FACED = JSON.stringify({
  camera: { position: [0, 0, 5] },
  environment: { type: 'color' },
  objects: [
    { type: 'box', size: [2, 2, 0.5], position: [0, 0, 0.25], color: '#ff0000', name: 'front' },
    { type: 'box', size: [2, 2, 0.5], position: [0, 0, -0.25], color: '#00ff00' },
  ],
});

const storedCamera = (slot, yaw) =>
  chunk('rCAM', ints(slot), dictionary({ _mode: 'pers', _focus: '0 0 0', _angle: `0 ${yaw} 0`, _radius: 9, _fov: 30 }));
const packOf = (texel) => packZip(cubeBlock('mod:ore', picture(1, texel)));

const SPIES = `window.events = [];
for (const type of ['load', 'error', 'settle', 'camera-change']) {
  document.addEventListener(type, (event) => event.target.localName === 'isolith-viewer' &&
    events.push([event.target.id, type, event.message].filter(Boolean).join(' ')), true);
}
window.frames = 0;
const request = requestAnimationFrame;
window.requestAnimationFrame = (callback) => (frames++, request(callback));
window.devices = [];
const open = globalThis.GPUAdapter?.prototype.requestDevice;
if (open) GPUAdapter.prototype.requestDevice = function (...options) {
  return open.apply(this, options).then((device) => (devices.push(device), device));
};`;

/** The script comes from another origin than the page, as it does from a CDN. */
async function openViewers(body, { webgpu = false } = {}) {
  const headers = { 'access-control-allow-origin': '*' };
  const cdn = await serveFolder(ROOT, { headers, files: { '/blue.zip': packOf(BLUE) } });
  const html = `<!doctype html><link rel="icon" href="data:,"><script>${SPIES}</script>
    <style>body { margin: 0 } isolith-viewer:not(.wide) { width: 48px; height: 48px }</style>
    <script type="module" src="${cdn}dist/standalone/viewer.js"></script>${body}`;
  const files = {
    '/index.html': html,
    '/faces.json': TWO_FACED,
    '/castle.vox': await castleVox(),
    '/grows.vox': voxFile([model([1, 1, 1], [[0, 0, 0, 1]]), model([1, 1, 9], [[0, 0, 8, 2]])]),
    '/land.json': '{ "objects": [{ "type": "terrain", "size": [32, 32, 32] }] }',
    '/bad.json': '{ "objects": [{ "type": "<b>spere" }] }',
    '/empty.vox': voxFile([model([1, 1, 1], [])]),
    '/cameras.vox': voxFile([model([1, 1, 1], [[0, 0, 0, 1]]), storedCamera(2, 10), storedCamera(5, 70)]),
    '/ore.schem': schematicOf(['mod:ore']),
    '/red.zip': packOf(RED),
    '/v2/box.json': '{ "objects": [{ "type": "box", "material": { "texture": { "src": "green.png" } } }] }',
    '/v2/green.png': picture(1, GREEN),
  };
  const redirects = { '/latest': '/v2/box.json' };
  const { page, errors } = await openPage(await serveFolder(ROOT, { files, redirects }), {
    webgpu,
    viewport: { width: 600, height: 200 },
  });
  /** Waits for an event that starts with these words, and forgets all up to it. */
  async function next(words) {
    const take = () =>
      page.evaluate(
        (start) => window.events.splice(0, window.events.findIndex((event) => event.startsWith(start)) + 1),
        words,
      );
    const taken = [];
    await expect.poll(async () => taken.push(...(await take())), PATIENCE).toBeGreaterThan(0);
    return taken.at(-1);
  }
  const framesInAWhile = () =>
    runInPage(
      page,
      'const before = frames; await new Promise((done) => setTimeout(done, 300)); return frames - before;',
    );
  const middleOf = async (id) => hueOf((await look(page.locator(`#${id}`))).at(0.5, 0.5));
  /** Runs a script, and waits for an event that follows it. */
  const after = (script, words) => runInPage(page, `events.length = 0; ${script}`).then(() => next(words));
  return { page, errors, cdn, after, next, framesInAWhile, middleOf };
}

describe.skipIf(!hasBrowser)('<isolith-viewer>', () => {
  test('follows the mouse, fingers, keys, edits and attributes, and rests in between', async () => {
    const { page, errors, next, framesInAWhile, middleOf } = await openViewers(
      '<isolith-viewer id="a" src="faces.json" samples="2" alt="Two faces"></isolith-viewer>',
    );
    const view = () => page.evaluate('({ ...a.viewpoint })');
    await next('a load');
    await next('a settle');
    expect([await middleOf('a'), await framesInAWhile()]).toEqual(['red', 0]);
    expect(await page.evaluate('a.pick({ clientX: 24, clientY: 24 }).node.name')).toBe('front');

    await page.mouse.move(10, 24);
    await page.mouse.down();
    await page.mouse.move(460, 24, { steps: 3 });
    await page.mouse.up();
    await next('a camera-change');
    await expect.poll(() => middleOf('a'), PATIENCE).toBe('green');
    expect((await view()).azimuth).toBeCloseTo(-180);

    await page.mouse.move(24, 24);
    await page.mouse.wheel(0, -200);
    await expect.poll(async () => (await view()).distance, PATIENCE).toBeLessThan(4);
    await page.mouse.down({ button: 'right' });
    await page.mouse.move(24, 30);
    await page.mouse.up({ button: 'right' });
    expect((await view()).target[1]).toBeGreaterThan(0.3);

    await page.getByRole('application', { name: 'Two faces' }).press('Home');
    await page.keyboard.press('ArrowLeft');
    expect(await view()).toMatchObject({ azimuth: expect.closeTo(10), distance: expect.closeTo(5) });

    const session = await page.context().newCDPSession(page);
    const touch = (type, ...xs) =>
      session.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ x, y: 24, id })) });
    await touch('touchStart', 14, 34);
    await touch('touchMove', 14, 74);
    await touch('touchEnd');
    await expect.poll(async () => (await view()).distance, PATIENCE).toBeCloseTo(5 / 3);

    await runInPage(page, "a.viewpoint = undefined; a.scene.update('front', { color: '#0000ff' });");
    await expect.poll(() => middleOf('a'), PATIENCE).toBe('blue');
    await runInPage(
      page,
      "a.setAttribute('orbit', '180deg, 0'); a.setAttribute('background', '#0000FF'); a.style.width = '96px';",
    );
    await expect.poll(() => middleOf('a'), PATIENCE).toBe('green');
    expect((await look(page.locator('#a'))).at(0.08, 0.5)).toEqual([0, 0, 255]);
    expect(await page.locator('#a canvas').getAttribute('width')).toBe('96');
    expect(errors).toEqual([]);
  });

  test('loads when it comes near, and turns only while on screen', async () => {
    const { page, errors, next, framesInAWhile } = await openViewers(
      '<div style="height: 2000px"></div><isolith-viewer id="a" src="land.json" auto-rotate></isolith-viewer>',
    );
    const fetched = () =>
      page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name.split('/').pop())");
    expect([await framesInAWhile(), await fetched()]).toEqual([0, ['viewer.js']]);

    await page.evaluate('a.scrollIntoView()');
    await next('a load');
    const first = await page.evaluate('a.viewpoint.azimuth');
    await expect.poll(() => page.evaluate('a.viewpoint.azimuth'), PATIENCE).toBeLessThan(first - 2);
    await page.evaluate('scrollTo(0, 0)');
    await expect.poll(framesInAWhile, PATIENCE).toBe(0);
    expect(errors).toEqual([]);
  });

  test('plays an animated .vox file from one viewpoint', async () => {
    const { page, errors, next } = await openViewers(
      '<isolith-viewer id="a" src="grows.vox" autoplay></isolith-viewer>',
    );
    await next('a load');
    await expect.poll(() => page.evaluate('a.scene.time'), PATIENCE).toBeGreaterThan(0);
    const [first, second] = await page.evaluate('[0, 0.05].map((time) => ((a.scene.time = time), { ...a.viewpoint }))');
    expect([second, errors]).toEqual([first, []]);
    expect(first.target[1]).toBeCloseTo(4.5, 0);
  });

  test('names what is wrong, as text, and recovers', async () => {
    const { page, next, after } = await openViewers(
      '<isolith-viewer id="a" src="bad.json" samples="0"></isolith-viewer>',
    );
    expect(await next('a error')).toMatch(/bad\.json:1:\d+.*unknown type/s);
    expect(await page.getByRole('alert').innerText()).toContain('<b>spere');
    await page.evaluate("a.src = 'absent.vox'");
    expect(await next('a error')).toContain('absent.vox');
    await page.route('**/absent.vox', (route) => route.fulfill({ body: TWO_FACED }));
    await after('a.src = a.src', 'a settle');
    await after("a.src = 'empty.vox'", 'a settle');
    expect(await page.getByRole('alert').innerText()).toContain('no shapes or voxels');
    await after("a.scene.add({ type: 'box' })", 'a settle');
    expect(await page.getByRole('alert').count()).toBe(0);

    await runInPage(page, "a.src = 'faces.json'; a.src = 'castle.vox'; a.setAttribute('view', 'isometrik');");
    expect(await next('a error')).toMatch(/view="isometrik".*"isometric"/);
    await page.evaluate("a.setAttribute('view', 'isometric')");
    await next('a load');
    await next('a settle');
    expect(await page.getByRole('alert').count()).toBe(0);
    await page.evaluate('a.scene.worlds[0].set(0, 40, 0, 1)');
    await next('a settle');
  });

  test('fits a page that scrolls, with its children and its messages over the picture', async () => {
    const { page, errors, next, after } = await openViewers(
      `<isolith-viewer id="a" src="faces.json" samples="0" class="wide" style="height: 30px; margin: 0 10px">
        <b id="corner" style="position: absolute; right: 0; bottom: 0; width: 9px; height: 9px"></b><i id="inline">i</i>
      </isolith-viewer><div style="height: 2000px"></div>`,
    );
    await next('a settle');
    const onTop = (x, y) => page.evaluate(`document.elementFromPoint(${x}, ${y}).id`);
    expect(await page.locator('#a').boundingBox()).toEqual({ x: 10, y: 0, width: 580, height: 30 });
    expect([await onTop(585, 25), await onTop(12, 8), await onTop(300, 8)]).toEqual(['corner', 'inline', 'a']);

    const [scroll, distance] = ['scrollY', 'a.viewpoint.distance'].map((value) => () => page.evaluate(value));
    await page.mouse.move(300, 20);
    await page.mouse.wheel(0, 5);
    await expect.poll(scroll, PATIENCE).toBe(5);
    expect(await distance()).toBeCloseTo(5);
    await page.keyboard.down('Control');
    await page.mouse.wheel(0, 9999);
    await expect.poll(distance, PATIENCE).toBeCloseTo(20);
    await page.keyboard.up('Control');
    await page.mouse.click(300, 10);
    await page.mouse.wheel(0, -99_999);
    await expect.poll(distance, PATIENCE).toBeLessThan(1);
    expect([await distance(), await scroll()]).toEqual([expect.closeTo(0.003, 3), 5]);
    // The wheel is the page's again at a limit, and once the pointer has left.
    await page.mouse.wheel(0, -5);
    await expect.poll(scroll, PATIENCE).toBe(0);
    await page.mouse.move(300, 100);
    await page.mouse.move(300, 20);
    await page.mouse.wheel(0, 5);
    await expect.poll(scroll, PATIENCE).toBe(5);
    expect(errors).toEqual([]);

    const failing = `a.style.cssText = 'width: 200px; height: 180px; color: #f00';
      a.setAttribute('poster', 'v2/green.png'); a.src = '${'long'.repeat(15)}.vox'`;
    await after(failing, 'a error');
    const alert = page.getByRole('alert');
    expect(await alert.evaluate((p) => [p.scrollWidth - p.clientWidth, p.scrollHeight - p.clientHeight])).toEqual([
      0, 0,
    ]);
    const [card, whole] = [await look(alert), await look(page.locator('#a'))];
    expect([Math.max(...card.at(0.03, 0.5)) < 70, hueOf(whole.at(0.5, 0.03))]).toEqual([true, 'green']);
  });

  test('keeps its camera, its edits and a scene that another shows', async () => {
    const { page, errors, cdn, after, middleOf } = await openViewers(
      '<isolith-viewer id="a" samples="0"></isolith-viewer><isolith-viewer id="b" samples="0"></isolith-viewer>',
    );
    const view = () => page.evaluate('({ ...a.viewpoint })');
    await after("a.viewpoint = { azimuth: 180 }; a.src = 'faces.json'", 'a settle');
    expect([await middleOf('a'), (await view()).distance]).toEqual(['green', expect.closeTo(5)]);
    await after('a.viewpoint = JSON.parse(JSON.stringify(a.viewpoint.with({ azimuth: 0 })))', 'a settle');
    await page.locator('#a').getByRole('application').press('ArrowLeft');
    expect(await after('a.viewpoint = { azimut: 0 }', 'a error')).toMatch(/viewpoint.*azimut.*"azimuth"/);
    await after("a.scene.update('front', { color: '#0000ff' }); a.setAttribute('device', 'cpu')", 'a settle');
    expect([await middleOf('a'), (await view()).azimuth]).toEqual(['blue', 10]);

    await after("b.scene = a.scene; a.src = 'castle.vox'", 'a settle');
    await expect.poll(() => middleOf('b'), PATIENCE).toBe('blue');
    const first = await view();
    await after('a.scene.worlds[0].set(0, 90, 0, 1)', 'a settle');
    expect(await view()).toEqual(first);
    await after('a.viewpoint = undefined', 'a settle');
    expect((await view()).distance).toBeGreaterThan(2 * first.distance);

    const playing = `const { Scene } = await import('${cdn}dist/standalone/isolith.js');
      const position = [{ time: 0, value: [0, 0, 0] }, { time: 9, value: [8, 0, 0] }];
      a.setAttribute('autoplay', ''); a.scene = new Scene({ type: 'box', animate: { position } })`;
    await after(playing, 'a load');
    const views = await page.evaluate('[0, 8].map((time) => ((a.scene.time = time), { ...a.viewpoint }))');
    await after("a.setAttribute('autoplay', 'false')", 'a settle');
    expect([views[1], await view(), views[0].target[0]]).toEqual([views[0], views[0], expect.closeTo(4, -0.5)]);
    await after('a.src = a.src', 'a load');
    expect([await page.evaluate('a.scene.worlds.length'), errors]).toEqual([1, []]);
  });

  test('takes packs, stored cameras, redirects, CSS colours and flags', async () => {
    const { page, errors, cdn, next, after, middleOf } = await openViewers(
      '<isolith-viewer id="a" src="ore.schem" packs="red.zip" samples="0" auto-rotate="false"></isolith-viewer>',
    );
    const set = (name, value, words = 'a settle') => after(`a.setAttribute('${name}', '${value}')`, words);
    await next('a settle');
    expect(await middleOf('a')).toBe('red');
    await set('packs', `red.zip ${cdn}blue.zip`);
    expect(await middleOf('a')).toBe('blue');
    await after("a.removeAttribute('packs'); a.src = 'latest'", 'a settle');
    expect(await middleOf('a')).toBe('green');

    await page.addStyleTag({ content: 'body { --Paper: #102030; background: #00f }' });
    for (const [color, shown] of [
      ['White', [255, 255, 255]],
      ['rgb(10 200 30)', [10, 200, 30]],
      ['var(--Paper)', [16, 32, 48]],
      ['transparent', [0, 0, 255]],
    ]) {
      await set('background', color);
      expect((await look(page.locator('#a'))).at(0.02, 0.02)).toEqual(shown);
    }

    const azimuth = () => page.evaluate('a.viewpoint.azimuth');
    await set('src', 'cameras.vox');
    expect([await page.evaluate('a.storedCameras'), await azimuth()]).toEqual([[2, 5], expect.closeTo(10)]);
    await set('stored-camera', 5);
    expect(await azimuth()).toBeCloseTo(70);
    expect(await set('stored-camera', 3, 'a error')).toContain(
      'stored-camera="3" is wrong: there is no stored camera 3. It has 2, 5.',
    );
    const resized = `const before = events.length;
      a.style.width = '50px';
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      return events.slice(before);`;
    expect(await runInPage(page, resized), 'a fault is told once').toEqual([]);
    await after("a.removeAttribute('stored-camera'); a.setAttribute('look', 'isolith')", 'a settle');
    expect(await azimuth()).toBeCloseTo(35);
    for (const name of ['background', 'loading', 'device', 'autoplay', 'no-controls', 'auto-rotate', 'look']) {
      expect(await set(name, 'soon', 'a error')).toContain(`${name}="soon" is wrong`);
      await page.evaluate(`a.removeAttribute('${name}')`);
    }
    await next('a settle');
    expect(errors).toEqual([]);
  });

  test('several share a GPU device, outlive its loss, and free it when they go', async () => {
    const viewer = (id, orbit) =>
      `<isolith-viewer id="${id}" src="faces.json" device="gpu" samples="0" orbit="${orbit}"></isolith-viewer>`;
    const { page, errors, middleOf } = await openViewers(viewer('a', '0 0') + viewer('b', '180 0'), {
      webgpu: true,
    });
    const hues = async () => [await middleOf('a'), await middleOf('b')];
    // Kernels take seconds to compile on a software adapter, so the first device is lost in the middle of that.
    await page.waitForFunction('devices.length > 0 && a.scene && b.scene');
    await expect.poll(() => page.getByRole('status').allInnerTexts(), PATIENCE).toContain('Compiling shaders…');
    await page.evaluate('setTimeout(() => devices[0].destroy(), 100)');
    await expect
      .poll(() => page.evaluate('devices.length + events.filter((event) => /load/.test(event)).length'), PATIENCE)
      .toBe(4);
    await expect.poll(hues, PATIENCE).toEqual(['red', 'green']);
    expect(await page.getByRole('status').count()).toBe(0);
    const ending = `const { scene } = a;
      document.body.replaceChildren();
      return [(await devices[1].lost).reason, devices.length, scene.objects.length, events.filter((event) => /error/.test(event))];`;
    expect([await runInPage(page, ending), errors]).toEqual([['destroyed', 2, 0, []], []]);
  });
});
