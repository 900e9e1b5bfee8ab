// pathlib.
import { openFile } from "./library_objects.ts";
import type { Interpreter } from "./language.ts";
import { extensionOf, folderOf, joinPaths, nameOf, tidyPath, withoutExtension } from "./path_text.ts";
import {
  argument,
  bare,
  byName,
  concatenate,
  derived,
  FilePath,
  fromTexts,
  own,
  spelling,
  UNKNOWN,
  type Value,
} from "./values.ts";
import type { Runtime } from "./runtime.ts";

type Method = (path: Value, args: Value[], runtime: Runtime) => Value | void | Promise<Value>;

/** `Path(...)`. */
export function pathOf(...parts: Value[]): Value {
  return joinPaths(parts, (text) => new FilePath(text));
}

function glob(path: Value, pattern: Value, runtime: Runtime): Value {
  return runtime.glob(path, pattern, { recursive: true, hidden: true })?.map((name) => pathOf(path, name)) ?? UNKNOWN;
}

function sibling(path: string, name: string): FilePath {
  return new FilePath(tidyPath(`${folderOf(path) || "."}/${name}`));
}

const PROPERTIES: Record<string, (path: string) => Value> = {
  name: nameOf,
  suffix: extensionOf,
  stem: (path) => withoutExtension(nameOf(path)),
  parent: (path) => new FilePath(folderOf(path) || "."),
  parts: (path) => path.split("/").map((part) => part || "/"),
};

const METHODS = byName<Method>({
  "read_text read_bytes": (path, _, runtime) => runtime.read(path),
  "write_text write_bytes": (path, args, runtime) => runtime.write(path, argument(args, 0, "data") ?? UNKNOWN),
  open: (path, args, runtime) => openFile(runtime, path, spelling(argument(args, 0, "mode") ?? "r")),
  unlink: (path, _, runtime) => runtime.remove(path, "file"),
  rmdir: (path, _, runtime) => runtime.remove(path, "empty folder"),
  "touch symlink_to hardlink_to": (path, _, runtime) => runtime.touch(path),
  chmod: (path, _, runtime) => runtime.touch(path, true),
  mkdir: (path, _, runtime) => runtime.makeFolder(path),
  "rename replace": (path, [to], runtime) => (runtime.transfer(path, to, { moves: true }), pathOf(to)),
  exists: (path, _, runtime) => runtime.is(path),
  is_file: (path, _, runtime) => runtime.is(path, "file"),
  is_dir: (path, _, runtime) => runtime.is(path, "folder"),
  iterdir: (path, _, runtime) => glob(path, "*", runtime),
  glob: (path, [pattern], runtime) => glob(path, pattern, runtime),
  rglob: (path, [pattern], runtime) => glob(path, concatenate(["**/", pattern]), runtime),
  "resolve absolute": (path, _, runtime) => pathOf(runtime.absolute(path)),
  expanduser: (path, _, runtime) => pathOf(runtime.expandHome(path)),
  joinpath: (path, args) => pathOf(path, ...args),
  as_posix: (path) => derived(spelling(path), path),
  with_name: (path, args) => fromTexts([path, ...args], sibling),
  with_stem: (path, args) => fromTexts([path, ...args], (text, stem) => sibling(text, stem + extensionOf(text))),
  with_suffix: (path, args) =>
    fromTexts([path, ...args], (text, suffix) => new FilePath(withoutExtension(text) + suffix)),
  relative_to: (path, args) =>
    fromTexts(
      [path, ...args],
      (text, base) =>
        text.startsWith(`${tidyPath(base)}/`) ? new FilePath(text.slice(tidyPath(base).length + 1)) : undefined,
    ),
});

/** Methods that only a path has, so that an object of unknown type is taken for one. */
const TELLING = /^(unlink|(read|write)_(text|bytes))$/;

/** A property or method of a path. */
export function pathMember(object: Value, name: string, { runtime }: Interpreter): Value | undefined {
  const plain = bare(object);
  if (!(plain instanceof FilePath) && !(plain === undefined && TELLING.test(name))) return undefined;
  const property = own(PROPERTIES, name), method = own(METHODS, name);
  return property ? fromTexts([object], property) : method && ((args) => method(object, args, runtime));
}
