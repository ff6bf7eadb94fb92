import { IsolithError } from '../../base/errors.ts';
import type { SceneDocument } from '../../scene/document.ts';
import { checkTextLength, parseDocument } from '../../scene/parse/parse.ts';
import { loadShapeCodeForText } from '../../scene/shape-code.ts';

function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new IsolithError('this is not UTF-8 text. Save the scene with that encoding.', { cause });
  }
}

export async function read({ bytes }: { bytes: Uint8Array }): Promise<SceneDocument> {
  checkTextLength(bytes.length);
  const text = textOf(bytes);
  await loadShapeCodeForText(text);
  return parseDocument(text);
}
