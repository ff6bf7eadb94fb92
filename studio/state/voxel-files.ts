// The nodes that hold a voxel file, and the cameras that are stored in one.
import { batch, computed } from '@preact/signals';
import { type Camera, math, type NodeHandle, Orbit, sceneCamera, type VoxelsNode } from 'isolith';
import { looksThroughCamera, travelBy, view } from '../viewport/view.ts';
import { worldFromNode } from './placement.ts';
import { currentScene, shown } from './project.ts';

const fileOf = ({ node }: NodeHandle) => (node.type === 'voxels' ? (node as VoxelsNode).world?.sourceFile : undefined);

const filesIn = (handles: readonly NodeHandle[]): NodeHandle[] =>
  handles.flatMap((one) => (one.node.type === 'group' ? filesIn(one.children) : fileOf(one) ? [one] : []));

export const voxelFiles = computed(() => {
  const scene = shown.value && currentScene();
  return scene.worlds.some(({ sourceFile }) => sourceFile?.assembly) ? filesIn(scene.objects) : [];
});

/** By their numbers in the file. */
export const camerasOf = (holder: NodeHandle): [number, Camera][] => [
  ...((fileOf(holder)?.stage as { cameras?: Map<number, Camera> } | undefined)?.cameras ?? []),
];

/** The view of a stored camera, which moves with the file's node. */
export function viewThrough(holder: NodeHandle, camera: Camera): Orbit {
  const worldFromCells = worldFromNode(holder);
  const [position, target] = [camera.position, camera.target].map(
    (point) => point && math.transformPoint(worldFromCells, point),
  );
  const up = camera.up && math.transformDirection(worldFromCells, camera.up);
  const projection = camera.projection === 'panorama' ? undefined : camera.projection;
  const placed = { ...camera, position, target, up, projection };
  return Orbit.of(sceneCamera({ version: 1, objects: [holder.node], camera: placed }, 1), target);
}

export function showView(orbit: Orbit): void {
  batch(() => {
    travelBy('orbit');
    looksThroughCamera.value = false;
    view.value = orbit;
  });
}
