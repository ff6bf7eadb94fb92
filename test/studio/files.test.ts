import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { box, encode, fill, load, VoxelWorld } from '../../src/index.ts';
import { chunkTags, regionFile, spongeFile } from '../formats/support/minecraft.ts';
import { hasBrowser } from '../support/browser.ts';
import { scratchFolder } from '../support/scratch.ts';
import { eventually, serve, useBrowser, visit } from './support.ts';

const newProfile = useBrowser();

async function block(name) {
  const world = new VoxelWorld();
  fill(world, box([8, 8, 8]), { color: '#e01010' });
  return (await encode(world, name)).bytes;
}

/** Radiance's format, unpacked: each pixel is three mantissas and an exponent. */
const BLUE_SKY = Buffer.concat([
  Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n'),
  Buffer.alloc(32, Buffer.from([4, 4, 200, 128])),
]);

/** Drags a file or folder in from the desktop, which a script in the page cannot imitate. */
async function dropFromDisk({ page }, path) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 400, y: 200, data });
  }
}

describe.skipIf(!hasBrowser)('files', () => {
  test.each(['block.vox', 'block.schem'])('%s is saved back with no question', async (name) => {
    const path = join(scratchFolder({ [name]: await block(name) }), name);
    const user = await visit(await newProfile(), await serve(path));
    await user.stopTracing();
    await eventually(user.hue).toBe('red');
    expect(user.page.url()).not.toContain('key');
    await user.press('x');
    await user.page.mouse.click(...(await user.spot()));
    await user.press('Control+s');
    await user.page.getByText(`Saved ${name}`).waitFor();
    const { count } = (await load(readFileSync(path), { name })).worlds[0];
    await user.page.getByText(`: ${count} voxels`).waitFor();
    expect(count).toBeLessThan(512);
  });

  test('a dropped folder opens, takes an HDR sky, and is exported as a zip that holds it all', async () => {
    const folder = scratchFolder({
      'yard/scenes/yard.json': '{ "objects": [{ "type": "voxels", "src": "../parts/block.vox" } /* scanned */] }',
      'yard/parts/block.vox': await block('block.vox'),
      'sky.hdr': BLUE_SKY,
    });
    const user = await visit(await newProfile(), await serve());
    await user.button('New scene').waitFor();
    await dropFromDisk(user, join(folder, 'yard'));
    await eventually(user.hue).toBe('red');
    await dropFromDisk(user, join(folder, 'sky.hdr'));
    await eventually(() => user.hue(0.3, 0.02)).toBe('blue');
    await user.press('Control+e');
    await user.tab('Scene');
    await user.field('Format').selectOption('.json');
    const zip = await user.downloadOf(() => user.click('Export .json'));
    const files = unzipSync(zip);
    expect(Buffer.from(files['yard.json']).toString()).toContain('/* scanned */');
    const scene = await load(zip);
    expect([scene.worlds[0].count, scene.document.environment.type]).toEqual([512, 'image']);
    await user.click('Add torus');
    await user.drop('yard.zip', zip);
    await eventually(user.names).toEqual(['Voxels']);
    await user.click('JSON');
    await user.page.getByText('/* scanned */').waitFor();

    // Each header lists its one chunk in all 1,024 slots.
    const region = regionFile([{ tags: chunkTags() }]);
    region.fill(Buffer.from(region.subarray(0, 4)), 0, 4096);
    const regions = Array.from({ length: 100 }, (_, x) => [`land/world/region/r.${x}.0.mca`, region]);
    const land = join(scratchFolder(Object.fromEntries(regions)), 'land');
    const refusal = user.page.getByText(/^The world is too large, .* It has 102,400 chunks.* Drop only some/);
    await dropFromDisk(user, join(land, 'world'));
    await user.page.getByRole('alert').filter({ has: refusal }).getByRole('button').click();
    writeFileSync(join(land, 'land.json'), '{ "objects": [{ "type": "voxels", "src": "world" }] }');
    await dropFromDisk(user, land);
    await refusal.waitFor();
    expect(await user.field('Scene name').inputValue()).toBe('yard.json');
  });

  test('all that is dropped opens, and voxels are exported with their own cells', async () => {
    const [vox, schem] = [await block('a.vox'), spongeFile(2, [2, 1, 1], { stone: 0 }, [0, 0])];
    const user = await visit(await newProfile(), await serve());
    await user.dropAll({ 'b.schem': schem, 'cut.vox': vox.slice(0, 30), 'a.vox': vox });
    await user.stopTracing();
    await eventually(user.names).toEqual(['b.schem', 'a.vox']);
    await user.page.getByText(/^Not opened: cut\.vox/).waitFor();
    await user.press('Control+e');
    await user.tab('Voxels');
    await user.page.getByRole('list', { name: 'Left out' }).getByText('Material names').waitFor();
    expect((await load(await user.exported('.vox'))).worlds[0].count).toBe(514);
    await user.press('Control+e');
    await user.tab('Guide');
    await user.field('Format').selectOption('.csv');
    await user.field('Blocks').selectOption('wool');
    expect(`${Buffer.from(await user.exported('.csv'))}`).toContain('Red Wool,512,');

    const yard = '{ "objects": [{ "type": "voxels", "name": "yard", "src": "b.schem", "blocks": "looks.json" }] }';
    await user.dropAll({ 'looks.json': '{ "stone": "#1010e0" }', 'b.schem': schem, 'a.vox': vox, 'yard.json': yard });
    await eventually(user.names).toEqual(['yard', 'a.vox']);
    const { worlds } = await load(await user.downloadOf(() => user.press('Control+s')));
    expect(worlds[0].material(1).color).toBe('#1010e0');
  });
});
