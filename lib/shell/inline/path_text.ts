// Paths as scripts spell them: relative ones stay relative.
import { fromTexts, type Value } from "./values.ts";

/** Without `.` segments, doubled slashes or a final slash. */
export function tidyPath(path: string): string {
  return (path[0] === "/" ? "/" : "") + path.split("/").filter((part) => part && part !== ".").join("/") || ".";
}

/** Joins as Python does, where an absolute part starts afresh. */
export function joinPaths(parts: Value[], make: (text: string) => Value = (text) => text): Value {
  return fromTexts(
    parts,
    (...texts) => make(tidyPath(texts.reduce((path, part) => part[0] === "/" ? part : `${path}/${part}`, "."))),
  );
}

/** The last segment. */
export function nameOf(path: string): string {
  return tidyPath(path).split("/").at(-1)!;
}

/** The last segment, without `ending` if it has that. */
export function baseName(path: string, ending = ""): string {
  const name = nameOf(path);
  return ending && name.endsWith(ending) ? name.slice(0, -ending.length) : name;
}

/** All before the last segment; empty when there is nothing. */
export function folderOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash === 0 ? "/" : path.slice(0, Math.max(slash, 0));
}

/** The extension, with its dot. */
export function extensionOf(path: string): string {
  const name = nameOf(path), dot = name.lastIndexOf(".");
  return dot > 0 ? name.slice(dot) : "";
}

/** All before the extension. */
export function withoutExtension(path: string): string {
  return path.slice(0, path.length - extensionOf(path).length);
}
