import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';

export const ROOT = resolve(import.meta.dirname, '../..');

/** The built command. `npm test` builds it; before a single test file, run `npm run build -- --no-types`. */
export const CLI = join(ROOT, 'dist/cli.js');

/** Runs a program to its end. `env` adds to the environment. */
export async function run(program, words, { env, ...options } = {}) {
  const child = spawn(program, words, {
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 100_000,
    env: { ...process.env, ...env },
    ...options,
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

/** Runs `isolith WORDS...` and gives `{ code, stdout, stderr }`. */
export const isolith = (words, options) => run(process.execPath, [CLI, ...words], options);

/** Starts `isolith WORDS...` and gives the child process, for tests that signal it or talk to it. */
export const startIsolith = (words, options) => spawn(process.execPath, [CLI, ...words], options);
