import { expect, test } from 'vitest';
import { box } from '../../src/index.ts';
import { exported } from './support.ts';

const glass = box(4, { material: { transmission: 1 } });
const lostBy = async (other, name) =>
  (await exported([glass, other], name, { resolution: 12 })).dropped.filter((what) => what.includes('inside clear'));

test.each(['glb', 'obj', 'vox', 'schem'])('a .%s file tells that it lacks a stone in glass', async (extension) => {
  expect(await lostBy(box(1), `amber.${extension}`)).toHaveLength(1);
});

test('nothing is lost of a table that glass rests on, or in a file with no clear materials', async () => {
  expect(await lostBy(box([6, 1, 6], { position: [0, -2.5, 0] }), 'table.obj')).toEqual([]);
  expect(await lostBy(box(1), 'amber.stl')).toEqual([]);
});
