// Compiles WGSL to WebAssembly. wgsl/ checks types and lowers each function to instructions on single numbers, inlining
// and folding as it goes; ir/ drops what is unused, orders the rest, and writes the module.
import { type CompiledProgram, link, type Source } from '../../program.ts';
import { integer, type Routine, scratchAddress } from './ir/node.ts';
import { writeModule } from './ir/write-module.ts';
import { attributeOf, lowerEntryPoint } from './wgsl/entry-point.ts';
import { located } from './wgsl/errors.ts';
import { WgslModule } from './wgsl/module.ts';
import { Storage } from './wgsl/storage.ts';

/** Compiles every entry point. Throws a `WgslError` that names the line of any mistake in the code that they use. */
export function compile(source: Source): CompiledProgram {
  const storage = new Storage();
  const module = new WgslModule(link(source).code, storage);
  const entryPoints = [...module.declarations.values()].flatMap((element) =>
    element.kind === 'fn' && attributeOf(element, 'compute')
      ? located(module.text, element, () => lowerEntryPoint(module, element))
      : [],
  );
  const routines = entryPoints.map(({ routine }) => routine);
  return {
    wasm: writeModule(routines, copyTables(storage), Int32Array.from(storage.data)),
    entryPoints: Object.fromEntries(entryPoints.map(({ routine, workgroupSize }) => [routine.name, workgroupSize])),
    bindings: storage.bindings,
    scratchBytes: storage.scratchBytes,
  };
}

function copyTables(storage: Storage): Routine {
  const code = storage.builder();
  for (const { offset, firstWord, wordCount } of storage.tables) {
    const address = code.op('i32.add', scratchAddress(), integer(offset));
    code.effect('memory.init', 'i32', [address, integer(4 * firstWord), integer(4 * wordCount)]);
  }
  return code.finish('copyTables', []);
}
