// Nodes and lists that have been checked are immutable, so they are passed on as they are. The mark is a private field,
// which copies do not inherit and JSON does not show. Unlike a WeakSet of 100,000 nodes, it costs the collector nothing.
import type { SceneNode } from '../document.ts';

/** A constructor that returns its argument makes a subclass put its fields on that object. */
const Existing = function (this: unknown, target: object) {
  return target;
} as unknown as new (
  target: object,
) => object;

class Mark extends Existing {
  readonly #trusted = true;

  static isOn(value: object): boolean {
    return #trusted in value && value.#trusted;
  }
}

export const isTrusted = (value: unknown): boolean => typeof value === 'object' && value !== null && Mark.isOn(value);

/** Marks a new node or list that was checked, or put together from checked parts. */
export const trust = <Data extends SceneNode | readonly SceneNode[]>(data: Data): Data =>
  new Mark(data) as object as Data;
