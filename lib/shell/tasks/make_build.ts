import { resolvePath } from "../../base/path.ts";
import { runPartialScript, UNRESOLVED } from "../partial_script.ts";
import type { Arg, Invocation } from "../program.ts";
import { stemOf, TEXT_FUNCTIONS, withStem } from "./make_functions.ts";
import type { Locals } from "./make_variables.ts";
import type { Makefile, MakeRule } from "./makefile.ts";

const MAX_DEPTH = 200;

/** A large build runs one pattern rule thousands of times. Past this many, further runs are not followed. */
const MAX_PATTERN_RUNS = 100;

/** What make's command line asks of a build. */
export interface BuildOptions {
  always: boolean;
  masked: boolean;
  env: Record<string, string>;
}

/** Brings targets up to date, each once. */
export class Build {
  private readonly remade = new Map<string, boolean>();
  private readonly phony: Set<string>;
  private readonly patterns: MakeRule[];
  private patternRuns = 0;

  constructor(
    private readonly call: Invocation,
    private readonly makefile: Makefile,
    private readonly options: BuildOptions,
  ) {
    this.phony = new Set(makefile.rules.get(".PHONY")?.flatMap((rule) => rule.prerequisites));
    this.patterns = [...makefile.rules.values()].flat().filter((rule) =>
      rule.target.includes("%") && rule.recipe.length
    );
  }

  /** Gives whether the target was remade, which makes what needs it stale. */
  async goal(target: string, depth = 0): Promise<boolean> {
    if (this.remade.has(target)) return this.remade.get(target)!;
    this.remade.set(target, false);
    this.call.deadline();
    if (depth > MAX_DEPTH) {
      this.call.unknown("limit", `The Makefile's targets are nested over ${MAX_DEPTH} levels deep.`);
    }
    if (depth > MAX_DEPTH || target.includes(UNRESOLVED)) return true;
    const { variables, targetVariables } = this.makefile;
    const own = targetVariables.filter(([pattern]) => stemOf(pattern, target) !== undefined).map(([, set]) => set);
    await variables.restoring(own.map(({ name }) => name), async () => {
      for (const { name, operator, value } of own) await variables.assign(name, operator, value);
      this.remade.set(target, await this.update(target, depth));
    });
    return this.remade.get(target)!;
  }

  private async update(target: string, depth: number): Promise<boolean> {
    const rules = [...this.makefile.rules.get(target) ?? []];
    const implicit = rules.some((rule) => rule.recipe.length) || this.phony.has(target)
      ? undefined
      : this.implicit(target);
    if (implicit) rules.unshift(implicit);
    for (const { written } of rules) {
      for (const name of written.includes(target) ? [target] : written) this.makefile.definitions.use(name);
    }
    const withRecipe = rules.filter((rule) => rule.recipe.length);
    const chosen = withRecipe.filter((rule) => rule.adds || rule === withRecipe.at(-1));
    const needs = [...new Set([...chosen, ...rules].flatMap((rule) => rule.prerequisites))];
    const made = this.modified(target);
    let stale = this.options.always || this.phony.has(target) || made === undefined;
    for (const need of needs) {
      if (await this.goal(need, depth + 1) || (this.modified(need) ?? Infinity) > made!) stale = true;
    }
    for (const need of rules.flatMap((rule) => rule.orderOnly)) await this.goal(need, depth + 1);
    // After a step whose effects are not known, a file that looks fresh may not be.
    if (!stale && this.call.tree.certain) return false;
    const isRoutine = implicit && depth > 0 && ++this.patternRuns > MAX_PATTERN_RUNS;
    if (isRoutine || (!rules.length && made === undefined)) this.call.action.opaque = true;
    else for (const rule of chosen) await this.runRecipe(rule, automaticVariables(target, needs, rule.stem));
    return rules.length > 0;
  }

  private modified(name: string): number | undefined {
    const { tree } = this.call, path = tree.real(resolvePath(this.makefile.dir, name));
    return tree.kind(path) && (tree.info(path)?.mtime?.getTime() ?? Number.MAX_SAFE_INTEGER);
  }

  /** The pattern rule with the shortest stem whose prerequisites exist or can be made. */
  private implicit(target: string, chain = 0): MakeRule | undefined {
    const fitting = this.patterns.flatMap((rule) => {
      const folder = rule.target.includes("/") ? "" : target.slice(0, target.lastIndexOf("/") + 1);
      const stem = stemOf(rule.target, target.slice(folder.length));
      if (!stem || (rule.target === "%" && this.modified(target) !== undefined)) return [];
      const fill = (word: string) => word.includes("%") ? folder + withStem(word, stem) : word;
      return [{
        ...rule,
        stem: folder + stem,
        prerequisites: rule.prerequisites.map(fill),
        orderOnly: rule.orderOnly.map(fill),
      }];
    });
    const canBeHad = (need: string) =>
      this.makefile.rules.has(need) || this.modified(need) !== undefined ||
      (chain < 2 && this.implicit(need, chain + 1));
    return fitting.sort((a, b) => a.stem.length - b.stem.length).find((rule) => rule.prerequisites.every(canBeHad));
  }

  private async runRecipe(rule: MakeRule, locals: Locals): Promise<void> {
    const { variables, rules, dir } = this.makefile;
    const lines: string[] = [];
    for (const line of rule.recipe) lines.push(...(await variables.expand(line, locals)).split(/(?<!\\)\n/));
    const commands = lines.map((line) => {
      const [prefix] = /^[\s@+-]*/.exec(line)!;
      return { text: line.slice(prefix.length), masked: this.options.masked || prefix.includes("-") };
    });
    const env = await this.environment(locals);
    const scripts = rules.has(".ONESHELL")
      ? [{ ...commands[0], text: commands.map(({ text }) => text).join("\n") }]
      : commands;
    for (const { text, masked } of scripts) {
      if (text) await runPartialScript(this.call, text, { cwd: dir, env, masked });
    }
  }

  private async environment(locals: Locals): Promise<Record<string, Arg | string>> {
    const { variables, exported, rules } = this.makefile;
    const env: Record<string, Arg | string> = { ...this.options.env };
    for (const name of exported.has("*") || rules.has(".EXPORT_ALL_VARIABLES") ? variables.names() : exported) {
      if (!/^\w+$/.test(name)) continue;
      const text = await variables.value(name, locals);
      env[name] = { text, known: !text.includes(UNRESOLVED) };
    }
    return env;
  }
}

function automaticVariables(target: string, needs: string[], stem = ""): Locals {
  const all = needs.join(" ");
  const values = { "@": target, "<": needs[0] ?? "", "^": all, "+": all, "?": all, "*": stem };
  const locals = new Map<string, string>();
  for (const [name, value] of Object.entries(values)) {
    locals.set(name, value).set(`${name}F`, TEXT_FUNCTIONS.notdir(value));
    locals.set(`${name}D`, TEXT_FUNCTIONS.dir(value).replace(/\/( |$)/g, "$1"));
  }
  return locals;
}
