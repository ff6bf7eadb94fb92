// A text pane shows a scene whose voxels are in memory, and the edited text must find them again.

import { getOrInsert } from '../../base/collections.ts';
import { IsolithError } from '../../base/errors.ts';
import { arrangementKey } from '../../geometry/voxel/source.ts';
import { withArrangedWorld } from '../assets/arrange.ts';
import { type AssetHolder, assetHoldersOf, assetOf } from '../assets/assets.ts';
import type { SceneDocument } from '../model/document.ts';
import { sourceKey } from '../model/read-options.ts';
import { ATTACHMENTS } from '../schema/node-types.ts';

const numbers = new WeakMap<object, number>();
let lastNumber = 0;

/** Gives an asset that has no `src` one that stands for it while the program runs. */
export function withStandIn(holder: AssetHolder): AssetHolder {
  const asset = assetOf(holder);
  if (!asset || holder.src !== undefined) return holder;
  return { ...holder, src: `memory:${getOrInsert(numbers, asset, () => ++lastNumber)}` };
}

/** Refuses a stand-in that has not found its asset. */
export function checkStandIns(document: SceneDocument): void {
  const lost = assetHoldersOf(document).find((holder) => !assetOf(holder) && /^memory:\d+$/.test(holder.src ?? ''));
  if (lost) throw new IsolithError(`What "${lost.src}" stood for is no longer in the scene. Remove it from the text.`);
}

/** Lets text that stands for one asset go on standing for the one that replaces it. */
export function passStandIn(from: object, to: object): void {
  const number = numbers.get(from);
  if (number) numbers.set(to, number);
}

/** A function that gives a holder without an asset the one that `donor` has from the same source. */
export function withAssetsOf(donor: SceneDocument): <Holder extends AssetHolder>(holder: Holder) => Holder {
  const keyOf = (holder: AssetHolder): string => holder.type + sourceKey(withStandIn(holder));
  const exactKeyOf = (holder: AssetHolder): string => keyOf(holder) + arrangementKey(holder);
  const offers = new Map(
    assetHoldersOf(donor)
      .filter(assetOf)
      .flatMap((holder) => [keyOf(holder), exactKeyOf(holder)].map((key) => [key, holder] as const)),
  );
  return (holder) => {
    if (holder.src === undefined || assetOf(holder)) return holder;
    const offer = offers.get(exactKeyOf(holder)) ?? offers.get(keyOf(holder));
    if (!offer) return holder;
    const assets = Object.fromEntries(ATTACHMENTS.map((key) => [key, Object(offer)[key]]));
    return withArrangedWorld({ ...holder, src: offer.src, ...assets });
  };
}
