import { describe, expect, test } from 'vitest';
import { parseScene, SceneError, stringifyScene } from '../../src/index.ts';

const CLEAN = `{
  "version": 1,
  "camera": { "position": [3, 2, 4], "target": [0, 0, 0], "fov": 50 },
  "lights": [
    { "type": "sun", "direction": [1, 2, 1] }
  ],
  "materials": { "clay": { "color": "#c86b4a", "roughness": 0.7 }, "world": { "metalness": 1 } },
  "definitions": { "peg": { "type": "cylinder", "radius": 0.1 } },
  "objects": [
    {
      "type": "group",
      "material": "clay",
      "children": [
        { "type": "box", "size": [2, 2, 2], "round": 0.1, "name": "café // not a comment" },
        { "type": "instance", "of": "peg", "op": "subtract", "blend": 0.1 }
      ]
    }
  ]
}
`;

function faultOf(text) {
  try {
    parseScene(text, { file: 'a.json' });
  } catch (error) {
    expect(error).toBeInstanceOf(SceneError);
    return error;
  }
  throw new Error('The scene was accepted.');
}

const objects = (...nodes) => JSON.stringify({ objects: nodes });

test('text survives parsing and writing unchanged', () => {
  expect(parseScene(CLEAN).document).toEqual(JSON.parse(CLEAN));
  expect(stringifyScene(parseScene(CLEAN))).toBe(CLEAN);
});

test.each([
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['comments', `// Mine\n${CLEAN.replace('"version"', '/* "x": { */ "version"')} // The end`],
  ['trailing commas', CLEAN.replace('0.1 }\n      ]', '0.1, },\n      ],')],
])('%s makes no difference', (_, text) => {
  expect(parseScene(text).document).toEqual(JSON.parse(CLEAN));
});

describe('a fault is reported with its place', () => {
  test.each([
    ['LF', (text) => text],
    ['a byte-order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ])('with %s', (_, save) => {
    const { message, location } = faultOf(save(CLEAN.replace('"round"', '"ronud"')));
    expect(message).toBe('a.json:14:45: objects[0].children[0].ronud: unknown key. Did you mean "round"?');
    expect(location).toMatchObject({ line: 14, column: 45, length: '"ronud": 0.1'.length });
  });

  test('inside the definition that has it', () => {
    const text = JSON.stringify({
      definitions: { a: { type: 'instance', of: 'b' }, b: { type: 'box', material: 'x' } },
    });
    expect(faultOf(text).path).toEqual(['definitions', 'b', 'material']);
  });
});

const voxels = { type: 'voxels', src: 'a.vox' };
const nested = (depth) => (depth === 0 ? { type: 'box' } : { type: 'group', children: [nested(depth - 1)] });
const keyframes = (...values) => values.map((value, time) => ({ time, value }));

test.each([
  ['', 'the file is empty'],
  ['{ "objects": [ { "type": "box" }', 'closing ] is missing'],
  ['{ "objects": [] "version": 1 }', '1:17: expected a comma'],
  ['{ objects: [] }', 'double quotes'],
  ['{ "objects": [], "objects": [] }', '1:18: "objects" is given twice'],
  ['{ "objects": [{ "type": "box", "name": "a", "name": "\\u003a" }] }', '"name" is given twice'],
  ['['.repeat(100_000) + ']'.repeat(100_000), 'nested past the limit'],
  ['{ "materials": { "__proto__": {} } }', 'cannot be a key'],
  ['{ "objects": [{ "type": "voxels", "src": "art\\castle.vox" }] }', 'In a path, write /'],
  ['{ "objects": [{ "type": "sphere", "radius": 1e999 }] }', 'radius: expected a number, not Infinity'],
  ['['.repeat(100_000), 'nested past the limit'],
  ['[]', 'expected a scene'],
  ['{ "version": 2, "novelty": 1 }', 'version 2 needs a newer Isolith'],
  ['{ "object": [] }', 'Did you mean "objects"?'],
  ['{ "camera": { "position": [0, 0, 0] } }', 'camera.position: the camera is at its target'],
  ['{ "camera": { "fov": 180 } }', 'camera.fov: expected a number below 180, not 180'],
  ['{ "camera": { "view": "isometrc" } }', 'Did you mean "isometric"?'],
  ['{ "lights": [{ "type": "Sun" }] }', 'lights[0].type: unknown type "Sun". Did you mean "sun"?'],
  ['{ "lights": [{ "type": "point" }] }', 'lights[0]: "position" is missing'],
  ['{ "lights": { "type": "sun" } }', 'lights: expected a list'],
  ['{ "materials": { "a": { "colour": "#fff" } } }', 'materials.a.colour: unknown key. Did you mean "color"?'],
  ['{ "environment": { "type": "image", "src": "a.hdr", "picture": {} } }', 'picture: unknown key'],
  [objects({ type: 'shpere' }), 'Did you mean "sphere"?'],
  [objects({ type: 'cube' }), 'Did you mean "box"?'],
  [objects({ type: 'box', op: 'Cut' }), 'Did you mean "subtract"?'],
  [{ objects: [] }, 'expected the text of a scene'],
  [objects({ radius: 1 }), '"type" is missing'],
  [objects(null), 'objects[0]: expected a node'],
  [objects({ type: 'sphere', radius: -1 }), 'radius: expected a number above 0, not -1'],
  [objects({ type: 'sphere', radius: '1' }), 'radius: expected a number, not "1"'],
  [objects({ type: 'sphere', children: [] }), 'children: unknown key'],
  [objects({ type: 'sphere', picture: {} }), 'picture: unknown key'],
  [objects({ ...voxels, world: {} }), 'world: unknown key'],
  [objects({ type: 'box', size: [1, 2] }), 'size: expected a list of 3 numbers, not a list of 2'],
  [objects({ type: 'box', scale: 0 }), 'scale: expected a scale other than 0'],
  [objects({ type: 'box', scale: [1, 0, 1] }), 'scale[1]: expected a scale other than 0'],
  [objects({ type: 'box', quaternion: [0, 0, 0, 0] }), 'quaternion: expected a rotation'],
  [objects({ type: 'box', quaternion: [0, 0, 0, 1], rotation: [0, 0, 0] }), 'not both'],
  [objects({ type: 'box', color: 'red' }), 'color: expected a colour such as'],
  [objects({ type: 'box', color: [255, 0, 0] }), 'color[0]: expected a number of at most 1'],
  [objects({ type: 'box', op: 'substract' }), 'Did you mean "subtract"?'],
  [objects({ type: 'box', material: { rough: 1 } }), 'material.rough: unknown key'],
  [objects({ type: 'box', material: 'constructor' }), 'no material is named "constructor"'],
  [objects({ type: 'box', material: '#ff0000' }), 'A colour goes under "color"'],
  [
    objects({ type: 'box', modifiers: [{ type: 'twist', angel: 1 }] }),
    'modifiers[0].angel: unknown key. Did you mean "angle"?',
  ],
  [objects({ type: 'box', modifiers: [{ type: 'grid', count: [1000, 1000, 3] }] }), 'limit of 2,000,000 shapes'],
  [objects({ type: 'instance' }), '"of" is missing'],
  [objects({ type: 'instance', of: 'tree' }), 'no definition is named "tree"'],
  [objects({ type: 'voxels' }), '"src" is missing'],
  [objects(nested(33)), 'nested past the limit of 32'],
  [
    objects(voxels, { type: 'sphere', blend: 0.1 }),
    'objects[1].blend: voxels cannot take a blend. To mould a shape into voxels, use it as a brush',
  ],
  [objects({ type: 'sphere' }, { type: 'group', blend: 1, children: [voxels] }), 'brush'],
  [objects(voxels, { type: 'sphere', op: 'paint' }), 'brush'],
  [objects({ type: 'sphere' }, { ...voxels, op: 'subtract' }), 'voxels cannot subtract'],
  [objects({ ...voxels, modifiers: [{ type: 'twist' }] }), 'voxels cannot take "twist"'],
  [
    objects({ type: 'sphere', animate: { raduis: keyframes(1) } }),
    'animate.raduis: unknown key. Did you mean "radius"?',
  ],
  [
    objects({ type: 'sphere', animate: { radius: keyframes(1, 0) } }),
    'animate.radius[1].value: expected a number above 0',
  ],
  [objects({ type: 'sphere', animate: { radius: keyframes(1, 2).reverse() } }), 'a time after the previous'],
  [objects({ type: 'sphere', animate: { radius: [{ time: 0, value: 1, easing: 'easein' }] } }), '"ease-in"?'],
  [objects({ type: 'sphere', animate: { 'position.1': keyframes(1) } }), '"position" has no parts here'],
  [objects({ type: 'box', size: [1, 1, 1], animate: { 'size.length': keyframes(4e9) } }), '"size" has items 0 to 2'],
  [objects({ type: 'terrain', animate: { seed: keyframes(1) } }), 'cannot change over time'],
])('refusal %#', (text, message) => {
  expect(faultOf(text).message).toContain(message);
});

test('definitions can neither contain themselves nor multiply past the limit', () => {
  const twice = (of) => ({ type: 'group', children: [0, 1].map(() => ({ type: 'instance', of })) });
  expect(faultOf(JSON.stringify({ definitions: { a: twice('b'), b: twice('a') } })).message).toContain('a → b → a');
  const tenfold = (of) => ({ type: 'group', children: Array(10).fill({ type: 'instance', of }) });
  const levels = Object.fromEntries([1, 2, 3, 4, 5, 6, 7].map((level) => [`d${level}`, tenfold(`d${level - 1}`)]));
  expect(faultOf(JSON.stringify({ definitions: { d0: { type: 'box' }, ...levels } })).message).toContain('2,000,000');
});

test.each([
  objects(nested(32)),
  objects({ type: 'box', scale: -1, color: '#C86B4A' }),
  objects({ type: 'group' }),
  JSON.stringify({
    materials: { 'cafe\u0301': {}, thé: {} },
    objects: ['café', 'the\u0301'].map((material) => ({ type: 'box', material })),
  }),
  objects({ type: 'sphere' }, { type: 'box', blend: 1 }, voxels, { type: 'sphere', op: 'subtract', blend: 0 }),
  objects({ ...voxels, modifiers: [{ type: 'mirror' }] }),
  '{ "$schema": "scene.schema.json" }',
])('acceptance %#', (text) => {
  expect(parseScene(text).document.version).toBe(1);
});
