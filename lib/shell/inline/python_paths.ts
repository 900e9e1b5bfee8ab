// pathlib.
import { openFile } from "./library_objects.ts";
import type { Machine } from "./machine.ts";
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
  textOf,
  UNKNOWN,
  type Value,
} from "./values.ts";
import type { World } from "./world.ts";

type Method = (path: Value, args: Value[], world: World) => Value | void | Promise<Value>;

/** `Path(...)`. */
export function pathOf(...parts: Value[]): Value {
  return joinPaths(parts, (text) => new FilePath(text));
}

function glob(path: Value, pattern: Value, world: World): Value {
  return world.glob(path, pattern, { recursive: true, hidden: true })?.map((name) => pathOf(path, name)) ?? UNKNOWN;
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
  "read_text read_bytes": (path, _, world) => world.read(path),
  "write_text write_bytes": (path, args, world) => world.write(path, argument(args, 0, "data") ?? UNKNOWN),
  open: (path, args, world) => openFile(world, path, textOf(argument(args, 0, "mode") ?? "r")),
  unlink: (path, _, world) => world.remove(path, "file"),
  rmdir: (path, _, world) => world.remove(path, "empty folder"),
  "touch symlink_to hardlink_to": (path, _, world) => world.touch(path),
  chmod: (path, _, world) => world.touch(path, true),
  mkdir: (path, _, world) => world.makeFolder(path),
  "rename replace": (path, [to], world) => (world.transfer(path, to, { moves: true }), pathOf(to)),
  exists: (path, _, world) => world.is(path),
  is_file: (path, _, world) => world.is(path, "file"),
  is_dir: (path, _, world) => world.is(path, "folder"),
  iterdir: (path, _, world) => glob(path, "*", world),
  glob: (path, [pattern], world) => glob(path, pattern, world),
  rglob: (path, [pattern], world) => glob(path, concatenate(["**/", pattern]), world),
  "resolve absolute": (path, _, world) => pathOf(world.absolute(path)),
  expanduser: (path, _, world) => pathOf(world.expandHome(path)),
  joinpath: (path, args) => pathOf(path, ...args),
  as_posix: (path) => derived(textOf(path), path),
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
export function pathMember(object: Value, name: string, { world }: Machine): Value | undefined {
  const plain = bare(object);
  if (!(plain instanceof FilePath) && !(plain === undefined && TELLING.test(name))) return undefined;
  const property = own(PROPERTIES, name), method = own(METHODS, name);
  return property ? fromTexts([object], property) : method && ((args) => method(object, args, world));
}
