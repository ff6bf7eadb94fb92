/** WGSL text, or a list of pieces. A piece that several lists name is included once. */
export type Source = string | readonly Source[];

/**
 * A WGSL module with one or more compute entry points.
 *
 * Buffers are declared without `@group` or `@binding`, one a line, and bound by name. A program declares at most
 * eight storage buffers, WebGPU's default limit.
 */
export interface Program {
  readonly name: string;
  readonly source: Source;
  /** The same source, compiled when the package was built. Without it the CPU device loads the compiler. */
  readonly precompiled?: () => Promise<{ default: CompiledProgram }>;
}

/** A program as the CPU device runs it. */
export interface CompiledProgram {
  readonly wasm: Uint8Array<ArrayBuffer>;
  /** The workgroup size of each entry point. */
  readonly entryPoints: Readonly<Record<string, readonly [number, number, number]>>;
  readonly bindings: readonly CompiledBinding[];
  /** What each thread needs for arrays and constant tables. */
  readonly scratchBytes: number;
}

export interface CompiledBinding {
  readonly name: string;
  readonly space: 'uniform' | 'storage';
  /** Where kernels expect a uniform's bytes, or a storage buffer's address and last index. */
  readonly address: number;
  /** The least that the declared type needs. */
  readonly byteLength: number;
  /** The array without a length that the type ends in, in bytes. */
  readonly openEnd?: { readonly start: number; readonly stride: number };
}

/**
 * Replacements for module-scope `const NAME = value;` declarations. They are hints that make a kernel smaller: the
 * declared value must be right for every input, because a precompiled program keeps it.
 */
export type Constants = Readonly<Record<string, number | boolean>>;

export interface BufferDeclaration {
  readonly name: string;
  readonly kind: 'uniform' | 'read' | 'read_write';
}

const piecesOf = (source: Source): string[] => (typeof source === 'string' ? [source] : source.flatMap(piecesOf));

/** Joins a source into complete WGSL. A buffer's binding number is its index in `buffers`. */
export function link(source: Source, constants: Constants = {}): { code: string; buffers: BufferDeclaration[] } {
  const buffers: BufferDeclaration[] = [];
  const code = [...new Set(piecesOf(source))]
    .join('\n')
    .replace(/^var<(?:uniform|storage, (read|read_write))> (\w+)/gm, (declaration, access, name) => {
      buffers.push({ name, kind: access ?? 'uniform' });
      return `@group(0) @binding(${buffers.length - 1}) ${declaration}`;
    })
    .replace(/^const (\w+)(: \w+)? = [^;]+;/gm, (declaration, name, type = '') =>
      name in constants ? `const ${name}${type} = ${constants[name]};` : declaration,
    );
  return { code, buffers };
}

/** A source with `replacement` wherever it had `piece`. */
export function replacePiece(source: Source, piece: string, replacement: Source): Source {
  return piecesOf(source).map((each) => (each === piece ? replacement : each));
}
