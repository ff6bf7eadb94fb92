import type { SceneNode } from '../document.ts';
import { sourceKey } from '../read-options.ts';
import type { NodeLike } from '../schema/check-node.ts';

type KeysOfAny<Union> = Union extends unknown ? keyof Union : never;
type ValueInAny<Union, Key extends PropertyKey> = Union extends unknown
  ? Key extends keyof Union
    ? Union[Key]
    : never
  : never;

/** New values for some of a node's keys. Undefined removes a key. */
export type NodeChanges = {
  readonly [Key in Exclude<KeysOfAny<SceneNode>, 'children'>]?: ValueInAny<SceneNode, Key> | undefined;
} & { readonly children?: readonly NodeLike[] };

/** A node with changes made, and without the keys that they make obsolete. */
export function withChanges(node: SceneNode, changes: NodeChanges): object {
  const changed = {
    ...node,
    ...(changes.rotation !== undefined && { quaternion: undefined }),
    ...(changes.quaternion !== undefined && { rotation: undefined }),
    ...changes,
  };
  const needsReading =
    node.type === 'voxels' && changed.src && !changes.world && sourceKey(node) !== sourceKey(changed);
  return needsReading ? { ...changed, world: undefined } : changed;
}
