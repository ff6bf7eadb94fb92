import { IsolithError, notLoaded } from '../base/errors.ts';
import { warnOfUnused } from '../base/unused-options.ts';
import { assetHoldersOf, assetOf } from '../document/assets/assets.ts';
import { loadFontFor } from '../document/assets/load-font.ts';
import type { SceneSource } from '../document/editable-scene.ts';
import { documentOfNode, hiddenOf } from '../document/excerpt.ts';
import { type SceneDocument, worldsOf } from '../document/model/document.ts';
import { hasOwnStage, STAGE_KEYS } from '../document/model/stored-stage.ts';
import { isStreamed } from '../geometry/voxel/stream/is-streamed.ts';
import { Scene } from '../query/scene.ts';
import { blaming } from './common/blame.ts';
import type { Task, WriteRequest, WriterResult } from './common/format.ts';
import { type SaveOptions, writeOptionsOf } from './common/options.ts';
import { extensionOf, nameOf } from './common/paths.ts';
import { formatToWrite } from './registry.ts';

function hidesAny(document: SceneDocument): boolean {
  const { voxels, hasOthers } = hiddenOf(document);
  return hasOthers || voxels.objects.length > 0;
}

/** Encodes a scene in the format of a path's extension, and warns of what that format could not hold. */
export async function writeScene(
  source: Scene | SceneSource,
  path: string,
  options: SaveOptions,
  task: Task & Pick<WriteRequest, 'pathTo' | 'isInput'>,
  format = formatToWrite(path),
): Promise<WriterResult> {
  const scene = source instanceof Scene ? source : new Scene(source);
  const time = options.time ?? scene.time;
  const all = format.keepsAnimation ? scene.document : options.allFrames ? scene.keyframedAt(time) : scene.at(time);
  // Asked now, because the scene may be edited while it is written.
  const isStill = !format.keepsAnimation && scene.keyframedAt(time) !== scene.document;
  const document = options.only === undefined ? all : documentOfNode(all, scene.require(options.only));
  const warn = (message: string): void => task.warn(`${path}: ${message}`);
  return blaming(path, async () => {
    const { writeOptions: used = [] } = format;
    if (options.section !== undefined && !used.includes('section')) {
      throw new IsolithError('a section is flat. Write it as .svg or .dxf, or give bounds to cut a solid.');
    }
    if ((options.palette !== undefined || options.dither) && !used.includes('palette')) {
      throw new IsolithError('"palette" and "dither" choose Minecraft blocks. Write .schem, .litematic or .nbt.');
    }
    // Frames that a format cannot hold are named in `dropped`.
    warnOfUnused(writeOptionsOf(options), [...used, 'allFrames', 'dither'], `on ${extensionOf(path)} files`, warn);
    const unloaded = format.name !== 'scene' && assetHoldersOf(document).find((holder) => !assetOf(holder));
    if (unloaded) throw notLoaded(unloaded.src ?? 'its terrain');
    if (!format.keepsAnimation) worldsOf(document).find(isStreamed)?.refuse('be exported');
    if (!format.keepsAnimation) await loadFontFor(document);
    const write = await format.writer();
    const written = await write({ ...task, warn, name: nameOf(path), document, options });
    // Scene JSON goes on naming the source, and an .isolith that is not for the disk only carries a scene somewhere.
    const convertsSource = !format.keepsAnimation || (format.name !== 'scene' && task.pathTo !== undefined);
    const sources = convertsSource ? worldsOf(document).flatMap((world) => world.sourceFile ?? []) : [];
    const lost = new Set(sources.flatMap((source) => written.sources?.get(source) ?? source.extras()));
    const dropped = [
      ...(written.dropped ?? []),
      ...(format.keepsAnimation ? [] : STAGE_KEYS.filter((key) => document[key] && hasOwnStage(all, key))),
      ...(format.keepsAnimation || format.keepsHidden || !hidesAny(document) ? [] : ['hidden objects']),
      ...(isStill ? ['animation'] : []),
      ...[...lost].map((part) => `the source's ${part}`),
    ];
    if (dropped.length > 0) warn(`left out: ${dropped.join(', ')}.`);
    return { ...written, dropped };
  });
}
