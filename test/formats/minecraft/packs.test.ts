import { gunzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { encode, load } from '../../../src/formats/load.ts';
import { describeScene } from '../../../src/query/describe.ts';
import { int } from '../support/minecraft.ts';
import {
  BLUE,
  cubeBlock,
  cubeOf,
  GREEN,
  packFiles,
  packZip,
  picture,
  RED,
  readWithPacks,
  schematicOf,
  texelsOf,
  WHITE,
} from '../support/packs.ts';
import { blocksOf, readFrom } from '../support/read.ts';

const ORE = cubeBlock('mod:ore', picture(1, RED));
const STONE = cubeBlock('minecraft:stone', picture(1, BLUE));
const quadsOf = (material) => material.quads ?? material.variants[0].quads;

test("a mod's block gets its model, texture and colour, with no warning", async () => {
  const { at, warnings } = await readWithPacks(['mod:ore'], ORE);
  expect(at(0)).toMatchObject({ name: 'mod:ore', color: '#c80000' });
  expect(at(0).quads.map(texelsOf)).toEqual(Array(6).fill(RED));
  expect(warnings).toEqual([]);
});

test('later packs win, file by file', async () => {
  const { at } = await readWithPacks(
    ['mod:ore', 'stone'],
    { ...ORE, ...STONE },
    { 'mod/textures/block/ore.png': picture(1, GREEN) },
  );
  expect([at(0), at(1)].map(({ quads }) => texelsOf(quads[0]))).toEqual([GREEN, BLUE]);
});

test.each([
  ['a folder', packFiles(ORE, 'my pack/'), 'my pack'],
  ['a zip of the folder', { 'a.zip': packZip(ORE, 'Pack v2/') }, 'a.zip'],
  ['a jar that is given as the installed game', { minecraft: packZip(ORE) }, 'minecraft'],
])('a pack may be %s', async (_, files, path) => {
  const { world } = await readFrom({ 'in/a.schem': schematicOf(['mod:ore']), ...files }, 'in/a.schem', {
    packs: [path],
  });
  expect(texelsOf(world.material(1).quads[0])).toEqual(RED);
});

test('a model inherits elements and textures, and weighted variants stay to be chosen by place', async () => {
  const { at } = await readWithPacks(['mod:pillar'], {
    ...ORE,
    ...STONE,
    'mod/blockstates/pillar.json': { variants: { '': [{ model: 'mod:pillar', weight: 3 }, { model: 'block/stone' }] } },
    'mod/models/pillar.json': { parent: 'mod:middle', textures: { end: { sprite: 'mod:block/ore' } } },
    'mod/models/middle.json': { parent: 'block/cube_column', textures: { end: 'block/stone', side: 'block/stone' } },
  });
  expect(at(0).variants.map(({ weight }) => weight)).toEqual([0.75, 0.25]);
  expect(quadsOf(at(0)).map(texelsOf)).toEqual([RED, RED, BLUE, BLUE, BLUE, BLUE]);
});

test.each([
  [{}, RED],
  [{ frames: [2, 0] }, BLUE],
  [{ frames: [{ index: 1, time: 4 }] }, GREEN],
  [{ height: 2 }, [...RED, ...GREEN]],
])('an animation %j shows its first frame', async (animation, texels) => {
  const { at } = await readWithPacks(['mod:ore'], {
    ...cubeBlock('mod:ore', picture(1, RED, GREEN, BLUE, WHITE)),
    'mod/textures/block/ore.png.mcmeta': { animation },
  });
  expect(texelsOf(at(0).quads[0])).toEqual(texels);
});

test("a pack's overlays go by the version of the game", async () => {
  const entries = [
    { directory: 'old', formats: { min_inclusive: 18, max_inclusive: 33 } },
    { directory: 'new', min_format: [69, 0], max_format: 99 },
  ];
  const withTexel = (texel, folder) => packFiles({ 'mod/textures/block/ore.png': picture(1, texel) }, folder);
  const pack = zipSync({
    ...packFiles(ORE),
    ...withTexel(GREEN, 'old/'),
    ...withTexel(BLUE, 'new/'),
    'pack.mcmeta': Buffer.from(JSON.stringify({ overlays: { entries } })),
  });
  const texelFor = async (pack_version) => {
    const files = {
      'a.schem': schematicOf(['mod:ore']),
      'p.zip': pack,
      ...packFiles(STONE, 'game/'),
      'game/version.json': JSON.stringify({ pack_version }),
    };
    return texelsOf((await readFrom(files, 'a.schem', { packs: ['game', 'p.zip'] })).world.material(1).quads[0]);
  };
  const versions = [{ resource: 32 }, { resource: 46 }, { resource_major: 75 }, undefined];
  expect(await Promise.all(versions.map(texelFor))).toEqual([GREEN, RED, BLUE, BLUE]);
});

test('a texture keeps its resolution', async () => {
  const { at } = await readWithPacks(['mod:ore'], cubeBlock('mod:ore', picture(128, ...Array(128 * 128).fill(RED))));
  expect(at(0).quads[0].texture.src).toMatchObject({ width: 128, height: 128 });
  expect(at(0).quads[0].uv.join(' ')).toBe('0,0 0,1 1,1 1,0');
});

test('a block is found under its name in the version of the pack', async () => {
  const pack = {
    ...cubeBlock('minecraft:dirt_path', picture(1, RED)),
    ...cubeBlock('minecraft:chain', picture(1, BLUE)),
  };
  const { at, warnings } = await readWithPacks(['grass_path', 'iron_chain'], pack);
  expect([at(0), at(1)].map(({ quads }) => texelsOf(quads[0]))).toEqual([RED, BLUE]);
  expect(warnings).toEqual([]);
});

test("only a lamp's bright texels glow, or the elements that say so", async () => {
  const [flame, stick] = [
    [255, 220, 90, 255],
    [110, 80, 50, 255],
  ];
  const { at } = await readWithPacks(['torch', 'mod:ore'], {
    ...cubeBlock('minecraft:torch', picture(2, flame, stick)),
    ...ORE,
    'mod/models/block/ore.json': {
      elements: [cubeOf({ texture: 'mod:block/ore' }), { ...cubeOf({ texture: 'mod:block/ore' }), light_emission: 15 }],
    },
  });
  expect(at(0).emission).toBeGreaterThan(0);
  expect([...at(0).quads[0].texture.emissionMap.data]).toEqual([...flame, 0, 0, 0, 255]);
  expect(at(1).quads.map(({ emission }) => emission > 0)).toEqual([...Array(6).fill(false), ...Array(6).fill(true)]);
});

describe('an unshaded box whose faces look inwards', () => {
  const face = { texture: 'mod:block/ore' };
  const inverted = (low, high) => ({ ...cubeOf(face), from: [high, high, high], to: [low, low, low], shade: false });
  const quadsWith = async (hull, texels = picture(1, RED)) => {
    const elements = [{ ...cubeOf(face), from: [7, 7, 7], to: [9, 9, 9] }, hull];
    const pack = { ...cubeBlock('mod:ore', texels), 'mod/models/block/ore.json': { elements } };
    return (await readWithPacks(['mod:ore'], pack)).at(0).quads;
  };

  test('glows with what it holds if it is small, and reflects little', async () => {
    const quads = await quadsWith(inverted(6.5, 9.5));
    expect(quads.map(({ emission }) => emission)).toEqual(Array(12).fill(1));
    expect(quads.map(({ texture }) => 'tint' in texture)).toEqual([...Array(6).fill(false), ...Array(6).fill(true)]);
  });

  test('is left out if it is large', async () => {
    expect(await quadsWith(inverted(0, 16))).toHaveLength(6);
  });

  test('stays as it is if light passes through it', async () => {
    const quads = await quadsWith(inverted(0, 16), picture(2, RED, [0, 0, 0, 0]));
    expect(quads.map(({ emission }) => emission)).toEqual(Array(12).fill(undefined));
  });
});

test('partly clear textures are see-through, and the others are cut out', async () => {
  const { at } = await readWithPacks(['mod:jelly', 'glass'], {
    ...cubeBlock('mod:jelly', picture(1, [0, 200, 0, 100])),
    ...cubeBlock('minecraft:glass', picture(2, WHITE, [0, 0, 0, 0])),
  });
  expect([at(0), at(1)].map((block) => block.quads[0].transmission ?? block.transmission ?? 0)).toEqual([1, 0]);
  expect([at(0).cullGroup, at(1).cullGroup]).toEqual(['mod:jelly', 'minecraft:glass']);
});

test("a user's colour replaces a block's model, and other keys apply to it", async () => {
  const files = {
    'a.schem': schematicOf(['stone', 'mod:ore']),
    'p.zip': packZip({ ...ORE, ...STONE }),
    'b.json': '{ "stone": "#123456", "mod:ore": { "emission": 3 } }',
  };
  const { world } = await readFrom(files, 'a.schem', { packs: ['p.zip'], blocks: 'b.json' });
  expect([world.material(1).color, world.material(1).quads]).toEqual(['#123456', undefined]);
  expect([world.material(2).emission, world.material(2).quads.length]).toEqual([3, 6]);
});

test('JSON with a byte-order mark, CRLF, comments and stray commas reads as clean JSON does', async () => {
  const text = '\ufeff{\r\n// By someone\r\n"variants": { "": { "model": "mod:block/ore", }, },\r\n"credit": 1 }';
  const [messy, clean] = [
    await readWithPacks(['mod:ore'], { ...ORE, 'mod/blockstates/ore.json': text }),
    await readWithPacks(['mod:ore'], ORE),
  ];
  expect([JSON.stringify(messy.at(0)), messy.warnings]).toEqual([JSON.stringify(clean.at(0)), []]);
});

describe('a damaged pack names what is wrong, and the rest is drawn', () => {
  const [STATES, MODEL, TEXTURE] = Object.keys(ORE);
  const usingModel = (model) => ({ [STATES]: { variants: { '': { model } } } });
  test.each([
    [{ [STATES]: '{\n"variants": {' }, /blockstates\/ore.json of pack0.zip \(it is not JSON, from line 2\)/],
    [{ [STATES]: { variants: { 'a=b': { model: 7 } } } }, /"variants.a=b.0.model" is missing or wrong/],
    [{ [STATES]: '['.repeat(1e5) }, /nests past the limit/],
    [{ [STATES]: ' '.repeat(8_000_001) }, /past the limit of 8,000,000 bytes/],
    [{ [STATES]: { variants: {} } }, /no variant for these states.*: mod:ore/],
    [{ [STATES]: { multipart: Array(600).fill({ apply: [{ model: 'a' }, { model: 'b' }] }) } }, /variants of mod:ore/],
    [{ [STATES]: { multipart: Array(600).fill({ apply: { model: 'mod:block/ore' } }) } }, /some faces of mod:ore/],
    [usingModel('mod:gone'), /models are in no pack.*: mod:gone/],
    [{ [MODEL]: { parent: 'mod:block/ore' } }, /mod:block\/ore \(its parents lead round in a circle/],
    [{ [MODEL]: { loader: 'mod:obj' } }, /needs its mod's code/],
    [{ [MODEL]: { elements: [cubeOf({ texture: 'mod:gone' })] } }, /textures are in no pack.*: mod:gone/],
    [
      { [TEXTURE]: ORE[TEXTURE].subarray(0, 40) },
      /textures\/block\/ore.png of pack0.zip \(it is damaged or cut short\)/,
    ],
    ...['mod:../../../secret', '..:secret', '/etc/secret', 'mod:a\\..\\b', 'c:/secret', 'mod:a//b'].map((id) => [
      usingModel(id),
      /does not name a file inside a pack/,
    ]),
  ])('%#', async (damage, message) => {
    const { at, warnings } = await readWithPacks(['mod:ore', 'stone'], { ...ORE, ...STONE, ...damage });
    expect(warnings.join('\n')).toMatch(message);
    expect([at(0).name, texelsOf(at(1).quads[0])]).toEqual(['mod:ore', BLUE]);
  });

  test("a lower pack's file stands in", async () => {
    const { at, warnings } = await readWithPacks(['mod:ore'], ORE, { [TEXTURE]: 'not a picture' });
    expect([texelsOf(at(0).quads[0]), warnings.length]).toEqual([RED, 1]);
  });
});

test.each([
  [{}, 'p.zip', /Cannot read p.zip/],
  [{ 'p.zip': 'text' }, 'p.zip', /p.zip: a resource pack is a jar, a zip or a folder/],
  [{ 'p.zip': packZip(ORE).subarray(0, 200) }, 'p.zip', /p.zip: The zip archive is truncated/],
  [{ 'p.zip': zipSync({ 'manifest.json': new Uint8Array(1) }) }, 'p.zip', /no "assets" folder/],
  [{ 'p/readme.txt': 'text' }, 'p', /no "assets" folder/],
  [{}, 'minecraft', /found only from a disk/],
])('what is no pack is refused (%#)', async (files, path, message) => {
  await expect(readFrom({ 'a.schem': schematicOf(['stone']), ...files }, 'a.schem', { packs: [path] })).rejects.toThrow(
    message,
  );
});

test('a file that was read with a pack keeps its counts, and is saved as it was', async () => {
  const states = ['stone', 'mod:ore', 'water[level=0]', 'water[level=3]', 'water[level=0]', 'air'];
  const bytes = schematicOf(states, [3, 2, 1], { DataVersion: int(3955) });
  const files = { 'a.schem': bytes, 'p.zip': packZip({ ...ORE, ...STONE }) };
  const [plain, packed] = await Promise.all(
    [[], ['p.zip']].map((packs) => load('a.schem', { files, packs, onWarning() {} })),
  );
  expect(describeScene(packed)).toEqual(describeScene(plain));
  expect(describeScene(packed)).toMatchObject({ voxels: 5, materials: 4 });
  expect(blocksOf(packed.worlds[0])).toEqual(blocksOf(plain.worlds[0]));
  const warnings = [];
  const saved = await encode(packed, 'b.schem', { onWarning: (message) => warnings.push(message) });
  expect([gunzipSync(saved.bytes), warnings]).toEqual([gunzipSync(bytes), []]);
});

test('a pack of textures alone is drawn on the built-in shapes', async () => {
  const { at, warnings } = await readWithPacks(['oak_stairs'], {
    'minecraft/textures/block/oak_planks.png': picture(1, WHITE),
  });
  expect(new Set(at(0).quads.map(({ texture }) => `${texture.src.data}`))).toEqual(new Set([`${WHITE}`]));
  expect(warnings).toEqual([expect.stringMatching(/built-in shapes: minecraft:oak_stairs/)]);
});
