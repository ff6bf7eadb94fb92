import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { encode, load } from '../../src/index.ts';
import { hasBrowser } from '../support/browser.ts';
import { eventually, FRONT, sceneText, serve, useBrowser, visit } from './support.ts';

const newProfile = useBrowser();

async function openScene(objects, more = {}) {
  const user = await visit(await newProfile(), await serve());
  await user.drop('scene.json', sceneText(objects, more));
  await user.stopTracing();
  return user;
}

/** The volume of a binary STL file, and V - E + F once equal vertices are welded. */
function measureStl(bytes) {
  const [count, vertices] = [bytes.readUInt32LE(80), new Set()];
  let volume = 0;
  for (let at = 96; at < 84 + 50 * count; at += 50) {
    const [a, b, c] = [0, 12, 24].map((corner) => [0, 4, 8].map((axis) => bytes.readFloatLE(at + corner + axis)));
    for (const corner of [a, b, c]) vertices.add(String(corner));
    volume +=
      [0, 1, 2].reduce(
        (sum, i) => sum + a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]),
        0,
      ) / 6;
  }
  return { volume, euler: vertices.size - count / 2 };
}

describe.skipIf(!hasBrowser)('modelling', () => {
  test('a mug is modelled without WebGPU, and exported as a closed STL with one handle', async () => {
    const user = await visit(await newProfile(), await serve());
    await user.click('New scene');
    await user.stopTracing();
    await user.page.getByText('No WebGPU: CPU at a lower resolution').waitFor();
    expect(await user.page.evaluate(() => crossOriginIsolated)).toBe(true);
    await user.click('Add cylinder');
    await user.set({ Radius: 0.5, Height: 1, Color: 'e01010' });
    await eventually(user.hue).toBe('red');
    await user.click('Add torus');
    await user.set({ Radius: 0.3, Tube: 0.06, 'Rotation x': 90, 'Position x': 0.5, 'Position y': 0.5 });
    await user.click('Add cylinder');
    await user.set({ Radius: 0.4, Height: 1, 'Position x': 0, 'Position y': 0.6 });
    await user.click('Subtract');

    await user.press('Control+e');
    await user.tab('Mesh');
    await user.field('Resolution').fill('64');
    const { volume, euler } = measureStl(await user.exported('.stl'));
    const [cup, handle] = [Math.PI * (0.5 ** 2 - 0.4 ** 2 * 0.9), Math.PI * 0.06 ** 2 * Math.PI * 0.3];
    expect(euler).toBe(0);
    expect(volume / (cup + handle)).toBeCloseTo(1, 1);

    await user.press('Control+e');
    await user.tab('Section');
    await user.field('Plane').fill('y=0.95');
    expect(String(await user.exported('.svg')).match(/Z/g)).toHaveLength(2);
  });

  test('a click selects, and the gizmos move, turn and stretch, one step of undo each', async () => {
    const user = await openScene([{ type: 'box', name: 'crate', color: '#e01010' }]);
    const handle = (name) => user.page.locator(`[data-handle="${name}"]`);
    await user.page.mouse.click(...(await user.spot()));
    await eventually(() => user.row('crate').getAttribute('aria-selected')).toBe('true');

    await user.press('n');
    const [x, y] = await user.middleOf(handle('x'));
    await user.drag([x, y], [x + 100, y + 30]);
    const moved = (await user.saved()).objects[0].position;
    // The picture is 448 pixels and 2 · 5 · tan(17.5°) units high, so 100 pixels are 0.704.
    expect(moved).toEqual([0.7, 0, 0]);
    await eventually(() => user.hue(0.45)).toBe('none');
    await user.press('Control+z');
    await eventually(() => user.hue(0.45)).toBe('red');

    await user.press('e');
    const [cx, cy] = await user.spot();
    await handle('z').waitFor();
    await user.drag([cx + 59, cy - 59], [cx - 20, cy - 80]);
    await user.press('r');
    const [tipX, tipY] = await user.middleOf(handle('x').locator('.tip'));
    await user.drag([tipX, tipY], [2 * tipX - cx, 2 * tipY - cy]);
    expect((await user.saved()).objects[0]).toMatchObject({ rotation: [0, 0, 60], scale: [2, 1, 1] });

    await user.page.mouse.move(cx, cy);
    await user.page.mouse.down();
    await user.page.mouse.move(cx + 50, cy);
    await user.press('Escape');
    await user.page.mouse.up();
    await user.press('Control+z');
    expect((await user.saved()).objects[0]).toEqual({
      type: 'box',
      name: 'crate',
      color: '#e01010',
      rotation: [0, 0, 60],
    });
  });

  test('objects are duplicated, mirrored, grouped, reordered and nested, and stay where they are', async () => {
    const shelf = { type: 'group', name: 'shelf', position: [0, 1, 0], rotation: [0, 90, 0], scale: 2, children: [] };
    const user = await openScene([
      shelf,
      { type: 'sphere', name: 'ball', position: [1, 0, 0] },
      { type: 'box', name: 'crate' },
    ]);
    await user.drag(await user.middleOf(user.row('ball')), await user.middleOf(user.row('shelf')));
    expect((await user.saved()).objects[0].children).toEqual([
      { type: 'sphere', name: 'ball', position: [0, -0.5, 0.5], rotation: [0, -90, 0], scale: 0.5 },
    ]);
    await user.press('Alt+ArrowLeft');
    await user.press('Alt+ArrowDown');
    await eventually(user.names).toEqual(['shelf', 'crate', 'ball']);
    await user.press('m');
    await user.press('Shift+ArrowUp');
    await user.press('Control+g');
    await user.press('Control+d');
    const { objects } = await user.saved();
    expect(objects.map(({ type }) => type)).toEqual(['group', 'box', 'group', 'group']);
    expect(objects[3].children.map(({ position }) => position)).toEqual([
      [1, 0, 0],
      [-1, 0, 0],
    ]);
    await user.press('Control+Shift+g');
    await user.press('Delete');
    await eventually(user.names).toEqual(['shelf', 'crate', 'Group', 'ball', 'ball']);
  });

  test('a number scrubs, and modifiers, materials, lights and the sky reach the scene', async () => {
    const user = await openScene([{ type: 'sphere' }]);
    const { choose } = user;
    await user.row('Sphere').click();
    const [before, [x, y]] = [await user.number('Radius'), await user.middleOf(user.field('Radius'))];
    await user.drag([x, y], [x + 40, y]);
    await eventually(() => user.number('Radius')).toBeCloseTo(before + 0.2);
    await user.press('Control+z');
    await eventually(() => user.number('Radius')).toBe(before);
    await choose('Add a modifier', 'Shell');
    await user.tab('Materials');
    await choose('New material', 'Clay');
    await user.click('Apply to the selection');
    await user.set({ 'Material name': 'moss', Color: '#10c010' });
    await eventually(user.hue).toBe('green');
    await user.tab('Lights');
    await choose('Add a light', 'Point');
    await user.tab('Sky');
    await user.field('Kind of sky').selectOption('color');
    await user.set({ Color: '#0000ff' });
    await user.field('What the viewport shows').selectOption('color');
    await eventually(() => user.hue(0.5, 0.02)).toBe('blue');
    expect(await user.saved()).toMatchObject({
      lights: [{ type: 'sun' }, { type: 'point' }],
      materials: { moss: { color: '#10c010' } },
      objects: [{ material: 'moss', modifiers: [{ type: 'shell' }] }],
    });
  });

  test('keyframes are set and played, and pictures and turntables are exported', async () => {
    const user = await openScene([{ type: 'box', color: '#e01010' }]);
    await user.row('Box').click();
    await user.click('Keyframe position');
    await user.set({ 'Time in seconds': 2, 'Position y': 3 });
    await eventually(user.hue).toBe('none');
    await user.set({ 'Time in seconds': 1 });
    await eventually(() => user.number('Position y')).toBe(1.5);
    await user.button('Box · position at 2 s').press('ArrowLeft');
    expect((await user.saved()).objects[0].animate.position).toEqual([
      { time: 0, value: [0, 0, 0] },
      { time: 1.95, value: [0, 3, 0] },
    ]);
    await user.click('Go to the start');
    await user.click('Play');
    await eventually(() => user.number('Position y')).toBeGreaterThan(0);
    await user.field('Time in seconds').focus();
    await eventually(() => user.number('Time in seconds')).not.toBe(await user.number('Time in seconds'));
    await user.press('1');
    expect(await user.field('Time in seconds').inputValue()).toBe('1');
    await user.click('Pause');
    await user.click('Go to the start');

    const exported = async (tab, values, extension) => {
      await user.press('Control+e');
      await user.tab(tab);
      for (const [name, value] of Object.entries(values)) await user.field(name).fill(String(value));
      return tab === 'Voxels' ? user.exported(extension) : user.downloadOf(() => user.click(`Export ${extension}`));
    };
    const { width, height, data } = decode(await exported('Picture', { Width: 32, Height: 24 }, '.png'));
    const [red, green] = data.subarray(4 * (12 * 32 + 16));
    expect([width, height, red > 2 * green]).toEqual([32, 24, true]);
    const gif = await exported('Turntable', { Width: 24, Height: 24, Frames: 3 }, '.gif');
    expect((await import('modern-gif')).decode(new Uint8Array(gif).buffer).frames).toHaveLength(3);
    expect((await load(await exported('Voxels', { Resolution: 8 }, '.vox'))).worlds[0].count).toBe(512);

    await user.press('Control+e');
    await user.tab('Picture');
    for (const side of ['Width', 'Height']) await user.field(side).fill('4000');
    await user.click('Export .png');
    await user.click('Cancel');
    await eventually(() => user.page.getByRole('progressbar').count()).toBe(0);
    await eventually(() => user.page.workers().filter((worker) => worker.url().includes('job.worker')).length).toBe(0);
  });

  test('editing the JSON changes the picture, and an error is shown in place', async () => {
    const user = await openScene([{ type: 'sphere', color: '#e01010' }]);
    const pane = user.page.getByRole('textbox', { name: 'Scene JSON' });
    await eventually(user.hue).toBe('red');
    await user.press('j');
    const text = (key) => `{\n  // mine\n  "objects": [{ "type": "sphere", "color": "#1010e0", "${key}": 0.8 }]\n}`;
    await pane.fill(text('radios'));
    await user.page.getByText(/Line 3: .*"radius"/).waitFor();
    expect(await user.page.locator('.cm-lintRange-error').textContent()).toContain('radios');
    expect(await user.hue()).toBe('red');
    await pane.fill(text('radius'));
    await eventually(user.hue).toBe('blue');
    await user.row('Sphere').click();
    await user.set({ Radius: 0.6 });
    await eventually(() => pane.textContent()).toMatch(/\/\/ mine.*"radius": 0.6 }/);
    await pane.fill(text('blend'));
    expect(String(await user.downloadOf(() => user.press('Control+s')))).toContain('"blend": 0.8');
  });

  test('a gallery scene opens, takes text and an imported file, and all of it survives a reload', async () => {
    const user = await visit(await newProfile(), await serve());
    await user.click('Operations');
    await user.field('What the viewport shows').selectOption('albedo');
    await user.click('Add extrude');
    await user.field('Kind of outline').selectOption('text');
    await user.set({ Text: 'Hi' });
    const [chooser] = await Promise.all([user.page.waitForEvent('filechooser'), user.press('Control+i')]);
    const { bytes } = await encode({ type: 'box' }, 'cube.vox', { resolution: 4 });
    await chooser.setFiles({ name: 'cube.vox', mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) });
    await user.row('cube.vox').waitFor();
    await user.autosaved();
    await user.page.reload();
    await user.row('cube.vox').or(user.row('union')).first().waitFor();
    const scene = await load(await user.downloadOf(() => user.press('Control+s')));
    expect(scene.document.objects.slice(-2)).toMatchObject([{ profile: { text: 'Hi' } }, { name: 'cube.vox' }]);
    expect(scene.worlds[0].count).toBe(64);
  });

  test('fingers orbit, pinch and drag the gizmo', async () => {
    const user = await visit(await newProfile({ hasTouch: true }), await serve());
    await user.drop('scene.json', sceneText([{ type: 'box', name: 'crate' }]));
    await user.stopTracing();
    const [{ swipe }, [x, y]] = [user, await user.spot()];
    await eventually(user.names).toEqual(['crate']);
    await swipe([[x, y]]);
    await user.page.locator('.gizmo').waitFor();
    await swipe([[x + 60, y]], [[x + 80, y]], [[x + 110, y]]);
    await eventually(() => user.number('Position x')).toBeCloseTo(0.35, 1);
    const pair = (apart) => [-apart, apart].map((offset) => [x + offset, y + 100]);
    await swipe(pair(30), pair(45), pair(60));
    await swipe([[x - 100, y + 100]], [[x - 50, y + 100]], [[x, y + 100]]);
    await user.tab('Camera');
    await user.click('Set from view');
    const { position, target } = (await user.saved()).camera;
    expect(Math.hypot(...position.map((part, axis) => part - target[axis]))).toBeCloseTo(2.5, 1);
    expect(position[0] - target[0]).toBeLessThan(-1);
  });

  test('a walker starts before a wall and stops at it, by keys or by the wheel, and a flyer goes through', async () => {
    const wall = { type: 'box', size: [40, 4, 0.2], position: [0, 1, 0], color: '#e01010' };
    const user = await openScene([wall]);
    async function cameraAfter(move) {
      await move();
      await user.click('Set from view');
      return user.number('Position z');
    }
    async function holdForward() {
      await user.page.keyboard.down('w');
      await user.page.waitForTimeout(400);
      await user.page.keyboard.up('w');
    }
    async function scroll() {
      await user.page.mouse.move(...(await user.spot()));
      await user.page.mouse.wheel(0, -1000);
    }
    await user.tab('Camera');
    expect(await cameraAfter(() => user.press('3'))).toBeCloseTo(2.5);
    await eventually(() => cameraAfter(scroll)).toBeLessThan(0.2);
    expect(await cameraAfter(holdForward)).toBeGreaterThan(0.1);
    await user.press('2');
    // The keys steer though a tab has the focus.
    await eventually(() => cameraAfter(() => user.tab('Camera').then(holdForward))).toBeLessThan(-0.1);
    expect(await user.number('Field of view')).toBe(FRONT.fov);
  });

  test('the outliner holds only the rows in sight, and every control has a name', async () => {
    const hidden = Array.from({ length: 10_000 }, (_, index) => ({
      type: 'sphere',
      name: `n${index}`,
      hidden: index > 0,
    }));
    const user = await openScene(hidden);
    await user.page.getByRole('tree').press('End');
    await user.row('n9999').waitFor();
    expect((await user.names()).length).toBeLessThan(30);
    await user.press('t');
    for (const tab of ['Object', 'Voxels', 'Materials', 'Lights', 'Sky', 'Camera']) {
      await user.tab(tab);
      const tree = await user.page.locator('body').ariaSnapshot();
      expect(tree).toMatch(/- button "/);
      expect(tree).not.toMatch(/- (button|spinbutton|textbox|combobox|checkbox|slider)(?! ")/);
    }
    await user.press('?');
    await user.page.getByRole('dialog', { name: 'Shortcuts' }).getByText('Duplicate').waitFor();
  });
});
