import type { Trace } from "../trace.ts";

/** What changes how every recipe runs. */
const GLOBAL = /^(SHELL|MAKEFLAGS|PATH|\.(SHELLFLAGS|IGNORE|ONESHELL|DEFAULT_GOAL|RECIPEPREFIX))$/;

/** A line without its continuations and its indent. */
export function oneLine(text: string): string {
  return text.replaceAll("\\\n", " ").trim();
}

/** The rules and variables of a Makefile or justfile as they are written, to report those that a run depends on. */
export class Definitions {
  private readonly written = new Map<string, string[][]>();
  private readonly used = new Set<string>();

  /** `references` gives the names that a definition's text uses. */
  constructor(private readonly references: (text: string) => string[]) {}

  /** Gives the definition's lines, for its body to be added to. */
  add(names: string[], lines: string[], isGlobal = false): string[] {
    for (const name of names) this.written.set(name, [...this.written.get(name) ?? [], lines]);
    if (isGlobal || GLOBAL.test(names[0])) this.use(names[0]);
    return lines;
  }

  use(name: string): void {
    this.used.add(name);
  }

  report(trace: Trace, path: string): void {
    for (const name of this.used) {
      const text = this.written.get(name)?.flat().join("\n");
      if (text === undefined) continue;
      trace.definition(path, name, text);
      for (const other of this.references(text)) this.use(other);
    }
  }
}
