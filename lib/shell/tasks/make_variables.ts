import { resolvePath } from "../../base/path.ts";
import { checkLimit } from "../limits.ts";
import { runPartialScript, UNRESOLVED } from "../partial_script.ts";
import type { Invocation } from "../program.ts";
import { makeWords, TEXT_FUNCTIONS } from "./make_functions.ts";

const MAX_DEPTH = 60;
const MAX_LENGTH = 1_000_000;
const DEFAULTS = { RM: "rm -f", CC: "cc", CXX: "g++", AR: "ar", CPP: "cc -E", MAKE: "make", SHELL: "/bin/sh" };

/** Variables that hold only within a recipe, a loop or a call. Their values are already expanded. */
export type Locals = ReadonlyMap<string, string>;

interface Variable {
  value: string;
  /** The value is expanded at each use. */
  deferred?: boolean;
  origin: "default" | "file" | "command line" | "override";
}

/** The position of the first of `marks` that is outside any brackets, or -1. */
export function indexOutside(text: string, marks: string, from = 0): number {
  for (let at = from, open = 0; at < text.length; at++) {
    if (open === 0 && marks.includes(text[at])) return at;
    if (text[at] === "(" || text[at] === "{") open++;
    else if (open > 0 && (text[at] === ")" || text[at] === "}")) open--;
  }
  return -1;
}

function splitArguments(text: string, most: number): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let comma; parts.length + 1 < most && (comma = indexOutside(text, ",", start)) >= 0; start = comma + 1) {
    parts.push(text.slice(start, comma));
  }
  return [...parts, text.slice(start)];
}

/** A Makefile's variables, and the expansion of text that uses them. */
export class MakeVariables {
  /** Reads the text that `$(eval ...)` is given. */
  evaluate: (text: string) => Promise<void> = () => Promise.resolve();
  private readonly table = new Map<string, Variable>();
  private readonly expanding = new Set<string>();
  private depth = 0;
  private expansions = 0;

  constructor(private readonly call: Invocation, private readonly dir: string) {
    for (const [name, value] of Object.entries({ ...DEFAULTS, CURDIR: dir, PWD: call.cwd ?? dir })) {
      this.table.set(name, { value, origin: "default" });
    }
  }

  names(): string[] {
    return [...this.table].filter(([, { origin }]) => origin !== "default").map(([name]) => name);
  }

  find(name: string): Variable | { value: string; deferred?: boolean; origin: "environment" } | undefined {
    const own = this.table.get(name);
    const inherited = (!own || name in DEFAULTS) && name !== "SHELL" && this.call.variable(name);
    if (!inherited || (own && own.origin !== "default")) return own;
    return { value: inherited.known ? inherited.text : UNRESOLVED, origin: "environment" };
  }

  async assign(name: string, operator: string, text: string, origin: Variable["origin"] = "file"): Promise<void> {
    const old = this.find(name);
    if (origin === "file" && (old?.origin === "command line" || old?.origin === "override")) return;
    if (operator === "?=" && old) return;
    const deferred = operator === "+=" ? !old || old.deferred : operator === "=" || operator === "?=";
    let value = deferred ? text : await this.expand(text);
    if (operator === "!=") value = await this.output(value);
    if (operator === "+=" && old?.value) value = `${old.value} ${value}`;
    this.table.set(name, { value: value.length > MAX_LENGTH ? UNRESOLVED : value, deferred, origin });
  }

  /** Runs `act`, then forgets what it assigned to `names`. */
  async restoring(names: string[], act: () => Promise<void>): Promise<void> {
    const saved = names.map((name) => [name, this.table.get(name)] as const);
    await act();
    for (const [name, old] of saved) old ? this.table.set(name, old) : this.table.delete(name);
  }

  async expand(text: string, locals: Locals = new Map()): Promise<string> {
    this.call.deadline();
    if (text.includes("$")) checkLimit("words", ++this.expansions);
    if (this.depth >= MAX_DEPTH) return UNRESOLVED;
    this.depth++;
    let result = "", at = 0;
    for (let dollar; (dollar = text.indexOf("$", at)) >= 0 && result.length <= MAX_LENGTH;) {
      const open = text[dollar + 1] ?? "";
      const close = open === "(" || open === "{"
        ? indexOutside(text, open === "(" ? ")" : "}", dollar + 2)
        : dollar + 1;
      if (close < 0) break;
      result += text.slice(at, dollar);
      if (text.startsWith(UNRESOLVED, dollar)) result += UNRESOLVED;
      else if (close > dollar + 1) result += await this.reference(text.slice(dollar + 2, close), locals);
      else result += open === "$" ? "$" : await this.value(open, locals);
      at = close + 1;
    }
    this.depth--;
    return result.length > MAX_LENGTH ? UNRESOLVED : result + text.slice(at);
  }

  async value(name: string, locals: Locals = new Map()): Promise<string> {
    if (locals.has(name)) return locals.get(name)!;
    if (name.includes(UNRESOLVED) || this.expanding.has(name)) return UNRESOLVED;
    const variable = this.find(name);
    // make takes a missing variable as empty, but this one is never missing.
    if (!variable) return name === "HOME" ? UNRESOLVED : "";
    if (!variable.deferred) return variable.value;
    this.expanding.add(name);
    const value = await this.expand(variable.value, locals);
    this.expanding.delete(name);
    return value;
  }

  /** The files that some names or patterns stand for. */
  async existing(patterns: string[]): Promise<string[]> {
    const { call, dir } = this;
    if (!patterns.some((pattern) => /[*?[]/.test(pattern))) {
      return patterns.filter((name) => call.tree.kind(call.tree.real(resolvePath(dir, name), false)));
    }
    const { matchingPaths } = await import("../wildcards.ts");
    return patterns.flatMap((pattern) => matchingPaths(call, pattern, { from: dir }));
  }

  private async reference(inner: string, locals: Locals): Promise<string> {
    const [head, name] = /^([a-z-]+)\s+/.exec(inner) ?? [];
    if (head) return await this.apply(name!, inner.slice(head.length), locals);
    const text = await this.expand(inner, locals);
    const [, variable, from, to] = /^([^:]+):([^=]*)=(.*)$/.exec(text) ?? [];
    if (!variable) return await this.value(text, locals);
    const stem = from.includes("%") ? "" : "%";
    return TEXT_FUNCTIONS.patsubst(stem + from, stem + to, await this.value(variable, locals));
  }

  private async apply(name: string, text: string, locals: Locals): Promise<string> {
    const expand = (part = "") => this.expand(part, locals);
    const all = (most: number) => Array.fromAsync(splitArguments(text, most), expand);
    if (Object.hasOwn(TEXT_FUNCTIONS, name)) {
      const change = TEXT_FUNCTIONS[name], args = await all(change.length);
      const isExact = !args.join().includes(UNRESOLVED) || /^(add|strip|sort|subst|info|warning|error)/.test(name);
      return isExact && args.length === change.length ? change(...args) : UNRESOLVED;
    }
    const [first, second, third] = splitArguments(text, 3);
    switch (name) {
      case "if": {
        const test = (await expand(first)).trim();
        return test.includes(UNRESOLVED) ? UNRESOLVED : expand(test ? second : third);
      }
      case "or":
        return (await all(Infinity)).find((value) => value.trim()) ?? "";
      case "and":
        return (await all(Infinity)).reduce((left, right) => left.trim() && right);
      case "foreach": {
        const words = makeWords(await expand(second));
        const expandFor = (word: string) => this.expand(third ?? "", new Map(locals).set(first.trim(), word));
        return (await Array.fromAsync(words, expandFor)).join(" ");
      }
      case "call": {
        const args = await all(Infinity);
        return this.value(
          args[0].trim(),
          new Map([...locals, ...args.map((arg, index) => [`${index}`, arg] as const)]),
        );
      }
      default:
        return this.applyToOne(name, (await expand(text)).trim());
    }
  }

  private async applyToOne(name: string, text: string): Promise<string> {
    if (name === "shell") return await this.output(text);
    if (name === "eval") return this.evaluate(text).then(() => "");
    if (text.includes(UNRESOLVED)) return UNRESOLVED;
    if (name === "value") return this.find(text)?.value ?? "";
    if (name === "origin") return this.find(text)?.origin ?? "undefined";
    if (name === "abspath" || name === "realpath") {
      return makeWords(text).map((word) => resolvePath(this.dir, word)).join(" ");
    }
    return name === "wildcard" ? (await this.existing(makeWords(text))).join(" ") : UNRESOLVED;
  }

  private async output(command: string): Promise<string> {
    const { stdout } = await runPartialScript(this.call, command, { cwd: this.dir, capture: true, masked: true });
    return (await stdout.text())?.trim().replaceAll("\n", " ") ?? UNRESOLVED;
  }
}
