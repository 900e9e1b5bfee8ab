// Node's `fs`, and the file calls of Deno and Bun. A name here has lost its `Sync`.
import { fromJson, toJson } from "./collection_methods.ts";
import { openFile, removes, SHARED, transfers, writeTo } from "./library_objects.ts";
import type { Builtin, Machine } from "./machine.ts";
import { folderOf, joinPaths, nameOf } from "./path_text.ts";
import {
  byName,
  concatenate,
  derived,
  fromTexts,
  Instance,
  instance,
  option,
  textOf,
  UNKNOWN,
  type Value,
} from "./values.ts";
import type { Removable, World } from "./world.ts";

/** An option is on unless it is known to be off. */
function isOn(args: Value[], name: string, machine: Machine): boolean {
  const hasUnknownOptions = args.length > 1 && args.at(-1) === UNKNOWN;
  return hasUnknownOptions || machine.truth(option(args, name) ?? false) !== false;
}

/** Also calls a callback in Node's style with the result. */
function withCallback(builtin: Builtin): Builtin {
  return async (args, machine) => {
    const callback = args.findLast((arg) => typeof arg === "function");
    const result = await builtin(args.filter((arg) => arg !== callback), machine) ?? UNKNOWN;
    if (callback) await machine.invoke(callback, [null, result]);
    return result;
  };
}

async function write(args: Value[], machine: Machine, appends = false): Promise<void> {
  const [target, content = UNKNOWN] = args, { world } = machine, flag = textOf(option(args.slice(2), "flag")) ?? "w";
  const text = content instanceof Instance ? await content.content() : content;
  if (target instanceof Instance) return writeTo(target, text);
  if ((flag.includes("x") || option(args, "createNew") === true) && world.is(target) === true) return;
  world.write(
    target,
    text,
    appends || flag[0] === "a" || option(args.slice(2), "append") === true ? "append" : "replace",
  );
}

/** What `stat` and a listing tell. Node asks with methods, Deno with properties. */
function entry(world: World, path: Value, asMethods: boolean): Value {
  const answer = (value: Value) => asMethods ? () => value : value;
  const parentPath = fromTexts([path], (text) => folderOf(text) || ".");
  return instance({
    name: fromTexts([path], nameOf),
    parentPath,
    path: parentPath,
    isFile: answer(world.is(path, "file")),
    isDirectory: answer(world.is(path, "folder")),
  });
}

function denoOpen(args: Value[], machine: Machine): Value {
  const modes = Object.entries({ append: "a", truncate: "w", createNew: "x", write: "r+" });
  const mode = modes.find(([name]) => isOn(args, name, machine))?.[1] ?? "r";
  const file = openFile(machine.world, args[0], mode);
  if (mode === "r+") machine.world.write(args[0], UNKNOWN, "edit");
  return file;
}

/** A function that removes a whole folder only with the option `recursive`. */
function removesWithOptions(takes: Removable): Builtin {
  return (args, machine) => machine.world.remove(args[0], isOn(args, "recursive", machine) ? "anything" : takes);
}

function bunFile([path]: Value[], { world }: Machine): Value {
  const read = () => world.read(path), remove = () => world.remove(path, "file");
  return instance({
    text: read,
    json: async () => fromJson(await read()),
    write: ([content]) => world.write(path, content),
    exists: () => world.is(path),
    delete: remove,
    unlink: remove,
  }, read);
}

const FUNCTIONS = byName<Builtin>({
  "fs.readFile Deno.readTextFile Deno.readFile": (args, machine) =>
    args[0] instanceof Instance ? args[0].content() : SHARED.read(args, machine),
  "fs.readJson": async ([path], { world }) => fromJson(await world.read(path)),
  "fs.writeFile fs.outputFile fs.write Deno.writeTextFile Deno.writeFile Bun.write": write,
  "fs.writeJson fs.outputJson": ([path, value], { world }) => world.write(path, toJson(value, 2)),
  "fs.appendFile": (args, machine) => write(args, machine, true),
  "fs.open": ([path, flags = "r"], { world }) => openFile(world, path, textOf(flags)),
  "fs.createReadStream": ([path], { world }) => openFile(world, path, "r"),
  "fs.createWriteStream": (args, { world }) => openFile(world, args[0], textOf(option(args, "flags") ?? "w")),
  "Deno.create": ([path], { world }) => openFile(world, path, "w"),
  "Deno.open": denoOpen,
  "Bun.file": bunFile,
  "fs.unlink": removes("file"),
  "fs.rm": removesWithOptions("file"),
  "fs.rmdir": removesWithOptions("empty folder"),
  "Deno.remove": removesWithOptions("file or empty folder"),
  "fs.remove fs.emptyDir rimraf rimraf.sync rimraf.rimraf": removes("anything"),
  "fs.rename fs.move Deno.rename": transfers({ moves: true }),
  "fs.copyFile fs.copy Deno.copyFile": transfers({}),
  "fs.cp": (args, { world }) => world.transfer(args[0], args[1], { keeps: option(args, "force") === false }),
  "fs.truncate Deno.truncate": SHARED.truncate,
  "fs.utimes Deno.utime": SHARED.touch,
  "fs.chmod Deno.chmod": SHARED.changeMode,
  "fs.symlink fs.link Deno.symlink Deno.link": SHARED.link,
  "fs.mkdir fs.ensureDir Deno.mkdir": SHARED.makeFolder,
  "fs.mkdtemp": ([prefix], { world }) => world.scratch(true, prefix),
  "Deno.makeTempDir": (_, { world }) => world.scratch(true),
  "Deno.makeTempFile": (_, { world }) => world.scratch(false),
  "fs.exists": SHARED.exists,
  "fs.realpath Deno.realPath": SHARED.absolute,
  "fs.stat fs.lstat": ([path], { world }) => entry(world, path, true),
  "Deno.stat Deno.lstat": ([path], { world }) => entry(world, path, false),
  "fs.readdir": (args, machine) => {
    const names = machine.world.list(args[0], option(args, "recursive") === true);
    return option(args, "withFileTypes")
      ? names?.map((name) => entry(machine.world, joinPaths([args[0], name]), true))
      : names;
  },
  "Deno.readDir": ([path], { world }) =>
    world.list(path)?.map((name) => entry(world, concatenate([path, name], "/"), false)),
  "fs.glob glob.sync glob.glob": (args, { world }) =>
    world.glob(option(args, "cwd") ?? ".", args[0], { recursive: true, braces: true }) ?? derived(undefined, args),
});

/** Functions by dotted name. */
export const FILE_FUNCTIONS: Record<string, Builtin> = Object.fromEntries(
  Object.entries(FUNCTIONS).map(([name, builtin]) => [name, withCallback(builtin)]),
);
