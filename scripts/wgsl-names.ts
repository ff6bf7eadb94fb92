import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Functions that are not entry points, constants, structs and their members, at the start of a line. */
const DECLARED = /^(?<!@.*\n)(?:fn|const|struct) (\w+)|^ {2}(\w+): .*,$/gm;
/** TypeScript spells the names of shapes' and modifiers' formulas from their types. */
const SPELLED = /(Distance|Gradient|Sample|Offset|Warp)$/;
/** The compiler finds its own library's functions by WGSL's names for them. */
const LIBRARY = /device.cpu/;

/** Short names for all that WGSL files declare and TypeScript never mentions, so that only those files need agree. */
export function shortWgslNames(folder: string): Map<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const textsOf = (wanted: (path: string) => boolean): string =>
    paths
      .filter(wanted)
      .map((path) => readFileSync(join(folder, path), 'utf8'))
      .join('\n');
  const wgsl = textsOf((path) => path.endsWith('.wgsl') && !LIBRARY.test(path));
  const others = textsOf((path) => path.endsWith('.ts') || (path.endsWith('.wgsl') && LIBRARY.test(path)));
  const mentioned = new Set(others.match(/\w+/g));
  const names = new Set([...wgsl.matchAll(DECLARED)].map(([, declared, member]) => declared ?? member));
  // No keyword or name of ours has this form, and custom shapes' names are given a prefix.
  const shortName = (index: number): string => `_${index.toString(36)}`;
  const free = [...names].filter((name) => name.length > 4 && !mentioned.has(name) && !SPELLED.test(name));
  return new Map(free.map((name, index) => [name, shortName(index)]));
}
