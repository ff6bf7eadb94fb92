import { type Stats, statSync } from 'node:fs';

/** What is at a path, or undefined if nothing can be reached there. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
