import { ifPresent, lstat, readable } from "../base/files.ts";
import { compileGlob } from "../base/glob.ts";
import { parentOf } from "./paths.ts";

/** Tests a path as seen from the folder of the file that holds the pattern. */
export type PathTest = (path: string, isFolder: boolean) => boolean;

interface Rule {
  ignores: boolean;
  matches: PathTest;
  /** How much of a path to drop to see it from the rule's folder. */
  skip: number;
}

/** Compiles one pattern of a `.gitignore` or `.gitattributes` file. */
export function compileRule(pattern: string, ignoreCase: boolean): PathTest {
  const foldersOnly = pattern.endsWith("/");
  const glob = foldersOnly ? pattern.slice(0, -1) : pattern;
  const anchored = glob.includes("/");
  const matches = compileGlob(glob.replace(/^\//, ""), { path: anchored, ignoreCase });
  return (path, isFolder) =>
    (isFolder || !foldersOnly) && matches(anchored ? path : path.slice(path.lastIndexOf("/") + 1));
}

/** The lines of a file of patterns. git reads none from a folder, nor, in the working tree, through a link. */
export function ruleLines(file: string | undefined, followLink = false): string[] {
  if (!file || !(followLink ? ifPresent(() => Deno.statSync(file)) : lstat(file))?.isFile) return [];
  const text = Deno.readTextFileSync(readable(file)).replace(/^\uFEFF/, "");
  return text.split(/\r?\n/).filter((line) => line && line[0] !== "#");
}

/** Ignore rules. They know nothing of the index, where a tracked file is exempt. */
export class IgnoreRules {
  readonly #base: Rule[];
  readonly #rules = new Map<string, Rule[]>();
  readonly #folders = new Map<string, boolean>([["", false]]);

  /** `patterns` hold everywhere. With a `root`, each `.gitignore` beneath it overrides them. */
  constructor(patterns: string[], private readonly ignoreCase: boolean, private readonly root?: string) {
    this.#base = this.#compile(patterns, 0);
  }

  /** Whether the rules exclude `path` or a folder above it. */
  ignores(path: string, isFolder: boolean): boolean {
    const known = isFolder ? this.#folders.get(path) : undefined;
    if (known !== undefined) return known;
    const parent = parentOf(path);
    const ignored = this.ignores(parent, true) ||
      !!this.#rulesIn(parent).findLast((rule) => rule.matches(path.slice(rule.skip), isFolder))?.ignores;
    if (isFolder) this.#folders.set(path, ignored);
    return ignored;
  }

  #rulesIn(dir: string): Rule[] {
    return this.#rules.getOrInsertComputed(dir, () => {
      const inherited = dir ? this.#rulesIn(parentOf(dir)) : this.#base;
      const own = ruleLines(this.root && `${this.root}/${dir}/.gitignore`);
      return own.length ? [...inherited, ...this.#compile(own, dir ? dir.length + 1 : 0)] : inherited;
    });
  }

  #compile(lines: string[], skip: number): Rule[] {
    return lines.map((line) => {
      let end = line.length;
      while (line[end - 1] === " " && line[end - 2] !== "\\") end--;
      const ignores = line[0] !== "!";
      return { ignores, skip, matches: compileRule(line.slice(ignores ? 0 : 1, end), this.ignoreCase) };
    });
  }
}
