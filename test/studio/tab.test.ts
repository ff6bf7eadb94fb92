import { describe, expect, test } from 'vitest';
import { hasBrowser } from '../support/browser.ts';
import { eventually, sceneText, serve, useBrowser, visit } from './support.ts';

const newProfile = useBrowser();

/** Runs in the page. It lists toolbars that overlap, and controls that are cut or out of the window. */
function layoutFaults() {
  const boxes = (selector) =>
    [...document.querySelectorAll(selector)]
      .filter((element) => element.checkVisibility())
      .map((element) => ({
        element,
        name: element.ariaLabel ?? element.textContent,
        ...element.getBoundingClientRect().toJSON(),
      }));
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const bars = boxes('.floating, .axis-widget, .toast');
  const [palette] = boxes('.palette');
  const isHalfShown = (box) => box.top < palette.bottom - 1 && box.bottom > palette.bottom + 1;
  return [
    ...bars.flatMap((a, index) =>
      bars.slice(index + 1).flatMap((b) => (overlap(a, b) ? `${a.name} on ${b.name}` : [])),
    ),
    ...[
      ...boxes('input.number, [role=tab]').filter(({ element }) => element.scrollWidth > element.clientWidth),
      ...boxes('.top-bar > *, .timeline > header > *').filter(({ right }) => right > innerWidth),
      ...boxes('.palette button').filter(isHalfShown),
      ...boxes('.stage').filter(({ height }) => height < 0.3 * innerHeight),
    ].map(({ name }) => `${name} is cut`),
  ];
}

describe.skipIf(!hasBrowser)('the tab', () => {
  test('scenes have names, Back leads to the start page, and a reload keeps the view', async () => {
    const user = await visit(await newProfile(), await serve());
    const [pane, name] = [user.page.getByRole('textbox', { name: 'Scene JSON' }), user.field('Scene name')];
    const inStep = () => user.page.getByText('In step with the scene').waitFor();
    await user.click('New scene');
    await user.stopTracing();
    await user.click('JSON');
    await inStep();
    await pane.fill('{ "objects": [{ "type": "sphere" }] } // mine');
    await user.row('Sphere').waitFor();
    await user.press('Control+z');
    await eventually(user.names).toEqual([]);
    await user.press('Control+Shift+z');
    await eventually(() => pane.innerText()).toContain('// mine');

    await user.choose('File', 'New scene');
    await eventually(() => name.inputValue()).toBe('untitled 2.json');
    await inStep();
    await pane.press('Control+z');
    expect(await pane.innerText()).not.toMatch(/sphere|mine/);
    await user.click('JSON');
    await user.click('Add cone');
    await user.set({ 'Scene name': 'a/b' });
    await user.page.getByText(/^A name has/).waitFor();
    await user.set({ 'Scene name': 'hat' });
    await eventually(() => user.page.title()).toBe('hat.json – Isolith Studio');
    await user.page.goBack();
    const tiles = user.page.getByRole('region', { name: 'Your work' }).locator('strong');
    await eventually(() => tiles.allTextContents()).toEqual(['hat.json', 'untitled.json']);
    await user.page.goForward();

    await user.row('Cone').click();
    for (const [field, typed, told] of [
      ['Scale', '0', 'Scale cannot be 0.'],
      ['Radius', '-1', 'Radius must be more than 0, not -1.'],
    ]) {
      await user.set({ [field]: typed });
      await user.page.getByText(told).waitFor();
    }
    await user.set({ Height: '0,125' });
    await user.autosaved();
    await user.press('Escape');
    await user.press('ArrowLeft');
    const axes = () => user.page.locator('.axis-widget canvas').evaluate((canvas) => canvas.toDataURL());
    await user.press('5');
    await eventually(() => user.button('Orthographic').getAttribute('aria-pressed')).toBe('true');
    const turned = await axes();
    await user.page.reload();
    await user.stopTracing();
    await eventually(axes).toBe(turned);
    await user.tab('Camera');
    await user.click('Set from view');
    const { objects, ...stage } = await user.saved();
    expect(objects).toEqual([{ type: 'cone', height: 0.125, position: expect.anything() }]);
    expect(stage).toMatchObject({ camera: { projection: 'orthographic' }, film: { ground: true } });
  });

  test('a phone is worked by touch, and nothing overlaps or is cut there or in a small window', async () => {
    const profile = await newProfile({ viewport: { width: 390, height: 760 }, hasTouch: true });
    const user = await visit(profile, await serve());
    await user.drop('a.json', sceneText([{ type: 'box', position: [0.5, -0.25, 0.125] }]));
    await user.stopTracing();
    const faults = () => user.page.evaluate(layoutFaults);
    await user.row('Box').tap();
    await user.drop('a.jpg', '');
    await user.page.getByText('a.jpg is an image').waitFor();
    expect(await faults()).toEqual([]);
    await user.button('Dismiss').tap();
    await user.button('Properties').tap();
    await user.row('Box').waitFor({ state: 'detached' });
    const scale = user.field('Scale');
    await scale.scrollIntoViewIfNeeded();
    const [x, y] = await user.middleOf(scale);
    await user.swipe([[x, y]], [[x + 20, y]], [[x + 40, y]]);
    await eventually(() => user.number('Scale')).toBeCloseTo(1.2, 1);
    await user.button('Timeline').tap();
    expect(await faults()).toEqual([]);
    await user.button('Timeline').tap();

    await user.button('Add voxels').tap();
    const [u, v] = await user.spot(0.6, 0.55);
    await user.swipe([[u, v]], [[u + 15, v]], [[u + 30, v]]);
    await user.button('Shapes and outliner').tap();
    await eventually(user.names).toEqual(['Box', 'Voxels']);

    await user.page.setViewportSize({ width: 900, height: 600 });
    for (const panel of ['Properties', 'JSON', 'Timeline']) await user.button(panel).tap();
    await user.page.getByText('In step with the scene').waitFor();
    expect(await faults()).toEqual([]);
    await user.page.setViewportSize({ width: 1200, height: 760 });
    expect(await faults()).toEqual([]);
  });
});
