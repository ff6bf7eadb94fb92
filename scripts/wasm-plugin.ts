import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'rolldown';
import { getOrInsert } from '../src/base/collections.ts';
import type { BytesCode } from './bytes-code.ts';
import { importsIn } from './sources.ts';
import { wgslPlugin } from './wgsl-plugin.ts';

const SUFFIX = '?wasm';
const SOURCE = fileURLToPath(new URL('../src', import.meta.url));
const CACHE = fileURLToPath(new URL('../.cache/wasm', import.meta.url));
const fileOf = (id: string): string => resolve(id.slice(0, -SUFFIX.length));
const sourceFile = (path: string): string => JSON.stringify(join(SOURCE, path));

/** It gives a `CompiledProgram` as JSON, with its bytes in base64. */
const COMPILER = `import { compile } from ${sourceFile('device/cpu/compiler/compile.ts')};
export default (source) => {
  const { wasm, ...rest } = compile(source);
  return JSON.stringify({ wasm: Buffer.from(wasm).toString('base64'), ...rest });
};`;

/** Synchronous queries cannot wait for any part to load, so a program has all of them, unless it says otherwise. */
const linkerOf = (files: readonly string[]): string => `import { link } from ${sourceFile('device/program.ts')};
import { withKinds } from ${sourceFile('accel/traversal.ts')};
import { loadKinds } from ${sourceFile('geometry/kinds.ts')};
import { withInterpreters } from ${sourceFile('geometry/sdf/expression/link.ts')};
import { withSmoothFields } from ${sourceFile('geometry/smooth/field/link.ts')};
const programs = { ${files.map((file) => JSON.stringify(file)).map((path) => `${path}: () => import(${path})`)} };
export default async (file) => {
  await loadKinds();
  const { default: source, isForShapesAlone } = await programs[file]();
  return link(isForShapesAlone ? source : withSmoothFields(withInterpreters(withKinds({ source }).source))).code;
};`;

interface Tool {
  readonly code: string;
  readonly files: readonly string[];
  readonly stamp: string;
  run(input: string): string | Promise<string>;
}

const stampOf = (files: readonly string[]): string =>
  files.map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs).join();

/** Source files import `.wgsl`, so Node can run them only as a bundle. */
async function bundle(entry: string): Promise<Tool> {
  const [input, unused] = ['\0entry', '\0unused'];
  const isEntry = (id: string): boolean => id === input;
  const entryPlugin: Plugin = {
    name: 'entry',
    // A program's source may sit beside code that imports compiled programs, which it never runs here.
    resolveId: (id) => (isEntry(id) ? id : id.endsWith(SUFFIX) ? unused : null),
    load: (id) => (isEntry(id) ? entry : id === unused ? 'export default undefined;' : null),
  };
  const { output } = await build({
    input,
    platform: 'node',
    plugins: [entryPlugin, wgslPlugin()],
    checks: { bundlerTimings: false },
    write: false,
    output: { codeSplitting: false },
  });
  const { code, moduleIds } = output[0];
  // The name stands in stack traces for the module's address, which is all of its code.
  const base64 = Buffer.from(`${code}\n//# sourceURL=wasm-plugin`).toString('base64');
  const { default: run } = await import(`data:text/javascript;base64,${base64}`);
  const files = moduleIds.filter((id) => isAbsolute(id));
  return { code, files, stamp: stampOf(files), run };
}

/** By entry. Every build of a process shares them. */
const tools = new Map<string, Promise<Tool>>();

/** In watch mode an edit may have outdated it, or mended it. */
async function toolOf(entry: string): Promise<Tool> {
  const known = tools.get(entry);
  const tool = await known?.catch(() => undefined);
  if (tool && tool.stamp === stampOf(tool.files)) return tool;
  if (known && tools.get(entry) === known) tools.delete(entry);
  return getOrInsert(tools, entry, () => bundle(entry));
}

/** They import much the same modules, so one bundle links them all. */
let enginePrograms: string[] | undefined;

function programsWith(file: string): string[] {
  enginePrograms ??= importsIn([SOURCE])
    .filter((id) => id.endsWith(SUFFIX))
    .map(fileOf);
  return enginePrograms.includes(file) ? enginePrograms.filter((one) => existsSync(one)) : [file];
}

async function cached(key: string, make: () => string | Promise<string>): Promise<string> {
  const path = join(CACHE, createHash('sha256').update(key).digest('hex'));
  const stored = await readFile(path, 'utf8').catch(() => undefined);
  if (stored) return stored;
  const made = await make();
  const draft = `${path}.${crypto.randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, made);
  await rename(draft, path);
  return made;
}

/** The bytes are decoded on first use, since a process runs few of the programs that it imports. */
function moduleOf(json: string, bytesCode: BytesCode): string {
  const { wasm, ...rest } = JSON.parse(json);
  return `function decode() {\n${bytesCode(Buffer.from(wasm, 'base64'))}\nreturn wasm;\n}
let decoded;
export default { get wasm() { return decoded ??= decode(); }, ${JSON.stringify(rest).slice(1, -1)} };`;
}

/** Imports `FILE?wasm` as the `CompiledProgram` of the source that is the file's default export. */
export function wasmPlugin(bytesCode: BytesCode): Plugin & { enforce: 'pre' } {
  return {
    name: 'wasm',
    enforce: 'pre',
    resolveId: {
      filter: { id: /\?wasm$/ },
      async handler(id, importer) {
        const resolved = await this.resolve(id.slice(0, -SUFFIX.length), importer);
        return resolved && resolved.id + SUFFIX;
      },
    },
    load: {
      filter: { id: /\?wasm$/ },
      async handler(id) {
        const file = fileOf(id);
        const [linker, compiler] = await Promise.all([toolOf(linkerOf(programsWith(file))), toolOf(COMPILER)]);
        for (const used of linker.files) this.addWatchFile(used);
        const source = await linker.run(file);
        const json = await cached(compiler.code + source, () => compiler.run(source));
        return { code: moduleOf(json, bytesCode), moduleType: 'js' };
      },
    },
  };
}
