// Objects that every language's library has in some form.
import type { Transfer } from "./transfer.ts";
import { displayed } from "./collection_methods.ts";
import type { Builtin, Interpreter } from "./language.ts";
import { linesWithEnds } from "./text_methods.ts";
import {
  argument,
  byName,
  type Callable,
  concatenate,
  derived,
  fromTexts,
  Instance,
  instance,
  itemsOf,
  orDefault,
  own,
  spelling,
  UNKNOWN,
  type Value,
} from "./values.ts";
import type { Removable, Runtime } from "./runtime.ts";

/** An open file. `mode` is as for C's `fopen`; one that is not known may overwrite. */
export function openFile(runtime: Runtime, target: Value | undefined, mode: string | undefined): Instance {
  const writes = mode === undefined ? runtime.guesses : /[wax+]/.test(mode);
  const absolute = spelling(target) === undefined || typeof target === "number" ? target : runtime.absolute(target);
  const later = mode?.[0] === "r" ? "edit" : "append";
  const write = (content: Value) => writes ? runtime.write(absolute, content, later, write) : undefined;
  const isRefused = mode?.includes("x") && runtime.is(absolute) === true;
  if (writes && later === "append" && !isRefused) {
    runtime.write(absolute, "", mode?.includes("a") ? "append" : "replace", write);
  }
  let content: Promise<Value> | undefined;
  const read = () => content ??= writes && later === "append" ? Promise.resolve(UNKNOWN) : runtime.read(absolute);
  return stream(read, isRefused ? () => {} : write, { name: target ?? UNKNOWN, close: () => runtime.flush() });
}

/** Standard output or error. */
export function output(descriptor: number): (interpreter: Interpreter) => Value {
  return ({ runtime }) => stream(() => UNKNOWN, (content) => runtime.print([content], "", descriptor));
}

/** Standard input. */
export function input({ runtime }: Interpreter): Value {
  return stream(() => runtime.input(), () => {});
}

function stream(
  read: Instance["content"],
  write: (content: Value) => void,
  members: Record<string, Value> = {},
): Instance {
  const self: Instance = instance({
    ...byName<Callable>({
      "read readFile text": read,
      readlines: async () => linesWithEnds(await read()),
      "readline gets": async () => derived(undefined, await read()),
      "write fwrite writeSync writeFile appendFile print end": ([content = ""]) => write(content),
      puts: ([content = ""]) => write(concatenate([content, "\n"])),
      writelines: ([lines]) => write(concatenate(itemsOf(lines) ?? [lines])),
      truncate: () => write(UNKNOWN),
      pipe: async ([to]) => writeTo(to, await read()),
      "on once": async ([event, listener]) => {
        if (typeof listener === "function" && event !== "error") await listener([await read()]);
        return self;
      },
      "flush seek": () => null,
      "setEncoding resume": () => self,
    }),
    ...members,
  }, read);
  return new Instance((name) => name === "buffer" ? self : self.get(name), read);
}

/** Writes to an open file or a standard stream. */
export async function writeTo(file: Value | undefined, content: Value): Promise<void> {
  const write = file instanceof Instance ? file.get("write") : undefined;
  if (typeof write === "function") await write([content]);
}

/** `getenv(name, default)`. */
export function readVariable(runtime: Runtime, [name, fallback]: Value[]): Value {
  const value = runtime.variable(name);
  return orDefault(value, fallback) ?? value;
}

/** The environment, as a dictionary or through Deno's methods. */
export function environment({ runtime }: Interpreter): Value {
  const all = runtime.variable(undefined);
  const members = byName<Value>({
    "#trace": all,
    "get fetch": (args) => readVariable(runtime, args),
    "copy toObject to_h": () => self,
    "items values each inspect": () => all,
    "keys has set setdefault update pop delete key?": () => UNKNOWN,
  });
  const self: Instance = new Instance((name) => own(members, name) ?? runtime.variable(name));
  return self;
}

/** A function that removes its first argument. */
export function removes(takes: Removable): Builtin {
  return (args, { runtime }) => runtime.remove(argument(args, 0, "path", "name"), takes);
}

/** A function that copies or moves its first argument to its second. */
export function transfers(how: Transfer): Builtin {
  return (args, { runtime }) => runtime.transfer(argument(args, 0, "src"), argument(args, 1, "dst"), how);
}

/** A function of text alone. */
export function pure(change: (...texts: string[]) => Value | undefined): Builtin {
  return (args) => fromTexts(args, change);
}

/** Functions that do the same in every language. Each library's table gives them its own names. */
export const SHARED = {
  same: ([value]) => value,
  hidesInput: () => UNKNOWN,
  exit: (_, interpreter) => interpreter.exit(),
  evaluate: ([code], interpreter) => interpreter.evaluateText(code),
  cwd: (_, { runtime }) => runtime.absolute("."),
  home: (_, { runtime }) => runtime.variable("HOME"),
  temporaryFolder: (_, { runtime }) => runtime.temporaryFolder,
  changeFolder: ([path], { runtime }) => runtime.changeFolder(path),
  makeFolder: ([path], { runtime }) => runtime.makeFolder(path),
  absolute: ([path], { runtime }) => runtime.absolute(path),
  exists: ([path], { runtime }) => runtime.is(path),
  isFile: ([path], { runtime }) => runtime.is(path, "file"),
  isFolder: ([path], { runtime }) => runtime.is(path, "folder"),
  read: ([path], { runtime }) => runtime.read(path),
  truncate: ([path, size = 0], { runtime }) =>
    size === 0 ? runtime.write(path, "") : runtime.write(path, UNKNOWN, "edit"),
  touch: ([path], { runtime }) => runtime.is(path) === false ? undefined : runtime.touch(path),
  changeMode: ([path], { runtime }) => runtime.touch(path, true),
  link: ([, path], { runtime }) => runtime.is(path) === true ? undefined : runtime.write(path, UNKNOWN),
  print: (args, { runtime }) => runtime.print(args.map(displayed)),
  quoteForShell: ([word]) =>
    spelling(word) === undefined ? word : fromTexts([word], (text) => `'${text.replaceAll("'", "'\\''")}'`),
} satisfies Record<string, Builtin>;
