import type { Plugin } from 'rolldown';
import { minifyWgsl } from './minify-wgsl.ts';
import { shortWgslNames } from './wgsl-names.ts';

/** Imports `.wgsl` files as strings, without comments or indentation. */
export function wgslPlugin({ minify = false } = {}): Plugin {
  const shortNames = minify ? shortWgslNames('src') : undefined;
  return {
    name: 'wgsl',
    transform: {
      filter: { id: /\.wgsl$/ },
      handler(source) {
        const bare = source.replace(/^ +| *\/\/.*$/gm, '').replace(/\n+/g, '\n');
        return {
          code: `export default ${JSON.stringify(shortNames ? minifyWgsl(bare, shortNames) : bare)};`,
          moduleType: 'js',
          map: null,
        };
      },
    },
  };
}
