import { ancestors, dirname, resolvePath } from "../../base/path.ts";
import { parseOptions } from "../options.ts";
import { runPartialScript, UNRESOLVED } from "../partial_script.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { streamOf } from "../stream.ts";
import { Definitions } from "./definitions.ts";
import { type Justfile, justTokens, readJustfile, type Recipe } from "./justfile.ts";
import { startFolder } from "./manifest.ts";

const INSPECTS = "n|dry-run l|list s|show summary dump evaluate variables fmt init choose e|edit h|help V|version";
const OPTIONS = `f|justfile= d|working-directory= shell= color= dotenv-path= no-deps ${INSPECTS}`;
const MAX_DEPTH = 50;

type Values = Map<string, string>;

/** Follows a justfile to the recipes that would run. */
export const programs: Programs = { just };

async function just(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, OPTIONS, true);
  if (options.has(...INSPECTS.split(/[ |]/))) return;
  const start = startFolder(call, options.value("justfile"));
  if (!start) return;
  const candidates = [...ancestors(start)].flatMap((dir) =>
    ["justfile", "Justfile", ".justfile"].map((name) => resolvePath(dir, name))
  );
  const path = options.has("justfile") ? start : candidates.find((path) => call.tree.kind(path));
  if (!path) return;
  const file = await readWithImports(call, path);
  const folder = options.value("working-directory");
  const dir = folder
    ? startFolder(call, folder)
    : resolvePath(dirname(path), file.settings.get("working-directory")?.slice(1, -1));
  if (!dir) return;
  const run = new JustRun(call, file, dir, !options.has("no-deps"));
  const words = options.operands.map(({ text, known }) =>
    known ? text : text.replace(/^([\w-]+=)?.*/s, `$1${UNRESOLVED}`)
  );
  while (/^[\w-]+=/.test(words[0])) run.values.set(words[0].split("=")[0], words.shift()!.replace(/^[^=]*=/, ""));
  const marked = [...file.recipes].find(([, recipe]) => /\bdefault\b/.test(recipe.attributes));
  if (!words.length) words.push(...marked ? [marked[0]] : file.recipes.keys().take(1));
  while (words.length) await run.recipe(words.shift()!, words, 0);
  if (call.trace) file.definitions.report(call.trace, path);
}

async function readWithImports({ tree }: Invocation, path: string): Promise<Justfile> {
  const definitions = new Definitions(referencesIn);
  const file: Justfile = {
    definitions,
    recipes: new Map(),
    aliases: new Map(),
    variables: new Map(),
    settings: new Map(),
  };
  const sources = new Set([path]);
  for (const source of sources) {
    const imports = readJustfile(await tree.text(tree.real(source)) ?? "", file);
    for (const name of imports) sources.add(resolvePath(dirname(source), name));
  }
  return file;
}

/** The names in a variable's expression, in a recipe's first line and between its braces. */
function referencesIn(text: string): string[] {
  return (text.match(/^[^\s[].*|\{\{.*?\}\}/gm) ?? []).flatMap(justTokens).filter((token) => /^\w/.test(token));
}

class JustRun {
  readonly values: Values = new Map();
  private readonly started = new Set<string>();

  constructor(
    private call: Invocation,
    private file: Justfile,
    private dir: string,
    private withDependencies: boolean,
  ) {}

  /** Takes the recipe's arguments off the front of `words`. */
  async recipe(name: string, words: string[], depth: number): Promise<void> {
    const recipe = this.file.recipes.get(this.file.aliases.get(name) ?? name);
    if (!recipe) return this.call.unknown("run", `just is given the recipe "${name}", which was not found.`);
    this.file.definitions.use(name);
    const args = words.splice(0, recipe.parameters.at(-1)?.variadic ? Infinity : recipe.parameters.length);
    const key = [name, ...args].join("\0");
    if (this.started.has(key) || depth > MAX_DEPTH) return;
    this.started.add(key);
    const locals: Values = new Map();
    for (const [index, { name, fallback = "''", variadic }] of recipe.parameters.entries()) {
      const given = variadic ? args.slice(index).join(" ") : args[index];
      locals.set(name, given || await this.evaluate(fallback, locals));
    }
    const runAll = async (calls: string[][]) => {
      for (const [other, ...expressions] of this.withDependencies ? calls : []) {
        await this.recipe(other, await Array.fromAsync(expressions, (text) => this.evaluate(text, locals)), depth + 1);
      }
    };
    await runAll(recipe.before);
    const env = await this.environment(recipe, locals);
    const folder = /working-directory(?:\(|: *)["'](.*?)["']/.exec(recipe.attributes)?.[1];
    const cwd = recipe.attributes.includes("no-cd") ? undefined : resolvePath(this.dir, folder);
    const indent = recipe.body[0]?.search(/\S/) ?? 0;
    const lines = await Array.fromAsync(
      recipe.body,
      (line) => this.interpolate(line.slice(Math.max(0, indent)), locals),
    );
    if (lines[0]?.startsWith("#!")) {
      const interpreter = lines[0].slice(2).trim().split(/\s+/);
      await this.call.run(interpreter, { cwd, env, stdin: streamOf(lines.join("\n")) });
    } else {
      for (const line of lines) {
        await runPartialScript(this.call, line.replace(/^[@-]+/, ""), { cwd, env, args, masked: /^@?-/.test(line) });
      }
    }
    await runAll(recipe.after);
  }

  private async environment({ parameters }: Recipe, locals: Values): Promise<Record<string, Arg>> {
    const exportsAll = this.file.settings.get("export") === "true";
    const variables = [...this.file.variables].map(([name, { exported }]) => ({ name, exported }));
    const env: Record<string, Arg> = {};
    for (const { name } of [...variables, ...parameters].filter(({ exported }) => exported || exportsAll)) {
      const text = await this.evaluate(name, locals);
      env[name] = { text, known: !text.includes(UNRESOLVED) };
    }
    return env;
  }

  private async interpolate(line: string, locals: Values): Promise<string> {
    const parts = line.split(/\{\{([^{}]*)\}\}/);
    return (await Array.fromAsync(parts, (part, index) => index % 2 ? this.evaluate(part, locals) : part)).join("");
  }

  /** Follows strings, variables, backticks, `+`, `/` and the functions that name folders. */
  private async evaluate(expression: string, locals: Values): Promise<string> {
    this.call.deadline();
    const tokens = justTokens(expression);
    let result = "";
    for (let token; (token = tokens.shift()) !== undefined;) {
      if (token === "+" || token === "/") result += token === "/" ? "/" : "";
      else if (/^["']/.test(token)) result += token.slice(1, -1);
      else if (token[0] === "`") {
        const { stdout } = await this.call.shell(token.slice(1, -1), { cwd: this.dir, capture: true });
        result += (await stdout.text())?.trimEnd() ?? UNRESOLVED;
      } else if (tokens[0] === "(") result += this.apply(token, tokens.splice(0, tokens.indexOf(")") + 1).slice(1, -1));
      else if (locals.has(token) || this.file.variables.has(token)) {
        result += locals.get(token) ?? await this.variable(token);
      } else return UNRESOLVED;
    }
    return result;
  }

  private apply(name: string, [first, , fallback]: string[]): string {
    if (/^(justfile|source)_dir/.test(name)) return this.dir;
    if (name.startsWith("invocation_dir")) return this.call.cwd ?? UNRESOLVED;
    const set = /^env(_var(_or_default)?)?$/.test(name) && first
      ? this.call.variable(first.slice(1, -1))
      : { known: false, text: "" };
    if (set) return set.known ? set.text : UNRESOLVED;
    return /^["']/.test(fallback) ? fallback.slice(1, -1) : UNRESOLVED;
  }

  private async variable(name: string): Promise<string> {
    if (!this.values.has(name)) {
      this.values.set(name, UNRESOLVED);
      this.values.set(name, await this.evaluate(this.file.variables.get(name)!.expression, new Map()));
    }
    return this.values.get(name)!;
  }
}
