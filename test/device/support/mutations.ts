import { isolateSnippet, WgslError } from '../../../src/device/cpu/compiler/snippet.ts';
import { seededRandom } from '../../support/random.ts';
import { DECLARATIONS, EXACT } from './language-cases.ts';
import { randomProgram } from './random-program.ts';

const TOKENS = /\s+|\w+(?:\.\d+)?|[<>=!]=|&&|\|\||<<|>>|\+\+|./g;
const ODD_TOKENS = [
  ...'(){}[]<>,;:.&*-!~@"\0',
  ...'0 -1 32 0.0 1e38 1e999 4294967296 0x7fffffff 0x1p200 1h 100000 true'.split(' '),
  ...'f32 bool vec3 vec4u mat3x3f array array<f32> atomic<u32> ptr bitcast constructor __proto__ textureLoad'.split(
    ' ',
  ),
  ...'loop continuing break continue return discard var let const fn struct alias override switch default /* //'.split(
    ' ',
  ),
  ...'sin pow select clamp frexp modf transpose determinant arrayLength atomicAdd dpdx workgroupBarrier'.split(' '),
];
const PARAMETERS = ['a', 'b', 'c', 'd', 'i', 'j', 'u', 'v'];
const TYPES = ['f32', 'f32', 'f32', 'f32', 'i32', 'i32', 'u32', 'u32'].map((kind) => `vec4<${kind}>`);

function sample(random) {
  const bodies = Object.values(EXACT).filter((body) => !body.includes('counter'));
  const declarations = DECLARATIONS.replace(/^.*(counter|history|next\().*$/gm, '');
  const choice = Math.floor(random(0, bodies.length * 1.1));
  const program = choice < bodies.length ? { body: bodies[choice], declarations } : randomProgram(choice);
  const list = PARAMETERS.map((name, index) => `${name}: ${TYPES[index]}`).join(', ');
  return [program.declarations, `\nfn shape(${list}) -> vec4u {\n${program.body}\n}`];
}

/** One of the test programs with a few tokens dropped, repeated, swapped or replaced. */
export function mutant(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random(0, count));
  const pieces = sample(random).map((text) => text.match(TOKENS));
  for (let count = 1 + below(1.4); count > 0; count--) {
    const tokens = pieces[random() < 0.25 ? 0 : 1];
    const words = [...tokens.keys()].filter((index) => tokens[index].trim());
    const at = words[below(words.length)];
    const sort = (token) => (/^\d/.test(token) ? 0 : /^\w/.test(token) ? 1 : /^[(){}[\],;:.]/.test(token) ? token : 2);
    const similar = [...tokens, ...ODD_TOKENS].filter((token) => token.trim() && sort(token) === sort(tokens[at]));
    const choice = random();
    if (choice < 0.7) tokens[at] = similar[below(similar.length)];
    else if (choice < 0.8) tokens.splice(at, 0, ` ${ODD_TOKENS[below(ODD_TOKENS.length)]} `);
    else if (choice < 0.9) tokens.splice(at, 1 + below(4));
    else
      tokens[at] = tokens
        .slice(at, at + 1 + below(8))
        .join('')
        .repeat(2 ** below(10));
  }
  return pieces.flat().join('');
}

/** The isolated WGSL, which defines `isolated`, or the error for a mistake in it. Any other error is a bug. */
export function tryIsolating(text) {
  const entry = { name: 'shape', parameters: TYPES, result: 'vec4<u32>' };
  try {
    return isolateSnippet(text, { entry, exportAs: 'isolated', fallback: 'vec4u()' });
  } catch (error) {
    if (error instanceof WgslError) return error;
    throw error;
  }
}

export const CALL_ISOLATED = `return isolated(${PARAMETERS.join(', ')});`;
