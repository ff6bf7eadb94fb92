import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'rolldown';
import type { BytesCode } from './bytes-code.ts';

const SUFFIX = '?bytes';

/** Imports `package/file?bytes` as a Uint8Array. The id keeps the file's path, so that the package's licence ships. */
export function bytesPlugin(bytesCode: BytesCode): Plugin & { enforce: 'pre' } {
  const filter = { id: /\?bytes$/ };
  return {
    name: 'bytes',
    enforce: 'pre',
    resolveId: { filter, handler: (id) => fileURLToPath(import.meta.resolve(id.slice(0, -SUFFIX.length))) + SUFFIX },
    load: {
      filter,
      async handler(id) {
        const code = `${bytesCode(await readFile(id.slice(0, -SUFFIX.length)))}\nexport default wasm;`;
        return { code, moduleType: 'js' };
      },
    },
  };
}
