import type { Plugin } from 'rolldown';
import { minifyWgsl } from './minify-wgsl.ts';

/** Imports `.wgsl` files as strings, without comments or indentation. */
export function wgslPlugin({ minify = false } = {}): Plugin {
  return {
    name: 'wgsl',
    transform: {
      filter: { id: /\.wgsl$/ },
      handler(source) {
        const bare = source.replace(/^ +| *\/\/.*$/gm, '').replace(/\n+/g, '\n');
        return {
          code: `export default ${JSON.stringify(minify ? minifyWgsl(bare) : bare)};`,
          moduleType: 'js',
          map: null,
        };
      },
    },
  };
}
