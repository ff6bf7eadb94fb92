import type { Scene } from '../scene/scene.ts';

/** Calls `listener` after each edit to a scene or to one of its voxel worlds. Returns a function that stops it. */
export function watchScene(scene: Scene, listener: () => void): () => void {
  const watchWorlds = (): (() => void)[] => scene.worlds.map((world) => world.onChange(listener));
  let [worlds, stops] = [scene.worlds, watchWorlds()];
  const stopWatching = scene.onChange(() => {
    if (scene.worlds !== worlds) {
      for (const stop of stops) stop();
      [worlds, stops] = [scene.worlds, watchWorlds()];
    }
    listener();
  });
  return () => {
    for (const stop of [stopWatching, ...stops]) stop();
  };
}
