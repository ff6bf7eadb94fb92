// Resource packs on a disk: batches, the write guard, scene files and the installed game.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addReadFlags } from '../../src/cli/flag-values.ts';
import { OpenedFile } from '../../src/cli/studio/opened-file.ts';
import { load as loadInPage } from '../../src/formats/load.ts';
import { convertFiles } from '../../src/jobs/batch/convert-files.ts';
import { openParcel, parcelOf } from '../../src/jobs/render/parcel.ts';
import { renderFiles } from '../../src/jobs/render/render-files.ts';
import * as disk from '../../src/node/files.ts';
import { load } from '../../src/node/load.ts';
import { save } from '../../src/node/save.ts';
import {
  BLUE,
  cubeBlock,
  GREEN,
  packFiles,
  packZip,
  picture,
  RED,
  schematicOf,
  texelsOf,
} from '../formats/support/packs.ts';
import { workplace } from './workplace.ts';

// So that a test can spy on its exports.
vi.mock('../../src/node/files.ts', async (original) => ({ ...(await original()) }));

const ore = (texel) => cubeBlock('mod:ore', picture(1, texel));
const SCHEMATIC = schematicOf(['mod:ore']);
const TEXTURE = 'assets/mod/textures/block/ore.png';
const texelOf = ({ worlds: [world] }) => texelsOf(world.material(world.get(0, 0, 0)).quads[0]);
const sceneWith = (packs) => ({ version: 1, objects: [{ type: 'voxels', src: '../a.schem', packs }] });
const quiet = { device: 'cpu', onWarning() {} };

function put(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/** Installs versions of the game, by their names, where the launcher of this system would. */
function installGames(at, platform, versions) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', { value: real });
    vi.unstubAllEnvs();
  });
  for (const name of ['HOME', 'USERPROFILE', 'APPDATA']) vi.stubEnv(name, at('home'));
  const folder = platform === 'darwin' ? 'Library/Application Support/minecraft' : '.minecraft';
  for (const [name, [texel, manifest]] of Object.entries(versions)) {
    put(at(`home/${folder}/versions/${name}/${name}.jar`), packZip(ore(texel)));
    put(at(`home/${folder}/versions/${name}/${name}.json`), JSON.stringify(manifest));
  }
}

test('--pack is repeated, and keeps its order', () => {
  const command = addReadFlags(new Command()).parse(['--pack', 'b.jar', '--pack', 'a,1.zip'], { from: 'user' });
  expect(command.opts()).toEqual({ packs: ['b.jar', 'a,1.zip'] });
});

test.each(['linux', 'darwin', 'win32'])('"minecraft" is the newest installed game on %s', async (platform) => {
  const at = workplace({ 'a.schem': SCHEMATIC });
  installGames(at, platform, {
    '1.9': [RED, { releaseTime: '2016-02-29T13:49:54+00:00' }],
    '1.21': [GREEN, { releaseTime: '2024-06-13T08:24:03+00:00' }],
    fabric: [BLUE, { releaseTime: '2026-01-01T00:00:00+00:00', inheritsFrom: '1.9' }],
  });
  expect(texelOf(await load(at('a.schem'), { packs: ['minecraft'] }))).toEqual(GREEN);
});

test('with no game installed, the error says where it looked', async () => {
  const at = workplace({ 'a.schem': SCHEMATIC });
  installGames(at, 'linux', {});
  await expect(load(at('a.schem'), { packs: ['minecraft'] })).rejects.toThrow(
    /not installed in .*\.minecraft.versions/,
  );
});

test("a node's packs count from its scene's folder, are relinked by a save, and reach Studio's page", async () => {
  const at = workplace({
    'a.schem': SCHEMATIC,
    'in/scene.json': sceneWith(['minecraft', './minecraft']),
    ...packFiles({ 'mod/textures/block/ore.png': picture(1, BLUE) }, 'in/minecraft/'),
  });
  installGames(at, 'linux', { '1.21': [GREEN, {}] });
  const scene = await load(at('in/scene.json'));
  expect(texelOf(scene)).toEqual(BLUE);
  await save(scene, at('out/copy.json'));
  expect(JSON.parse(readFileSync(at('out/copy.json'), 'utf8')).objects[0].packs).toEqual([
    'minecraft',
    '../in/minecraft',
  ]);

  const form = await (await OpenedFile.open(at('out/copy.json'))).read();
  const files = Object.fromEntries(
    JSON.parse(form.get('about')).paths.map((path, index) => [path, form.getAll('asset')[index]]),
  );
  expect(texelOf(await loadInPage(form.get('main'), { name: 'copy.json', files }))).toEqual(BLUE);
});

test("the farm's parcel holds the textures, and needs no pack", async () => {
  const at = workplace({ 'a.schem': SCHEMATIC, 'p.zip': packZip(ore(RED)) });
  const { hash, parts } = await parcelOf(await load(at('a.schem'), { packs: [at('p.zip')] }));
  expect(texelOf(await openParcel(hash, async (part) => parts.get(part), {}))).toEqual(RED);
});

test('a link out of a folder pack is not followed', async () => {
  const { [`p/${TEXTURE}`]: _, ...rest } = packFiles(ore(RED), 'p/');
  const at = workplace({ 'a.schem': SCHEMATIC, ...rest, 'private/block/ore.png': picture(1, BLUE) });
  symlinkSync(at('private'), at('p/assets/mod/textures'));
  symlinkSync(at('p'), at('linked pack'));
  const warnings = [];
  const { worlds } = await load(at('a.schem'), {
    packs: [at('linked pack')],
    onWarning: (text) => warnings.push(text),
  });
  expect(worlds[0].material(1).quads.map(({ texture }) => texture)).toEqual(Array(6).fill(undefined));
  expect(warnings.join()).toMatch(/ore.png of .* \(it links to outside the pack\)/);
});

test('a batch reads a pack once, does not take it for an input, and notices changes to it', async () => {
  const at = workplace({
    'in/a.schem': SCHEMATIC,
    'in/b.schem': SCHEMATIC,
    'in/p.zip': packZip(ore(RED)),
    'top/assets/mod/x': '',
  });
  const [reads, { diskFiles }] = [[], disk];
  const spy = vi.spyOn(disk, 'diskFiles').mockImplementation((onRead) => {
    const files = diskFiles(onRead);
    return { ...files, read: (path) => reads.push(path) && files.read(path) };
  });
  onTestFinished(() => spy.mockRestore());
  const run = async () =>
    (await convertFiles(at('in'), at('out/{name}.vox'), { ...quiet, packs: [at('in/p.zip'), at('top')] }))
      .map(({ status }) => status)
      .join();
  expect(await run()).toBe('written,written');
  expect(reads.filter((path) => path.endsWith('p.zip'))).toHaveLength(1);
  expect(await run()).toBe('skipped,skipped');
  for (const [path, contents] of [
    ['in/p.zip', packZip(ore(GREEN))],
    [`top/${TEXTURE}`, picture(1, BLUE)],
    [`top/${TEXTURE}`, picture(1, RED)],
  ]) {
    put(at(path), contents);
    expect([await run(), await run()]).toEqual(['written,written', 'skipped,skipped']);
  }
});

test("no output replaces a pack's picture, even one that only another input reads", async () => {
  const at = workplace({
    'in/ore.schem': schematicOf(['stone']),
    'in/z.schem': SCHEMATIC,
    ...packFiles(ore(RED), 'p/'),
  });
  const options = { ...quiet, width: 8, height: 8, quality: 'preview', read: { packs: [at('p')] } };
  const [first] = await renderFiles(at('in'), at(`p/${dirname(TEXTURE)}/{name}.png`), options);
  expect(first.error.message).toMatch(/would overwrite an input/);
  expect([...readFileSync(at(`p/${TEXTURE}`))]).toEqual([...picture(1, RED)]);
});
