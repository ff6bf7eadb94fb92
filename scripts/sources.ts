import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const filesIn = (folders: readonly string[]): string[] =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();

/** Of all that a build of `src/` depends on, and of these folders. */
export function hashOfSources(more: readonly string[] = []): string {
  const hash = createHash('sha256');
  const settings = ['package.json', 'package-lock.json', 'tsconfig.json', 'tsconfig.build.json'];
  for (const file of [...filesIn(['src', 'scripts', ...more]), ...settings]) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

/** What the TypeScript in these folders imports by relative paths, made absolute, with any query. */
export function importsIn(folders: readonly string[]): string[] {
  const paths = filesIn(folders)
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) =>
      Array.from(readFileSync(file, 'utf8').matchAll(/\b(?:from |import[ (])'(\.[^']+)'/g), ([, path]) =>
        resolve(dirname(file), path),
      ),
    );
  return [...new Set(paths)].sort();
}
