import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';
import { nodeImagePlugin } from './scripts/node-plugin.ts';
import { sourcePlugins } from './scripts/plugins.ts';
import { bundlePlugin } from './test/support/bundle-plugin.ts';

const TESTS = 'test/**/*.test.ts';

/** A module inside a bundle cannot be replaced. */
const mocking = globSync(TESTS).filter((file) => /vi\.mock\('[./]+src\//.test(readFileSync(file, 'utf8')));

export default defineConfig({
  plugins: [nodeImagePlugin, ...sourcePlugins()],
  test: {
    // Tests of browsers and of the farm spend some of their time waiting.
    maxWorkers: availableParallelism() + 1,
    // A file's process is short-lived. At its usual budget, Node 20 spends a third of it optimising code.
    execArgv: process.version.startsWith('v20.') ? ['--interrupt-budget=600000'] : [],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, plugins: [bundlePlugin()], test: { name: 'bundle', include: [TESTS], exclude: mocking } },
      { extends: true, test: { name: 'modules', include: mocking } },
    ],
  },
});
