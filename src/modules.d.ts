declare module '*.wgsl' {
  const source: string;
  export default source;
}

/** The `source` that a module exports, compiled to WebAssembly when the package is built. */
declare module '*?wasm' {
  const compiled: import('./device/program.ts').CompiledProgram;
  export default compiled;
}
