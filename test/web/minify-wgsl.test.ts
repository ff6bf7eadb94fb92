import { expect, test } from 'vitest';
import { minifyWgsl } from '../../scripts/minify-wgsl.ts';
import { compile } from '../../src/device/cpu/compiler/compile.ts';

const programs = import.meta.glob('../../src/{render,sdf,three}/**/*.program.ts', { import: 'source' });
const minified = (source) => (typeof source === 'string' ? minifyWgsl(source) : source.map(minified));
const wasmOf = (source) => Buffer.from(compile(source).wasm).toString('base64');

test.each(Object.keys(programs).filter((path) => !/preview|passes/.test(path)))(
  '%s compiles to the same code when minified',
  async (path) => {
    const source = await programs[path]();
    expect(wasmOf(minified(source)) === wasmOf(source)).toBe(true);
  },
);

test('a local takes over a name only while it is in scope', () => {
  const code = `fn f(value: f32) -> f32 { for (var total = 0; total < 2; total++) { let length = length(value.value) - -total; }
    return length + total + a; }`;
  expect(minifyWgsl(code)).toBe(
    'fn f(b:f32)->f32{for(var c=0;c<2;c++){let d=length(b.value)- -c;}return length+total+a;}',
  );
});
