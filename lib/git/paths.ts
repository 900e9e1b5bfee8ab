// Paths in lib/git are relative to the top of the working tree, with "" for the top itself.

/** One version of one file. Two lists of these are equal exactly when their content is. */
export interface FileVersion {
  path: string;
  /** One of `MODE`. */
  mode: number;
  /** The blob's id, or a submodule's commit. */
  id: string;
  /** git would store another id, which gatekit cannot work out: a filter runs, or a submodule has changes. */
  inexact?: boolean;
}

/** The kinds of entry that git records. */
export const MODE = {
  file: 0o100644,
  executable: 0o100755,
  link: 0o120000,
  submodule: 0o160000,
  tree: 0o40000,
} as const;

/** git's order of paths, which is that of their UTF-8 bytes. */
export function comparePaths(a: string, b: string): number {
  if (a === b) return 0;
  let at = 0;
  while (a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Among `count` paths in git's order, the position of the first that does not come before `path`. */
export function firstNotBefore(path: string, count: number, pathAt: (position: number) => string): number {
  // JavaScript's own order is faster, and differs only between two characters from U+D800 on.
  const isPlain = !/[\ud800-\uffff]/.test(path);
  let low = 0, high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPlain ? pathAt(middle) < path : comparePaths(pathAt(middle), path) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The folder that holds `path`. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** Whether two versions have the same mode and content, or are both absent. */
export function sameVersion(a?: FileVersion, b?: FileVersion): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** Some files and folders, with all beneath them. */
export class Scope {
  /** The paths that lie beneath no other one, in git's order. */
  readonly roots: string[];
  readonly #paths: Set<string>;
  readonly #above = new Set<string>();

  constructor(paths: readonly string[] = [""]) {
    this.#paths = new Set(paths.map((path) => path === "." ? "" : path.replace(/\/$/, "")));
    this.roots = [...this.#paths].filter((path) => !path || !this.has(parentOf(path))).sort(comparePaths);
    for (let path of this.roots) while (path) this.#above.add(path = parentOf(path));
  }

  /** Whether `path` is one of the paths or lies beneath one. */
  has(path: string): boolean {
    if (this.#paths.has("")) return true;
    while (path && !this.#paths.has(path)) path = parentOf(path);
    return path !== "";
  }

  /** Whether anything at or beneath `dir` is in scope. */
  reaches(dir: string): boolean {
    return this.#above.has(dir) || this.has(dir);
  }
}
