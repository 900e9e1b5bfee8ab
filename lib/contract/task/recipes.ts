import { compileGlob } from "../../base/glob.ts";
import { joined, type Resolution } from "./resolution.ts";
import { splitOptions } from "./words.ts";

/** A rule or an assignment, as it is written, with the conditions that it stands under. */
interface Statement {
  names: string[];
  isRule: boolean;
  /** A rule's prerequisites, or a variable's value. */
  right: string;
  recipe: string[];
  text: string;
}

/** What changes how every recipe runs. */
const GLOBAL = /^(SHELL|MAKEFLAGS|PATH|\.(SHELLFLAGS|IGNORE|ONESHELL|DEFAULT_GOAL|RECIPEPREFIX)|shell)$/;
const REFERENCE = /\$[({]([\w.-]+)[)}]|\{\{ *([\w-]+) *\}\}/g;

/** Follows `make` or `just`: the recipes that would run, and the variables that they use. */
export async function followRecipes(task: Resolution, program: string, args: string[], from: string): Promise<void> {
  const { operands, option } = splitOptions(args, "-C --directory -f --file --justfile");
  const dir = joined(from, option("-C", "--directory") ?? "");
  const named = option("-f", "--file", "--justfile");
  const usual = program === "just" ? ["justfile", "Justfile", ".justfile"] : ["GNUmakefile", "makefile", "Makefile"];
  const path = (named ? [named] : usual).map((name) => joined(dir, name))
    .findLast((path) => task.content.read(path) !== undefined);
  if (!path) return;
  // make takes the first of several, but a file system that ignores case shows one file under two names.
  const files = named ? [path] : usual.map((name) => joined(dir, name))
    .filter((other) => other === path || ![undefined, task.content.read(path)].includes(task.content.read(other)));
  const statements = files.flatMap((file) => readStatements(task, file, dir, new Set()));
  const valueOf = (name: string) =>
    name === "MAKE" ? "make" : statements.findLast(({ names, isRule }) => !isRule && names[0] === name)?.right;
  const expanded = (text: string) =>
    [1, 2, 3].reduce((text) => text.replace(REFERENCE, (all, a, b) => valueOf(a ?? b) ?? all).slice(0, 20_000), text);

  const goals = operands.filter((word) => !/=|^\d+$/.test(word));
  const first = statements.find(({ names, isRule }) => isRule && !/^\.|%/.test(names[0]))?.names[0];
  const wanted = new Set(goals.length ? goals : [valueOf(".DEFAULT_GOAL") ?? first ?? ""]);
  for (const { names, text } of statements) if (GLOBAL.test(names[0]) || /^export /m.test(text)) wanted.add(names[0]);
  for (const name of wanted) {
    const found = statements.filter(({ names }) =>
      names.some((own) => own === name || (own.includes("%") && compileGlob(own.replace("%", "*"))(name)))
    );
    if (!found.length || !task.add(`${path}: ${name}`, found.map(({ text }) => text).join("\n"))) continue;
    for (const { isRule, right, recipe, text } of found) {
      for (const [, a, b] of text.matchAll(REFERENCE)) wanted.add(a ?? b);
      for (const need of isRule ? expanded(right).split(/\s+/) : []) wanted.add(need);
      for (const line of recipe) await task.follow(expanded(line.replace(/^[\s@+-]+/, "")), dir);
    }
  }
}

function readStatements(task: Resolution, path: string, dir: string, open: Set<string>): Statement[] {
  const statements: Statement[] = [];
  const conditions: string[] = [];
  let isDefining = false;
  const lines = open.has(path) ? [] : task.content.read(path)?.replaceAll("\\\n", " ").split("\n") ?? [];
  open.add(path);
  for (const line of lines.filter((line) => !/^\s*(#|$)/.test(line))) {
    const last = statements.at(-1), plain = line.trim();
    const add = (names: string[], isRule: boolean, rest: string) => {
      const [right, ...recipe] = isRule ? rest.split(";") : [rest];
      statements.push({ names, isRule, right: right.trim(), recipe, text: [...conditions, plain].join("\n") });
    };
    const assignment = /^(?:(?:export|override|set) +)*([\w.-]+) *[:+?!]{0,2}=(.*)/.exec(plain);
    const rule = /^@?([^:=]+)::?(.*)/.exec(plain);
    const isCondition = /^(ifn?eq|ifn?def|else|endif)\b/.test(plain) && line[0] !== "\t";
    if (last && (isDefining || line[0] === "\t" || (last.isRule && line[0] === " " && !isCondition))) {
      last.recipe.push(plain);
      last.text += `\n  ${[...conditions, plain].join(" ")}`;
      isDefining &&= plain !== "endef";
    } else if (isCondition) {
      if (plain.startsWith("if")) conditions.push(plain);
      else if (plain.startsWith("else")) conditions.push(`${conditions.pop()} ${plain}`);
      else conditions.pop();
    } else if (/^([-s]?include|import\??) /.test(plain)) {
      for (const name of plain.replace(/["']/g, "").split(/ +/).slice(1)) {
        const included = joined(dir, name), matches = compileGlob(included, { path: true });
        const paths = name.includes("*")
          ? task.content.files([dir]).map(({ path }) => path).filter(matches)
          : [included];
        for (const path of paths) statements.push(...readStatements(task, path, dir, open));
      }
    } else if (plain.startsWith("define ")) {
      add([plain.split(/ +/)[1]], false, "");
      isDefining = true;
    } else if (assignment) add([assignment[1]], false, assignment[2]);
    else if (rule) add(rule[1].trim().split(/\s+/), true, rule[2]);
  }
  return statements;
}
