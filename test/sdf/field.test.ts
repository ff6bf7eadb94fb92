import { expect, test } from 'vitest';
import { SdfField } from '../../src/geometry/sdf/field/field.ts';
import { fieldBounds } from '../../src/geometry/sdf/field/measure.ts';
import { KIND, kindOf, Step } from '../../src/geometry/sdf/field/step.ts';
import { unite } from '../../src/math/bounds.ts';
import { seededRandom } from '../support/random.ts';
import { edited } from './edits.ts';
import { randomObjects, referenceField } from './reference.ts';

function flattened(source) {
  const field = new SdfField();
  field.update(source);
  return field;
}

/** All that a step means, without the numbers and addresses that depend on a field's history. */
function describeSteps(field) {
  const { list } = field;
  return Array.from(list.order.subarray(0, list.length), (step) => {
    const word = list.tapeWords[step] - step;
    const record = step * Step.wordCount;
    if (kindOf(word) === KIND.CLOSE) {
      return [word, list.floats[record + Step.offsets.blend], list.floats[record + Step.offsets.margin]];
    }
    if (kindOf(word) > KIND.WARPED) return [word];
    const numbers = list.floats.subarray(record, record + Step.offsets.material);
    return [
      word,
      ...numbers,
      ...list.boxes.subarray(6 * step, 6 * step + 6),
      field.materialAt(step),
      list.pathOf(step),
    ];
  });
}

function placesUnder({ list }, paths) {
  const ranges = list.stepsUnder(paths);
  expect(ranges).toEqual(ranges.toSorted(([a], [b]) => a - b));
  const isUnder = (step) => ranges.some(([first, end]) => step >= first && step < end);
  return Array.from(list.order.subarray(0, list.length), isUnder);
}

test('after any edit, the steps are those of a fresh field', () => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = seededRandom(seed);
    let objects = randomObjects(seed, 12, { rare: true });
    const field = flattened({ objects });
    for (let edit = 0; edit < 40; edit++) {
      objects = edited(objects, random);
      field.update({ objects });
      const fresh = flattened({ objects });
      expect(describeSteps(field)).toEqual(describeSteps(fresh));
      expect(field.list.shapeCount).toBe(fresh.survey.shapeCount);
      expect(placesUnder(field, [[1], [2, 0]])).toEqual(placesUnder(fresh, [[1], [2, 0]]));
    }
  }
});

test('after every shape has moved, the steps and the lights are those of a fresh field', () => {
  const random = seededRandom(1);
  const moved = (node) =>
    node.children
      ? { ...node, children: node.children.map(moved) }
      : { ...node, position: random() < 0.1 ? undefined : [random(), 1e12 ** random(), random()] };
  const others = [{ type: 'plane' }, { type: 'box', material: { emission: 1 } }, { type: 'torus', scale: [1, 2, 3] }];
  for (let seed = 1; seed <= 6; seed++) {
    let objects = [...randomObjects(seed, 20, { rare: true }), { type: 'group', children: others }];
    const field = flattened({ objects });
    for (let move = 0; move < 3; move++) {
      objects = objects.map(moved);
      field.update({ objects });
      const fresh = flattened({ objects });
      expect(describeSteps(field)).toEqual(describeSteps(fresh));
      expect(field.emissiveShapes()).toEqual(fresh.emissiveShapes());
    }
  }
});

test('changing one radius rewrites one step', () => {
  const children = Array.from({ length: 2000 }, (_, x) => ({ type: 'sphere', position: [x, 0, 0], blend: 0.1 }));
  const field = flattened({ objects: [{ type: 'group', children }] });
  field.list.takeChanges();
  field.update({ objects: [{ type: 'group', children: children.with(700, { ...children[700], radius: 0.7 }) }] });
  const { restructured, first, end, entered } = field.list.takeChanges();
  expect([restructured, end - first, field.list.pathOf(first)]).toEqual([false, 1, [0, 700]]);
  expect(entered[3] - entered[0]).toBeCloseTo(2);
});

test('a shape that comes or goes leaves the steps of the others alone', () => {
  const children = Array.from({ length: 2000 }, (_, x) => ({ type: 'sphere', position: [x, 0, 0], blend: 0.1 }));
  const box = { type: 'box' };
  const inGroup = (list) => ({ objects: [box, { type: 'group', children: list }, box] });
  const field = flattened(inGroup(children));
  const changesFor = (list) => {
    field.list.takeChanges();
    field.update(inGroup(list));
    return field.list.takeChanges();
  };
  const { restructured, first, end } = changesFor(children.toSpliced(700, 0, { type: 'torus' }));
  expect([restructured, end - first, field.list.pathOf(first)]).toEqual([false, 1, [1, 700]]);
  changesFor(children);
  const removal = changesFor(children.filter((_, x) => x !== 500 && x !== 503));
  expect([removal.restructured, removal.end]).toEqual([false, 0]);
  expect(removal.left[3] - removal.left[0]).toBeCloseTo(4.6);
});

test('the steps of a new scene are numbered as if no other had come before', () => {
  const field = flattened({ objects: randomObjects(1, 40) });
  const objects = randomObjects(2, 30);
  field.update({ objects });
  expect(field.list.tape()).toEqual(flattened({ objects }).list.tape());
});

test('a survey that outlives edits still holds all that a fresh one does', () => {
  const random = seededRandom(3);
  let objects = randomObjects(3, 150);
  const field = flattened({ objects });
  const surveys = new Set();
  for (let edit = 0; edit < 100; edit++) {
    const index = Math.floor(random(0, objects.length));
    const position = [random(-1, 1), random(-0.5, 0.5), random(-0.5, 0.5)].map((value) => (value * edit) / 50);
    objects = objects.with(index, { ...objects[index], position, scale: random(0.05, 1) });
    field.list.takeChanges();
    field.update({ objects });
    const [kept, fresh] = [field.survey, flattened({ objects }).survey];
    expect(unite(kept.detailed, fresh.detailed)).toEqual(kept.detailed);
    expect(kept.smallest).toBeLessThanOrEqual(2 * fresh.smallest);
    surveys.add(kept);
  }
  expect(surveys.size).toBeLessThan(95);
});

test('endless recolouring leaves the data table flat', () => {
  const field = new SdfField();
  for (let edit = 0; edit < 20_000; edit++) {
    field.update({ objects: [{ type: 'sphere', color: [edit / 20_000, 0, 0] }] });
  }
  expect(field.data.usedWords).toBeLessThan(70_000);
});

test('bounds hold every solid point', () => {
  for (let seed = 1; seed <= 20; seed++) {
    const random = seededRandom(seed);
    const objects = randomObjects(seed, 1 + (seed % 5), { rare: true });
    const { min, max } = fieldBounds({ objects });
    const field = referenceField(objects);
    for (let sample = 0; sample < 200; sample++) {
      const point = min.map((low, axis) => random(low, max[axis]));
      const axis = sample % 3;
      if (!Number.isFinite(point[0])) break;
      expect(field(point.with(axis, sample % 2 ? min[axis] : max[axis])).distance).toBeGreaterThan(-1e-9);
    }
  }
});

test('input past the limits is refused, and the field recovers', () => {
  const field = new SdfField();
  const nested = Array.from({ length: 40 }).reduce((child) => ({ type: 'group', children: [child] }), {
    type: 'sphere',
  });
  expect(() => field.update({ objects: [nested] })).toThrow('nest more than 32');
  expect(() =>
    field.update({ objects: [{ type: 'sphere', modifiers: [{ type: 'grid', count: [999, 999, 999] }] }] }),
  ).toThrow('2,000,000');
  expect(() => field.update({ objects: [{ type: 'plane', modifiers: [{ type: 'twist' }] }] })).toThrow(
    'needs a bounded shape',
  );
  for (const modifier of [
    { type: 'twist', angle: 1e9 },
    { type: 'noise', size: 1e-8 },
  ]) {
    expect(() => field.update({ objects: [{ type: 'box', modifiers: [modifier] }] })).toThrow('is too strong');
  }
  field.update({ objects: [{ type: 'box' }] });
  expect(describeSteps(field)).toEqual(describeSteps(flattened({ objects: [{ type: 'box' }] })));
});
