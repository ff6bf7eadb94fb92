import { homedir } from 'node:os';
import { join } from 'node:path';

/** A path in Isolith's part of the user's cache, which holds only what can be made again. */
export const cachePath = (...parts: string[]): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'isolith', ...parts);
