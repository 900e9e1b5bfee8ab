import { realPath } from "../../../lib/base/files.ts";
import { ignoresCase, isWithin, relativeTo, resolvePath } from "../../../lib/base/path.ts";
import { compilePathPatterns } from "../../../lib/base/path_patterns.ts";
import type { Call, Touch } from "./call.ts";
import type { PathSet } from "../../../lib/rules/rule.ts";

/** A set of paths as it lies on this disk. */
export interface PlacedPaths {
  /** Whether this absolute path is in the set. */
  has(path: string): boolean;
  /** Absolute paths at or beneath which all of the set lies. */
  bases: string[];
}

/** Places a set at `root`. Where one of its paths is a symlink, what the link leads to is in the set too. */
export function placePaths(set: PathSet, call: Call, root: string = call.root): PlacedPaths {
  const { home } = call.context.project;
  const outside = (set.outside ?? []).flatMap((written) => {
    const [, not, tilde, rest] = /^(!?)(~?)(.*)$/s.exec(written)!;
    return tilde && !home ? [] : [not + resolvePath(root, tilde ? realPath(home!) + rest : rest)];
  });
  const links = set.bases.flatMap((base) => call.linkOn(base) ?? []).map((link) => ({ link, to: realPath(link) }));
  const isInside = (path: string) =>
    (set.byEnding && set.marks!.some((ending) => path.endsWith(ending))) ||
    isAmong(set.patterns, relativeTo(root, path), root);
  const has = (path: string) =>
    (path !== root && isWithin(root, path) && isInside(path)) || isAmong(outside, path, root);
  const fixedPart = (pattern: string) => pattern.replace(/\/[^/]*[*?[{].*/s, "") || "/";
  return {
    has: (path) => has(path) || links.some(({ link, to }) => isWithin(to, path) && has(link + path.slice(to.length))),
    bases: [
      ...set.bases.map((base) => call.linkOn(base) ? realPath(`${root}/${base}`) : resolvePath(root, base)),
      ...outside.filter((pattern) => !pattern.startsWith("!")).map(fixedPart),
    ],
  };
}

const compiled = new Map<string, (path: string) => boolean>();

/** The last pattern that matches decides, so those before it are never compiled. */
function isAmong(patterns: string[], path: string, root: string): boolean {
  const last = patterns.findLast((written) => {
    const key = `${ignoresCase(root)} ${written}`;
    if (!compiled.has(key)) compiled.set(key, compilePathPatterns([written.replace(/^!/, "")], root));
    return compiled.get(key)!(path);
  });
  return last !== undefined && !last.startsWith("!");
}

/** The paths of the set that a touch reaches: its own, or for a folder those beneath it. */
export async function* reached(set: PathSet, touch: Touch, call: Call): AsyncGenerator<Reached> {
  if (!call.mayHold(set, touch)) return;
  const placed = placePaths(set, call, touch.root);
  if (touch.isFolder && touch.write?.kind !== "touch") {
    yield* (await import("./folders.ts")).beneath(placed, touch, call);
  } else if (placed.has(touch.path)) yield { path: touch.path };
}

/** A path that a touch reaches. */
export interface Reached {
  path: string;
  /** The file that is put there, when a folder is copied or moved. */
  source?: string;
}
