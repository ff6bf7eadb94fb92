import { IsolithError } from '../../base/errors.ts';
import { type AssetHolder, assetOf, mapAssetHolders } from '../../scene/assets.ts';
import type { SceneDocument } from '../../scene/document.ts';
import { stringifyDocument } from '../../scene/parse/stringify.ts';
import { editsOf } from '../../scene/terrain.ts';
import { isEndless } from '../../voxel/terrain/is-endless.ts';
import { contentsOf, withWorldIn } from '../assets/detach.ts';
import type { Writer } from '../format.ts';
import { joinPath } from '../paths.ts';
import { encodeWorld } from './cells.ts';
import { pack, SCENE_ENTRY } from './container.ts';

export const write: Writer = async ({ document, signal }) => ({ bytes: await pack(entriesOf(document, signal)) });

/** The scene's text, and each of its worlds and assets, by name. Equal scenes give equal entries. */
export function entriesOf(document: SceneDocument, signal?: AbortSignal): Map<string, Uint8Array> {
  const entries = new Map<string, Uint8Array>();
  const stored = new Map<object | undefined, string | undefined>();

  /** Adds a holder's asset to the entries, and returns its `src`. Untouched terrain needs none. */
  function store(holder: AssetHolder): string | undefined {
    signal?.throwIfAborted();
    const number = stored.size + 1;
    if (holder.type === 'voxels' && isEndless(holder.world)) {
      throw new IsolithError('a file cannot hold endless land from your own generator. Keep its `saveEdits()`.');
    }
    if (holder.world) {
      const bytes = holder.type === 'terrain' ? editsOf(holder.world) : encodeWorld(holder.world);
      if (bytes) entries.set(`${holder.type}/${number}`, bytes);
      return bytes && `${holder.type}/${number}`;
    }
    const files = contentsOf(holder).map(([path, bytes]) => [joinPath(`assets/${number}`, path), bytes] as const);
    for (const [path, bytes] of files) entries.set(path, bytes);
    return files[0][0];
  }

  const portable = mapAssetHolders(document, (holder) => {
    const asset = assetOf(holder);
    if (!stored.has(asset)) stored.set(asset, store(holder));
    return holder.world ? withWorldIn(stored.get(asset), holder) : { ...holder, src: stored.get(asset) };
  });
  const text = new TextEncoder().encode(stringifyDocument(portable));
  return new Map([[SCENE_ENTRY, text], ...entries]);
}
