// Vitest's module runner takes a second to load src/ into each test file, and makes every call between modules slow.
// So tests import it from one bundle, which each file's own process loads afresh.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { build } from 'rolldown';
import { nodeImagePlugin } from '../../scripts/node-plugin.ts';
import { sourcePlugins } from '../../scripts/plugins.ts';
import { hashOfSources, importsIn } from '../../scripts/sources.ts';
import { parseWgsl } from '../../scripts/wgsl-module.ts';
import { fileOfImport } from '../../scripts/wgsl-plugin.ts';

const SOURCE = resolve('src') + sep;
const CACHE = resolve('.cache/tests');
const HOUR = 3_600_000;

const nameOf = (id) => relative(SOURCE, id).replace('?', '.');

/** A WGSL file outside src/ imports from it too. */
function withWgslImports(id) {
  if (id.startsWith(SOURCE) || !id.endsWith('.wgsl')) return [id];
  return parseWgsl(readFileSync(id, 'utf8'), id).imports.flatMap((item) => withWgslImports(fileOfImport(item, id)));
}

/** A recent one may be in use by another run. */
function removeOldBundles() {
  for (const path of readdirSync(CACHE).map((name) => join(CACHE, name))) {
    if (Date.now() - statSync(path).mtimeMs > HOUR) rmSync(path, { recursive: true, force: true });
  }
}

/** Makes an entry of each module that is imported from outside src/, and gives their files by id. */
async function bundle() {
  const imported = importsIn(['test', 'bench', 'scripts']).filter((id) => existsSync(id.split('?')[0]));
  const ids = [...new Set(imported.flatMap(withWgslImports))].filter((id) => id.startsWith(SOURCE));
  const key = createHash('sha256')
    .update([hashOfSources(), ids, readFileSync(import.meta.filename)].join())
    .digest('hex');
  const folder = join(CACHE, key);
  if (!existsSync(folder)) {
    const draft = `${folder}-${process.pid}`;
    await build({
      input: Object.fromEntries(ids.map((id) => [nameOf(id), id])),
      platform: 'node',
      plugins: [nodeImagePlugin, ...sourcePlugins()],
      external: (id) => !/^(\.|\0|zod|emscripten\/|game-data\/|.*\?bytes$)/.test(id) && !isAbsolute(id),
      checks: { bundlerTimings: false, ineffectiveDynamicImport: false },
      output: {
        dir: draft,
        sourcemap: true,
        sourcemapExcludeSources: true,
        // What the package loads on demand stays apart.
        codeSplitting: { groups: [{ name: 'engine', test: /src.index\.ts$/ }] },
      },
    });
    if (!existsSync(folder)) renameSync(draft, folder);
    removeOldBundles();
  }
  return new Map(ids.map((id) => [id, join(folder, `${nameOf(id)}.js`)]));
}

/** Resolves imports of src/ to the bundle, except in watch mode, which follows single modules. */
export function bundlePlugin() {
  let isWatching = false;
  let files: ReturnType<typeof bundle> | undefined;
  return {
    name: 'bundle',
    enforce: 'pre',
    config: () => ({ test: { server: { deps: { external: [/\.cache\/tests\//] } } } }),
    configureVitest({ vitest }) {
      isWatching = vitest.config.watch;
    },
    resolveId: {
      // Before the plugin for `?wasm`, which would resolve the file without that.
      order: 'pre',
      async handler(source, importer) {
        if (isWatching || !importer || !(source.startsWith('.') || isAbsolute(source))) return undefined;
        const id = resolve(importer, '..', source);
        // A compiled program imports nothing, but Vite resolves the files that it was made from.
        if (!id.startsWith(SOURCE) || importer.endsWith('?wasm')) return undefined;
        files ??= bundle();
        // Loaded by itself, it would have its own copy of the engine's state.
        return (await files).get(id) ?? this.error(`${id} is not in the tests' bundle. Import it by a relative path.`);
      },
    },
  };
}
