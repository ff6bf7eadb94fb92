import * as z from 'zod/mini';
import { origins } from '../scene/assets.ts';
import type { SceneDocument } from '../scene/document.ts';
import { giveWorld } from '../scene/editable-scene.ts';
import { type ReadOptions, readOptionFields, readOptionsOf } from '../scene/read-options.ts';
import { Scene } from '../scene/scene.ts';
import { checkValue } from '../scene/schema/check-value.ts';
import { attachAssets, soleWorldOf } from './assets/attach.ts';
import { type AssetSource, originOf } from './assets/source.ts';
import type { Files, Format, Task } from './format.ts';
import { folderOf } from './paths.ts';
import { blame, readFile } from './registry.ts';

/** Lets a world that is a file's whole contents name that file, so that scene JSON need not copy it. */
function withSource(document: SceneDocument, path: string, options: ReadOptions, source: AssetSource): SceneDocument {
  const [world, [node]] = [soleWorldOf(document), document.objects];
  if (!world || !source.files.locate || node.type !== 'voxels') return document;
  const named = { ...node, src: path, ...options };
  origins.set(world, { ...originOf(named, source), version: world.version });
  return { ...document, objects: [named] };
}

/** Reads a file and the files that it names. Paths in `options` are in `files`. */
export async function readScene(
  files: Files,
  path: string,
  given: object,
  task: Task,
): Promise<{ scene: Scene; format: Format }> {
  const options = checkValue(z.strictObject(readOptionFields), readOptionsOf(given));
  const { format, document } = await readFile(files, path, options, task);
  try {
    const unused = format.keepsAnimation ? Object.keys(options).filter((key) => key !== 'resolution') : [];
    if (unused.length > 0)
      task.warn(`${path}: options for voxel files have no effect on a whole scene: ${unused.join(', ')}.`);
    const whole = format.keepsAnimation ? document : withSource(document, path, options, { files, folder: '', task });
    const scene = new Scene(await attachAssets(whole, { files, folder: folderOf(path), task }));
    for (const world of scene.worlds) giveWorld(world, scene);
    return { scene, format };
  } catch (error) {
    throw blame(error, path);
  }
}

/** Reads the files that a scene names and has not loaded yet. */
export async function completeScene(scene: Scene, source: AssetSource): Promise<void> {
  // The scene may be edited while files are read. What was read for the older document is then read again.
  for (;;) {
    const [{ document }, before] = [scene, new Set(scene.worlds)];
    const complete = await attachAssets(document, source);
    if (complete === document) return;
    if (scene.document !== document) continue;
    scene.reset(complete);
    for (const world of scene.worlds) if (!before.has(world)) giveWorld(world, scene);
  }
}
