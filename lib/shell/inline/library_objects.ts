// Objects that every language's library has in some form.
import type { Transfer } from "./transfer.ts";
import { displayed } from "./collection_methods.ts";
import type { Builtin, Machine } from "./machine.ts";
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
  textOf,
  UNKNOWN,
  type Value,
} from "./values.ts";
import type { Removable, World } from "./world.ts";

/** An open file. `mode` is as for C's `fopen`; one that is not known is taken to overwrite. */
export function openFile(world: World, target: Value | undefined, mode: string | undefined): Instance {
  const writes = mode === undefined || /[wax+]/.test(mode);
  const absolute = textOf(target) === undefined || typeof target === "number" ? target : world.absolute(target);
  const later = mode?.[0] === "r" ? "edit" : "append";
  const write = (content: Value) => writes ? world.write(absolute, content, later, write) : undefined;
  const isRefused = mode?.includes("x") && world.is(absolute) === true;
  if (writes && later === "append" && !isRefused) {
    world.write(absolute, "", mode?.includes("a") ? "append" : "replace", write);
  }
  let content: Promise<Value> | undefined;
  const read = () => content ??= writes && later === "append" ? Promise.resolve(UNKNOWN) : world.read(absolute);
  return stream(read, isRefused ? () => {} : write, { name: target ?? UNKNOWN, close: () => world.flush() });
}

/** Standard output or error. */
export function output(descriptor: number): (machine: Machine) => Value {
  return ({ world }) => stream(() => UNKNOWN, (content) => world.print([content], "", descriptor));
}

/** Standard input. */
export function input({ world }: Machine): Value {
  return stream(() => world.input(), () => {});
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
export function readVariable(world: World, [name, fallback]: Value[]): Value {
  const value = world.variable(name);
  return orDefault(value, fallback) ?? value;
}

/** The environment, as a dictionary or through Deno's methods. */
export function environment({ world }: Machine): Value {
  const all = world.variable(undefined);
  const members = byName<Value>({
    "#trace": all,
    "get fetch": (args) => readVariable(world, args),
    "copy toObject to_h": () => self,
    "items values each inspect": () => all,
    "keys has set setdefault update pop delete key?": () => UNKNOWN,
  });
  const self: Instance = new Instance((name) => own(members, name) ?? world.variable(name));
  return self;
}

/** A function that removes its first argument. */
export function removes(takes: Removable): Builtin {
  return (args, { world }) => world.remove(argument(args, 0, "path", "name"), takes);
}

/** A function that copies or moves its first argument to its second. */
export function transfers(how: Transfer): Builtin {
  return (args, { world }) => world.transfer(argument(args, 0, "src"), argument(args, 1, "dst"), how);
}

/** A function of text alone. */
export function pure(change: (...texts: string[]) => Value | undefined): Builtin {
  return (args) => fromTexts(args, change);
}

/** Functions that do the same in every language. Each library's table gives them its own names. */
export const SHARED = {
  same: ([value]) => value,
  hidesInput: () => UNKNOWN,
  exit: (_, machine) => machine.exit(),
  evaluate: ([code], machine) => machine.evaluateText(code),
  cwd: (_, { world }) => world.absolute("."),
  home: (_, { world }) => world.variable("HOME"),
  temporaryFolder: (_, { world }) => world.temporaryFolder,
  changeFolder: ([path], { world }) => world.changeFolder(path),
  makeFolder: ([path], { world }) => world.makeFolder(path),
  absolute: ([path], { world }) => world.absolute(path),
  exists: ([path], { world }) => world.is(path),
  isFile: ([path], { world }) => world.is(path, "file"),
  isFolder: ([path], { world }) => world.is(path, "folder"),
  read: ([path], { world }) => world.read(path),
  truncate: ([path, size = 0], { world }) => size === 0 ? world.write(path, "") : world.write(path, UNKNOWN, "edit"),
  touch: ([path], { world }) => world.is(path) === false ? undefined : world.touch(path),
  changeMode: ([path], { world }) => world.touch(path, true),
  link: ([, path], { world }) => world.is(path) === true ? undefined : world.write(path, UNKNOWN),
  print: (args, { world }) => world.print(args.map(displayed)),
  quoteForShell: ([word]) =>
    textOf(word) === undefined ? word : fromTexts([word], (text) => `'${text.replaceAll("'", "'\\''")}'`),
} satisfies Record<string, Builtin>;
