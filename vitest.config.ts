import { defineConfig } from 'vitest/config';
import { sourcePlugins } from './scripts/plugins.ts';

export default defineConfig({
  plugins: sourcePlugins(),
  test: { include: ['test/**/*.test.ts'], maxWorkers: '100%', testTimeout: 120_000, hookTimeout: 120_000 },
});
