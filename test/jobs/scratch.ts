import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** A folder that holds these files and lasts for one test, with a cache of its own. Returns a maker of paths in it. */
export function scratch(files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'isolith-'));
  vi.stubEnv('XDG_CACHE_HOME', join(root, 'cache'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const at = (path = '.') => join(root, 'work', path);
  mkdirSync(at());
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), contents.constructor === Object ? JSON.stringify(contents) : contents);
  }
  return at;
}
