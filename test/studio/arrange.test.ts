import { describe, expect, test } from 'vitest';
import { hasBrowser } from '../support/browser.ts';
import { eventually, sceneText, serve, useBrowser, visit } from './support.ts';

const newProfile = useBrowser();

async function openScene(objects, more = {}) {
  const user = await visit(await newProfile({ viewport: { width: 920, height: 640 } }), await serve());
  await user.drop('scene.json', sceneText(objects, more));
  await user.stopTracing();
  const selected = () => user.page.getByRole('treeitem', { selected: true }).allTextContents();
  async function pick(first, ...others) {
    await user.row(first).click();
    for (const name of others) await user.row(name).click({ modifiers: ['Control'] });
  }
  return { ...user, pick, selected, menu: (name) => user.page.getByRole('menuitem', { name, exact: true }) };
}

const ball = (name, position, more) => ({ type: 'sphere', name, radius: 0.3, position, ...more });
/** Playback follows the clock, so they are far enough apart for a busy machine to drag before the ball moves. */
const keys = (...values) => values.map((value, index) => ({ time: 10 * index, value }));

describe.skipIf(!hasBrowser)('the outliner', () => {
  test('rearranges without changing the picture, or asks first', async () => {
    const user = await openScene([
      { type: 'box', name: 'slab', size: [2, 0.8, 0.2], color: '#e01010' },
      ball('left', [-0.5, 0, 0], { op: 'subtract' }),
      ball('right', [0.5, 0, 0], { op: 'subtract' }),
      ball('knob', [-0.5, 0.6, 0]),
      ball('blob', [0.5, 0.6, 0], { blend: 0.1 }),
      { type: 'group', name: 'wide', scale: [2, 1, 1], color: '#10e010', children: [ball('pea', [0, -1, 0])] },
      { type: 'box', name: 'bar', size: [1, 0.1, 0.1], position: [0, 1.3, 0], rotation: [0, 0, 20] },
    ]);
    const { width, height } = await user.page.locator('.stage').boundingBox();
    // The picture is 3.15 units high.
    const hueAt = (x, y) => user.hue(0.5 + (x * height) / 3.15 / width, 0.5 - y / 3.15);
    const hues = () => Promise.all([hueAt(-0.5, 0), hueAt(0, 0), hueAt(0.5, 0), hueAt(0, -1)]);
    await user.pick('left', 'right');
    await user.press('Control+g');
    await user.pick('pea');
    await user.press('Alt+ArrowLeft');
    await eventually(user.names).toEqual(['slab', 'Group', 'left', 'right', 'knob', 'blob', 'wide', 'pea', 'bar']);
    await eventually(hues).toEqual(['none', 'red', 'none', 'green']);

    await user.drag(await user.middleOf(user.row('bar')), await user.middleOf(user.row('wide')));
    await user.page.getByText('"bar" is turned against an uneven scale').waitFor();
    await user.click('Cancel');
    expect((await user.saved()).objects.at(-1).name).toBe('bar');
    await user.drag(await user.middleOf(user.row('bar')), await user.middleOf(user.row('wide')));
    await user.click('Move anyway');
    await eventually(async () => (await user.names()).slice(-3)).toEqual(['wide', 'bar', 'pea']);

    await user.pick('knob', 'blob');
    await user.press('Control+g');
    await user.page.getByRole('button', { name: /^Include "slab"/ }).click();
    await eventually(user.selected).toEqual(['Group']);
    await eventually(hues).toEqual(['none', 'red', 'none', 'green']);
    await user.press('Control+z');
    await eventually(user.selected).toEqual(['knob', 'blob']);

    await user.pick('blob');
    await user.press('v');
    await user.page.getByText('"blob" loses its join').waitFor();
    await user.click('Cancel');
    await user.pick('knob', 'blob');
    await user.press('s');
    await user.click('Bake the selection');
    await user.page.getByRole('dialog', { name: 'This may change the model' }).waitFor();
    await user.click('Cancel');
    await user.pick('slab', 'Group');
    await user.set({ 'Sculpt detail': 24 });
    await user.click('Bake the selection');
    await eventually(user.selected).toEqual(['Clay']);
    await eventually(hues).toEqual(['none', 'red', 'none', 'green']);
    for (const key of ['Control+z', 'w']) await user.press(key);

    await user.pick('wide', 'pea');
    await user.press('Alt+ArrowUp');
    await eventually(async () => (await user.names()).slice(-4)).toEqual(['wide', 'bar', 'pea', 'blob']);
    await user.press('F2');
    await user.page.keyboard.type('green pea');
    await user.press('Enter');
    await user.press('F2');
    await user.page.keyboard.type('mistake');
    await user.press('Escape');
    await eventually(user.selected).toEqual(['wide', 'green pea']);

    await user.row('knob').click({ button: 'right' });
    await user.menu('Delete').waitFor();
    await user.menu('Delete').click();
    await eventually(user.names).not.toContain('knob');
    await user.press('Control+z');
    await eventually(user.selected).toEqual(['knob']);
    await user.page.mouse.click(...(await user.spot()), { button: 'right' });
    await user.menu('Hide or show').click();
    await eventually(() => hueAt(0, 0)).toBe('none');
    await user.pick('blob');
    await user.press('Shift+F10');
    await user.menu('Rename').waitFor();
    await user.press('Enter');
    await user.field('New name').waitFor();
  });
});

describe.skipIf(!hasBrowser)('keyframes', () => {
  test('are deleted, reset and dragged without surprises, and a material is made its own', async () => {
    const animate = { position: keys([0, 0, 0], [0, 0.2, 0], [0, 0.4, 0], [0, 0.3, 0]), radius: keys(0.6) };
    const gold = { color: '#ffc861', metalness: 1, animate: { roughness: keys(0, 1) } };
    const user = await openScene([ball('ball', [9, 9, 9], { animate, material: 'gold' })], { materials: { gold } });
    const key = (index) => user.button(`ball · position at ${10 * index} s`);
    const node = async () => (await user.saved()).objects[0];
    const times = async () => (await node()).animate.position.map(({ time }) => time);
    await user.click('Timeline');
    await key(0).click();
    await user.field('Playhead').click();
    for (const _ of [1, 2]) await user.press('Delete');
    await key(1).click();
    await eventually(() => key(1).getAttribute('aria-pressed')).toBe('true');
    await user.press('Delete');
    await key(2).click();
    await eventually(() => key(2).getAttribute('aria-pressed')).toBe('true');
    await user.click('Reset position');
    await user.click('Go to the start');
    await user.click('Keyframe radius');
    await user.field('Material').selectOption('own');
    expect(await node()).toMatchObject({
      radius: 0.6,
      material: { color: '#ffc861', metalness: 1 },
      animate: { position: keys(0, 0, [0, 0, 0], [0, 0.3, 0]).slice(2), 'material.roughness': keys(0, 1) },
    });

    await key(2).click();
    await user.set({ 'Time in seconds': 0.5 });
    await user.press('Space');
    await user.button('Pause').waitFor();
    const [x, y] = await user.middleOf(user.page.locator('[data-handle="x"]'));
    await user.drag([x, y], [x + 60, y], 8);
    await user.click('Add box');
    await user.press('Space');
    await user.button('Play').waitFor();
    const added = (await times()).filter((time) => time !== 20 && time !== 30);
    expect([added.length, await user.names()]).toEqual([1, ['ball', 'Box']]);
    expect(String(added[0])).toMatch(/^\d(\.\d\d?)?$/);

    await user.click('Play');
    await user.set({ 'Time in seconds': 12 });
    await user.page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    await user.click('Pause');
    expect(Number(await user.field('Time in seconds').inputValue())).toBeGreaterThanOrEqual(12);

    await user.pick('ball');
    for (const key of ['Space', 't', 'Space']) await user.press(key);
    await user.click('Pause');
    await user.press('v');
    await user.page.getByText('"ball" loses its animation').waitFor();
  });
});
