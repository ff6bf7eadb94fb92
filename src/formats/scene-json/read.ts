import type { SceneDocument } from '../../scene/document.ts';
import { checkTextLength, parseDocument } from '../../scene/parse/parse.ts';
import { loadShapeCodeForText } from '../../scene/shape-code.ts';
import { textOf } from '../text.ts';

export async function read({ bytes }: { bytes: Uint8Array }): Promise<SceneDocument> {
  checkTextLength(bytes.length);
  const text = textOf(bytes);
  await loadShapeCodeForText(text);
  return parseDocument(text);
}
