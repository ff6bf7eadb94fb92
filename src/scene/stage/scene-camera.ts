import { type Bounds, isEmpty, isFiniteBounds, overlap, transformBounds } from '../../math/bounds.ts';
import { parentFromNode } from '../../math/transform.ts';
import { perAxis } from '../../math/vector.ts';
import { CHUNK_SIZE } from '../../voxel/storage/layout.ts';
import type { VoxelWorld } from '../../voxel/world.ts';
import type { SceneDocument, SceneNode } from '../document.ts';
import { subjectBounds } from '../trace/bounds.ts';
import { type Camera, overrideCamera } from './camera.ts';
import { type ResolvedCamera, resolveCamera } from './resolve-camera.ts';

/** Past this many parts, the box around all of them frames as well and much sooner. */
const MOST_PARTS = 4096;

/** The camera that pictures of a scene use, with the keys of `override` replaced. */
export function sceneCamera(document: SceneDocument, aspect: number, override?: Camera): ResolvedCamera {
  return resolveCamera(overrideCamera(document.camera, override), aspect, () => subjectParts(document));
}

/** Finite boxes that together hold what a camera should frame. Many small ones fit a subject better than one. */
function subjectParts(document: SceneDocument): Bounds[] {
  const whole = subjectBounds(document);
  if (!isFiniteBounds(whole)) return [];
  const parts = partsOf(document.objects, document).map((part) => overlap(part, whole));
  return parts.some((part) => !isEmpty(part)) ? parts : [whole];
}

function partsOf(nodes: readonly SceneNode[], document: SceneDocument): Bounds[] {
  const boundsOf = (objects: readonly SceneNode[]): Bounds[] =>
    [subjectBounds({ ...document, objects })].filter(isFiniteBounds);
  const onlyJoins = nodes.every(({ op = 'union' }) => op === 'union' || op === 'subtract');
  if (nodes.length > MOST_PARTS || !onlyJoins) return boundsOf(nodes);
  return nodes.flatMap((node, index) => {
    if (node.hidden || (index > 0 && node.op === 'subtract')) return [];
    if (node.modifiers?.length) return boundsOf([node]);
    let inner: Bounds[] | undefined;
    if (node.type === 'group') inner = partsOf(node.children, document);
    else if (node.type === 'voxels' && node.world) inner = chunkBoxes(node.world, MOST_PARTS / nodes.length);
    const transform = parentFromNode(node);
    return inner?.map((part) => transformBounds(transform, part)) ?? boundsOf([node]);
  });
}

function chunkBoxes(world: VoxelWorld, most: number): Bounds[] | undefined {
  if (world.count > most * CHUNK_SIZE ** 2) return undefined;
  const [chunks, bounds] = [world.chunks(), world.bounds()];
  if (chunks.length > most) return undefined;
  return chunks.map((chunk) => {
    const min = perAxis((axis) => chunk[axis] * CHUNK_SIZE);
    return overlap({ min, max: perAxis((axis) => min[axis] + CHUNK_SIZE) }, bounds);
  });
}
