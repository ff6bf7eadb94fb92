import type { SceneDocument } from '../document.ts';
import { DOCUMENT_KEYS } from '../schema/check-settings.ts';
import { isAttachment } from '../schema/node-types.ts';

const WIDTH = 120;

const entriesOf = (value: object): [string, unknown][] =>
  Object.entries(value).filter(([key, item]) => item !== undefined && !isAttachment(Object(value).type, key, item));

/** Puts on one line what fits there, so that a node reads as a row and an edit changes few lines. */
function write(value: unknown, indent: string, room: number): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const items = isList
    ? value.map((item) => write(item, inner, WIDTH - inner.length))
    : entriesOf(value).map(
        ([key, item]) => `${JSON.stringify(key)}: ${write(item, inner, WIDTH - inner.length - key.length - 4)}`,
      );
  if (items.length === 0) return isList ? '[]' : '{}';
  const holdsObjects = isList && typeof value[0] === 'object' && !Array.isArray(value[0]);
  const length = items.reduce((sum, item) => sum + item.length + 2, 3);
  if (!holdsObjects && length <= room && !items.some((item) => item.includes('\n'))) {
    return isList ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
  }
  return `${isList ? '[' : '{'}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${isList ? ']' : '}'}`;
}

/** A document as scene JSON. What loading attached is left out. */
export function stringifyDocument(document: SceneDocument): string {
  const ordered = Object.fromEntries(DOCUMENT_KEYS.map((key) => [key, Object(document)[key]]));
  return `${write(ordered, '', 0)}\n`;
}
