import { asLine } from "../base/text.ts";

const QUOTED_WIDTH = 90;

/** Code without what a formatter may change: white space, the kind of quotes, and optional punctuation. */
export function canonical(code: string): string {
  return code.replace(/[\s;\\]+/g, "").replace(/['`]/g, '"').replace(/,(?=[)\]}]|$)/g, "");
}

/** The names and numbers in a text. */
export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

/** How alike two lists of words are, from 0 to 1. */
export function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const [small, large] = a.size < b.size ? [a, b] : [b, a];
  let shared = 0;
  for (const word of small) if (large.has(word)) shared++;
  return shared && 2 * shared / (a.size + b.size);
}

/** The items of `items` that `others` does not have as often. */
export function without<T>(items: readonly T[], others: readonly T[], keyOf: (item: T) => unknown = (x) => x): T[] {
  const counts = new Map<unknown, number>();
  for (const other of others) counts.set(keyOf(other), (counts.get(keyOf(other)) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

export interface Line {
  number: number;
  /** Trimmed. */
  text: string;
}

export function linesOf(text = ""): Line[] {
  return text.split("\n").map((line, at) => ({ number: at + 1, text: line.trim() })).filter((line) => line.text);
}

/** The lines of `text` that `other` lacks, wherever they stand and however they are indented. */
export function linesOnlyIn(text: string | undefined, other: string | undefined): Line[] {
  return without(linesOf(text), linesOf(other), (line) => line.text);
}

/** Code as a message shows it. */
export function quoted(code: string): string {
  return `\`${asLine(code.trim().replace(/\s+/g, " ").replace(/;$/, ""), QUOTED_WIDTH)}\``;
}

/** The strings, numbers and constants in canonical code. */
export function valuesIn(code: string): string[] {
  return code.match(/"[^"]*"|\b\d[\d._]*|\b(true|false|True|False|null|nil|None|Status\w+|[A-Z][A-Z_]+)\b/g) ?? [];
}

/** Works a value out once for each object, where objects are compared pair by pair. */
export function once<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => (known.has(key) ? known : known.set(key, work(key))).get(key)!;
}
