// Gives JSON text new values and keeps all else: comments, layout, key order and the spelling of numbers. An item of a
// list takes its comments along when it moves, even into another list, and they go when it does.
import { createScanner, type Node, parseTree } from 'jsonc-parser';

/** A value or a property with the space and comments around it. */
interface Item {
  readonly lead: string;
  readonly node: Node;
  /** What follows on its line, less the comma. */
  readonly trail: string;
}

/** jsonc-parser's `SyntaxKind`, which is a const enum and cannot be imported. */
const [COMMA, LINE_BREAK, END] = [5, 14, 17];

const endOf = (node: Node): number => node.offset + node.length;
const memberOf = (node: Node): Node => (node.type === 'property' ? (node.children?.[1] as Node) : node);
const keyOf = (property: Node): string => property.children?.[0].value;
const fieldOf = (node: Node, key: string): unknown =>
  node.type === 'object' ? node.children?.find((child) => keyOf(child) === key)?.children?.[1].value : undefined;

const prints = new WeakMap<Node, string>();

/** Equal for equal values, however they are written. */
function printOf(node: Node): string {
  if (!node.children) return JSON.stringify(node.value);
  let print = prints.get(node);
  if (print === undefined) {
    const parts = node.children.map(printOf);
    print = `${node.type[0]}(${node.type === 'object' ? parts.sort() : parts})`;
    prints.set(node, print);
  }
  return print;
}

/** Splits what lies between two items into the end of the first one's line and the start of the second's. */
function splitGap(gap: string): { trail: string; lead: string; hasComma: boolean } {
  const scanner = createScanner(gap);
  let [comma, lineEnd] = [-1, -1];
  for (let kind: number = scanner.scan(); kind !== END; kind = scanner.scan()) {
    if (kind === COMMA) comma = scanner.getTokenOffset();
    if (kind === LINE_BREAK && lineEnd < 0) lineEnd = scanner.getTokenOffset();
  }
  const cut = lineEnd < 0 ? Math.max(comma, 0) : lineEnd;
  const part = (from: number, to: number): string =>
    comma >= from && comma < to ? gap.slice(from, comma) + gap.slice(comma + 1, to) : gap.slice(from, to);
  return { trail: part(0, cut), lead: part(cut, gap.length), hasComma: comma >= 0 };
}

function layoutOf(text: string, container: Node) {
  const children = container.children ?? [];
  const starts = [container.offset + 1, ...children.map(endOf)];
  const gaps = starts.map((start, index) =>
    splitGap(text.slice(start, children[index]?.offset ?? endOf(container) - 1)),
  );
  const items = children.map((node, index): Item => ({ lead: gaps[index].lead, node, trail: gaps[index + 1].trail }));
  const { lead: tail, hasComma } = gaps[children.length];
  return { head: gaps[0].trail, items, tail, hasComma };
}

const startsLine = (space: string): boolean => /^\r?\n/.test(space);
const indentOf = (lead: string): string | undefined => /\n([ \t]*)[^\n]*$/.exec(lead)?.[1];
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';

class Rewriter {
  /** The old item that each new object in a list continues. */
  readonly #ancestors = new Map<Node, Item>();
  readonly #newline: string;

  constructor(
    private readonly old: string,
    private readonly plain: string,
    roots: readonly [old: Node, next: Node],
  ) {
    this.#newline = old.includes('\r\n') ? '\r\n' : '\n';
    const unclaimed = new Set(this.#listed(old, roots[0]));
    const wanted = [...this.#listed(plain, roots[1])].map(({ node }) => node);
    const placeOf = (node: Node): string =>
      node.parent?.parent ? `${keyOf(node.parent.parent)} ${fieldOf(node, 'type')}` : '';
    const nameOf = (node: Node): string | undefined => fieldOf(node, 'name')?.toString();
    for (const identify of [printOf, nameOf, (node: Node) => `${placeOf(node)} ${nameOf(node)}`, placeOf]) {
      const offers = new Map<string | undefined, Item[]>();
      for (const item of [...unclaimed].reverse()) {
        const identity = identify(item.node);
        if (identity !== undefined && !offers.get(identity)?.push(item)) offers.set(identity, [item]);
      }
      for (const node of wanted) {
        const item = this.#ancestors.has(node) ? undefined : offers.get(identify(node))?.pop();
        if (item && unclaimed.delete(item)) this.#ancestors.set(node, item);
      }
    }
  }

  *#listed(text: string, node: Node): Generator<Item> {
    if (node.type === 'array' && node.children?.[0]?.type === 'object') yield* layoutOf(text, node).items;
    for (const child of node.children ?? []) if (child.children) yield* this.#listed(text, child);
  }

  /** The text of `next`, written as `old` was, for a line with this indentation. */
  write(old: Node | undefined, next: Node, indent: string): string {
    const isSame = old !== undefined && printOf(old) === printOf(next);
    if (old && isSame) return this.#copy(this.old, old, indent);
    if (!next.children) return this.#copy(this.plain, next, indent);
    const isKept = old?.type === next.type && (old.children?.length || /\//.test(this.#copy(this.old, old, '')));
    const [text, model] = isKept ? [this.old, old] : [this.plain, next];
    const { head, items, tail, hasComma } = layoutOf(text, model);
    const from = indentAt(text, model.offset);
    const shift = (space: string): string => this.#shift(space, from, indent);
    const pairs = this.#pair(isKept ? items : [], next);
    const isTall = [...items.map(({ lead }) => lead), tail].some((space) => space.includes('\n'));
    const inner = indentOf(shift(items.findLast(({ lead }) => lead.includes('\n'))?.lead ?? '')) ?? `${indent}  `;
    let result = (next.type === 'array' ? '[' : '{') + head;
    let isInComment = head.includes('//');
    for (const [index, [item, child]] of pairs.entries()) {
      const own = item?.node.parent === model;
      const opening = index === 0 ? (/^ */.exec(items[0]?.lead ?? '')?.[0] ?? '') : ' ';
      let lead =
        item && own ? shift(item.lead) : this.#shift(item?.lead ?? '', indentOf(item?.lead ?? '') ?? '', inner);
      if (!startsLine(lead) && ((isTall && !own) || isInComment)) lead = this.#newline + inner + lead.trimStart();
      else if (!lead.includes('/') && !(isTall && own && lead.includes('\n')))
        lead = isTall && !own ? this.#newline + inner : opening;
      const before =
        item && child.type === 'property' ? this.old.slice(item.node.offset, memberOf(item.node).offset) : undefined;
      const key = child.type === 'property' ? (before ?? `${JSON.stringify(keyOf(child))}: `) : '';
      const value = this.write(item && memberOf(item.node), memberOf(child), indentOf(lead) ?? indent);
      result += `${lead}${key}${value}${index < pairs.length - 1 || hasComma ? ',' : ''}${item?.trail ?? ''}`;
      isInComment = item?.trail.includes('//') === true;
    }
    // A key that is reset to its default should not take the user's words with it.
    for (const item of next.type === 'object' && isKept ? items : []) {
      const comments = pairs.some(([kept]) => kept === item) ? [] : [item.lead.trim(), item.trail.trim()];
      for (const comment of comments.filter(Boolean)) {
        result += this.#newline + inner + comment;
        isInComment = true;
      }
    }
    const closing = isInComment && !startsLine(tail) ? this.#newline + indent + tail.trimStart() : shift(tail);
    return result + closing + (next.type === 'array' ? ']' : '}');
  }

  /** The new children in the order to write them, each with the old item that it continues. */
  #pair(items: readonly Item[], next: Node): [Item | undefined, Node][] {
    const children = next.children ?? [];
    if (next.type === 'array') {
      return children.map((child, index) => [
        child.type === 'object' ? this.#ancestors.get(child) : items[index],
        child,
      ]);
    }
    const places = new Map(items.map(({ node }, index) => [keyOf(node), index]));
    const placeOf = (child: Node): number => places.get(keyOf(child)) ?? items.length;
    return children.toSorted((a, b) => placeOf(a) - placeOf(b)).map((child) => [items[placeOf(child)], child]);
  }

  #copy(text: string, node: Node, indent: string): string {
    const piece = text.slice(node.offset, endOf(node));
    return piece.includes('\n') ? this.#shift(piece, indentAt(text, node.offset), indent) : piece;
  }

  #shift(piece: string, from: string, to: string): string {
    const lines = piece.replace(/\r?\n/g, this.#newline);
    return from === to ? lines : lines.replaceAll(`\n${from}`, `\n${to}`);
  }
}

/** `source`, which may have comments and trailing commas, with the values of the JSON in `plain`. */
export function rewriteJson(source: string, plain: string): string {
  const [old, next] = [parseTree(source, [], { allowTrailingComma: true }), parseTree(plain)];
  if (!old || !next) return plain;
  return (
    source.slice(0, old.offset) +
    new Rewriter(source, plain, [old, next]).write(old, next, '') +
    source.slice(endOf(old))
  );
}
