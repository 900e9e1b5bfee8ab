import { basename, dirname } from "../../base/path.ts";
import { argOf, byName, concatenate, fromTexts, own, spelling, UNKNOWN, type Value } from "../inline/values.ts";
import { Runtime } from "../inline/runtime.ts";
import { checkLimit } from "../limits.ts";
import type { Invocation } from "../program.ts";
import { type CmdCommand, parseCmd } from "./cmd_syntax.ts";
import { fullPath } from "./paths.ts";

const GUARD =
  /^@?(if (\/i )?(not )?((exist|defined|errorlevel) \S+|\S+ (equ|neq|==) \S+|\S+)|for .*|do|else|call)( |$)/i;

interface State {
  location: Value;
  variables: Map<string, Value>;
}

/** A command of cmd's own. It gives its output. `flags` are in lower case, without their slashes. */
type Internal = (
  runtime: Runtime,
  operands: Value[],
  flags: string[],
  state: State,
) => Value | void | Promise<Value | void>;

/** With `deep`, the last part of the path is looked for in every folder beneath. */
function matching(runtime: Runtime, path: Value, deep = false): Value[] {
  const whole = fullPath(path, runtime), text = spelling(whole);
  if (text === undefined || (!deep && !/[*?]/.test(basename(text)))) return [whole];
  const pattern = `${deep ? "**/" : ""}${basename(text).replace("*.*", "*").replaceAll("[", "[[]")}`;
  const names = runtime.glob(dirname(text), pattern, { hidden: true, recursive: true, ignoreCase: true }) ?? [UNKNOWN];
  return names.map((name) => concatenate([dirname(text), name], "/"));
}

function transfers(moves: boolean): Internal {
  return (runtime, [from, to = "."]) => {
    for (const path of matching(runtime, from)) runtime.transfer(path, fullPath(to, runtime), { moves, into: true });
  };
}

const INTERNAL = byName<Internal>({
  "del erase": (runtime, paths, flags) => {
    for (const path of paths) {
      const pattern = runtime.is(fullPath(path, runtime), "folder") === true ? concatenate([path, "/*"]) : path;
      for (const file of matching(runtime, pattern, flags.includes("s"))) runtime.remove(file, "file");
    }
  },
  "rd rmdir": (runtime, paths, flags) =>
    paths.forEach((path) => runtime.remove(fullPath(path, runtime), flags.includes("s") ? "anything" : "empty folder")),
  copy: transfers(false),
  move: transfers(true),
  xcopy: (runtime, [from, to = "."]) => {
    for (const path of matching(runtime, from)) {
      runtime.transfer(path, fullPath(to, runtime), { into: runtime.is(path, "folder") !== true });
    }
  },
  "ren rename": (runtime, [from, name]) => {
    const to = fromTexts(
      [fullPath(from, runtime), name],
      (path, text) => /[*?]/.test(text) ? undefined : `${dirname(path)}/${text}`,
    );
    for (const path of matching(runtime, from)) runtime.transfer(path, to, { moves: true, keeps: true });
  },
  "md mkdir": (runtime, paths) => paths.forEach((path) => runtime.makeFolder(fullPath(path, runtime))),
  "cd chdir pushd": (runtime, [path = "."], _, state) => void (state.location = fullPath(path, runtime)),
  type: async (runtime, paths) =>
    concatenate(
      await Array.fromAsync(
        paths.filter((path) => !isNul(path)).flatMap((path) => matching(runtime, path)),
        (path) => runtime.read(path),
      ),
    ),
  "echo echo.": (_, words) => concatenate([concatenate(words, " "), "\n"]),
  set: (runtime, words, _, { variables }) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(spelling(concatenate(words, " ")) ?? "") ?? [];
    if (name) variables.set(name.toUpperCase(), value);
    else if (words.every((word) => spelling(word) !== undefined)) return runtime.variable(words[0]);
  },
  "dir cls ver": () => UNKNOWN,
  "rem exit setlocal endlocal": () => "",
});

function isNul(path: Value): boolean {
  return /^nul$/i.test(spelling(path) ?? "");
}

/** `cmd /c`. Git Bash users write `//c`. */
export async function cmd(call: Invocation): Promise<void> {
  const start = call.args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text)), rest = call.args.slice(start + 1);
  if (start < 0) return void (call.action.opaque = true);
  const words = rest.map(({ text, known }) => !known ? withUnknowns(text) : text);
  const line = words.map((word) => /\s/.test(word) ? `"${word}"` : word).join(" ");
  const state: State = { location: call.cwd ?? UNKNOWN, variables: new Map() };
  let input: Value | undefined, stages = 0;
  for (const command of parseCmd(withoutOuterQuotes(line))) {
    stages = input === undefined ? 1 : stages + 1;
    checkLimit("stages", stages);
    const output = await runCmdCommand(call, command, state, input);
    input = command.piped ? output : undefined;
  }
}

/** What the calling shell could not expand, cmd cannot either. */
function withUnknowns(text: string): string {
  const marked = text.replace(/\$(?:\{[^}]*\}|\([^)]*\)|[\w:]+)/g, "%?%");
  return marked === text ? "%?%" : marked;
}

/** cmd drops a line's first and last quote, whatever they belong to, unless they are around a program's path. */
function withoutOuterQuotes(line: string): string {
  const isProgram = /^"(?:[a-z]:|\.*[\\/])[^"&<>()@^|]*"[^"]*$/i.test(line);
  return isProgram ? line : line.replace(/^"([^]*)"/, "$1");
}

function expandVariables(word: string, { location, variables }: State, runtime: Runtime): Value {
  const valueOf = (name: string) => name === "CD" ? location : variables.get(name) ?? runtime.variable(name);
  const parts = word.split(/(%[^%\s]+%|%%?~?\w+$)/);
  return concatenate(parts.map((part, index) => index % 2 ? valueOf(part.replaceAll("%", "").toUpperCase()) : part));
}

/** What a condition or a loop guards is taken to run. */
function withoutGuard(words: string[]): string[] {
  const guard = GUARD.exec(words.map((word) => word.replaceAll(" ", "_")).join(" "))?.[0];
  return guard ? words.slice(guard.trim().split(" ").length) : words;
}

async function runCmdCommand(
  call: Invocation,
  { words, redirects, piped }: CmdCommand,
  state: State,
  input?: Value,
): Promise<Value> {
  const outer = new Runtime(call);
  const expand = (word: string) => expandVariables(word, state, outer);
  const argv = withoutGuard(words).map(expand), name = spelling(argv[0])?.toLowerCase().replace(/^@/, "") ?? "";
  const internal = own(INTERNAL, name), capture = piped || redirects.some(({ mark }) => /^1?>/.test(mark));
  const runtime = internal || redirects.length
    ? new Runtime(call.step(internal ? argv.map(argOf) : [], { cwd: argOf(state.location) }))
    : outer;
  const isFlag = (word: Value) => !name.startsWith("echo") && /^(\/\/?-?[a-z](:\S*)?)+$/i.test(spelling(word) ?? "");
  const flags = argv.filter(isFlag).flatMap((word) => spelling(word)!.toLowerCase().split("/"));
  const output = internal
    ? await internal(runtime, argv.slice(1).filter((word) => !isFlag(word)), flags, state) ?? ""
    : await outer.run(argv, { cwd: state.location, env: state.variables, input, capture });
  for (const { mark, file } of redirects.filter(({ mark, file }) => mark !== "<" && !isNul(file))) {
    runtime.write(
      fullPath(expand(file), runtime),
      mark[0] === "2" ? UNKNOWN : output,
      mark.endsWith(">>") ? "append" : "replace",
    );
  }
  if (internal && !capture) runtime.print([output], "");
  runtime.flush();
  return output;
}
