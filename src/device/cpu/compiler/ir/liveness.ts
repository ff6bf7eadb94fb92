import type { Node, Routine } from './node.ts';

const MATTERS_BY_ITSELF = /^(store|call|return|loop|memory\.|atomic\.)/;

/** Marks the nodes and variables that affect memory or results, and returns the routines that `roots` can reach. */
export function markLive(roots: readonly Routine[]): Routine[] {
  const routines = new Set(roots);
  const pending: Node[] = [];
  for (const routine of routines) {
    for (const node of routine.nodes) {
      if (MATTERS_BY_ITSELF.test(node.op)) pending.push(node);
      if (node.call) routines.add(node.call.callee);
    }
  }
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.live) continue;
    node.live = true;
    for (const arg of node.args) pending.push(arg);
    if (node.pinned && node.parent) pending.push(node.parent);
    // A branch matters only if its target holds something that does.
    for (const link of node.links ?? []) pending.push(link);
    if (node.op === 'get' && node.variable && !node.variable.live) {
      node.variable.live = true;
      for (const writer of node.variable.writers) pending.push(writer);
    }
  }
  return [...routines];
}
