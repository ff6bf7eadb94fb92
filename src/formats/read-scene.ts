import { copyOf } from '../base/check-value.ts';
import { type AssetHolder, assetHoldersOf, mapAssetHolders, origins } from '../document/assets/assets.ts';
import { attachCompiler, compilerAttacher } from '../document/assets/attach-compiler.ts';
import { checkEndless } from '../document/assets/check-endless.ts';
import { checkLooks } from '../document/assets/check-looks.ts';
import { textureMapper } from '../document/assets/textures.ts';
import { giveWorld } from '../document/editable-scene.ts';
import { mapDocumentLeaves, type NodeHandle, type SceneDocument, worldsOf } from '../document/model/document.ts';
import { type ReadOptions, readOptionsOf } from '../document/model/read-options.ts';
import { stageOptionsOf, withStoredStage } from '../document/model/stored-stage.ts';
import { checkDocument } from '../document/schema/check-settings.ts';
import { checkStandIns, withAssetsOf } from '../document/text/stand-ins.ts';
import { Scene } from '../query/scene.ts';
import { withoutPaths } from './assets/detach.ts';
import { type AssetSource, originOf } from './assets/source.ts';
import { attachAssets, borrowAssets, soleWorldOf } from './attach-assets.ts';
import { blaming } from './common/blame.ts';
import type { Files, Task } from './common/format.ts';
import { folderOf } from './common/paths.ts';
import { readFile, warnOfUnread } from './registry.ts';

/** Lets a world that is a file's whole contents name that file, so that scene JSON need not copy it. */
function withSource(document: SceneDocument, path: string, options: ReadOptions, source: AssetSource): SceneDocument {
  const [world, [node]] = [soleWorldOf(document), document.objects];
  if (!world || !source.files.locate || node.type !== 'voxels') return document;
  const named = { ...node, src: path, ...options };
  origins.set(world, { ...originOf(named, source), version: world.version });
  return { ...document, objects: [named] };
}

/** Reads a file and the files that it names, and gives the name of its format too. Paths in `options` are in `files`. */
export async function readScene(
  files: Files,
  path: string,
  given: object,
  task: Task,
): Promise<{ scene: Scene; format: string }> {
  const options = copyOf(readOptionsOf(given)) as ReadOptions;
  const { format, document, inside } = await readFile(files, path, options, task);
  return blaming(path, async () => {
    warnOfUnread(format, path, options, task);
    const used = Object.fromEntries(
      Object.entries(options).filter(([key]) => format.readOptions?.includes(key as keyof ReadOptions)),
    );
    // A whole scene has its own light, and gets a stored camera only if one is asked for.
    const staged = withStoredStage(document, {
      ...stageOptionsOf(given),
      ...(format.keepsAnimation && { look: 'isolith' }),
    });
    const whole = format.keepsAnimation ? staged : withSource(staged, path, used, { files, folder: '', task });
    const complete = await attachAssets(whole, { files: inside ?? files, folder: inside ? '' : folderOf(path), task });
    const scene = new Scene(await attachCompiler(inside ? withoutPaths(complete) : complete));
    for (const check of [checkEndless, checkLooks])
      check(scene.document, (message) => task.warn(`${path}: ${message}`));
    for (const world of scene.worlds) giveWorld(world, scene);
    return { scene, format: format.name };
  });
}

function* handlesIn(handles: readonly NodeHandle[]): Generator<NodeHandle> {
  for (const handle of handles) {
    if (handle.node.type === 'group') yield* handlesIn(handle.children);
    yield handle;
  }
}

/** Reads the files that a scene names and has not loaded yet. The scene may be edited meanwhile. */
export async function completeScene(scene: Scene, source: AssetSource, donor?: Scene): Promise<void> {
  const [{ document }, given] = [scene, new Set([...scene.worlds, ...(donor?.worlds ?? [])])];
  checkLooks(document, source.task.warn);
  const borrowed = donor ? await borrowAssets(document, donor.document, source.task) : document;
  checkStandIns(borrowed);
  const complete = await attachAssets(borrowed, source);
  const withCompiler = await compilerAttacher(complete);
  if (complete === document && !withCompiler) return;
  checkEndless(
    withCompiler ? checkDocument(mapDocumentLeaves(complete, withCompiler, withCompiler)) : complete,
    source.task.warn,
  );
  const [before, after] = [document, complete].map((one) => assetHoldersOf(one));
  const loaded = new Map(before.map((holder, index) => [holder, after[index]]));
  const fromSameSource = withAssetsOf(complete);
  const filled = <Holder extends AssetHolder>(holder: Holder): Holder =>
    (loaded.get(holder) as Holder) ?? fromSameSource(holder);
  const { ofNode } = textureMapper(filled);
  const attach = (): void => {
    for (const handle of handlesIn(scene.objects)) {
      const whole = ofNode(filled(handle.node));
      const node = withCompiler?.(whole) ?? whole;
      if (node !== handle.node) scene.replace(handle, node);
    }
    const withAssets = mapAssetHolders(scene.document, filled);
    const { definitions, environment, materials } = withCompiler
      ? mapDocumentLeaves(withAssets, withCompiler, withCompiler)
      : withAssets;
    if (definitions !== scene.document.definitions || environment !== scene.document.environment) {
      scene.set({ definitions, environment });
    }
    if (materials !== scene.document.materials) scene.set({ materials });
  };
  scene.transact(attach, { label: 'Load' });
  for (const world of worldsOf(complete)) if (!given.has(world)) giveWorld(world, scene);
}
