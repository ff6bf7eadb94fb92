// Bundles a TypeScript program that imports from src/, so that Node can run it: bundle.ts ENTRY OUTPUT_FOLDER
import { isAbsolute } from 'node:path';
import { build } from 'rolldown';
import { sourcePlugins } from './plugins.ts';

const [input, dir] = process.argv.slice(2);

await build({
  input,
  platform: 'node',
  plugins: sourcePlugins(),
  external: (id) => !id.startsWith('.') && !id.startsWith('\0') && !isAbsolute(id) && id !== input,
  output: { dir, cleanDir: true },
});
