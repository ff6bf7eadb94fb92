import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';

/** A scratch folder with a cache of its own. Objects among `files` are written as JSON. Returns a maker of paths in it. */
export function workplace(files = {}, atEnd = onTestFinished) {
  const asText = ([name, contents]) => [name, contents.constructor === Object ? JSON.stringify(contents) : contents];
  const folder = scratchFolder(Object.fromEntries(Object.entries(files).map(asText)), atEnd);
  vi.stubEnv('XDG_CACHE_HOME', scratchFolder({}, atEnd));
  return (path = '.') => join(folder, path);
}

/** Every file under a folder, hidden ones too. */
export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .sort();

export const ball = (color = '#c86b4a', extra = {}) => ({
  version: 1,
  objects: [
    { type: 'sphere', radius: 1, color },
    { type: 'box', size: [0.8, 0.8, 0.8], position: [1.2, -0.6, 0.3] },
  ],
  ...extra,
});
