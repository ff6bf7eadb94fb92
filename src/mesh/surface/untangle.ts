// Points on a sharp edge are found one by one, so neighbours can coincide or swap places, which folds the triangle
// between them over. Collapsing such a triangle undoes the fold and leaves the edge where it is.
import { squaredDistance } from '../solid/corners.ts';
import { REMOVED } from '../solid/faceted.ts';
import { type Fan, isSound } from '../solid/fan.ts';

const FACING_COSINE = 0.3;
const LEAST_HEIGHT = 0.002;
/** How far, in cells, each round lets a repair stray from the surface. The last ones give up an edge for a fold. */
const TOLERANCES = [0.02, 0.02, 0.1, 0.3, 1, 1];
const KEEPS_EDGES_UP_TO = 0.1;

/** Vertices from `firstSharp` on lie on sharp edges. */
export function untangle(fan: Fan, firstSharp: number): void {
  const { mesh } = fan;
  const { indices, facetOf } = mesh;
  const isTangled = (triangle: number): boolean =>
    facetOf[triangle] !== REMOVED &&
    !isSound(
      mesh,
      facetOf[triangle],
      indices[3 * triangle],
      indices[3 * triangle + 1],
      indices[3 * triangle + 2],
      FACING_COSINE,
      LEAST_HEIGHT,
    );
  let tangled: number[] = [];
  for (let triangle = 0; triangle < facetOf.length; triangle++) if (isTangled(triangle)) tangled.push(triangle);
  for (const tolerance of TOLERANCES) {
    for (const triangle of tangled) {
      for (let corner = 3 * triangle; corner < 3 * triangle + 3 && isTangled(triangle); corner++) {
        const vertex = indices[corner];
        if (fan.moveTo(vertex))
          repair(fan, tolerance, vertex >= firstSharp && tolerance <= KEEPS_EDGES_UP_TO ? firstSharp : 0);
      }
    }
    tangled = tangled.filter(isTangled);
  }
}

/** Collapses the fan's centre into the nearest neighbour that lessens the tangle, and tangles no triangle anew. */
function repair(fan: Fan, tolerance: number, firstTarget: number): void {
  const { starts, ends, facetOf, count, centre, mesh } = fan;
  let best = -1;
  let nearest = Infinity;
  for (let choice = 0; choice < count; choice++) {
    const target = starts[choice];
    const distance = squaredDistance(mesh.positions, centre, target);
    const isClose = distance < tolerance * tolerance;
    if (distance >= nearest || !(isClose || (target >= firstTarget && fan.planesHold(target, tolerance)))) continue;
    let mended = 0;
    for (let index = 0; index < count && mended >= 0; index++) {
      const was = isSound(mesh, facetOf[index], centre, starts[index], ends[index], FACING_COSINE, LEAST_HEIGHT);
      const goes = starts[index] === target || ends[index] === target;
      const will =
        goes || isSound(mesh, facetOf[index], target, starts[index], ends[index], FACING_COSINE, LEAST_HEIGHT);
      if (was !== will) mended = will ? mended + 1 : -1;
    }
    if (mended <= 0) continue;
    best = target;
    nearest = distance;
  }
  if (best >= 0) fan.collapseInto(best);
}
