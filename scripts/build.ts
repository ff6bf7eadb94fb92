// Builds dist/: build.ts [--no-types] [--no-studio]. A step whose sources have not changed since it last ran is skipped.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build, type OutputOptions, type Plugin } from 'rolldown';
import { base64Code } from './bytes-code.ts';
import { licencesPlugin } from './licences-plugin.ts';
import { builtInsPlugin, nodeDevicePlugin, nodeImagePlugin } from './node-plugin.ts';
import { sourcePlugins } from './plugins.ts';
import { hashOfSources } from './sources.ts';

/** Entries that are built twice: for Node into dist/, and for browsers into dist/web/. */
const PORTABLE_ENTRIES = { index: 'src/index.ts' };

/** Entries for browsers alone. */
const WEB_ENTRIES = { viewer: 'src/viewer/index.ts', three: 'src/three/index.ts' };

/** The command line and the library share their chunks, so that a user's model and the command have one engine. */
const NODE_ENTRIES = {
  node: 'src/node.ts',
  farm: 'src/farm/index.ts',
  cli: 'src/cli/main.ts',
  'module-hooks': 'src/node/module-hooks.ts',
};

/** Each file costs Node most of a millisecond, so what is loaded together is one chunk, with the imports that are left. */
const NODE_CHUNKS = {
  basics: /(src.(base.errors|node.cache)\.ts|package\.json)$/,
  engine: /src.(node.load|formats.common.scene-text|query.describe)\.ts$/,
  batch: /src.jobs.batch.(batch|outputs|find-inputs|stamps)\.ts$/,
  renderer:
    /src.(render.renderer.(create-renderer|device-renderer|stills)|image.sprite-sheet|shading.lights.emitters|render.post.output\.wgsl\?wasm)(\.ts)?$/,
  voxels: /src.geometry.voxel.device.kind\.wgsl$/,
  jobs: /src.(jobs.render.render-files|node.pictures.png)\.ts$/,
  vox: /src.formats.vox.read\.ts$/,
  convert: /src.(jobs.batch.convert-files|formats.write-scene)\.ts$/,
  meshes: /src.formats.common.mesh-writer\.ts$/,
};

/**
 * What every page needs, in few files, which gzip well and take few round trips: `Scene` with its queries, the engine under
 * that, and the renderer's entry, which loads on demand. The renderer does not import `Scene`, so an app's bundler keeps
 * the three apart, each under the 500 kB at which Vite prints advice.
 */
const WEB_CHUNKS = [
  {
    name: 'scene',
    test: /src.query.(scene\.ts|filter\.ts|rays.(queries\.ts|point-queries|query-runner|shape-queries))/,
    includeDependenciesRecursively: false,
    priority: 3,
  },
  { name: 'engine', test: /src.(query.scene|render.renderer.create-renderer)\.ts$/, priority: 2 },
  {
    name: 'renderer',
    test: /src.render.(renderer.device-renderer|realtime.realtime-view)\.ts$/,
    includeDependenciesRecursively: false,
    priority: 1,
  },
];

const fileOfModule = (id: string): string =>
  (/node_modules/.test(id) ? id.replace(/^.*node_modules/, 'vendor') : relative('src', id.replace('\0', 'src/')))
    .replace(/\.[tj]s\b/, '')
    .replace(/[?:]/g, '.');

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

/**
 * Every other package is bundled: Node starts faster on a few shaken chunks than on hundreds of modules, and an app's
 * bundler never meets the imports of Node's modules in the parts that are shaken out.
 */
const EXTERNAL = Object.keys({
  ...manifest.dependencies,
  ...manifest.optionalDependencies,
  ...manifest.peerDependencies,
})
  // Only the type declarations import it.
  .filter((name) => name !== 'zod');

/** glTF-Transform's `NodeIO` imports these. It is shaken out, but only after its imports are resolved. */
const SHAKEN_OUT = ['node:fs', 'node:path'];

const bundleEntries = (input: Record<string, string>, plugins: Plugin[], output: OutputOptions, external = EXTERNAL) =>
  build({
    input,
    platform: 'neutral',
    // A file for each module needs this. Elsewhere it would let one entry hold code that another imports.
    preserveEntrySignatures: output.dir === 'dist/web' ? 'allow-extension' : 'exports-only',
    // Libraries' builds for browsers run in Node too, and import less.
    resolve: { conditionNames: ['browser', 'import', 'default'], mainFields: ['module', 'main'] },
    external: (id) => external.some((name) => id === name || id.startsWith(`${name}/`)),
    plugins,
    checks: { bundlerTimings: false, ineffectiveDynamicImport: false },
    output: { chunkFileNames: 'chunks/[name]-[hash].js', comments: { jsdoc: false }, ...output },
  });

async function bundle(): Promise<void> {
  for (const entry of readdirSync('dist')) if (entry !== 'types') rmSync(join('dist', entry), { recursive: true });
  await bundleEntries(
    { ...PORTABLE_ENTRIES, ...NODE_ENTRIES },
    [builtInsPlugin, nodeDevicePlugin, nodeImagePlugin, licencesPlugin(), ...sourcePlugins(base64Code)],
    {
      dir: 'dist',
      charset: 'ascii',
      codeSplitting: { groups: Object.entries(NODE_CHUNKS).map(([name, test]) => ({ name, test })) },
    },
  );
  chmodSync(manifest.bin.isolith, 0o755);
  const { sceneJsonSchema } = await import(pathToFileURL('dist/index.js').href);
  writeFileSync('dist/scene.schema.json', JSON.stringify(sceneJsonSchema()));

  const webPlugins = (): Plugin[] => [licencesPlugin(), ...sourcePlugins()];
  await bundleEntries(
    { ...PORTABLE_ENTRIES, ...WEB_ENTRIES },
    webPlugins(),
    {
      dir: 'dist/web',
      chunkFileNames: '[name].js',
      codeSplitting: {
        groups: [
          ...WEB_CHUNKS,
          // An app's bundler can drop a module that is not used, but not a part of a chunk whose effects it cannot rule out.
          {
            name: fileOfModule,
            test: (id) => !/src.(viewer.|three.)?index\.ts$/.test(id),
            includeDependenciesRecursively: false,
          },
        ],
      },
    },
    [...EXTERNAL, ...SHAKEN_OUT],
  );
  // For pages with no bundler: minified, and with everything but three.js inside.
  const standalone = { isolith: PORTABLE_ENTRIES.index, ...WEB_ENTRIES };
  await bundleEntries(standalone, webPlugins(), { dir: 'dist/standalone', minify: true }, ['three', ...SHAKEN_OUT]);
}

function declareTypes(): void {
  rmSync('dist/types', { recursive: true, force: true });
  const tsc = fileURLToPath(import.meta.resolve('typescript/bin/tsc'));
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { stdio: 'inherit' });
}

async function buildStudio(): Promise<void> {
  const vite = await import('vite');
  await vite.build({ configFile: 'studio/vite.config.ts' });
}

async function step(name: string, work: () => void | Promise<void>, folders: string[] = []): Promise<void> {
  const sources = hashOfSources(folders);
  const stamp = `dist/.${name}`;
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === sources) return;
  await work();
  writeFileSync(stamp, sources);
}

mkdirSync('dist', { recursive: true });
await step('bundle', bundle);
if (!process.argv.includes('--no-studio')) await step('studio', buildStudio, ['studio', 'examples', 'docs/images']);
if (!process.argv.includes('--no-types')) await step('types', declareTypes);
