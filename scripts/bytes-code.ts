import type { CompiledProgram } from '../src/device/program.ts';

/** A character for each byte gzips a quarter smaller than base64. From here on, the common small bytes need no escape. */
const FIRST_CHARACTER = 35;

/** Statements that declare `wasm`, a Uint8Array of these bytes. Inside a module they need no bundler settings. */
export const wasmBytesCode = (wasm: Uint8Array): string =>
  [
    `const text = ${JSON.stringify(Array.from(wasm, (byte) => String.fromCharCode(byte + FIRST_CHARACTER)).join(''))};`,
    'const wasm = new Uint8Array(text.length);',
    `for (let index = 0; index < text.length; index++) wasm[index] = text.charCodeAt(index) - ${FIRST_CHARACTER};`,
  ].join('\n');

/** A module that exports the program. Its bytes are decoded on first use, since a process runs few of those that it imports. */
export const compiledProgramCode = ({ wasm, ...rest }: CompiledProgram): string =>
  `function decode() {\n${wasmBytesCode(wasm)}\nreturn wasm;\n}
let decoded;
export default { get wasm() { return decoded ??= decode(); }, ${JSON.stringify(rest).slice(1, -1)} };`;
