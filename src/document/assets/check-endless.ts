// A custom shape with no `bounds` has them found. This says where that fails.
import { IsolithError, type KeyPath, SceneError, within } from '../../base/errors.ts';
import { compilerOf } from '../../geometry/sdf/shapes/custom.ts';
import { CUSTOM_SHAPE, shapeIndexOf } from '../../geometry/sdf/vocabulary.ts';
import type { SceneDocument, SceneNode } from '../model/document.ts';

const ENDLESS = 'is endless, or cannot be shown to end';

const cuts = ({ op = 'union' }: SceneNode): boolean => op !== 'union' && op !== 'morph';

/** Finding out finds an interpreted formula's bounds too, which fails if it is endless. */
function isInterpreted(node: SceneNode): boolean {
  try {
    return shapeIndexOf(node) !== CUSTOM_SHAPE;
  } catch (error) {
    throw error instanceof IsolithError ? new SceneError(error.message, ['formula'], undefined, error) : error;
  }
}

/**
 * Refuses an endless formula, unless it only cuts or is intersected with something. Endless code is cut to a cube, and
 * gets a warning.
 */
export function checkEndless({ objects, definitions = {} }: SceneDocument, warn: (message: string) => void): void {
  const visited = new Set<string>();
  function visit(node: SceneNode, path: KeyPath, isMasked: boolean): void {
    if (node.hidden) return;
    if (node.type === 'group') visitAll(node.children, [...path, 'children'], isMasked);
    else if (node.type === 'instance' && !visited.has(`${isMasked}${node.of}`)) {
      visited.add(`${isMasked}${node.of}`);
      visit(definitions[node.of], ['definitions', node.of], isMasked);
    }
    if (node.type !== 'custom' || node.bounds || within(path, () => isInterpreted(node))) return;
    if (!compilerOf(node).prepare(node).isEndless) return;
    if (node.formula === undefined) {
      const label = node.name ?? node.src;
      const shape = label === undefined ? 'A custom shape' : `The custom shape "${label}"`;
      warn(`${shape} ${ENDLESS}, so it is cut to a cube of side 2. Set its bounds to choose the box.`);
    } else if (!isMasked) {
      const reason = `the solid ${ENDLESS}. Set its bounds to cut it off, or intersect it with a shape.`;
      throw new SceneError(reason, [...path, 'formula'], undefined, { code: 'ENDLESS_FORMULA' });
    }
  }
  function visitAll(nodes: readonly SceneNode[], path: KeyPath, isMasked: boolean): void {
    const lastMask = nodes.findLastIndex(({ op, hidden }) => op === 'intersect' && !hidden);
    for (const [index, node] of nodes.entries()) {
      if (!/^(group|instance|custom)$/.test(node.type)) continue;
      visit(node, [...path, index], isMasked || index < lastMask || (index > 0 && cuts(node)));
    }
  }
  visitAll(objects, ['objects'], false);
}
