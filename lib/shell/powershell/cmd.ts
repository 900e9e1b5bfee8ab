import { basename, dirname } from "../../base/path.ts";
import { argOf, byName, concatenate, fromTexts, own, textOf, UNKNOWN, type Value } from "../inline/values.ts";
import { World } from "../inline/world.ts";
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
  world: World,
  operands: Value[],
  flags: string[],
  state: State,
) => Value | void | Promise<Value | void>;

/** With `deep`, the last part of the path is looked for in every folder beneath. */
function matching(world: World, path: Value, deep = false): Value[] {
  const whole = fullPath(path, world), text = textOf(whole);
  if (text === undefined || (!deep && !/[*?]/.test(basename(text)))) return [whole];
  const pattern = `${deep ? "**/" : ""}${basename(text).replace("*.*", "*").replaceAll("[", "[[]")}`;
  const names = world.glob(dirname(text), pattern, { hidden: true, recursive: true, ignoreCase: true }) ?? [UNKNOWN];
  return names.map((name) => concatenate([dirname(text), name], "/"));
}

function transfers(moves: boolean): Internal {
  return (world, [from, to = "."]) => {
    for (const path of matching(world, from)) world.transfer(path, fullPath(to, world), { moves, into: true });
  };
}

const INTERNAL = byName<Internal>({
  "del erase": (world, paths, flags) => {
    for (const path of paths) {
      const pattern = world.is(fullPath(path, world), "folder") === true ? concatenate([path, "/*"]) : path;
      for (const file of matching(world, pattern, flags.includes("s"))) world.remove(file, "file");
    }
  },
  "rd rmdir": (world, paths, flags) =>
    paths.forEach((path) => world.remove(fullPath(path, world), flags.includes("s") ? "anything" : "empty folder")),
  copy: transfers(false),
  move: transfers(true),
  xcopy: (world, [from, to = "."]) => {
    for (const path of matching(world, from)) {
      world.transfer(path, fullPath(to, world), { into: world.is(path, "folder") !== true });
    }
  },
  "ren rename": (world, [from, name]) => {
    const to = fromTexts(
      [fullPath(from, world), name],
      (path, text) => /[*?]/.test(text) ? undefined : `${dirname(path)}/${text}`,
    );
    for (const path of matching(world, from)) world.transfer(path, to, { moves: true, keeps: true });
  },
  "md mkdir": (world, paths) => paths.forEach((path) => world.makeFolder(fullPath(path, world))),
  "cd chdir pushd": (world, [path = "."], _, state) => void (state.location = fullPath(path, world)),
  type: async (world, paths) =>
    concatenate(
      await Array.fromAsync(
        paths.filter((path) => !isNul(path)).flatMap((path) => matching(world, path)),
        (path) => world.read(path),
      ),
    ),
  "echo echo.": (_, words) => concatenate([concatenate(words, " "), "\n"]),
  set: (world, words, _, { variables }) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(textOf(concatenate(words, " ")) ?? "") ?? [];
    if (name) variables.set(name.toUpperCase(), value);
    else if (words.every((word) => textOf(word) !== undefined)) return world.variable(words[0]);
  },
  "dir cls ver": () => UNKNOWN,
  "rem exit setlocal endlocal": () => "",
});

function isNul(path: Value): boolean {
  return /^nul$/i.test(textOf(path) ?? "");
}

/** `cmd /c`. Git Bash users write `//c`. */
export async function cmd(call: Invocation): Promise<void> {
  const start = call.args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text)), rest = call.args.slice(start + 1);
  if (start < 0) return void (call.action.opaque = true);
  const words = rest.map(({ text, known }) =>
    !known ? "%?%" : rest.length > 1 && text.includes(" ") ? `"${text}"` : text
  );
  const state: State = { location: call.cwd ?? UNKNOWN, variables: new Map() };
  let input: Value | undefined, stages = 0;
  for (const command of parseCmd(words.join(" "))) {
    stages = input === undefined ? 1 : stages + 1;
    checkLimit("stages", stages);
    const output = await runCmdCommand(call, command, state, input);
    input = command.piped ? output : undefined;
  }
}

function expandVariables(word: string, { location, variables }: State, world: World): Value {
  const valueOf = (name: string) => name === "CD" ? location : variables.get(name) ?? world.variable(name);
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
  const outer = new World(call);
  const expand = (word: string) => expandVariables(word, state, outer);
  const argv = withoutGuard(words).map(expand), name = textOf(argv[0])?.toLowerCase().replace(/^@/, "") ?? "";
  const internal = own(INTERNAL, name), capture = piped || redirects.some(({ mark }) => /^1?>/.test(mark));
  const world = internal || redirects.length
    ? new World(call.step(internal ? argv.map(argOf) : [], { cwd: argOf(state.location) }))
    : outer;
  const isFlag = (word: Value) => !name.startsWith("echo") && /^(\/\/?-?[a-z](:\S*)?)+$/i.test(textOf(word) ?? "");
  const flags = argv.filter(isFlag).flatMap((word) => textOf(word)!.toLowerCase().split("/"));
  const output = internal
    ? await internal(world, argv.slice(1).filter((word) => !isFlag(word)), flags, state) ?? ""
    : await outer.run(argv, { cwd: state.location, env: state.variables, input, capture });
  for (const { mark, file } of redirects.filter(({ mark, file }) => mark !== "<" && !isNul(file))) {
    world.write(
      fullPath(expand(file), world),
      mark[0] === "2" ? UNKNOWN : output,
      mark.endsWith(">>") ? "append" : "replace",
    );
  }
  if (internal && !capture) world.print([output], "");
  world.flush();
  return output;
}
