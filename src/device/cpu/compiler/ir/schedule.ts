// V8 keeps loads in the order given, and its first tier moves nothing. So each pure node is placed just before the
// first node that needs it on any path, though never in a loop that it was outside of.
import type { Node, Routine } from './node.ts';

/** Where and for how long a node's value is needed. Positions are node ids. */
export interface Placement {
  /** The node before which this one is computed; itself if it does not move. */
  anchor: Node;
  /** The nodes that moved here, last first. */
  readonly guests: Node[];
  uses: number;
  /** The anchor of one user. */
  usedAt: Node | undefined;

  lastUse: number;
}

export class Schedule {
  readonly #placements: Placement[];
  readonly #ends = new Map<Node, number>();

  constructor({ nodes }: Routine) {
    this.#placements = nodes.map((anchor) => ({ anchor, guests: [], uses: 0, usedAt: undefined, lastUse: 0 }));
    for (const node of nodes) if (node.op === 'end' && node.parent) this.#ends.set(node.parent, node.id);
    for (const node of nodes) {
      if (node.op === 'end') node.live = isLabel(node.parent);
      else if (node.parent && !isLabel(node.parent)) node.parent = node.parent.parent;
    }
    for (const node of nodes.toReversed()) if (node.live) this.#place(node);
  }

  of(node: Node): Placement {
    return this.#placements[node.id];
  }

  /** How long something made at position `born` must last to be there at `user`, in every turn of a loop. */
  reach(born: number, user: Node): number {
    let last = user.id;
    for (let block = user.parent; block && block.id >= born; block = block.parent) {
      if (block.op === 'loop') last = this.#ends.get(block) as number;
    }
    return last;
  }

  #place(node: Node): void {
    const placement = this.of(node);
    let anchor = node.pinned ? node : placement.anchor;
    for (let block = anchor.parent; block && block.id > node.id; block = block.parent) {
      if (block.op === 'loop') anchor = block;
    }
    // A value that outlives its block, as a `continuing` block's may, stays where it is.
    if (anchor.id < node.id || !encloses(node.parent, anchor)) anchor = node;
    placement.anchor = anchor;
    if (anchor !== node) this.of(anchor).guests.push(node);
    for (const arg of node.args) {
      if (arg.id < 0) continue;
      const used = this.of(arg);
      if (!arg.pinned) used.anchor = used.uses === 0 ? anchor : earliestCommon(used.anchor, anchor);
      used.uses++;
      used.usedAt = anchor;
      used.lastUse = Math.max(used.lastUse, this.reach(arg.id, anchor));
    }
  }
}

/** Whether this is a live block or loop that something branches to. The others are not written. */
export const isLabel = (node: Node | undefined): boolean => Boolean(node?.live && node.links?.length);

function encloses(block: Node | undefined, node: Node): boolean {
  let parent = node.parent;
  while (parent && parent !== block) parent = parent.parent;
  return parent === block;
}

/** The last place that comes before both nodes on every path. */
function earliestCommon(a: Node, b: Node): Node {
  let [first, second] = [a, b];
  while (first.parent !== second.parent) {
    if ((first.parent?.id ?? -1) > (second.parent?.id ?? -1)) first = first.parent as Node;
    else second = second.parent as Node;
  }
  return first.id < second.id ? first : second;
}
