import { compileGlob } from "../base/glob.ts";
import { isWithin, relativeTo, resolvePath } from "../base/path.ts";
import { parentOf, Scope } from "./paths.ts";

/** The paths that some arguments of a git command select. */
export interface Pathspec {
  /** Holds every match, and may hold more. */
  scope: Scope;
  matches(path: string): boolean;
}

/**
 * Compiles pathspecs as typed in the folder `dir` of the working tree at `root`; both are absolute. None selects
 * everything, and one that lies outside the tree selects nothing. `:(attr:...)` is taken to match every file.
 */
export function compilePathspec(specs: readonly string[], root: string, dir: string): Pathspec {
  const parsed = specs.map((spec) => parse(spec, root, isWithin(root, dir) ? dir : root));
  const excluded = parsed.filter((spec) => spec.excludes);
  const included = parsed.filter((spec) => !spec.excludes);
  const scope = new Scope(included.length ? included.flatMap((spec) => spec.base ?? []) : undefined);
  const plain = new Scope(included.length ? included.flatMap((spec) => spec.plain ? spec.base ?? [] : []) : undefined);
  const patterns = included.filter((spec) => !spec.plain);
  return {
    scope,
    matches: (path) =>
      (plain.has(path) || patterns.some((spec) => spec.matches(path))) && !excluded.some((spec) => spec.matches(path)),
  };
}

function parse(spec: string, root: string, dir: string) {
  const [, long, short = "", written] = /^(?::(?:\(([^)]*)\)|([/!^]*):?))?([^]*)/.exec(spec)!;
  const magic = long?.split(",") ?? [];
  const absolute = resolvePath(magic.includes("top") || short.includes("/") ? root : dir, written);
  const pattern = relativeTo(root, absolute).replace(/^\.$/, "");
  const ignoreCase = magic.includes("icase");
  const wildcard = magic.includes("literal") || !/[*?[\\]/.test(written) ? -1 : pattern.search(/[*?[\\]/);
  const fold = (text: string) => ignoreCase ? text.toLowerCase() : text;
  const literal = new Scope([fold(pattern)]);
  const glob = wildcard < 0 ? undefined : compileGlob(pattern, { path: magic.includes("glob"), ignoreCase });
  const base = ignoreCase ? "" : glob ? parentOf(pattern.slice(0, wildcard)) : pattern;
  const foldersOnly = written.endsWith("/");
  return {
    excludes: magic.includes("exclude") || /[!^]/.test(short),
    plain: !glob && !ignoreCase && !foldersOnly,
    base: isWithin(root, absolute) ? base : undefined,
    matches: (path: string) => literal.has(fold(foldersOnly ? parentOf(path) : path)) || !!glob?.(path),
  };
}
