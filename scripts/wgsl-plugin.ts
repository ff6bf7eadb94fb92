import type { Plugin } from 'rolldown';

/** Imports `.wgsl` files as strings, without comments or indentation. */
export function wgslPlugin(): Plugin {
  return {
    name: 'wgsl',
    transform: {
      filter: { id: /\.wgsl$/ },
      handler: (source) => ({
        code: `export default ${JSON.stringify(source.replace(/^ +| *\/\/.*$/gm, '').replace(/\n+/g, '\n'))};`,
        moduleType: 'js',
        map: null,
      }),
    },
  };
}
