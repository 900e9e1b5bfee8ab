/** What part of the project a rule file speaks of. */
export interface Scope {
  /** The folder of a nested file, from the root. Empty for the whole project. */
  folder: string;
  /** The globs of its front matter, from the root. */
  globs?: string[];
  /** The host reads it only on request. */
  isOptional?: boolean;
}

/** One thing that a rule file says. */
export interface Statement {
  file: string;
  line: number;
  /** Its words on one line, with code spans and no other markup. This is what a rule cites. */
  text: string;
  kind: "sentence" | "heading" | "command" | "row" | "permission" | "hookify";
}

/** A statement in Markdown, with what stands around it and may change its meaning. */
export interface Sentence extends Statement {
  scope: Scope;
  /** The headings above it, outermost first. */
  headings: Sentence[];
  /** Of a heading: its level, from 1. */
  depth?: number;
  /** Of a row: its table's header. */
  columns?: string[];
  /** What introduces its list, table or code block. */
  lead?: Sentence;
  /** All of its paragraph or list item, itself included. */
  block: Sentence[];
  /** All under its heading. */
  section: Sentence[];
  /** All of its file. */
  all: Sentence[];
}

/** A rule as a policy file spells it. */
export type WrittenRule = { id: string } & Record<string, unknown>;

/** What a statement comes to: rules, a built-in gate that already holds it, or the reason why it is left. */
export type Reading =
  | { rules: WrittenRule[]; alsoCites?: Statement }
  | { gate: string }
  | { left: string };

/** Two texts with the same key say the same, however they are wrapped, stressed or quoted. */
export function keyOf(text: string): string {
  return text.normalize("NFKC").replace(/\[([^\][]*)\]\([^()]*\)/g, "$1").replace(/[‘’]/g, "'").replace(/[“”]/g, '"')
    .replace(/^\s*(?:[-+*]|\d+[.)]|#+)\s/, "").replace(/`[^`]*`|[*_]/g, (part) => part.slice(1, -1))
    .replace(/[\s\p{Cf}]+/gu, "").replace(/[.!:;,。]+$/, "").toLowerCase();
}

/** A rule's id from a few words. */
export function idFrom(...words: string[]): string {
  const parts = words.join(" ").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["rule"];
  return parts.slice(0, 6).join("-").slice(0, 48);
}

/** Text as a rule's message, in which `{path}` would otherwise be filled in. */
export function asMessage(text: string): string {
  return text.replace(/\{(\w+)\}/g, "{ $1 }");
}

/** A policy takes a list of one without its brackets. */
export function oneOrList<Item>(items: Item[]): Item | Item[] {
  return items.length > 1 ? items : items[0];
}
