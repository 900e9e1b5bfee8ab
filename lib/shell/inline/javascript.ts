import { dictionaryPart, fromJson, toJson } from "./collection_methods.ts";
import { FILE_FUNCTIONS } from "./javascript_files.ts";
import { parseJavaScript } from "./javascript_syntax.ts";
import { PROCESS_FUNCTIONS } from "./javascript_processes.ts";
import { environment, input, output, pure, SHARED } from "./library_objects.ts";
import type { Builtin, Interpreter, Language } from "./language.ts";
import { baseName, extensionOf, folderOf, joinPaths, nameOf, tidyPath, withoutExtension } from "./path_text.ts";
import { TEXT_METHODS } from "./text_methods.ts";
import {
  bare,
  byName,
  derived,
  Instance,
  itemsOf,
  Library,
  own,
  Pattern,
  spelling,
  UNKNOWN,
  type Value,
} from "./values.ts";

/** Every way to import or reach a module ends in one name: `node:fs/promises` and `fs.promises` are `fs`. */
function canonical(name: string): string {
  return name
    .replace(/^(node:|npm:|jsr:@std\/|(globalThis|global|window)\.)/, "")
    .replace(/^(fs-extra|graceful-fs)/, "fs")
    .replace(/[./](promises|posix|default)$|Sync$/, "");
}

async function load([specifier]: Value[], { runtime, file }: Interpreter): Promise<Value> {
  const name = spelling(specifier);
  if (name?.endsWith(".json")) return fromJson(await runtime.read(file ? joinPaths([folderOf(file), name]) : name));
  return name === undefined ? UNKNOWN : new Library(canonical(name));
}

const FUNCTIONS = byName<Builtin>({
  "require import process.getBuiltinModule": load,
  "module.createRequire": () => new Library("require"),
  "console.log console.info console.debug console.dir console.table": SHARED.print,
  "console.error console.warn": (args, { runtime }) => runtime.print(args, "\n", 2),
  "process.cwd Deno.cwd": SHARED.cwd,
  "process.chdir Deno.chdir": SHARED.changeFolder,
  "process.exit Deno.exit": SHARED.exit,
  "url.fileURLToPath": pure((url) => /^file:\/\/(.*)/.exec(url)?.[1]),
  "os.homedir": SHARED.home,
  "os.tmpdir": SHARED.temporaryFolder,
  "path.join": pure((...parts) => tidyPath(parts.filter(Boolean).join("/"))),
  "path.resolve": (args, { runtime }) => runtime.absolute(joinPaths(args)),
  "path.normalize": pure(tidyPath),
  "path.dirname": pure((path) => folderOf(path) || "."),
  "path.extname": pure(extensionOf),
  "path.basename": pure(baseName),
  "path.parse": pure((path) =>
    new Map(
      Object.entries({
        dir: folderOf(path),
        base: nameOf(path),
        ext: extensionOf(path),
        name: withoutExtension(nameOf(path)),
      }),
    )
  ),
  "JSON.parse": ([text]) => fromJson(text),
  "JSON.stringify": ([value, , indent]) => toJson(value, indent),
  "Object.keys": ([object]) => dictionaryPart(object, "keys"),
  "Object.values": ([object]) => dictionaryPart(object, "values"),
  "Object.entries": ([object]) => dictionaryPart(object, "entries"),
  "String util.promisify Promise.all Promise.allSettled Promise.resolve Object.freeze": SHARED.same,
  "Buffer.from": ([text, encoding = "utf8"]) =>
    /^utf-?8$/.test(spelling(encoding) ?? "") ? text : derived(undefined, text),
  "TextEncoder TextDecoder": () => new Instance((name) => /^(en|de)code$/.test(name) ? ([text]) => text : undefined),
  "Array.from Array.fromAsync Set": ([list = [], callback], interpreter) =>
    callback ? interpreter.invoke(derived(undefined, list), [callback]) : itemsOf(list) ?? derived(undefined, list),
  RegExp: pure((source, flags = "") => new Pattern(source, flags)),
  Boolean: ([value], interpreter) => interpreter.truth(value),
  eval: SHARED.evaluate,
});

const ALL_FUNCTIONS = { ...FUNCTIONS, ...FILE_FUNCTIONS, ...PROCESS_FUNCTIONS };

function member(object: Value, name: string, interpreter: Interpreter): Value | undefined {
  // A promise is taken to be its result.
  if (name === "then" || name === "finally") return ([callback]) => interpreter.invoke(callback ?? UNKNOWN, [object]);
  if (name === "catch") return async (args) => (await interpreter.invoke(UNKNOWN, args), object);
  if (name === "replace") return (args) => TEXT_METHODS.replaceFirst(object, args);
  if (name === "split") {
    // Its limit drops the rest, where Python's keeps the rest in one piece.
    return ([separator, limit]) => {
      const pieces = TEXT_METHODS.split(object, [separator]);
      return typeof limit === "number" && itemsOf(pieces)?.slice(0, limit) || pieces;
    };
  }
  // Only `fs` and `child_process` have names such as `rmSync`, however the script came by them.
  if (bare(object) !== undefined || !name.endsWith("Sync")) return undefined;
  const known = ["fs", "child_process"].map((module) => canonical(`${module}.${name}`)).find((full) =>
    own(ALL_FUNCTIONS, full)
  );
  return known && new Library(known);
}

/** JavaScript and TypeScript, with the libraries of Node, Deno and Bun. */
export const javascript: Language = {
  parse: parseJavaScript,
  functions: ALL_FUNCTIONS,
  constants: byName<(interpreter: Interpreter) => Value | undefined>({
    "process.env Deno.env Bun.env": environment,
    "process.argv Bun.argv": ({ file, args }) => ["node", ...file ? [file] : [], ...args],
    "Deno.args": ({ args }) => args,
    "process.stdin Deno.stdin Bun.stdin": input,
    "process.stdout Deno.stdout Bun.stdout": output(1),
    "process.stderr Deno.stderr": output(2),
    "process.execPath": () => "node",
    "__dirname import.meta.dirname import.meta.dir": ({ file }) => file ? folderOf(file) : ".",
    "__filename import.meta.filename import.meta.path": ({ file }) => file,
    "import.meta.url": ({ file }) => file && `file://${file}`,
    "import.meta.main": () => true,
    // The two are equal in the file that was started.
    "module require.main": ({ file }) => file,
    "path.sep": () => "/",
  }),
  canonical,
  member,
};
