import { describe, expect, test } from 'vitest';
import { box, copy, encode, fill, load, paste, Scene, VoxelWorld } from '../../src/index.ts';
import { byte, comp, int, list, string } from '../formats/support/minecraft.ts';
import { BLUE, cubeBlock, GREEN, packFiles, packZip, picture, schematicOf } from '../formats/support/packs.ts';
import { spongeOf } from '../formats/support/sponge.ts';
import { hasBrowser } from '../support/browser.ts';
import { eventually, sceneText, serve, useBrowser, visit } from './support.ts';

const newProfile = useBrowser();

const savedScene = async (user) => load(await user.downloadOf(() => user.press('Control+s')));
const alerts = (user) => async () => (await user.page.getByRole('alert').allTextContents()).join(' ');

/** With a flat view from the front, in which `at(x, y)` is the page's place of a point of the scene. */
async function openFlat(name, contents, { height, middle = [0, 0] }) {
  const user = await visit(await newProfile(), await serve());
  await user.drop(name, contents);
  await user.stopTracing();
  await user.page.locator('.stage').focus();
  const stage = await user.page.locator('.stage').boundingBox();
  const share = (x, y) => [
    0.5 + ((x - middle[0]) / height) * (stage.height / stage.width),
    0.5 - (y - middle[1]) / height,
  ];
  const at = (x, y) => [stage.x + share(x, y)[0] * stage.width, stage.y + share(x, y)[1] * stage.height];
  return {
    ...user,
    at,
    hueAt: (x, y) => user.hue(...share(x, y)),
    clickAt: (x, y) => user.page.mouse.click(...at(x, y)),
  };
}

const flatCamera = (height, [x, y] = [0, 0]) => ({
  projection: 'orthographic',
  height,
  position: [x, y, 40],
  target: [x, y, 0],
});

const dropAt = (user, [clientX, clientY], name, bytes) => user.dropAll({ [name]: bytes }, { clientX, clientY });

describe.skipIf(!hasBrowser)('sculpting and building', () => {
  test('a shape is baked and sculpted with mouse and pen, and undo, a reload, Save and a link hold it', async () => {
    const slab = { type: 'box', size: [4, 2.5, 1], color: '#e01010' };
    const user = await openFlat('slab.json', sceneText([slab], { camera: flatCamera(7) }), { height: 7 });
    const { at, page } = user;
    const session = await page.context().newCDPSession(page);
    async function penTap([x, y], force) {
      for (const type of ['mousePressed', 'mouseReleased']) {
        await session.send('Input.dispatchMouseEvent', {
          type,
          x,
          y,
          force,
          button: 'left',
          pointerType: 'pen',
          clickCount: 1,
        });
      }
    }
    const reliefIn = (scene) => (x, y) => Number((scene.raycast([x, y, 9], [0, 0, -1]).position[2] - 0.5).toFixed(2));
    await user.row('Box').click();
    await user.press('s');
    await user.set({ 'Sculpt detail': 40, 'Sculpt radius': 4, 'Sculpt blend': 0 });
    await user.click('Bake the selection');
    await eventually(user.names).toEqual(['Clay']);
    await user.click('X');
    await page.mouse.move(...at(-1.5, 0.7));
    await eventually(() => page.locator('.sculpt-brush').count()).toBe(2);
    expect(await page.locator('.mirror').count()).toBe(1);

    // Half of a radius of 0.4, along the whole stroke: it does not climb on itself.
    await user.drag(at(-1.5, 0.7), at(-0.7, 0.7), 6);
    await user.click('X');
    await penTap(at(-1.3, -0.6), 1);
    await penTap(at(-0.4, -0.6), 0.3);
    await page.keyboard.down('Control');
    await user.clickAt(0.5, -0.6);
    await page.keyboard.up('Control');
    let relief = reliefIn(await savedScene(user));
    for (const x of [-1.4, -1.1, -0.8, 0.8, 1.4]) expect(relief(x, 0.7)).toBeCloseTo(0.2, 1);
    const taps = [-1.3, -0.4, 0.5, 1.3].map((x) => relief(x, -0.6));
    expect(taps).toEqual([0.2, 0.1, -0.2, 0].map((height) => expect.closeTo(height, 1.5)));

    await page.keyboard.down('Shift');
    await user.clickAt(-1.3, -0.6);
    await page.keyboard.up('Shift');
    await user.click('Flatten');
    await user.set({ 'Sculpt strength': 1 });
    await user.drag(at(0.7, 0.1), at(0.7, 0.7));
    await user.press('Shift+S');
    await user.set({ Color: '#1010e0' });
    await user.clickAt(1.3, -0.6);
    const hues = () => Promise.all([user.hueAt(1.3, -0.6), user.hueAt(0, 0)]);
    await eventually(hues).toEqual(['blue', 'red']);
    await user.press('Control+z');
    await eventually(hues).toEqual(['red', 'red']);
    await user.press('Control+Shift+z');
    await user.autosaved();
    await page.reload();
    await user.stopTracing();
    await eventually(hues).toEqual(['blue', 'red']);
    await user.click('Share as a link…');
    await eventually(() => user.field('Link').inputValue()).toContain('#scene=');
    const link = await user.field('Link').inputValue();
    relief = reliefIn(await load(Buffer.from(link.split('#scene=')[1], 'base64')));
    expect(relief(-1.3, -0.6)).toBeLessThan(taps[0]);
    expect([relief(0.7, 0.7), relief(-0.8, 0.7)]).toEqual([0, 0.2].map((height) => expect.closeTo(height, 1)));

    await user.press('Escape');
    await user.press('s');
    await user.click('New clay');
    await eventually(user.names).toEqual(['Clay', 'Clay']);
  });

  test('a build is cut into layers, counted, moved with its chest, and dressed in a pack', async () => {
    // A stone floor of 8 × 8, with a chest and a stone at its front.
    const states = [...Array(64).fill('stone'), ...Array(64).fill('air')].with(64 + 57, 'chest').with(64 + 58, 'stone');
    const items = list([comp({ Slot: byte(0), id: string('minecraft:diamond'), Count: byte(7) })]);
    const chest = comp({ Id: string('minecraft:chest'), Pos: { type: 'intArray', value: [1, 1, 7] }, Items: items });
    const house = schematicOf(states, [8, 2, 8], { BlockEntities: list([chest]), DataVersion: int(3465) });
    const objects = [{ type: 'voxels', world: (await load(house)).worlds[0] }];
    const { bytes } = await encode({ camera: flatCamera(10, [4, 1]), objects }, 'house.isolith');
    const user = await openFlat('house.isolith', bytes, { height: 10, middle: [4, 1] });
    const { at, page } = user;
    const written = async () => {
      const file = spongeOf((await encode(await savedScene(user), 'a.schem', { onWarning() {} })).bytes);
      return [
        file.blockEntities.map(({ Pos, Items }) => [...Pos, Items[0].Count]),
        file.cells.filter((cell) => cell.includes('stone')).length,
      ];
    };

    await user.drop('broken.jar', 'not a zip');
    await eventually(alerts(user)).toContain('broken.jar');
    await user.drop('green.zip', packZip(cubeBlock('minecraft:stone', picture(1, GREEN))));
    await eventually(() => user.hueAt(2.5, 1.5)).toBe('green');

    await user.press('a');
    await user.drag(at(1.5, 1.5), at(2.5, 1.5));
    await eventually(() => user.number('Box size x')).toBe(2);
    // Through the floor and back, which leaves it whole.
    for (const key of ['ArrowDown', 'ArrowUp']) await user.press(key);
    await user.drag(at(1.25, 1.25), at(4.25, 1.25));
    await eventually(() => user.hueAt(5.5, 1.5)).toBe('green');
    await user.press('Control+c');
    await user.press('Control+z');
    await eventually(() => user.number('Box corner x')).toBe(1);
    await user.press('Control+Shift+z');
    await page.mouse.move(...at(1.5, 0.5));
    await user.press('Control+v');
    await user.press('ArrowUp');
    await user.press('PageDown');
    expect(await written()).toEqual([
      [
        [4, 1, 7, 7],
        [0, 1, 9, 7],
      ],
      66,
    ]);
    await user.press('Control+x');
    await user.press('Escape');
    await user.drag(at(7.5, 0.5), at(7.6, 0.5));
    await user.drag(await user.middleOf(page.locator('[data-handle="min 0"]')), at(6, 0.5));
    await user.press('Delete');
    expect(await written()).toEqual([[[4, 1, 7, 7]], 63]);

    await user.click('Material list');
    const tally = () => page.getByRole('list', { name: 'Blocks to gather' }).getByRole('listitem').allTextContents();
    await eventually(tally).toEqual(['Stone  63', 'Chest  1']);
    await page.getByLabel('Slide the layer').press('ArrowLeft');
    await eventually(tally).toEqual(['Stone  62']);
    await eventually(() => Promise.all([user.hueAt(5.5, 1.5), user.hueAt(5.5, 0.5)])).toEqual([
      expect.not.stringMatching('green'),
      'green',
    ]);
    expect(String(await user.downloadOf(() => user.click('Download as CSV')))).toContain('minecraft:stone,Stone,62');
    await page.getByLabel('Slide the layer').press('Control+a');
    await eventually(() => user.number('Box size y')).toBe(1);
    // A box that reaches into hidden layers is not emptied unseen.
    await user.set({ 'Box size y': 2 });
    await page.getByLabel('Slide the layer').press('Delete');
    await user.button('Show all layers').waitFor({ state: 'detached' });
    for (const key of ['Control+z', 'Escape']) await user.press(key);
    await page.getByLabel('Slide the layer').press('ArrowLeft');
    await user.click('Show all layers');
    await eventually(() => user.hueAt(5.5, 1.5)).toBe('green');

    await page.reload();
    await user.drop('other.schem', schematicOf(['stone']));
    await user.opened('other.schem');
    await user.stopTracing();
    await eventually(user.hue).toBe('green');
    await user.tab('Voxels');
    await user.click('Resource packs');
    expect(await page.getByRole('list', { name: 'Remembered packs' }).getByRole('listitem').count()).toBe(1);
    await user.click('Forget green.zip');
    await eventually(user.hue).toBe('none');
    const folder = packFiles(cubeBlock('minecraft:stone', picture(1, BLUE)), 'blue/');
    await user.dropAll({ ...folder, 'blue/pack.mcmeta': '{}', 'third.schem': schematicOf(['stone']) });
    await user.button('Forget blue').waitFor();
    await eventually(user.hue).toBe('blue');
  });

  test('images become textures, hidden voxels refuse work, mirrors hold still, and a flyer lands where it is', async () => {
    const world = new VoxelWorld();
    fill(world, box([8, 4, 8]).translate([-6, 2, 0]), '#e01010');
    fill(world, box([8, 2, 40]).translate([-6, 5, 24]), { name: 'water', color: '#1010e0', transmission: 1 });
    paste(world, copy(world, { min: [-10, 0, -4], max: [-2, 1, 4] }), [-10, 1, 36]);
    const objects = [
      { type: 'voxels', world },
      { type: 'box', size: [3, 3, 3], position: [2, 2, 0], color: '#e01010', material: 'fading' },
      { type: 'sphere', radius: 1.5, position: [-2, 9, 0], material: 'shared' },
    ];
    const roughness = [0, 1].map((time) => ({ time, value: 1 - time }));
    const materials = { shared: { color: '#e01010' }, fading: { animate: { roughness } } };
    const scene = new Scene({ camera: flatCamera(20, [-3, 4]), materials, objects });
    const user = await openFlat('mixed.isolith', (await encode(scene, 'mixed.isolith')).bytes, {
      height: 20,
      middle: [-3, 4],
    });
    const { at, page } = user;
    const hues = () => Promise.all([user.hueAt(-6, 2.5), user.hueAt(2, 2), user.hueAt(-2, 9)]);
    await dropAt(user, at(2, 2), 'blue.png', picture(1, BLUE));
    await eventually(hues).toEqual(['red', 'blue', 'red']);
    await dropAt(user, at(-6, 2.5), 'green.png', picture(1, GREEN));
    await user.tab('Materials');
    await dropAt(user, await user.middleOf(user.button('shared')), 'green.png', picture(1, GREEN));
    await eventually(hues).toEqual(['green', 'blue', 'green']);
    await user.tab('Voxels');
    await page.locator('[data-index="1"]').scrollIntoViewIfNeeded();
    await dropAt(user, await user.middleOf(page.locator('[data-index="1"]')), 'blue.png', picture(1, BLUE));
    await eventually(hues).toEqual(['blue', 'blue', 'green']);

    await dropAt(user, await user.middleOf(user.row('Box')), 'green.png', picture(1, GREEN));
    await eventually(hues).toEqual(['blue', 'green', 'green']);
    await dropAt(user, at(4, 9), 'missed.png', picture(1, GREEN));
    await page.getByRole('dialog', { name: 'Open missed.png as a heightmap?' }).getByText('Cancel').click();

    await user.row('Voxels').click();
    await user.press('b');
    await user.click('X');
    await eventually(() => user.number('Mirror centre x')).toBe(-6);
    await user.click('X');
    await user.clickAt(2, 2);
    await user.click('X');
    expect(await user.number('Mirror centre x')).toBe(-6);
    const { count } = (await savedScene(user)).worlds[0];
    expect(count).toBeGreaterThan(world.count);
    await user.press('h');
    await user.clickAt(-2, 9);
    await eventually(alerts(user)).toContain('Voxels is hidden');
    await user.row('Box').click({ modifiers: ['Control'] });
    await user.press('v');
    await user.click('Stamp anyway');
    const after = await savedScene(user);
    expect([after.objects.length, after.worlds[0].count]).toEqual([3, count]);
    expect(after.objects[1].node.animate).toEqual({ 'material.roughness': roughness });

    const shifted = new VoxelWorld();
    paste(shifted, world, [-9, 0, -4]);
    // From above the water, with ground below it at a height of 2.
    const high = {
      camera: { position: [-3, 14, 40], target: [0, 0, 0] },
      objects: [{ ...objects[0], world: shifted }],
    };
    await user.drop('high.isolith', (await encode(high, 'high.isolith')).bytes);
    await user.opened('high.isolith');
    await user.press('b');
    await eventually(() => user.number('Mirror centre x')).toBe(-5);
    await user.row('Voxels').click();
    await user.press('s');
    await user.set({ 'Sculpt detail': 32 });
    await user.click('Bake the selection');
    await eventually(user.names).toEqual(['Clay']);
    await user.press('Control+z');
    await user.tab('Camera');
    await page.locator('.stage').focus();
    for (const key of '23') await user.press(key);
    await user.click('Set from view');
    const eye = await Promise.all([...'xyz'].map((axis) => user.number(`Position ${axis}`)));
    expect(eye).toEqual([-3, 3.6, 40].map((part) => expect.closeTo(part, 1)));
  });
});
