import { entriesIn, ifPresent, lstat, readable } from "../base/files.ts";
import { dirname } from "../base/path.ts";
import type { RepoLocation } from "./locate.ts";
import { type ReflogEntry, Reftable } from "./reftable.ts";
import { UnreadableRepo } from "./unreadable.ts";

const MAX_SYMBOLIC_DEPTH = 5;
const MAX_PACKED_BYTES = 256 << 20;
const NOT_IN_A_NAME = /\/\.|\.\.|\.lock$|[^!-~\x80-\uffff]|[~^:?*[\\]/;

/** Branches, tags and the other names of commits. All names are full, as in `refs/heads/main` and `HEAD`. */
export class Refs {
  readonly #texts = new Map<string, string | undefined>();
  readonly #folders = new Map<string, boolean>();
  /** Set when refs are kept in tables, by the git directory that has them. */
  readonly #stacks?: Map<string, Reftable>;
  #packed?: Map<string, string>;

  constructor(private readonly location: RepoLocation) {
    if (lstat(`${location.commonDir}/reftable`)) this.#stacks = new Map();
  }

  /** The id that a ref leads to. */
  get(name: string): string | undefined {
    const target = this.follow(name);
    const text = this.#loose(target);
    if (text === undefined) return this.#packedRefs().get(target);
    const id = /^[0-9a-f]{40,64}/.exec(text)?.[0];
    if (!id && (target === "HEAD" || target.startsWith("refs/"))) throw new UnreadableRepo(`${target} is damaged`);
    return id;
  }

  /** The ref at the end of a chain of symbolic refs, which need not exist. */
  follow(name: string): string {
    for (let depth = 0; depth < MAX_SYMBOLIC_DEPTH; depth++) {
      const text = this.#loose(name);
      if (!text?.startsWith("ref:")) return name;
      name = text.slice(4).trim();
    }
    throw new UnreadableRepo(`${name} leads back to itself`);
  }

  /** The full name of the ref that git takes a short name for. */
  expand(short: string): string | undefined {
    const folders = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"];
    return [...folders.map((folder) => folder + short), `refs/remotes/${short}/HEAD`].find((name) => this.get(name));
  }

  /** The refs beneath a folder such as `refs/heads/`, sorted, with their ids. Symbolic refs are left out. */
  list(folder = "refs/"): Map<string, string> {
    const found = new Map([...this.#packedRefs()].filter(([name]) => name.startsWith(folder)));
    const visit = (dir: string) => {
      for (const entry of entriesIn(`${this.location.commonDir}/${dir}`)) {
        const name = dir + entry.name;
        if (entry.isDirectory) visit(`${name}/`);
        else if (this.follow(name) === name && this.get(name)) found.set(name, this.get(name)!);
      }
    };
    const stack = this.#stackOf(folder);
    if (!stack) visit(folder);
    for (const [name, text] of stack?.refs ?? []) {
      if (name.startsWith(folder) && text && !text.startsWith("ref:")) found.set(name, text);
    }
    return new Map([...found].sort(([a], [b]) => a < b ? -1 : 1));
  }

  /** The moves of a ref, newest first. */
  log(name: string): ReflogEntry[] {
    const stack = this.#stackOf(name);
    if (stack) return stack.log(name);
    const lines = this.#read(name, "logs/")?.matchAll(/^(\w+) (\w+) [^<\n]*<([^>\n]*)> (\d+) \S+\t?(.*)/gm) ?? [];
    return Array.from(lines, ([, from, to, email, time, message]) => ({ from, to, email, time: Number(time), message }))
      .reverse();
  }

  #loose(name: string): string | undefined {
    const stack = this.#stackOf(name);
    return stack ? stack.refs.get(name) : this.#texts.getOrInsertComputed(name, () => this.#read(name, ""));
  }

  /** These two can name several commits, so they are always files. */
  #stackOf(name: string): Reftable | undefined {
    if (name === "FETCH_HEAD" || name === "MERGE_HEAD") return undefined;
    return this.#stacks?.getOrInsertComputed(this.#gitDirOf(name), (dir) => new Reftable(`${dir}/reftable`));
  }

  #gitDirOf(name: string): string {
    const shared = name.startsWith("refs/") && !/^refs\/(bisect|worktree|rewritten)\//.test(name);
    return shared ? this.location.commonDir : this.location.gitDir;
  }

  #read(name: string, folder: string): string | undefined {
    if (!/^(refs\/|[A-Z_]+$)/.test(name) || NOT_IN_A_NAME.test(name)) return undefined;
    const top = this.#gitDirOf(name), path = `${top}/${folder}${name}`;
    const isThere = this.#hasFolder(top, dirname(path)) && lstat(path)?.isDirectory === false;
    return isThere ? ifPresent(() => Deno.readTextFileSync(readable(path))) : undefined;
  }

  /** A look at a missing file is slow, and most guesses at a short name lead into the same few missing folders. */
  #hasFolder(top: string, dir: string): boolean {
    if (dir.length <= top.length) return true;
    return this.#folders.getOrInsertComputed(dir, () => this.#hasFolder(top, dirname(dir)) && !!lstat(dir));
  }

  #packedRefs(): Map<string, string> {
    if (this.#packed) return this.#packed;
    const path = `${this.location.commonDir}/packed-refs`;
    const text = ifPresent(() => Deno.readTextFileSync(readable(path, MAX_PACKED_BYTES))) ?? "";
    if (/^(?![#^]|[0-9a-f]{40,64} \S)./m.test(text)) throw new UnreadableRepo("packed-refs is damaged");
    return this.#packed = new Map(Array.from(text.matchAll(/^([0-9a-f]+) (\S+)/gm), ([, id, name]) => [name, id]));
  }
}

/** The short name of the branch that is checked out. Undefined when HEAD is detached. */
export function currentBranch(location: RepoLocation): string | undefined {
  return /^refs\/heads\/(.+)/.exec(new Refs(location).follow("HEAD"))?.[1];
}

/** A ref's name as git prints it: `main` for `refs/heads/main`, `origin/main` for `refs/remotes/origin/main`. */
export function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads\/|tags\/|remotes\/)?/, "");
}
