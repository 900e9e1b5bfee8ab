import { entriesIn, ifPresent } from "../../../lib/base/files.ts";
import { relativeTo, resolvePath } from "../../../lib/base/path.ts";
import { compilePathPatterns } from "../../../lib/base/path_patterns.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { readTail } from "../../../lib/base/tail.ts";

/** A file that a person keeps for the agent. */
export interface Note {
  /** Its path from the project's root. */
  name: string;
  /** Its text, or the end of it when it is huge. */
  text: string;
  isWhole: boolean;
}

const NOTE_BYTES = 2 ** 18;
const MAX_ENTRIES = 50_000;

/** The absolute form of a path in an option, which starts at the project's root or with `~/`. */
export function located({ tree, project: { home } }: EventContext, path: string): string {
  return home && path.startsWith("~/") ? resolvePath(home, path.slice(2)) : resolvePath(tree().root, path);
}

/** The files beneath a folder, nearest first. Hidden folders and `node_modules` are not entered. */
export function filesBeneath({ deadline }: EventContext, dir: string): string[] {
  const [files, folders] = [[] as string[], [dir]];
  for (const folder of folders) {
    deadline();
    if (files.length + folders.length > MAX_ENTRIES) break;
    for (const { name, isDirectory } of entriesIn(folder)) {
      if (!isDirectory) files.push(`${folder}/${name}`);
      else if (!name.startsWith(".") && name !== "node_modules") folders.push(`${folder}/${name}`);
    }
  }
  return files;
}

/** The plain files that path patterns name, in the patterns' order, and within one pattern the latest changed first. */
export function findFiles(context: EventContext, patterns: readonly string[]): string[] {
  const { root } = context.tree();
  const exceptions = patterns.filter((pattern) => pattern.startsWith("!"));
  const found = patterns.filter((pattern) => !exceptions.includes(pattern)).flatMap((pattern) => {
    const wildcard = pattern.search(/[*?[{]/);
    const base = located(context, wildcard < 0 ? pattern : pattern.slice(0, pattern.lastIndexOf("/", wildcard) + 1));
    const matches = compilePathPatterns([wildcard < 0 ? "." : pattern, ...exceptions], root);
    return [base, ...filesBeneath(context, base)].filter((path) => matches(relativeTo(root, path)))
      .map((path) => ({ path, info: ifPresent(() => Deno.statSync(path)) }))
      .filter(({ info }) => info?.isFile)
      .sort((a, b) => Number(b.info!.mtime) - Number(a.info!.mtime) || (a.path < b.path ? -1 : 1));
  });
  // Where letter case makes no difference, `PLAN.md` and `plan.md` are one file.
  return [...new Map(found.map(({ path }) => [Deno.realPathSync(path), path])).values()];
}

/** A note, or undefined when it is missing or is not text. */
export function readNote(context: EventContext, path: string): Note | undefined {
  const tail = readTail(path, NOTE_BYTES);
  // An export can leave a few NULs in a text. Binary data has them throughout.
  const isText = tail && tail.text.slice(0, 4000).split("\0").length < 8;
  return isText ? { name: relativeTo(context.tree().root, path), ...tail } : undefined;
}

/** The first few notes that path patterns name. */
export function readNotes(context: EventContext, patterns: readonly string[], most = 3): Note[] {
  return findFiles(context, patterns).slice(0, most).flatMap((path) => readNote(context, path) ?? []);
}
