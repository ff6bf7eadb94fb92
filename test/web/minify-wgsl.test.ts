import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { minifyWgsl } from '../../scripts/minify-wgsl.ts';
import { wgslPlugin } from '../../scripts/wgsl-plugin.ts';
import { compile } from '../../src/device/cpu/compiler/compile.ts';
import { ROOT } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

const programs = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((path) => path.endsWith('.program.ts'));
const from = (path) => JSON.stringify(join(ROOT, 'src', path));
const ENTRY = `import { wholeSource } from ${from('scene/trace/whole-source.ts')};
  ${programs.map((path, index) => `import { source as source${index} } from ${from(path)};`).join('\n')}
  export default [${programs.map((_, index) => `source${index}`)}].map(wholeSource);`;

async function sourcesAsBuilt(minify) {
  const { output } = await build({
    input: join(scratchFolder({ 'entry.js': ENTRY }), 'entry.js'),
    plugins: [wgslPlugin({ minify })],
    external: /\?wasm$/,
    write: false,
    output: { codeSplitting: false },
  });
  return (await import(`data:text/javascript;base64,${Buffer.from(output[0].code).toString('base64')}`)).default;
}

test('every program compiles to the same code when it is minified', async () => {
  const [plain, minified] = await Promise.all([false, true].map(sourcesAsBuilt));
  const wasmOf = (source) => Buffer.from(compile(source).wasm);
  expect(JSON.stringify(minified).length).toBeLessThan(0.8 * JSON.stringify(plain).length);
  expect(programs.filter((_, index) => !wasmOf(minified[index]).equals(wasmOf(plain[index])))).toEqual([]);
});

test('a local takes over a name only while it is in scope', () => {
  const code = `fn f(value: f32) -> f32 { for (var total = 0; total < 2; total++) { let length = length(value.value) - -total; }
    return length + total + a; }`;
  expect(minifyWgsl(code)).toBe(
    'fn f(b:f32)->f32{for(var c=0;c<2;c++){let d=length(b.value)- -c;}return length+total+a;}',
  );
});
