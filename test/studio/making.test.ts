import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { box, encode, fill, Scene, SmoothWorld, VoxelWorld, voxels } from '../../src/index.ts';
import { hasBrowser } from '../support/browser.ts';
import { eventually, FRONT, sceneText, serve, useBrowser, visit } from './support.ts';

const newProfile = useBrowser();
const [RED, GREEN, BLUE] = ['#e01010', '#10e010', '#1010e0'];

/** Opens a scene that the front camera sees, and adds ways to point at places of the world. */
async function open(files, context = undefined) {
  const user = await visit(context ?? (await newProfile()), await serve());
  await user.dropAll(files);
  await user.stopTracing();
  const stage = user.page.locator('.stage');
  await stage.focus();
  async function shares([x, y, z = 0]) {
    const { width, height } = await stage.boundingBox();
    const seen = 2 * (FRONT.position[2] - z) * Math.tan((FRONT.fov * Math.PI) / 360);
    return [0.5 + (x / seen) * (height / width), 0.5 - y / seen];
  }
  const at = async (point) => user.spot(...(await shares(point)));
  return {
    ...user,
    at,
    clickAt: async (point) => user.page.mouse.click(...(await at(point))),
    pull: async (from, to) => user.drag(await at(from), await at(to), 2),
    hueAt: (point) => eventually(async () => user.hue(...(await shares(point)))),
    sees: (text) => user.page.getByText(text).first().waitFor(),
  };
}

/** Runs in the page. */
function isInkedAt(canvas, [u, v]) {
  return canvas.getContext('2d').getImageData(u * canvas.width, v * canvas.height, 1, 1).data[3] > 0;
}

describe.skipIf(!hasBrowser)('making', () => {
  test('profiles and paths are edited and drawn in the viewport', async () => {
    const profile = { type: 'rectangle' };
    const user = await open({
      'a.json': sceneText([{ type: 'extrude', profile, position: [0, 0, -0.125], color: RED }]),
    });
    const last = async () => (await user.saved()).objects.at(-1);
    await user.press('d');
    await user.press('n');
    await user.clickAt([0, 0]);
    // The middle of the outline's top edge, in a picture that is 3.15 units high.
    await eventually(() => user.page.locator('.ghosts').evaluate(isInkedAt, [0.5, 0.5 - 0.5 / 3.15])).toBe(true);
    await user.pull([0.5, 0.5], [0.92, 0.79]);
    await user.hueAt([0.7, 0.55]).toBe('red');
    await user.pull([0, -0.5], [0, -0.9]);
    await user.press('ArrowLeft');
    const points = [
      [0.9, 0.8],
      [-0.5, 0.5],
      [-0.5, -0.5],
      [-0.1, -0.9],
      [0.5, -0.5],
    ];
    expect((await last()).profile).toEqual({ type: 'polygon', points });
    await user.press('Enter');
    expect((await last()).profile.d).toMatch(/^M0.9 -0.8L-0.5 -0.5L-0.5 0.5C.* -0.1 0.9C.* 0.5 0.5Z$/);
    for (const key of ['Delete', 'Delete', 'Delete']) await user.press(key);
    await user.sees('It needs at least 3 points.');
    for (const key of Array(5).fill('Control+z')) await user.press(key);
    await user.hueAt([0, -0.7]).not.toBe('red');
    await user.press('Control+z');
    expect((await last()).profile).toEqual(profile);

    await user.press('Escape');
    await user.click('Tube');
    await user.pull([-0.8, 0.9], [-0.5, 0.9]);
    await user.clickAt([0, 0.3]);
    await user.press('Backspace');
    await user.clickAt([0.8, 0.7]);
    await user.press('Enter');
    await user.pull([-0.5, 0.9], [-0.5, 0.6]);
    await user.clickAt([0.8, 0.7]);
    await user.clickAt([0.8, -0.8]);
    const [start, handle, , , , , end] = (await last()).points;
    expect([start, handle, end]).toEqual([
      [-0.8, 0.9, 0],
      [-0.5, 0.6, 0],
      [0.8, -0.8, 0],
    ]);

    await user.press('Escape');
    await user.click('Revolve');
    await user.press('n');
    for (const point of [
      [-0.03, 0.3],
      [-0.7, 0],
      [-0.03, -0.4],
      [-0.03, 0.3],
    ])
      await user.clickAt(point);
    const xs = (await last()).profile.points.map(([x]) => x);
    expect(xs).toEqual([0, expect.closeTo(0.7, 1), 0]);
  });

  test('a section opens shapes, voxels and smooth worlds, and lengths are measured in it', async () => {
    const [cells, clay] = [new VoxelWorld(), new SmoothWorld()];
    for (const world of [cells, clay]) {
      fill(world, box(8), { color: RED });
      fill(world, box(4), { color: BLUE });
    }
    const beside = (world, x) => voxels(world, { scale: 0.1, position: [x, -0.5, 0] });
    const nut = box(0.8, { color: RED }).paint(box(0.4, { color: GREEN }));
    const objects = [nut.translate([0, 0.5, 0]), beside(cells, -0.5), beside(clay, 0.5)];
    const user = await open({ 'a.isolith': (await encode(new Scene({ camera: FRONT, objects }), 'a.isolith')).bytes });
    async function expectHues(...hues) {
      for (const [index, point] of [
        [0, 0.5],
        [-0.5, -0.5],
        [0.5, -0.5],
      ].entries())
        await user.hueAt(point).toBe(hues[index]);
    }
    await user.press('k');
    await expectHues('green', 'blue', 'blue');
    await user.press('Shift+K');
    await user.page.keyboard.down('Control');
    await user.clickAt([-0.01, 0.31]);
    await user.clickAt([-0.59, -0.49]);
    await user.page.keyboard.up('Control');
    const length = user.page.getByRole('status', { name: 'Length' });
    expect(await length.innerText()).toMatch(/^1\s+x 0.6\s+y 0.8\s+z 0$/);
    await user.pull([-0.6, -0.5], [0, 0.8]);
    await eventually(async () => Number.parseFloat(await length.innerText())).toBeCloseTo(0.5, 1);
    await user.press('Delete');
    await user.sees('Click a point on a surface.');

    const slider = user.field('Slide the section');
    const [x, y] = await user.middleOf(slider);
    await user.drag([x, y], [x + 200, y]);
    await expectHues('red', 'red', 'red');
    await slider.press('Home');
    await expectHues('none', 'none', 'none');
    await user.click('Keep the other side');
    await expectHues('red', 'red', 'red');
    expect(await user.button('Undo').isDisabled()).toBe(true);
  });

  test('code is edited with its errors in place, and sliders compile nothing', async () => {
    const context = await newProfile({ viewport: { width: 1120, height: 520 } });
    await context.addInitScript(() => {
      globalThis.modules = 0;
      function count(made) {
        globalThis.modules++;
        return made;
      }
      const { Module, compile } = WebAssembly;
      WebAssembly.Module = new Proxy(Module, { construct: (_, given) => count(new Module(...given)) });
      WebAssembly.compile = (...given) => count(compile(...given));
    });
    const user = await open(
      { 'a.json': sceneText([{ type: 'custom', formula: 'x^2 + y^2 + z^2 - 0.1', color: RED }]) },
      context,
    );
    const code = user.page.getByRole('textbox', { name: 'Code' });
    const modules = () => user.page.evaluate(() => globalThis.modules);
    await user.row('Custom').click();
    await user.press('Shift+J');
    await code.fill('x^2 + y^2 + z^2\n  - 0.1 * size');
    await user.sees('Line 2, column 11: “size” has no value.');
    expect(await user.page.locator('.cm-lintRange-error').innerText()).toBe('size');
    await user.hueAt([0, 0]).toBe('red');
    const before = await modules();
    await user.click('Add a slider for size');
    await user.set({ size: 0.9 });
    await user.hueAt([0, 0.36]).not.toBe('red');
    await user.field('Slide size').press('Home');
    await user.hueAt([0, 0.1]).not.toBe('red');
    const compiled = await modules();
    const [x, y] = await user.middleOf(user.field('Slide size'));
    await user.drag([x, y], [x + 300, y]);
    await user.hueAt([0, 0.4]).toBe('red');
    expect([compiled > before, await modules(), await user.number('size')]).toEqual([true, compiled, 2]);
    await user.press('Control+z');
    await eventually(() => user.number('size')).toBe(0);

    await code.fill('y');
    await user.button('Cut it off at ±1').waitFor();
    await user.field('Language').selectOption('code');
    const text = (color) => `fn sdf(p: vec3f) -> f32 { return length(p) - 0.5; }
fn color(p: vec3f, tint: f32) -> vec3f { return ${color}; }`;
    await code.fill(text('vec3f(0, 0, tinge)'));
    await user.sees('Line 2, column 61: tinge is not declared.');
    await code.fill(text('vec3f(0, 0, tint)'));
    const [saved] = (await user.saved()).objects;
    await user.hueAt([0, 0]).toBe('blue');
    expect(saved).toEqual({ type: 'custom', color: RED, code: text('vec3f(0, 0, tint)'), parameters: { tint: 1 } });
  });

  test("a file's code and a warp's formulas are edited, and a draft keeps a mistake and a formula with no mask", async () => {
    const masked = [
      { type: 'custom', formula: 'z' },
      { type: 'sphere', op: 'intersect' },
    ];
    const modifiers = [{ type: 'warp', formula: ['x', 'y', 'z'] }];
    const objects = [...masked, { type: 'custom', name: 'Ball', src: 'ball.wgsl', modifiers }];
    const ball = (radius) => `fn sdf(p: vec3f) -> f32 { return length(p) - ${radius}; }`;
    const user = await open({ 'a.json': sceneText(objects), 'ball.wgsl': ball('0.2') });
    const code = user.page.getByRole('textbox', { name: 'Code' });
    await user.row('Sphere').click();
    await user.press('Delete');
    await eventually(user.names).toEqual(['Custom', 'Ball']);
    await user.autosaved();
    await user.page.reload();
    await user.sees('A formula had no end');
    await user.stopTracing();
    await user.row('Ball').click();
    await user.click('Edit the code');
    await user.sees('A copy of ball.wgsl');
    await code.fill(ball('0.3'));
    await user.page.getByRole('button', { name: 'Edit the code' }).last().click();
    await user.sees('Ball: warp');
    await eventually(() => code.innerText()).toBe('x\ny\nz');
    await code.fill('x\ny + (1\nz');
    await user.sees('Line 2, column 5: this "(" is not closed.');
    await eventually(user.status).toBe('Autosaved · Code not applied');
    await user.page.reload();
    await user.stopTracing();
    await user.row('Ball').click();
    await user.page.getByRole('button', { name: 'Edit the code' }).last().click();
    await user.sees('Line 2, column 5: this "(" is not closed.');
    await code.fill('x\ny + 1\nz');
    expect((await user.saved()).objects).toEqual([
      { ...masked[0], bounds: { min: [-1, -1, -1], max: [1, 1, 1] } },
      { type: 'custom', name: 'Ball', code: ball('0.3'), modifiers: [{ type: 'warp', formula: ['x', 'y + 1', 'z'] }] },
    ]);
  });

  test('an export holds all of the view, and says first what it will lose', async () => {
    const balls = [-1.3, 1.3].map((x) => ({ type: 'sphere', radius: 0.15, position: [x, 0, 0], color: RED }));
    const user = await open({ 'a.json': sceneText(balls) });
    /** The runs of red along the middle row. */
    function redRuns({ width, height, channels, data }) {
      const isRed = (x, at = channels * (width * (height >> 1) + x)) => data[at] > 2 * data[at + 2] + 10;
      return (
        Array.from({ length: width }, (_, x) => (isRed(x) ? 'r' : ' '))
          .join('')
          .match(/r+/g)?.length ?? 0
      );
    }
    await user.press('Control+e');
    await user.field('Quality').selectOption('preview');
    await user.set({ Width: 48, Height: 96 });
    await user.page.locator('.outcome[aria-busy=false]').waitFor();
    const preview = await user.page
      .getByAltText('Preview')
      .evaluate(async ({ src }) => [...(await (await fetch(src)).bytes())]);
    const [small, picture] = [Uint8Array.from(preview), await user.exported('.png')].map((bytes) => decode(bytes));
    expect([small.height / small.width, redRuns(small), picture.width, redRuns(picture)]).toEqual([2, 2, 48, 2]);

    await user.press('Control+e');
    await user.tab('Pixel art');
    await user.field('Seen from').selectOption('front');
    await user.set({ 'Pixels a unit': 20 });
    const sprite = decode(await user.downloadOf(() => user.click('Export .png')));
    expect([sprite.width, redRuns(sprite)]).toEqual([60, 2]);
    expect(new Set(sprite.data.filter((_, at) => at % 4 === 3))).toEqual(new Set([0, 255]));

    await user.press('Control+e');
    await user.field('Directions').selectOption('4');
    const listed = user.page.waitForEvent('download', (file) => file.suggestedFilename() === 'a.atlas.json');
    const sheet = decode(await user.exported('.png'));
    const { frames, animations, meta } = JSON.parse(readFileSync(await (await listed).path(), 'utf8'));
    expect(meta).toMatchObject({ image: 'a.png', size: { w: sheet.width, h: sheet.height } });
    expect(animations).toEqual({ 'a-s': ['0000'], 'a-w': ['0001'], 'a-n': ['0002'], 'a-e': ['0003'] });
    expect(frames['0003'].pivot).toEqual({ x: expect.closeTo(0.5), y: expect.closeTo(0.5) });

    const downloads = [];
    user.page.on('download', (download) => downloads.push(download));
    await user.press('Control+e');
    await user.tab('Mesh');
    await user.field('Tolerance').fill('0.02');
    await user.click('Export .stl');
    await user.page.getByRole('dialog', { name: 'Export it?' }).getByText('Materials').waitFor();
    expect(downloads).toEqual([]);
    const coarse = await user.downloadOf(() => user.click('Export anyway'));
    await user.press('Control+e');
    await user.set({ Tolerance: 0.002 });
    await user.page.getByRole('list', { name: 'Left out' }).getByText('Materials').waitFor();
    expect((await user.exported('.stl')).length).toBeGreaterThan(2 * coarse.length);

    await user.press('Control+e');
    await user.tab('Guide');
    await user.set({ Title: 'Two balls' });
    expect(String(await user.exported('.html'))).toContain('<title>Two balls');
  });
});
