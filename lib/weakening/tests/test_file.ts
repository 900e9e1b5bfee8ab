// One version of a file of tests. Parsing is what takes the time, so each part is parsed when it is first asked for.
import type { Parser } from "@lezer/common";
import type { Language } from "../languages/language.ts";
import { languageOf } from "../languages/registry.ts";
import { usesName } from "../text.ts";
import { type Block, isValue, type Layout, layoutOf, namesIn, USES_VALUES } from "./blocks.ts";
import type { Unit } from "./outline.ts";
import { readTests } from "./read_tests.ts";

const CALLED = /\b\w+(?=[(!])/g;

export class TestFile {
  readonly language: Language;
  #parser?: Parser;
  #layout?: Layout;
  #parts?: Block[];
  #declarations?: Map<string, Block[]>;
  #units = new Map<Block, Unit[]>();
  #helpers = new Map<string, Unit[]>();

  /** `pathNow` is where the change leaves the file, by which its units go. */
  constructor(readonly path: string, private text: string, readonly pathNow: string) {
    this.language = languageOf(path)!;
  }

  /** Must be awaited before anything is read. */
  async loadParser(): Promise<void> {
    this.#parser = await this.language.load(this.path);
  }

  get layout(): Layout {
    return this.#layout ??= layoutOf(this.text, this.language);
  }

  /** The frame with its pieces, which stands at no line, and then each block that can be parsed within it. */
  get parts(): Block[] {
    if (this.#parts) return this.#parts;
    const { frame, blocks } = this.layout, pieces = blocks.filter(({ isPiece }) => isPiece).map(({ text }) => text);
    const rest = { isTest: false, from: -1, to: -1, text: [frame, ...pieces].join("\n"), scope: "" };
    return this.#parts = [rest, ...blocks.filter(({ isPiece }) => !isPiece)];
  }

  /** For each name, the parts other than tests that may declare it. */
  get declarations(): Map<string, Block[]> {
    if (this.#declarations) return this.#declarations;
    const found = new Map<string, Block[]>();
    for (const part of this.parts.filter(({ isTest }) => !isTest)) {
      for (const name of new Set(namesIn(part))) found.getOrInsert(name, []).push(part);
    }
    return this.#declarations = found;
  }

  helpers(name: string): Unit[] {
    this.#parse(this.declarations.get(name));
    return this.#helpers.get(name) ?? [];
  }

  /** The tests and helpers in some parts. */
  read(parts: Block[]): Unit[] {
    this.#parse(parts);
    return parts.flatMap((part) => this.#units.get(part)!);
  }

  #parse(parts: Block[] = []): void {
    if (parts.every((part) => this.#units.has(part))) return;
    const [rest] = this.parts, kept = this.#withWhatTheyUse([rest, ...parts].filter((part) => !this.#units.has(part)));
    const inOrder = this.parts.filter((part) => kept.has(part));
    const found = Map.groupBy(
      readTests(this.path, this.#only(kept), this.language, this.#parser!),
      ({ line }) => inOrder.find(({ from, to }) => from < line && line <= to) ?? rest,
    );
    for (const part of inOrder.filter((part) => !this.#units.has(part))) {
      const units = found.get(part) ?? [];
      this.#units.set(part, units);
      for (const unit of units) {
        unit.path = this.pathNow;
        if (!unit.isTest) this.#helpers.getOrInsert(unit.name, []).push(unit);
      }
    }
  }

  /** Parts with the tables and macros that they need, and with the helpers that will be asked for next. */
  #withWhatTheyUse(parts: Block[]): Set<Block> {
    const kept = new Set(parts), values = this.parts.slice(1).filter(isValue);
    const holdsValue = (text: string) => (value: Block) =>
      namesIn(value).slice(0, /^\w+ \($/m.test(value.text) ? undefined : 1).some((name) => usesName(text, name));
    for (const { text } of kept.size < this.parts.length ? kept.values() : []) {
      for (const name of new Set(text.match(CALLED))) {
        for (const part of this.declarations.get(name) ?? []) {
          if (!this.#units.has(part) || part.text.includes("macro_rules!")) kept.add(part);
        }
      }
      if (USES_VALUES.test(text)) values.filter(holdsValue(text)).forEach((value) => kept.add(value));
    }
    return kept;
  }

  /** The text with empty lines in place of the other blocks. */
  #only(kept: Set<Block>): string {
    const lines = this.text.split("\n");
    for (const block of this.parts.slice(1).filter((block) => !kept.has(block))) {
      const { from, to } = block, [indent] = /^\s*/.exec(lines[from])!;
      lines.fill("", from, to);
      if (!this.language.isIndented) continue;
      // A class needs a body, and Python's grammar gives up after some thousand empty lines. A text is one token.
      lines[from] = `${indent}"""`;
      lines[to - 1] += '"""';
    }
    return lines.join("\n");
  }
}
