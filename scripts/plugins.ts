import type { Plugin } from 'rolldown';
import { type BytesCode, charactersCode } from './bytes-code.ts';
import { bytesPlugin } from './bytes-plugin.ts';
import { emscriptenPlugin } from './emscripten-plugin.ts';
import { gameDataPlugin } from './game-data-plugin.ts';
import { taskPlugin } from './task-plugin.ts';
import { wasmPlugin } from './wasm-plugin.ts';
import { wgslPlugin } from './wgsl-plugin.ts';

/** What every bundler that reads `src/` needs: the package build, the tests and Studio. */
export const sourcePlugins = (bytesCode: BytesCode = charactersCode): Plugin[] => [
  wgslPlugin(),
  wasmPlugin(bytesCode),
  emscriptenPlugin(),
  bytesPlugin(bytesCode),
  gameDataPlugin(),
  taskPlugin(() => sourcePlugins(bytesCode)),
];
