import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'rolldown';
import { getOrInsert } from '../src/base/collections.ts';
import { gives, type ParsedWgsl, parseWgsl, type WgslImport } from './wgsl-module.ts';

const PACKAGE = fileURLToPath(new URL('../src', import.meta.url));

/** By text, so that every build of a process shares them, and an edit is seen. */
const parsed = new Map<string, ParsedWgsl>();
const parseOnce = (text: string, file: string): ParsedWgsl => getOrInsert(parsed, text, () => parseWgsl(text, file));

const declaredIn = (file: string): ReadonlySet<string> =>
  parseOnce(existsSync(file) ? readFileSync(file, 'utf8') : '', file).declared;

/** The `.wgsl` file of that path if it declares the name, and otherwise the `.ts` file. */
export function fileOfImport({ path, name }: WgslImport, importer: string): string {
  const steps = path.slice(1).map((step) => (step === 'super' ? '..' : step.replaceAll('_', '-')));
  const stem = join(path[0] === 'package' ? PACKAGE : dirname(importer), ...steps);
  return declaredIn(`${stem}.wgsl`).has(name) ? `${stem}.wgsl` : `${stem}.ts`;
}

/** Each struct from `defineStruct` comes with a function that reads it from the pool. */
const structLoadedBy = (name: string): string | undefined => /^load([A-Z]\w*)$/.exec(name)?.[1];

function moduleCode(text: string, id: string): string {
  const { module, imports, free } = parseOnce(text, id);
  const files = imports.map((item) => fileOfImport(item, id));
  const isWgsl = (index: number): boolean => files[index].endsWith('.wgsl');
  for (const name of free) {
    if (!imports.some((item, index) => (isWgsl(index) ? item.name === name : gives(item, name)))) {
      throw new Error(`${id} uses ${name}, and does not import it.`);
    }
  }
  const lines = imports.map(({ name }, index) => {
    const binding = isWgsl(index) ? `import${index}` : `{ ${structLoadedBy(name) ?? name} as import${index} }`;
    return `import ${binding} from ${JSON.stringify(files[index])};`;
  });
  const sources = imports.flatMap(({ name, as }, index) => {
    if (!isWgsl(index))
      return [structLoadedBy(name) ? `import${index}.poolLoader` : `declare('${as}', import${index})`];
    return files.indexOf(files[index]) === index ? [`import${index}`] : [];
  });
  return `import { declare } from ${JSON.stringify(join(PACKAGE, 'device/program.ts'))};
${lines.join('\n')}
export default /* @__PURE__ */ (() => ({ imports: [${sources}], ...${JSON.stringify(module)} }))();`;
}

/** Imports a `.wgsl` file as a `WgslModule`, which holds the modules that it imports. */
export const wgslPlugin = (): Plugin => ({
  name: 'wgsl',
  transform: {
    filter: { id: /\.wgsl$/ },
    handler: (text, id) => ({ code: moduleCode(text, id), moduleType: 'js', map: null }),
  },
});
