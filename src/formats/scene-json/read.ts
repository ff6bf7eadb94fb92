import { IsolithError } from '../../base/errors.ts';
import type { SceneDocument } from '../../scene/document.ts';
import { checkTextLength, parseDocument } from '../../scene/parse/parse.ts';

function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new IsolithError('this is not UTF-8 text. Save the scene with that encoding.', { cause });
  }
}

export function read({ bytes }: { bytes: Uint8Array }): SceneDocument {
  checkTextLength(bytes.length);
  return parseDocument(textOf(bytes));
}
