// Node's `fs`, and the file calls of Deno and Bun. A name here has lost its `Sync`.
import { fromJson, toJson } from "./collection_methods.ts";
import { openFile, removes, SHARED, transfers, writeTo } from "./library_objects.ts";
import type { Builtin, Interpreter } from "./language.ts";
import { folderOf, joinPaths, nameOf } from "./path_text.ts";
import {
  byName,
  concatenate,
  derived,
  fromTexts,
  Instance,
  instance,
  option,
  spelling,
  UNKNOWN,
  type Value,
} from "./values.ts";
import type { Removable, Runtime } from "./runtime.ts";

/** Where the runtime guesses, an option is on unless it is known to be off. */
function isOn(args: Value[], name: string, interpreter: Interpreter): boolean {
  if (!interpreter.runtime.guesses) return interpreter.truth(option(args, name)) === true;
  const hasUnknownOptions = args.length > 1 && args.at(-1) === UNKNOWN;
  return hasUnknownOptions || interpreter.truth(option(args, name) ?? false) !== false;
}

/** Also calls a callback in Node's style with the result. */
function withCallback(builtin: Builtin): Builtin {
  return async (args, interpreter) => {
    const callback = args.findLast((arg) => typeof arg === "function");
    const result = await builtin(args.filter((arg) => arg !== callback), interpreter) ?? UNKNOWN;
    if (callback) await interpreter.invoke(callback, [null, result]);
    return result;
  };
}

async function write(args: Value[], interpreter: Interpreter, appends = false): Promise<void> {
  const [target, content = UNKNOWN] = args,
    { runtime } = interpreter,
    flag = spelling(option(args.slice(2), "flag") ?? "w") ?? (runtime.guesses ? "w" : "a");
  const text = content instanceof Instance ? await content.content() : content;
  if (target instanceof Instance) return writeTo(target, text);
  if ((flag.includes("x") || option(args, "createNew") === true) && runtime.is(target) === true) return;
  runtime.write(
    target,
    text,
    appends || flag[0] === "a" || option(args.slice(2), "append") === true ? "append" : "replace",
  );
}

/** What `stat` and a listing tell. Node asks with methods, Deno with properties. */
function entry(runtime: Runtime, path: Value, asMethods: boolean): Value {
  const answer = (value: Value) => asMethods ? () => value : value;
  const parentPath = fromTexts([path], (text) => folderOf(text) || ".");
  return instance({
    name: fromTexts([path], nameOf),
    parentPath,
    path: parentPath,
    isFile: answer(runtime.is(path, "file")),
    isDirectory: answer(runtime.is(path, "folder")),
  });
}

function denoOpen(args: Value[], interpreter: Interpreter): Value {
  const modes = Object.entries({ append: "a", truncate: "w", createNew: "x", write: "r+" });
  const mode = modes.find(([name]) => isOn(args, name, interpreter))?.[1] ?? "r";
  const file = openFile(interpreter.runtime, args[0], mode);
  if (mode === "r+") interpreter.runtime.write(args[0], UNKNOWN, "edit");
  return file;
}

/** A function that removes a whole folder only with the option `recursive`. */
function removesWithOptions(takes: Removable): Builtin {
  return (args, interpreter) =>
    interpreter.runtime.remove(args[0], isOn(args, "recursive", interpreter) ? "anything" : takes);
}

function bunFile([path]: Value[], { runtime }: Interpreter): Value {
  const read = () => runtime.read(path), remove = () => runtime.remove(path, "file");
  return instance({
    text: read,
    json: async () => fromJson(await read()),
    write: ([content]) => runtime.write(path, content),
    exists: () => runtime.is(path),
    delete: remove,
    unlink: remove,
  }, read);
}

const FUNCTIONS = byName<Builtin>({
  "fs.readFile Deno.readTextFile Deno.readFile": (args, interpreter) =>
    args[0] instanceof Instance ? args[0].content() : SHARED.read(args, interpreter),
  "fs.readJson": async ([path], { runtime }) => fromJson(await runtime.read(path)),
  "fs.writeFile fs.outputFile fs.write Deno.writeTextFile Deno.writeFile Bun.write": write,
  "fs.writeJson fs.outputJson": ([path, value], { runtime }) => runtime.write(path, toJson(value, 2)),
  "fs.appendFile": (args, interpreter) => write(args, interpreter, true),
  "fs.open": ([path, flags = "r"], { runtime }) => openFile(runtime, path, spelling(flags)),
  "fs.createReadStream": ([path], { runtime }) => openFile(runtime, path, "r"),
  "fs.createWriteStream": (args, { runtime }) => openFile(runtime, args[0], spelling(option(args, "flags") ?? "w")),
  "Deno.create": ([path], { runtime }) => openFile(runtime, path, "w"),
  "Deno.open": denoOpen,
  "Bun.file": bunFile,
  "fs.unlink": removes("file"),
  "fs.rm": removesWithOptions("file"),
  "fs.rmdir": removesWithOptions("empty folder"),
  "Deno.remove": removesWithOptions("file or empty folder"),
  "fs.remove fs.emptyDir rimraf rimraf.sync rimraf.rimraf": removes("anything"),
  "fs.rename fs.move Deno.rename": transfers({ moves: true }),
  "fs.copyFile fs.copy Deno.copyFile": transfers({}),
  "fs.cp": (args, { runtime }) => runtime.transfer(args[0], args[1], { keeps: option(args, "force") === false }),
  "fs.truncate Deno.truncate": SHARED.truncate,
  "fs.utimes Deno.utime": SHARED.touch,
  "fs.chmod Deno.chmod": SHARED.changeMode,
  "fs.symlink fs.link Deno.symlink Deno.link": SHARED.link,
  "fs.mkdir fs.ensureDir Deno.mkdir": SHARED.makeFolder,
  "fs.mkdtemp": ([prefix], { runtime }) => runtime.scratch(true, prefix),
  "Deno.makeTempDir": (_, { runtime }) => runtime.scratch(true),
  "Deno.makeTempFile": (_, { runtime }) => runtime.scratch(false),
  "fs.exists": SHARED.exists,
  "fs.realpath Deno.realPath": SHARED.absolute,
  "fs.stat fs.lstat": ([path], { runtime }) => entry(runtime, path, true),
  "Deno.stat Deno.lstat": ([path], { runtime }) => entry(runtime, path, false),
  "fs.readdir": (args, interpreter) => {
    const names = interpreter.runtime.list(args[0], option(args, "recursive") === true);
    return option(args, "withFileTypes")
      ? names?.map((name) => entry(interpreter.runtime, joinPaths([args[0], name]), true))
      : names;
  },
  "Deno.readDir": ([path], { runtime }) =>
    runtime.list(path)?.map((name) => entry(runtime, concatenate([path, name], "/"), false)),
  "fs.glob glob.sync glob.glob": (args, { runtime }) =>
    runtime.glob(option(args, "cwd") ?? ".", args[0], { recursive: true, braces: true }) ?? derived(undefined, args),
});

/** Functions by dotted name. */
export const FILE_FUNCTIONS: Record<string, Builtin> = Object.fromEntries(
  Object.entries(FUNCTIONS).map(([name, builtin]) => [name, withCallback(builtin)]),
);
