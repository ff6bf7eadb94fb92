// Random edits, undos and saves, beside a plain map of cells.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  carve,
  copy,
  createTerrain,
  encode,
  fill,
  floodFill,
  load,
  paint,
  paste,
  readCells,
  replace,
  Scene,
  VoxelWorld,
  writeCells,
} from '../../src/index.ts';
import { parentFromNode, transformPoint } from '../../src/math/transform.ts';
import { eachCell } from './cells.ts';

/** Every edit stays in here. It spans four tiles of a terrain. */
const ARENA = { min: [-20, 4, -20], max: [20, 36, 20] };
const ELSEWHERE = [900, 20, -700];

const whole = (min, max) => fc.integer({ min, max });
const corner = fc.tuple(whole(-20, 7), whole(4, 23), whole(-20, 7));
const region = fc.tuple(corner, fc.tuple(whole(1, 13), whole(1, 13), whole(1, 13))).map(([min, size]) => ({
  min,
  max: min.map((low, axis) => low + size[axis]),
}));
const index = whole(0, 3);
const quarter = fc.constantFrom(0, 90, 180, -90);
const step = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields });
const anyStep = fc.oneof(
  step('set', { corner, index }),
  step('brush', {
    corner,
    index,
    from: index,
    radius: whole(1, 30),
    verb: fc.constantFrom('fill', 'carve', 'paint', 'replace'),
  }),
  step('write', { region, index }),
  step('paste', {
    region,
    corner,
    rotation: fc.tuple(quarter, quarter, quarter),
    mirror: fc.constantFrom('', 'x', 'yz'),
    erase: fc.boolean(),
  }),
  step('flood', { region, index }),
  step('undo'),
  step('undo'),
  step('redo'),
  step('save'),
  step('travel', { away: fc.boolean() }),
);

/** Each edit, done to the world and then to the map. */
const EDITS = {
  set(world, map, { corner, index }) {
    world.set(...corner, index);
    map.set(corner.join(), index);
  },
  brush(world, map, { corner, index, from, radius, verb }) {
    const [brush, options] = [{ type: 'sphere', radius, position: corner }, { within: ARENA }];
    if (verb === 'carve') carve(world, brush, options);
    else if (verb === 'replace') replace(world, brush, from, index, options);
    else ({ fill, paint })[verb](world, brush, index, options);
    eachCell(ARENA, (cell) => {
      if (Math.hypot(...cell.map((value, axis) => value + 0.5 - corner[axis])) > radius) return;
      const before = map.get(cell.join());
      if ({ fill: true, carve: true, paint: before > 0, replace: before === from }[verb]) {
        map.set(cell.join(), verb === 'carve' ? 0 : index);
      }
    });
  },
  write(world, map, { region, index }) {
    const values = [];
    eachCell(region, (cell) => {
      values.push((index + values.length * values.length) % 5);
      map.set(cell.join(), values.at(-1));
    });
    writeCells(world, region, values);
  },
  paste(world, map, { region, corner, rotation, mirror, erase }) {
    paste(world, copy(world, region), corner, { rotation, mirror, erase });
    const turn = parentFromNode({ rotation, scale: [...'xyz'].map((axis) => (mirror.includes(axis) ? -1 : 1)) });
    const moved = [];
    eachCell(region, (cell) => moved.push([transformPoint(turn, cell).map(Math.round), map.get(cell.join())]));
    const low = [0, 1, 2].map((axis) => Math.min(...moved.map(([cell]) => cell[axis])));
    for (const [cell, index] of moved) {
      if (index || erase) map.set(cell.map((value, axis) => value - low[axis] + corner[axis]).join(), index);
    }
  },
  flood(world, map, { region, index }) {
    floodFill(world, region.min, index, { within: region });
    const target = map.get(region.min.join());
    const front = target === index ? [] : [region.min];
    for (const cell of front) {
      const isOutside = cell.some((value, axis) => value < region.min[axis] || value >= region.max[axis]);
      if (isOutside || map.get(cell.join()) !== target) continue;
      map.set(cell.join(), index);
      for (const axis of [0, 1, 2]) front.push(cell.with(axis, cell[axis] - 1), cell.with(axis, cell[axis] + 1));
    }
  },
};

const WORLDS = {
  'an empty world': () => new VoxelWorld(),
  terrain: () => createTerrain({ size: [64, 48, 64], seed: 2 }),
  'endless terrain': () => createTerrain({ endless: true, size: [64, 48, 64], seed: 2, viewDistance: 64, memory: 16 }),
};

const reloaded = async (scene) => load((await encode(scene, 'scene.isolith')).bytes, { name: 'scene.isolith' });
const textOf = (map) => [...map.values()].join();

it.each(Object.keys(WORLDS))('keeps %s equal to a map of cells', async (name) => {
  const run = async (steps) => {
    let scene = new Scene(WORLDS[name]());
    let map = new Map();
    let [past, future] = [[], []];
    eachCell(ARENA, (cell) => map.set(cell.join(), scene.worlds[0].get(...cell)));
    for (const { kind, ...details } of steps) {
      const [world] = scene.worlds;
      if (kind === 'save') [scene, past, future] = [await reloaded(scene), [], []];
      else if (kind === 'travel') await world.settle?.(details.away ? ELSEWHERE : [0, 20, 0]);
      else if (kind === 'undo' || kind === 'redo') {
        const [from, to] = kind === 'undo' ? [past, future] : [future, past];
        expect(scene[kind]()).toBe(from.length > 0);
        if (from.length > 0) [map] = [from.pop(), to.push(map)];
      } else {
        const before = new Map(map);
        scene.transact(() => EDITS[kind](world, map, details));
        if (textOf(before) !== textOf(map)) [past, future] = [[...past, before], []];
      }
      expect(readCells(scene.worlds[0], ARENA).join() === textOf(map), `after ${kind}`).toBe(true);
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(anyStep, { minLength: 16, maxLength: 16 }), run), {
    seed: 4,
    numRuns: 5,
    endOnFailure: true,
  });
});
