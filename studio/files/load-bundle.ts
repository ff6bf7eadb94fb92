import {
  type Bounds,
  type Files,
  load,
  loadAssets,
  memoryFiles,
  type Scene,
  type SceneDocument,
  SceneError,
} from 'isolith';
import type { TaskControl } from '../state/notices.ts';
import type { Project } from '../state/project.ts';
import { type Bundle, blobOf, textOf } from './bundle.ts';
import { inBackground } from './in-background.ts';
import { sceneFromText } from './large-text.ts';
import { refuseStreamed } from './streamed.ts';

export const UNIT_BOUNDS: Bounds = { min: [-1, -1, -1], max: [1, 1, 1] };

export const isEndlessFault = (error: unknown): error is SceneError =>
  error instanceof SceneError && error.code === 'ENDLESS_FORMULA';

/** Edits can leave a formula endless, as when its mask is deleted. Loading refuses that, but what Studio saves must open. */
async function loadWithEnds(scene: Scene, options: TaskControl & { files: Files }): Promise<void> {
  try {
    await loadAssets(scene, options);
  } catch (error) {
    if (!isEndlessFault(error) || error.path[0] !== 'objects') throw error;
    scene.update(
      error.path.filter((key) => typeof key === 'number'),
      { bounds: UNIT_BOUNDS },
    );
    options.onWarning('A formula had no end, and is now cut off by its Bounds.');
    await loadWithEnds(scene, options);
  }
}

/** Reads nothing outside the bundle. The project keeps its own copy of just the assets that the text names. */
export async function loadBundle(name: string, bundle: Bundle, control: TaskControl): Promise<Project> {
  const [given, assets] = [memoryFiles(bundle.assets), {} as Record<string, Blob>];
  const files: Files = {
    list: given.list,
    async read(path) {
      const bytes = await given.read(path);
      assets[path] = blobOf(bytes);
      return bytes;
    },
  };
  const scene = await sceneFromText(await textOf(name, bundle.text), name, control);
  await loadWithEnds(scene, { ...control, files });
  refuseStreamed(scene);
  control.signal.throwIfAborted();
  scene.clearHistory();
  return { name, scene, assets };
}

/** A scene that names no file, and so is saved along with whichever project takes its parts in. */
export async function selfContained(bundle: Bundle, control: TaskControl): Promise<SceneDocument> {
  const name = 'copy.isolith';
  if (Object.keys(bundle.assets).length === 0) return (await loadBundle(name, bundle, control)).scene.document;
  const { files } = await inBackground('write', { name, bundle }, control);
  return (await load(files[0][1], { ...control, name })).document;
}
