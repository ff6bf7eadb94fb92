import { IsolithError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';
import type { SceneNode } from '../document.ts';
import { type NodeHandle, Slot } from './handle.ts';

/** Picks out a node: its handle, its name, its path of indices, or its data as a query returned it. */
export type NodeRef = NodeHandle | string | readonly number[] | SceneNode;

/** Keyframes make a new node for each moment. This leads back to the one in the scene. */
export const sourceOfStill = new WeakMap<SceneNode, SceneNode>();

function* descendants(slot: Slot): Generator<Slot> {
  for (const child of slot.slots) {
    yield child;
    if (child.own.type === 'group') yield* descendants(child);
  }
}

/** Looks nodes up in a tree. Of several with one name, it finds the first in the order of the file. */
export class Finder {
  readonly #root: Slot;
  /** Filled as far as searches have had to go. */
  #names?: { found: Map<string, Slot>; rest: Generator<Slot> };

  constructor(root: Slot) {
    this.#root = root;
  }

  /** To be called when nodes come, go or are renamed. */
  forgetNames(): void {
    this.#names = undefined;
  }

  find(ref: NodeRef): Slot | undefined {
    if (typeof ref === 'string') return this.#named(ref);
    if (ref instanceof Slot) return this.#holds(ref) ? ref : undefined;
    if (Array.isArray(ref)) {
      return ref.length > 0 ? ref.reduce((slot, index) => slot?.slots[index], this.#root) : undefined;
    }
    const node = sourceOfStill.get(ref as SceneNode) ?? ref;
    for (const slot of descendants(this.#root)) if (slot.node === node) return slot;
  }

  require(ref: NodeRef): Slot {
    const slot = this.find(ref);
    if (slot) return slot;
    if (typeof ref === 'string') {
      throw new IsolithError(`No node is named "${ref}". ${suggest(ref, [...(this.#names?.found.keys() ?? [])])}`);
    }
    throw new IsolithError(
      Array.isArray(ref) ? `No node is at [${ref.join(', ')}].` : 'That node is not in the scene.',
    );
  }

  #holds(slot: Slot): boolean {
    return slot.owner !== undefined && (slot.owner === this.#root || this.#holds(slot.owner));
  }

  #named(name: string): Slot | undefined {
    this.#names ??= { found: new Map(), rest: descendants(this.#root) };
    const { found, rest } = this.#names;
    while (!found.has(name)) {
      const { done, value: slot } = rest.next();
      if (done) break;
      if (slot.own.name !== undefined && !found.has(slot.own.name)) found.set(slot.own.name, slot);
    }
    return found.get(name);
  }
}
