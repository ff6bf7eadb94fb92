import { EditableScene } from './editable-scene.ts';

/**
 * Shapes and voxels, with their camera, lights and materials.
 *
 * @example
 * const scene = new Scene(box([2, 1, 2]).union(sphere(0.8), { blend: 0.3 }));
 * scene.raycast([0, 9, 0], [0, -1, 0]);
 */
export class Scene extends EditableScene {
  /** The moment, in seconds, that queries see. */
  time = 0;
}
