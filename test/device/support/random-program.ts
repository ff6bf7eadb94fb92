// Random WGSL whose results are exact, so that two devices must agree on every bit. Floats are small multiples of 1/4:
// their sums and products need no rounding, and they are cut back to that range before they grow further.
import { seededRandom } from '../../support/random.ts';

const typeName = (kind, size) => (size === 1 ? kind : `vec${size}<${kind}>`);
const KINDS = ['f32', 'i32', 'u32', 'bool'];
const INPUTS = { f32: ['a', 'b', 'c', 'd'], i32: ['i', 'j'], u32: ['u', 'v'] };

/** A body for `runCases`, and the declarations that it needs, all named after the seed. */
export function randomProgram(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random(0, count));
  const pick = (choices) => choices[below(choices.length)];
  const anyType = () => ({ kind: pick(KINDS), size: pick([1, 1, 2, 3, 3, 4]) });
  const functions = [];
  const declarations = [];
  let names = [];
  let count = 0;

  function leaf(kind, size) {
    const known = names.filter((name) => name.kind === kind && (name.size === size || name.size > 1));
    if (known.length === 0) return `(${leaf('i32', size)} < ${leaf('i32', size)})`;
    const name = pick(known);
    if (name.size === size && random() < 0.7) return name.text;
    if (name.size === 1) return name.text;
    if (size === 1 && random() < 0.2) return `${name.text}[${leaf('u32', 1)} % ${name.size}u]`;
    return `${name.text}.${Array.from({ length: size }, () => 'xyzw'[below(name.size)]).join('')}`;
  }

  // Constants appear only beside a name, since Dawn refuses a constant expression that overflows.
  function expression(kind, size, depth) {
    if (depth <= 0 || random() < 0.1) return leaf(kind, size);
    const type = typeName(kind, size);
    const any = (otherKind = kind, otherSize = size) => expression(otherKind, otherSize, depth - 1);
    const number = () => (kind === 'bool' ? pick(['true', 'false']) : String(1 + below(9)));
    const operand = () => (random() < 0.25 ? `${type}(${Array.from({ length: pick([1, size]) }, number)})` : any());
    const wide = pick([2, 3, 4]);
    const small = (text) => `(floor(clamp(${text}, ${type}(-30), ${type}(30)) * 4) / 4)`;
    const forms = [
      () => `select(${operand()}, ${operand()}, ${any('bool', pick([1, size]))})`,
      () =>
        size === 1
          ? any()
          : `${type}(${any(kind, 1)}, ${random() < 0.3 && size === 2 ? number() : any(kind, size - 1)})`,
      () => `${type}(${any(kind, 1)})`,
      ...functions
        .filter((fn) => fn.type === type)
        .map((fn) => () => `${fn.name}(${fn.parameters.map((p) => any(p.kind, p.size))})`),
    ];
    const other = pick(['f32', 'i32', 'u32']);
    const numeric = [
      () => `${pick(['min', 'max'])}(${any()}, ${operand()})`,
      () => `abs(${any()})`,
      () => `${type}(${any('bool')})`,
    ];
    const arithmetic = (operators) => `(${any()} ${pick(operators)} ${pick([operand, () => any(kind, 1)])()})`;
    const byKind = {
      bool: [
        () => `(${any(other)} ${pick(['<', '<=', '>', '>=', '==', '!='])} ${any(other)})`,
        () => `(${any(other)} < ${any(other)})`,
        () => `(${any()} ${pick(size === 1 ? ['&&', '||', '&', '|'] : ['&', '|', '==', '!='])} ${operand()})`,
        () => `!${any()}`,
        () => `${type}(${size === 1 ? `${pick(['all', 'any'])}(${any('bool', wide)})` : any(other)})`,
      ],
      f32: [
        ...numeric,
        () => small(arithmetic(['+', '-', '*'])),
        () => `${pick(['floor', 'ceil', 'round', 'trunc', 'sign', 'fract', '-'])}(${any()})`,
        () => `${type}(${any('i32')} >> ${typeName('u32', size)}(27))`,
        () => small(`${type}(dot(${any(kind, wide)}, ${any(kind, wide)}))`),
      ],
      integer: [
        ...numeric,
        () => arithmetic(['+', '-', '*']),
        () => `(${any()} ${pick(['&', '|', '^'])} ${operand()})`,
        () => `(${any()} ${pick(['/', '%'])} ${type}(${pick([number, () => leaf(kind, size)])()}))`,
        () =>
          `(${any()} ${pick(['<<', '>>'])} ${typeName('u32', size)}(${pick([number, () => leaf('u32', pick([1, size]))])()}))`,
        () => `~${any()}`,
        () => `${type}(${any(other)})`,
        () => `${type}(dot(${any(kind, wide)}, ${any(kind, wide)}))`,
      ],
    };
    return pick([...forms, ...(byKind[kind] ?? byKind.integer)])();
  }

  function declare(keyword) {
    const type = anyType();
    const text = `x${count++}`;
    const value = expression(type.kind, type.size, 3);
    const name = typeName(type.kind, type.size);
    if (keyword === 'array') {
      const element = `${text}[${leaf('u32', 1)} % 3u]`;
      names.push({ ...type, text: element, mutable: true }, { ...type, text: `${text}[1]`, mutable: true });
      return `var ${text}: array<${name}, 3>; ${text}[${below(3)}] = ${value};`;
    }
    names.push({ ...type, text, mutable: keyword === 'var' });
    return `${keyword} ${text}: ${name} = ${value};`;
  }

  function assign() {
    const target = pick(names.filter((name) => name.mutable));
    if (target.size === 1 || random() < 0.6) return `${target.text} = ${expression(target.kind, target.size, 3)};`;
    const component = random() < 0.3 ? `[${leaf('u32', 1)} % ${target.size}u]` : `.${'xyzw'[below(target.size)]}`;
    return `${target.text}${component} = ${expression(target.kind, 1, 2)};`;
  }

  function block(depth, exits, last = () => '') {
    const outer = names;
    names = [...names];
    const condition = () => expression('bool', 1, 2);
    const simple = [assign, assign, assign, () => declare(pick(['let', 'var', 'var', 'array']))];
    const exit = () => pick(exits)();
    const inner = (more = []) => block(depth - 1, [...exits, ...more], () => (random() < 0.2 ? exit() : ''));
    const loopExits = [() => 'break;', () => 'continue;'];
    const nested = [
      () => `if (${condition()}) ${inner()}`,
      () => `if (${pick([condition(), 'true', 'false'])}) ${block(depth - 1, exits)} else ${inner()}`,
      () => `if (${condition()}) { ${exit()} }`,
      (k = `k${count++}`) => `for (var ${k} = 0u; ${k} < ${pick(['3u', '(u.x & 3u)'])}; ${k}++) ${inner(loopExits)}`,
      (k = `k${count++}`) =>
        `var ${k} = 0; loop { ${block(depth - 1, [...exits, ...loopExits])} continuing { ${assign()} ${k}++; break if ${k} > 2; } }`,
      () =>
        `switch (${expression('u32', 1, 1)} % 6u) { case 0, 3: ${inner()} case 1: ${inner([loopExits[0]])} ${pick(['case 2, 4,', 'case'])} default: ${block(0, exits)} }`,
    ];
    const statements = Array.from({ length: 1 + below(4) }, () => pick(depth > 0 ? [...simple, ...nested] : simple)());
    const text = `{\n${statements.join('\n')}\n${last()}}`;
    names = outer;
    return text;
  }

  const inputs = () =>
    Object.entries(INPUTS).flatMap(([kind, texts]) => texts.map((text) => ({ kind, size: 4, text })));
  for (let index = 0; index < 2; index++) {
    const result = anyType();
    const parameters = [
      { kind: 'u32', size: 4, text: 'u' },
      ...['f32', 'i32', pick(KINDS)].map((kind) => ({ kind, size: pick([3, 4]), text: `x${count++}` })),
    ];
    names = [...parameters];
    const type = typeName(result.kind, result.size);
    const leave = () => `return ${expression(result.kind, result.size, 2)};`;
    const name = `f${seed}_${index}`;
    const list = parameters.map(({ text, kind, size }) => `${text}: ${typeName(kind, size)}`);
    declarations.push(`fn ${name}(${list}) -> ${type} { ${declare('var')} ${block(index + 1, [leave], leave)} }`);
    functions.push({ name, type, parameters });
  }
  names = inputs().map((name) => (name.kind === 'f32' ? { ...name, text: `${name.text}0` } : name));
  const start = [
    ...INPUTS.f32.map((name) => `let ${name}0 = floor(${name} * 4) / 4;`),
    ...KINDS.map(() => declare('var')),
  ];
  const variables = names.filter((name) => name.mutable);
  const digest = ({ text, kind, size }) => {
    const whole = kind === 'f32' ? `${typeName('i32', size)}(${text} * 4)` : text;
    return `vec4u(${typeName('u32', size)}(${whole})${', 1'.repeat(4 - size)})`;
  };
  const leave = () => `return ${variables.map(digest).reduce((sum, next) => `(${sum}) * 31u + ${next}`)};`;
  return {
    body: `${start.join('\n')}\n${block(2, [leave])}\n${block(3, [leave], leave)}`,
    declarations: declarations.join('\n'),
  };
}
