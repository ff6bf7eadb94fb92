import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blame } from '../../src/formats/common/blame.ts';
import { encode, IsolithError, loadAssets, Scene, SceneError } from '../../src/index.ts';
import { faultOf } from '../../studio/state/fault.ts';
import { shown } from '../../studio/state/shown.ts';
import { messageOf } from '../../studio/state/wording.ts';
import { numberFrom, refusalOf } from '../../studio/ui/number-text.ts';
import { ROOT } from '../support/cli.ts';

test('numbers are read as people type them', () => {
  const read = {
    0.125: ['0,125', '.125', ',125', '1/8', ' 1 / 8 ', '+0.125', '1.25e-1', '０．１２５'],
    1.5: ['1,5', '1.500', '1,5000', '3/2', '1.5°'],
    [-0.5]: ['−0,5', '-½', '-0,500'],
    1234.5: ['1,234.5', '1.234,5', '1 234,5', "1'234.5", '1234,500'],
    1000000: ['1,000,000', '1\u202f000\u202f000'],
    NaN: ['1,500', '1/0', '/2', '1/2/3', '0x10', 'Infinity', '1..2', '1 1/2', '1,2,3', '-', '2cm'],
  };
  for (const [value, texts] of Object.entries(read))
    for (const text of texts) expect(numberFrom(text), text).toBe(+value);
});

test('a number that a field does not take is refused with the reason', () => {
  expect(refusalOf('-1', { above: 0 })).toBe('must be more than 0, not -1.');
  expect(refusalOf('0', { above: 0 })).toBe('must be more than 0, not 0.');
  expect(refusalOf('1,2', { min: 0, max: 1 })).toBe('must be at most 1, not 1,2.');
  expect(refusalOf('1,500', {})).toBe('could be 1.5 or 1500. Type one of those.');
  expect([refusalOf('0.00001', { above: 0 }), refusalOf('1', { max: 1 })]).toEqual([undefined, undefined]);
});

const at = (...path) => new SceneError('is odd.', path);
const LOCATION = { file: 'a.json', line: 3, column: 14, offset: 0, length: 1 };

test.each([
  [at('objects', 0, 'animate', 'blend', 1, 'value'), 'Box › blend › keyframe 2: is odd.'],
  [at('objects', 1, 'children', 0, 'modifiers', 0, 'thickness'), '“handle” › modifier 1 › thickness: is odd.'],
  [at('objects', 7, 'size', 2), 'Object 8 › size: is odd.'],
  [at('lights', 0, 'color'), 'Light 1 › color: is odd.'],
  [at('environment', 'time'), 'Sky › time: is odd.'],
  [at('objects'), 'is odd.'],
  [new SceneError('is odd.', ['objects', 0], LOCATION), 'a.json, line 3: is odd.'],
  [blame(at('objects', 0, 'radius'), 'a.isolith'), 'a.isolith: Object 1 › radius: is odd.'],
  [new IsolithError('camera.top: the file is cut short.'), 'camera.top: the file is cut short.'],
  ['Text is no error.', 'Text is no error.'],
])('%s', (error, expected) => {
  const objects = [{ type: 'box' }, { type: 'group', children: [{ type: 'torus', name: 'handle' }] }];
  shown.value = { document: { version: 1, objects } };
  expect(messageOf(error)).toBe(expected);
  expect(messageOf(structuredClone(faultOf(error))), 'from a worker').toBe(expected);
});

test("advice for programs gives way to Studio's", async () => {
  const exported = (node) => encode(new Scene({ objects: [node] }), 'a.stl').catch(messageOf);
  expect(await exported({ type: 'plane' })).toBe('a.stl: A shape is unbounded. Intersect what is endless with a box.');
  expect(await exported({ type: 'voxels', src: 'b.vox' })).toBe(
    'a.stl: b.vox has not been loaded. Drop it together with the scene.',
  );
  const lost = new Scene({ objects: [{ type: 'voxels', src: 'memory:1' }] });
  await expect(loadAssets(lost)).rejects.toThrow('What "memory:1" stood for is no longer in the scene.');
});

test('a message that can reach Studio names a flag of the command line only in its advice', () => {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true }).filter(
    (path) => path.endsWith('.ts') && !/^(cli|farm|jobs|node|viewer|three)\b|heap\.ts$|guide.page/.test(path),
  );
  const lines = files.flatMap((path) => readFileSync(join(ROOT, 'src', path), 'utf8').split('\n'));
  const withFlags = lines.filter((line) => /['`][A-Za-z$].*[ (]--[a-z]{2}.*\.['`]/.test(line));
  expect(withFlags.length).toBeGreaterThan(0);
  expect(withFlags.filter((line) => !line.includes('advice: '))).toEqual([]);
});
