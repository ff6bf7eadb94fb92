/** Writes statements that declare `wasm`, a Uint8Array of these bytes. Inside a module they need no bundler settings. */
export type BytesCode = (wasm: Uint8Array) => string;

/** From here on, the common small bytes need no escape. */
const FIRST_CHARACTER = 35;

/** For browsers: a character for each byte gzips a quarter smaller than base64. */
export const charactersCode: BytesCode = (wasm) =>
  [
    `const text = ${JSON.stringify(Array.from(wasm, (byte) => String.fromCharCode(byte + FIRST_CHARACTER)).join(''))};`,
    'const wasm = new Uint8Array(text.length);',
    `for (let index = 0; index < text.length; index++) wasm[index] = text.charCodeAt(index) - ${FIRST_CHARACTER};`,
  ].join('\n');

/** For Node, which decodes base64 natively, and reads a module faster if it is all ASCII. */
export const base64Code: BytesCode = (wasm) =>
  `const wasm = new Uint8Array(Buffer.from('${Buffer.from(wasm).toString('base64')}', 'base64'));`;
