import type { AssetHolder, Origin } from '../../scene/assets.ts';
import { PATH_OPTIONS, type ReadOptions, sourceKey } from '../../scene/read-options.ts';
import type { Files, Task } from '../format.ts';
import { joinPath } from '../paths.ts';

/** Where a scene's `src` paths lead. */
export interface AssetSource {
  readonly files: Files;
  /** The scene's folder in `files`. */
  readonly folder: string;
  readonly task: Task;
}

/** The keys of a holder that name files, with their paths in the source's `files`. */
export function pathsOf(holder: AssetHolder & ReadOptions, { folder }: AssetSource): Record<string, string> {
  const keys = ['src', ...PATH_OPTIONS] as const;
  return Object.fromEntries(
    keys.flatMap((key) => (holder[key] === undefined ? [] : [[key, joinPath(folder, holder[key])]])),
  );
}

export function originOf(holder: AssetHolder, source: AssetSource): Origin {
  const locations = Object.entries(pathsOf(holder, source)).map(([key, path]) => [key, source.files.locate?.(path)]);
  return { source: sourceKey(holder), locations: Object.fromEntries(locations) };
}
