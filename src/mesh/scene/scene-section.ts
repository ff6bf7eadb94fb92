// A scene's cross-section. A thin slab about the plane is meshed and sliced, so the section keeps all that a mesh does.
import { sceneBounds } from '../../accel/bounds.ts';
import { compileInstances } from '../../accel/instances.ts';
import { withSmoothShapes } from '../../accel/smooth-shapes.ts';
import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import type { SceneDocument } from '../../document/model/document.ts';
import { line } from '../../geometry/sdf/profiles/arc.ts';
import { FILL_RULES } from '../../geometry/sdf/profiles/fill.ts';
import { loopsOf } from '../../geometry/sdf/profiles/loops.ts';
import { holdsWorld } from '../../geometry/voxel/device/kind.ts';
import { ALL_SPACE, type Bounds, centreOf, isEmpty, overlap, sizeOf } from '../../math/bounds.ts';
import { cellSidesOf, compose, IDENTITY, parentFromNode, type Transform } from '../../math/transform.ts';
import { perAxis, scale, type Vec2, type Vec3 } from '../../math/vector.ts';
import type { Triangles } from '../mesh.ts';
import { areaWithin, lengthOf, type Outline, type Slice, simplifyOutline, sliceMesh } from '../slice.ts';
import { transformMesh, Z_UP_FROM_Y_UP } from '../transform-mesh.ts';
import { type SceneMeshOptions, sceneMeshes } from './scene-meshes.ts';

/** By the plane's axis. Each is seen from its positive side, with y up, or from above as a slicer shows it. */
const PAPER_FROM_WORLD: readonly Transform[] = [
  Float64Array.of(0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 0, 1),
  Z_UP_FROM_Y_UP,
  IDENTITY,
];

// As shares of the longest side: half the slab, the default tolerance, and how far a face may be from the plane to lie in it.
const [SLAB, DEFAULT_TOLERANCE, COPLANAR] = [1 / 100, 1 / 4000, 1e-5];
/** A mesh's error grows in the plane where the surface is shallow. It is made finer for that, down to this sine. */
const SHALLOWEST = 1 / 8;
/** The share of the tolerance that goes to leaving out points. */
const SIMPLIFYING = 0.05;

export interface Plane {
  readonly axis: number;
  /** By default, the middle of the scene. */
  readonly at?: number;
}

export interface SceneSection {
  /** In the scene's units, with y up the page. */
  readonly outlines: readonly Outline[];
  readonly at: number;
  /** How far the slab's mesh strays from the shapes. */
  readonly error: number;
  readonly dropped: readonly string[];
}

function sliceAll(meshes: readonly Triangles[], height: number): Slice {
  const slices = meshes.map((mesh) => sliceMesh(mesh, height));
  const steepness = slices.reduce((least, slice) => Math.min(least, slice.steepness), 1);
  return { outlines: slices.flatMap(({ outlines }) => outlines), steepness };
}

/** Where faces lie in the plane, as at the foot of a part, the side with more solid is drawn. */
function sliceBesideFaces(meshes: readonly Triangles[], margin: number): Slice {
  const [below, above] = [-margin, margin].map((height) => sliceAll(meshes, height));
  const growth = areaWithin(above.outlines) - areaWithin(below.outlines);
  if (Math.abs(growth) <= (2 * margin * lengthOf(above.outlines)) / SHALLOWEST) return sliceAll(meshes, 0);
  return growth > 0 ? above : below;
}

function united(outlines: readonly Outline[]): Outline[] {
  const contours = outlines.map((points) => {
    const corners = points.map(([x, y]): Vec3 => [x, y, 0]);
    return corners.map((end, at) => line(corners.at(at - 1) as Vec3, end));
  });
  return loopsOf(contours, FILL_RULES.positive).map((loop) => loop.map(([[x, y]]): Vec2 => [x, y]));
}

function placeOf({ axis, at }: Plane, box: Bounds, side: number): number {
  const [name, low, high] = ['xyz'[axis], box.min[axis], box.max[axis]];
  if (isEmpty(box)) throw new IsolithError('The scene has nothing to cut.');
  if (!Number.isFinite(side) || !Number.isFinite(at ?? low + high)) {
    throw new IsolithError('The scene is endless.', {
      code: 'ENDLESS_SHAPE',
      advice: 'Give bounds for the part to write (--bounds).',
    });
  }
  if (at === undefined) return (low + high) / 2;
  if (at >= low - COPLANAR * side && at <= high + COPLANAR * side) return at;
  const [from, to] = [low, high].map((value) => Number(value.toPrecision(6)));
  throw new IsolithError(
    `The plane ${name}=${at} misses the scene, which lies between ${name}=${from} and ${name}=${to}.`,
  );
}

export async function sceneSection(
  document: SceneDocument,
  plane: Plane,
  options: SceneMeshOptions,
): Promise<SceneSection> {
  const [{ axis }, box] = [plane, overlap(sceneBounds(document), options.bounds ?? ALL_SPACE)];
  const side = Math.max(...sizeOf(box).toSpliced(axis, 1));
  const at = placeOf(plane, box, side);
  // Voxels are chosen by their centres, so the slab holds that of each cell that the plane cuts.
  const cells = compileInstances(withSmoothShapes(document, 'all')).all.filter(holdsWorld);
  const half = cells.reduce(
    (most, one) => Math.max(most, Math.hypot(...cellSidesOf(one.worldFromObject))),
    SLAB * side,
  );
  const [min, max] = [-1, 1].map((sign) => perAxis((other) => (other === axis ? at + sign * half : sign * Infinity)));
  const bounds = overlap({ min, max }, options.bounds ?? ALL_SPACE);
  // Meshes hold float32, so they count from the section's middle.
  const centre = perAxis((other) => (other === axis ? at : centreOf(box)[other]));
  const paperFromWorld = compose(PAPER_FROM_WORLD[axis], parentFromNode({ position: scale(centre, -1) }));

  async function cut(tolerance?: number, listeners?: Pick<SceneMeshOptions, 'warn' | 'progress'>) {
    const { meshes, dropped } = await sceneMeshes(document, {
      ...options,
      ...listeners,
      tolerance,
      bounds,
      printable: true,
    });
    const placed = meshes.map(({ mesh, worldFromMesh }) => transformMesh(mesh, compose(paperFromWorld, worldFromMesh)));
    const error = meshes.reduce((most, mesh) => Math.max(most, mesh.error ?? 0), 0);
    const { outlines, steepness } = sliceBesideFaces(placed, Math.min(COPLANAR * side, (tolerance ?? side) / 20));
    return { outlines, dropped, error, steepness: Math.max(steepness, SHALLOWEST), mayOverlap: meshes.length > 1 };
  }

  let made = await cut(options.tolerance);
  const tolerance = options.tolerance ?? DEFAULT_TOLERANCE * Math.min(side, lengthOf(made.outlines) / 2);
  const needed = (1 - SIMPLIFYING) * tolerance * made.steepness;
  if (made.outlines.length > 0 && made.error > needed) {
    // Its warnings would speak of a tolerance that the user did not ask for.
    const finer = await cut(Math.max(needed, (1.1 * side) / LIMITS.tolerances), { warn() {}, progress() {} });
    if (finer.error < made.error) made = finer;
  }
  const simplified = (outlines: readonly Outline[]): Outline[] =>
    outlines.map((points) => simplifyOutline(points, SIMPLIFYING * tolerance)).filter(({ length }) => length > 2);
  const outlines = simplified(made.mayOverlap ? united(made.outlines) : made.outlines);
  if (outlines.length === 0) throw new IsolithError(`The plane ${'xyz'[axis]}=${at} cuts nothing solid.`);
  const [left, bottom] = paperFromWorld.subarray(12);
  return {
    outlines: outlines.map((points) => points.map(([x, y]) => [x - left, y - bottom])),
    at,
    error: made.error,
    dropped: made.dropped,
  };
}
