import { changedMiddle, roughHunks } from "../base/hunk.ts";
import { asLine } from "../base/text.ts";

const QUOTED_WIDTH = 90;
/** How a trimmed line starts that is a comment. */
export const COMMENT = /^(\/\/|\/?\*|#(?![[!]))/;

/** Code without what a formatter may change: white space, the kind of quotes, and optional punctuation. */
export function canonical(code: string): string {
  return code.replace(/[\s;\\]+/g, "").replace(/['`]/g, '"').replace(/,(?=[)\]}]|$)/g, "");
}

/** The names and numbers in a text. */
export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

/** Whether a line of a text that is no comment has this word. */
export function usesName(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0;) {
    const end = text.indexOf("\n", at) + 1 || text.length, line = text.slice(text.lastIndexOf("\n", at) + 1, end);
    if (!COMMENT.test(line.trim()) && wordsOf(line).includes(name)) return true;
    at = text.indexOf(name, end);
  }
  return false;
}

/** How alike two lists of words are, from 0 to 1. */
export function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const [small, large] = a.size < b.size ? [a, b] : [b, a];
  let shared = 0;
  for (const word of small) if (large.has(word)) shared++;
  return shareOf(shared, a.size, b.size);
}

/** The same, from how many words they share and how many each has. */
export function shareOf(shared: number, one: number, other: number): number {
  return shared && 2 * shared / (one + other);
}

/** Gives a way to count, for all of `sets` at once, how many of some words each has. */
export function counterOf(sets: ReadonlySet<string>[]): (words: Iterable<string>) => Uint32Array {
  const holders = new Map<string, number[]>();
  for (const [at, set] of sets.entries()) {
    for (const word of set) holders.get(word)?.push(at) ?? holders.set(word, [at]);
  }
  return (words) => {
    const shared = new Uint32Array(sets.length);
    for (const word of words) for (const at of holders.get(word) ?? []) shared[at]++;
    return shared;
  };
}

/** The items of `items` that `others` does not have as often. */
export function without<T>(items: readonly T[], others: readonly T[], keyOf: (item: T) => unknown = (x) => x): T[] {
  if (!items.length || !others.length) return [...items];
  const counts = new Map<unknown, number>();
  for (const other of others) {
    const key = keyOf(other);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return items.filter((item) => {
    const key = keyOf(item), left = counts.get(key);
    if (left) counts.set(key, left - 1);
    return !left;
  });
}

export interface Line {
  number: number;
  /** Trimmed. */
  text: string;
}

export function linesOf(text = ""): Line[] {
  return numbered(text.split("\n"), 0);
}

function numbered(lines: string[], skipped: number): Line[] {
  return lines.map((line, at) => ({ number: skipped + at + 1, text: line.trim() })).filter((line) => line.text);
}

/** The lines that only one of two texts has, wherever they stand and however they are indented. */
export const changedLines: (texts: { before?: string; after?: string }) => { removed: Line[]; added: Line[] } = once(
  ({ before = "", after = "" }) => {
    const { oldStart: head, removed, added } = changedMiddle(before.split("\n"), after.split("\n"));
    const hunks = [...roughHunks(removed, added)];
    const old = hunks.flatMap(({ removed, oldStart }) => numbered(removed, head + oldStart));
    const now = hunks.flatMap(({ added, newStart }) => numbered(added, head + newStart));
    return { removed: without(old, now, ({ text }) => text), added: without(now, old, ({ text }) => text) };
  },
);

/** Code as a message shows it. */
export function quoted(code: string): string {
  return `\`${asLine(code.trim().replace(/\s+/g, " ").replace(/;$/, ""), QUOTED_WIDTH)}\``;
}

/** The strings, numbers and constants in canonical code. */
export function valuesIn(code: string): string[] {
  return code.match(/"[^"]*"|\b\d[\d._]*|\b(true|false|True|False|null|nil|None|Status\w+|[A-Z][A-Z_]+)\b/g) ?? [];
}

/** Works a value out once for each object. */
export function once<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => (known.has(key) ? known : known.set(key, work(key))).get(key)!;
}
