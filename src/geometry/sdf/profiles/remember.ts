// What is built from a node's profiles is asked for by its check, its bounds and its data, and is built once.
import { setLru } from '../../../base/collections.ts';
import { IsolithError, notLoaded } from '../../../base/errors.ts';
import { builtIn, type Font, holdsText, type Profiled } from './profile.ts';

/** Edits and keyframes copy a node's profile, so the latest results are found by their contents. */
const REMEMBERED = 64;

/** Gives a function of a node and the same values, which passes the node's font to `build`. */
export function remembering<Values extends readonly [object, ...unknown[]], Result>(
  build: (font: Font | undefined, ...values: Values) => Result,
): (node: Profiled, ...values: Values) => Result {
  type Entry = { font?: Font; values: Values; result: Result };
  const [recent, own] = [new Map<string, Entry>(), new WeakMap<object, Entry>()];
  return (node, ...values) => {
    const { font, src } = node;
    const last = own.get(values[0]);
    const isSame = last?.values.length === values.length && values.every((value, at) => value === last.values[at]);
    if (isSame && last.font === font) return last.result;
    if (src !== undefined && !font && holdsText(node)) {
      throw notLoaded(`The font "${src}"`);
    }
    const key = JSON.stringify(values);
    const known = recent.get(key);
    const entry = { font, values, result: known && known.font === font ? known.result : build(font, ...values) };
    setLru(recent, key, entry, REMEMBERED);
    own.set(values[0], entry);
    return entry.result;
  };
}

/** A shape's `check`: what building it finds wrong. Text is checked once its font has loaded. */
export function faultInBuilding(node: Profiled, key: string, build: () => unknown) {
  if (!node.font && (node.src !== undefined || !builtIn.font) && holdsText(node)) return undefined;
  try {
    build();
  } catch (error) {
    if (!(error instanceof IsolithError)) throw error;
    return { key, message: error.message };
  }
}
