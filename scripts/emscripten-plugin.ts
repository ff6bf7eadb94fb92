import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'rolldown';

const PREFIX = '\0emscripten/';
const INFLATE = fileURLToPath(new URL('../src/base/inflate.ts', import.meta.url));

/** Decoders that Emscripten compiled. Neither package has their licence, which is Apache 2.0. */
export const EMSCRIPTEN_LIBRARIES: Readonly<Record<string, { title: string; script: string; wasm: string }>> = {
  [`${PREFIX}draco`]: {
    title: 'Draco, by the Draco Authors',
    script: 'draco3dgltf/draco_decoder_gltf_nodejs.js',
    wasm: 'draco3dgltf/draco_decoder_gltf.wasm',
  },
  [`${PREFIX}basis`]: {
    title: 'Basis Universal, by Binomial LLC',
    script: 'three/examples/jsm/libs/basis/basis_transcoder.js',
    wasm: 'three/examples/jsm/libs/basis/basis_transcoder.wasm',
  },
};

const read = (path: string): Promise<Buffer> => readFile(fileURLToPath(import.meta.resolve(path)));

/**
 * Imports `emscripten/NAME` as a function that makes a fresh, silent instance of a library. Its script is CommonJS, and
 * gets that scope. It requires Node's modules only to find its WebAssembly, which it is handed instead. That is stored
 * gzipped, which keeps its chunk under the size at which Vite prints advice.
 */
export function emscriptenPlugin(): Plugin & { enforce: 'pre' } {
  return {
    name: 'emscripten',
    enforce: 'pre',
    resolveId: { filter: { id: /^emscripten\// }, handler: (id) => `\0${id}` },
    load: {
      filter: { id: new RegExp(`^${PREFIX}`) },
      async handler(id) {
        const { script, wasm } = EMSCRIPTEN_LIBRARIES[id];
        const bytes = await read(wasm);
        const code = `import { inflate } from ${JSON.stringify(INFLATE)};
          const packed = () => Uint8Array.from(atob('${gzipSync(bytes, { level: 9 }).toString('base64')}'), (one) => one.charCodeAt(0));
          let wasm;
          const scope = { exports: {} };
          (function (module, exports, require, __dirname) {\n${await read(script)}\n})(scope, scope.exports, () => ({}), '');
          export default async () => {
            wasm ??= inflate(packed(), 'gzip', ${bytes.length});
            return scope.exports({ wasmBinary: await wasm, print() {}, printErr() {} });
          };`;
        return { code, moduleType: 'js' };
      },
    },
  };
}
