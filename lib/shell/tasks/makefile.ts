import { resolvePath } from "../../base/path.ts";
import { UNRESOLVED } from "../partial_script.ts";
import type { Invocation } from "../program.ts";
import { Definitions, oneLine } from "./definitions.ts";
import { makeWords, stemOf, withStem } from "./make_functions.ts";
import { indexOutside, MakeVariables } from "./make_variables.ts";

const MAX_READS = 2000;

/** One rule for one target, which may be a pattern. */
export interface MakeRule {
  target: string;
  prerequisites: string[];
  orderOnly: string[];
  recipe: string[];
  stem?: string;
  /** Its targets as they are written. */
  written: string[];
  /** Written with `::`, so its recipe adds to the target's others instead of replacing them. */
  adds: boolean;
}

/** `NAME = value`, taken apart. */
export interface Assignment {
  name: string;
  operator: string;
  value: string;
}

/** One `ifeq` and its `else` arms. Where a test cannot be decided, every arm that may hold is read. */
interface Conditional {
  active: boolean;
  settled: boolean;
  undecided: boolean;
  /** Its `if` and `else` lines so far. */
  written?: string;
}

const UNCONDITIONAL: Conditional = { active: true, settled: true, undecided: false };

/** The assignment that a line makes, if it makes one. */
export function readAssignment(line: string): Assignment | undefined {
  const at = indexOutside(line, ":=");
  const [colons] = at < 0 ? [] : /^:*=/.exec(line.slice(at)) ?? [];
  if (!colons) return undefined;
  const start = colons === "=" && "+?!".includes(line[at - 1]) ? at - 1 : at, end = at + colons.length;
  return { name: line.slice(0, start).trim(), operator: line.slice(start, end), value: line.slice(end).trimStart() };
}

function targetsIn(line: string): string[] {
  const colon = indexOutside(line, ":");
  return colon < 0 ? [] : makeWords(line.slice(0, colon));
}

/** The rules and variables of a Makefile and those that it includes. */
export class Makefile {
  readonly variables: MakeVariables;
  readonly rules = new Map<string, MakeRule[]>();
  readonly targetVariables: [target: string, Assignment][] = [];
  readonly exported = new Set<string>();
  readonly definitions = new Definitions((text) =>
    Array.from(text.matchAll(/(?:\$[({](?:call +)?|\bifn?def +)([\w.-]+)/g), ([, name]) => name)
  );
  /** The first file that was read. */
  path?: string;
  private readonly open = new Set<string>();
  private reads = 0;

  constructor(private readonly call: Invocation, readonly dir: string) {
    this.variables = new MakeVariables(call, dir);
    this.variables.evaluate = (text) => this.read(text);
  }

  async include(name: string): Promise<void> {
    const path = this.call.tree.real(resolvePath(this.dir, name));
    if (this.open.has(path) || !this.call.tree.kind(path)) return;
    const text = await this.call.tree.text(path);
    if (text === undefined) return this.call.unknown("run", `make takes its rules from ${path}, which cannot be read.`);
    await this.variables.assign("MAKEFILE_LIST", "+=", name);
    this.path ??= path;
    this.open.add(path);
    await this.read(text);
    this.open.delete(path);
  }

  async read(text: string): Promise<void> {
    if (++this.reads === MAX_READS) {
      this.call.unknown("limit", `The Makefile includes or evaluates over ${MAX_READS} texts.`);
    }
    if (this.reads >= MAX_READS) return;
    const lines = text.replaceAll("\r\n", "\n").split(/(?<!\\)\n/);
    const conditionals: Conditional[] = [];
    let recipe: string[] | undefined, source: string[] | undefined;
    const conditions = () => conditionals.map(({ written }) => written!);
    const keep = (line: string) =>
      /^\s*(#|$)/.test(line) || source?.push(`  ${[...conditions(), oneLine(line)].join(" ")}`);
    for (let at = 0; at < lines.length; at++) {
      this.call.deadline();
      const { active, undecided } = conditionals.at(-1) ?? UNCONDITIONAL;
      if (recipe && lines[at][0] === "\t") {
        if (active) recipe.push(lines[at].slice(1).replaceAll("\n\t", "\n"));
        keep(lines[at]);
        continue;
      }
      const joined = lines[at].split("\\\n").map((part) => part.trim()).join(" ");
      const line = joined.replace(/(?<!\\)#.*/s, "").replaceAll("\\#", "#").trim();
      if (!line || await this.conditional(line, conditionals)) continue;
      const [, defined, operator = "="] = /^(?:(?:export|override) +)*define +([^\s:+?!=]+) *(\S+)?/.exec(line) ?? [];
      source = this.call.trace && this.define(defined, line, [...conditions(), oneLine(lines[at])]);
      if (defined) {
        const start = at + 1;
        while (at < lines.length && !/^\s*endef\b/.test(lines[at])) at++;
        lines.slice(start, at + 1).forEach(keep);
        if (active) await this.variables.assign(defined, operator, lines.slice(start, at).join("\n"));
      } else if (active) recipe = await this.statement(line, undecided);
    }
  }

  /** Notes how a variable or a rule is written. */
  private define(defined: string | undefined, line: string, source: string[]): string[] {
    const rest = line.replace(/^((export|override|private)\s+)+/, ""), name = defined ?? readAssignment(rest)?.name;
    const names = name ? [name] : targetsIn(rest);
    return this.definitions.add(names, source, line.startsWith("export ") && name !== undefined);
  }

  private async conditional(line: string, stack: Conditional[]): Promise<boolean> {
    const [head, otherwise, keyword] = /^(?:endif\b|(else\b\s*)?(?:(ifn?eq|ifn?def)\b)?)/.exec(line)!;
    if (!head) return false;
    if (head === "endif") return Boolean(stack.pop());
    const outer = stack.at(-1) ?? UNCONDITIONAL;
    if (!otherwise) stack.push({ ...outer, settled: !outer.active, written: undefined });
    const top = stack.at(-1);
    if (!top) return true;
    top.written = top.written ? `${top.written} ${line}` : line;
    // A trace holds for every environment, so it reads every arm.
    const holds = this.call.trace
      ? undefined
      : !top.settled && (!keyword || await this.test(keyword, line.slice(head.length).trim()));
    top.active = holds !== false;
    top.settled ||= holds === true;
    top.undecided ||= holds === undefined;
    return true;
  }

  private async test(keyword: string, text: string): Promise<boolean | undefined> {
    const negated = keyword[2] === "n";
    if (keyword.endsWith("def")) {
      return Boolean(this.variables.find(await this.variables.expand(text))?.value) !== negated;
    }
    const comma = indexOutside(text, ",", 1);
    const sides = text[0] === "("
      ? [text.slice(1, comma), text.slice(comma + 1, -1)]
      : text.split(/["']/).filter((_, i) => i % 2);
    const [left, right] = [await this.variables.expand(sides[0] ?? ""), await this.variables.expand(sides[1] ?? "")];
    return (left + right).includes(UNRESOLVED) ? undefined : (left.trim() === right.trim()) !== negated;
  }

  /** Gives the recipe that the following lines add to, when the line is a rule. */
  private async statement(line: string, undecided: boolean): Promise<string[] | undefined> {
    const [modifiers] = /^(?:(?:export|override|private)(?:\s+|$))*/.exec(line)!;
    const rest = line.slice(modifiers.length), assignment = readAssignment(rest);
    if (assignment) {
      const name = await this.variables.expand(assignment.name);
      if (modifiers.includes("export")) this.exported.add(name);
      // Either value may hold, so a recipe is taken to be given both.
      const adds = undecided && !this.call.trace && assignment.operator !== "?=" && assignment.operator !== "!=";
      const origin = modifiers.includes("override") ? "override" : "file";
      await this.variables.assign(name, adds ? "+=" : assignment.operator, assignment.value, origin);
    } else if (modifiers) {
      for (const name of rest ? makeWords(await this.variables.expand(rest)) : ["*"]) this.exported.add(name);
    } else if (/^[-s]?include\s/.test(line)) {
      const patterns = makeWords(await this.variables.expand(line)).slice(1);
      for (const name of await this.variables.existing(patterns)) await this.include(name);
    } else if (indexOutside(line, ":") >= 0) return this.rule(line, undecided);
    else await this.variables.expand(line);
  }

  private async rule(line: string, undecided: boolean): Promise<string[] | undefined> {
    const colon = indexOutside(line, ":"), double = line[colon + 1] === ":";
    const targets = makeWords(await this.variables.expand(line.slice(0, colon).replace(/&$/, "")));
    const rest = line.slice(colon + (double ? 2 : 1)), semicolon = indexOutside(rest, ";");
    const needs = semicolon < 0 ? rest : rest.slice(0, semicolon);
    const assignment = readAssignment(needs);
    if (assignment) {
      const name = makeWords(assignment.name).at(-1) ?? "";
      if (assignment.name.startsWith("export ")) this.exported.add(name);
      for (const target of targets) this.targetVariables.push([target, { ...assignment, name }]);
      return undefined;
    }
    const recipe = semicolon < 0 ? [] : [rest.slice(semicolon + 1)];
    const [list, pattern] = (await this.variables.expand(needs)).split(":").reverse();
    for (const written of targets) {
      const target = written.replace(/^\.\//, "");
      const stem = pattern === undefined ? undefined : stemOf(pattern.trim(), target);
      const [prerequisites, orderOnly = []] = list.split("|").map((part) =>
        makeWords(part).map((word) => (stem === undefined ? word : withStem(word, stem)).replace(/^\.\//, ""))
      );
      this.rules.getOrInsert(target, []).push({
        target,
        prerequisites,
        orderOnly,
        recipe,
        stem,
        written: targetsIn(line),
        adds: double || undecided,
      });
      const canBeDefault = !target.includes("%") && (target[0] !== "." || target.includes("/"));
      if (canBeDefault) await this.variables.assign(".DEFAULT_GOAL", "?=", target);
    }
    return recipe;
  }
}
