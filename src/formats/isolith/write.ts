import { IsolithError } from '../../base/errors.ts';
import { type AssetHolder, assetHoldersOf, assetOf, mapAssetHolders } from '../../scene/assets.ts';
import type { SceneDocument } from '../../scene/document.ts';
import { stringifyDocument } from '../../scene/parse/stringify.ts';
import { editsOf } from '../../scene/terrain.ts';
import { isEndless } from '../../voxel/terrain/is-endless.ts';
import type { VoxelWorld } from '../../voxel/world.ts';
import { contentsOf, withWorldIn } from '../assets/detach.ts';
import type { Writer } from '../format.ts';
import { joinPath } from '../paths.ts';
import { encodeWorld, encodeWorldInTurns } from './cells.ts';
import { pack, SCENE_ENTRY } from './container.ts';

export const write: Writer = async ({ document, signal }) => {
  const encoded = new Map<VoxelWorld, Uint8Array>();
  for (const { type, world } of assetHoldersOf(document)) {
    if (type !== 'voxels' || !world || isEndless(world) || encoded.has(world)) continue;
    encoded.set(world, await encodeWorldInTurns(world, signal));
  }
  return { bytes: await pack(entriesOf(document, encoded)) };
};

/** The scene's text, and each of its worlds and assets, by name. Equal scenes give equal entries. */
export function entriesOf(
  document: SceneDocument,
  encoded?: ReadonlyMap<VoxelWorld, Uint8Array>,
): Map<string, Uint8Array> {
  const entries = new Map<string, Uint8Array>();
  const stored = new Map<object | undefined, string | undefined>();

  /** Adds a holder's asset to the entries, and returns its `src`. Untouched terrain needs none. */
  function store(holder: AssetHolder): string | undefined {
    const number = stored.size + 1;
    if (holder.type === 'voxels' && isEndless(holder.world)) {
      throw new IsolithError('a file cannot hold endless land from your own generator. Keep its `saveEdits()`.');
    }
    if (holder.world) {
      const bytes =
        holder.type === 'terrain' ? editsOf(holder.world) : (encoded?.get(holder.world) ?? encodeWorld(holder.world));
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
