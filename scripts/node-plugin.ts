import { isBuiltin } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'rolldown';

const replacing = (id: RegExp, path: string): Plugin & { enforce: 'pre' } => ({
  name: `node:${path}`,
  enforce: 'pre',
  resolveId: { filter: { id }, handler: () => fileURLToPath(new URL(`../src/node/${path}`, import.meta.url)) },
});

/** In Node, what opens a device through `isolith` gets Dawn and worker threads. */
export const nodeDevicePlugin = replacing(/\/device\/browser\/open\.ts$/, 'device.ts');

/** In Node, sharp decodes the images that a browser decodes itself. */
export const nodeImagePlugin = replacing(/\/platform-decoder\.ts$/, 'pictures/sharp-decoder.ts');

const REQUIRED = '\0required:';

/** Node's own modules stay outside. One that a package requires is not imported, which would run all of its getters. */
export const builtInsPlugin: Plugin = {
  name: 'node:built-ins',
  resolveId(id, _, { kind }) {
    if (isBuiltin(id)) return kind === 'require-call' ? REQUIRED + id : { id, external: true };
  },
  load: {
    filter: { id: new RegExp(`^${REQUIRED}`) },
    handler: (id) => `module.exports = process.getBuiltinModule('${id.slice(REQUIRED.length)}');`,
  },
};
