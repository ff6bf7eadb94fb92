// Shrinks WGSL: short names, and no needless spaces in functions. Module scope keeps its layout, because `link` finds
// declarations by their lines.

const FUNCTION_OR_BRACE = /\bfn \w+\(|[{}]/g;
const TOKEN = /0x[\da-f]+[iu]?|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[iuf]?|\w+|[-+*/%<>=!&|^~]+|\S/gi;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'];

const isWord = (character = ''): boolean => /\w/.test(character);
const isOperator = (character = ''): boolean => /[-+*/%<>=!&|^~]/.test(character);

function join(tokens: readonly string[]): string {
  return tokens.reduce((text, token) => {
    const wouldMerge = [isWord, isOperator].some((isKind) => isKind(text.at(-1)) && isKind(token[0]));
    return text + (wouldMerge ? ' ' : '') + token;
  });
}

/** `tokens` are those of one function, from `fn` to its last brace. */
function withShortNames(tokens: readonly string[]): string[] {
  const isMemberAt = (index: number): boolean => tokens[index - 1] === '.' || tokens[index - 1] === '@';
  const isDeclaredAt = (index: number): boolean =>
    ['let', 'var', 'const'].includes(tokens[index - 1])
      ? isWord(tokens[index][0])
      : index < body && tokens[index + 1] === ':';
  const body = tokens.indexOf('{');
  const spare = LETTERS.filter((letter) => !tokens.some((token, index) => token === letter && !isMemberAt(index)));
  const scopes = [{ names: new Map<string, string>(), isLoopHeader: false }];
  /** A name is in scope only after its declaration, whose value may use an outer one. */
  let pending: [string, string][] = [];
  return tokens.map((token, index) => {
    if (isDeclaredAt(index)) {
      const inUse = scopes.reduce((sum, { names }) => sum + names.size, pending.length);
      pending.push([token, (token.length > 1 && spare[inUse]) || token]);
      return pending[pending.length - 1][1];
    }
    if (token === ';' || index === body) {
      for (const [name, short] of pending) scopes[scopes.length - 1].names.set(name, short);
      pending = [];
    }
    if (token === '{' || token === 'for') scopes.push({ names: new Map(), isLoopHeader: token === 'for' });
    if (token === '}') scopes.length -= scopes[scopes.length - 2].isLoopHeader ? 2 : 1;
    return (!isMemberAt(index) && scopes.findLast(({ names }) => names.has(token))?.names.get(token)) || token;
  });
}

/** `written` has no comments. `shortNames` replaces names wherever they are. */
export function minifyWgsl(written: string, shortNames: ReadonlyMap<string, string> = new Map()): string {
  const code = written.replace(/\w+/g, (word) => shortNames.get(word) ?? word);
  let [result, copied, depth] = ['', 0, 0];
  let start: number | undefined;
  for (const { 0: mark, index } of code.matchAll(FUNCTION_OR_BRACE)) {
    if (mark === '{') depth++;
    else if (mark !== '}') start = index;
    else if (--depth === 0 && start !== undefined) {
      result += code.slice(copied, start) + join(withShortNames(code.slice(start, index + 1).match(TOKEN) ?? []));
      [copied, start] = [index + 1, undefined];
    }
  }
  return result + code.slice(copied);
}
