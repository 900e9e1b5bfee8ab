import { readText } from "../../base/files.ts";
import { resolvePath } from "../../base/path.ts";
import { MODE, Scope } from "../../git/paths.ts";
import { compilePathspec, type Pathspec } from "../../git/pathspec.ts";
import type { Action } from "../../shell/action.ts";
import { type GitCommand, has, valueOf, wordsOf } from "../../shell/git/command_line.ts";
import { carriedBy, type Content, same } from "../disk.ts";
import type { RepoState } from "./repo_state.ts";

/** A change that git makes on disk. The path is absolute. With neither `content` nor `movedTo` it is a deletion. */
export interface WorkTreeChange {
  path: string;
  content?: Content;
  /** The new content takes in the old. */
  merged?: boolean;
  movedTo?: string;
  named: boolean;
}

/** One run of git, as it is played out on a `RepoState`. */
export class Step {
  readonly changes: WorkTreeChange[] = [];
  /** Destructive acts whose target is not known, as sentences. */
  readonly unknownTargets: string[] = [];
  /** It changes files that cannot be told, in a way that loses nothing. */
  opaque = false;
  /** What it overwrites is meant to go, as when a merge is aborted. */
  sanctioned = false;
  #named = new Scope([]);

  constructor(
    readonly action: Action,
    readonly git: GitCommand,
    readonly state: RepoState,
    /** The state of the working tree that starts at an absolute path. */
    readonly stateAt: (root: string) => RepoState | undefined,
  ) {}

  has(...options: string[]): boolean {
    return has(this.git, ...options);
  }

  isKnown(word: string): boolean {
    return !this.git.unresolved.includes(word);
  }

  /** Notes a destructive act on a word that is not known. */
  unknownTarget(word: string): void {
    this.unknownTargets.push(`git ${this.git.name} is given "${word}", whose value is not known.`);
  }

  /** Whether it is given paths, as `words` or in a file. */
  hasPaths(words: string[]): boolean {
    return words.length > 0 || this.has("--pathspec-from-file");
  }

  /** The paths that `words` and `--pathspec-from-file` select. `onUnknown` hears of words that are left out. */
  select(words: string[], onUnknown: (word: string) => void = () => this.opaque = true): Pathspec {
    const { git, state: { repo } } = this;
    const file = valueOf(git, "--pathspec-from-file");
    const listed = file === undefined ? "" : file === "-" ? this.action.stdin : readText(resolvePath(git.dir, file));
    if (listed === undefined) onUnknown(`--pathspec-from-file=${file}`);
    words.filter((word) => !this.isKnown(word)).forEach((word) => onUnknown(word));
    const specs = [...words.filter((word) => this.isKnown(word)), ...listed?.match(/[^\0\r\n]+/g) ?? []];
    if (!specs.length && this.hasPaths(words)) return { scope: new Scope([]), matches: () => false };
    const spelled = specs.filter((spec) => !/^:|[*?[]|^[./]*$/.test(spec) && !git.found.includes(spec));
    this.#named = new Scope(spelled.map((spec) => repo.relative(resolvePath(git.dir, spec))).filter(Boolean));
    return compilePathspec(specs, repo.root, git.dir);
  }

  /** For a `git diff`: what it compares the files with, and the words that limit it. Undefined for two commits. */
  compared(): { source?: string; words: string[] } | undefined {
    const { git, state: { graph } } = this;
    const revisions = git.operands.filter((word) => git.paths || word.includes("..") || graph.resolve(word));
    if (revisions.length > 1 || revisions[0]?.includes("..") || this.has("--no-index")) return undefined;
    const words = wordsOf(git).filter((word) => !revisions.includes(word));
    return { source: revisions[0] ?? (this.has("--cached") ? "HEAD" : undefined), words };
  }

  /** Makes a file hold `content`, or deletes a file or folder. A submodule's files are left alone. */
  put(path: string, content: Content | undefined, state: RepoState = this.state): void {
    state.repo.objects.deadline();
    const absolute = state.absolute(path), named = this.#named.has(path);
    if (content ? content.mode === MODE.submodule || same(content, state.working(path)) : !state.disk.kind(absolute)) {
      return;
    }
    const cause = this.sanctioned ? undefined : { action: this.action, named, byGit: true };
    state.disk.set(absolute, content, cause);
    this.changes.push({ path: absolute, content, named });
  }

  /** Brings a change from `before` to `after` into a file, which keeps any changes of its own. */
  merge(path: string, before: Content | undefined, after: Content | undefined): void {
    const { disk } = this.state, absolute = this.state.absolute(path), present = this.state.working(path);
    if (same(present, after) || (after ?? before)?.mode === MODE.submodule) return;
    if (same(present, before) || !present) return this.put(path, after);
    const content = disk.fresh([...disk.carriedAt(absolute), ...carriedBy(after)]);
    disk.set(absolute, content);
    this.changes.push({ path: absolute, content, merged: true, named: false });
  }

  /** Notes that a path's staged version goes, and its file with it. */
  discardStaged(path: string, state: RepoState = this.state): void {
    if (!this.sanctioned) state.discarded.set(path, this.#named.has(path));
  }
}
