// The slow, obvious answers that the voxel tests compare with: every cell in turn, in f64.

/** Amanatides and Woo's traversal: yields each cell with the time and axis at which the ray enters it. */
export function* cellsOnRay(origin, direction, far) {
  const step = direction.map((d) => (d < 0 ? -1 : 1));
  const cell = origin.map((o, axis) => (step[axis] < 0 ? Math.ceil(o) - 1 : Math.floor(o)));
  let [t, axis] = [0, -1];
  while (t < far) {
    yield { cell, t, axis };
    const times = cell.map((c, a) => (direction[a] === 0 ? Infinity : (c + (step[a] > 0) - origin[a]) / direction[a]));
    t = Math.min(...times);
    axis = times.indexOf(t);
    cell[axis] += step[axis];
  }
}

export function firstSolid(world, origin, direction, far) {
  for (const { cell, t, axis } of cellsOnRay(origin, direction, far)) {
    const index = world.get(...cell);
    if (index) return { cell: cell.map((c) => c + 0), t, axis, index };
  }
  return null;
}

/** The material index at a point given in whole sixteenths; 0 where nothing is drawn. */
function indexAtSixteenth(world, point) {
  const index = world.get(...point.map((p) => p >> 4));
  if (index === 0 || world.material(index).invisible) return 0;
  const { boxes } = world.material(index);
  if (!boxes) return index;
  const box = boxes.findLast(({ min, max }) => point.every((p, a) => (p & 15) >= min[a] && (p & 15) < max[a]));
  return box ? (box.material ?? index) : 0;
}

/** The first change of body on a ray, a sixteenth of a cell at a time. Clear materials of one colour are one body. */
export function firstSurface(world, origin, direction, far) {
  const bodyOf = (index) =>
    !index ? 'air' : world.material(index).transmission ? world.material(index).color : 'opaque';
  const fine = (vector) => vector.map((value) => 16 * value);
  let body = null;
  for (const { cell, t, axis } of cellsOnRay(fine(origin), fine(direction), far)) {
    const index = indexAtSixteenth(world, cell);
    const met = bodyOf(index);
    body ??= met === 'opaque' ? 'air' : met;
    if (met !== body) return { t, axis, index, entering: met !== 'air', inBody: body !== 'air' };
  }
  return null;
}

/** Whether `agrees` holds for the ray, or for one beside it: a ray that grazes an edge may go either way in f32. */
export function agreesNearby(origin, slack, agrees) {
  const nudges = [0, 1, 2].flatMap((axis) => [slack, -slack].map((by) => origin.with(axis, origin[axis] + by)));
  return [origin, ...nudges].some(agrees);
}
