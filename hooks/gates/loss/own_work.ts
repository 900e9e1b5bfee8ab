import { lstat } from "../../../lib/base/files.ts";
import { basename, dirname } from "../../../lib/base/path.ts";
import { locateRepo } from "../../../lib/git/locate.ts";
import type { Journal } from "../../../lib/journal/journal.ts";
import { onDisk } from "../../../lib/journal/on_disk.ts";
import { authorship } from "../../../lib/journal/ownership.ts";
import { fileOnly, type PathChange, sameContent, type Step, type Version } from "../../../lib/journal/step.ts";
import { isLockFile, isToolMade } from "../../../lib/journal/worth.ts";
import { type CopiesMade, wasOwnBeforeUpgrade } from "./copies.ts";
import type { Unwatched } from "./unwatched.ts";

/** A file that holds only the agent's work. */
export interface OwnFile {
  path: string;
  /** The call during which it changed unforeseen. A person's save at that time would look the same. */
  changedDuring?: string;
}

/** One change to a path, with its step and that step's place in the journal. */
export interface LoggedChange extends PathChange {
  step: Step;
  at: number;
}

const PACKAGE = /\.(?:tgz|tar\.gz|whl|gem|jar|crate|vsix|nupkg|deb|rpm)$/;
const RUNS_TESTS = /(?:^|[\s/])(?:test|vitest|jest|pytest|mocha|rspec|phpunit|ava)(?:\s|$)/;
const UPDATES_TESTS = /\s(?:-u\b|--\S*(?:update|snapshot|fix|write))/;

/** Tells from the journal which unsaved files are one session's work. What cannot be told is a person's. */
export class OwnWork {
  #changes?: Map<string, LoggedChange[]>;
  readonly #tookAway = new Map<Step, Promise<boolean>>();

  constructor(
    readonly journal: Journal,
    readonly session: string,
    readonly unwatched: Unwatched,
    readonly copies?: CopiesMade,
  ) {}

  /** Whether a step is this session's. */
  readonly isOwn = ({ by, session }: Step): boolean => by === "agent" && session === this.session && session !== "";

  /** The changes to a file's content, oldest first. */
  changesTo(path: string): LoggedChange[] {
    this.#changes ??= Map.groupBy(
      this.journal.steps().flatMap((step, at) =>
        step.changes.filter(({ before, after }) => !sameContent(fileOnly(before), fileOnly(after)))
          .map((change) => ({ ...change, path: this.journal.pathOf(step, change), step, at }))
      ),
      ({ path }) => path,
    );
    return this.#changes.get(path) ?? [];
  }

  /** The file on disk, if it is the agent's to throw away. `named` when the call spells out its path. */
  async file(path: string, named = true): Promise<OwnFile | undefined> {
    const changes = this.changesTo(path);
    if (!changes.some(({ step }) => this.isOwn(step) || step.by === "gatekit")) {
      const isOwn = await wasOwnBeforeUpgrade(this.copies, path, this.journal) ||
        (!this.#isWatched(path) && await this.unwatched.madeFile(path));
      return isOwn ? { path } : undefined;
    }
    const { own, held, sure } = await this.journal.ownership(this.session, path);
    const made = changes.findLast(({ before }) => !fileOnly(before));
    if (!own || (made && await this.#tookAwayWork(made))) return undefined;
    if (sure || isLockFile(basename(path))) return { path };
    const unforeseen = changes.findLast(({ predicted, layout, after }) => after && !predicted && !layout);
    if (!held) return named && changes.every(isBuilt) ? { path } : undefined;
    if (unforeseen && isSaveDuringTest(unforeseen)) return undefined;
    const isPlainProduct = (named || PACKAGE.test(path)) && !changes.some(({ predicted }) => predicted) &&
      !changes[0].before;
    return { path, changedDuring: isPlainProduct ? undefined : unforeseen?.step.call };
  }

  /** Whether a file differs from a backup of it only by this session's foreseen edits. */
  async isEditOfBackup(path: string, survives: (backup: string) => boolean): Promise<boolean> {
    const changes = this.changesTo(path), latest = changes.at(-1)?.after?.id;
    const backups = (this.copies?.copies ?? []).filter(([from, to]) => from === path && survives(to));
    if (!backups.length || !latest || (await onDisk(path, latest.length))?.id !== latest) return false;
    const saved = await Array.fromAsync(backups, async ([, to]) => (await onDisk(to, latest.length))?.id);
    const first = changes.findLastIndex(({ before }) => before && saved.includes(before.id));
    return first >= 0 &&
      changes.slice(first).every(({ step, predicted }) => predicted && !step.early && this.isOwn(step));
  }

  /** Whether a blob that is staged at a path is the agent's work. */
  async staged(path: string, id: string): Promise<boolean> {
    const version = this.changesTo(path).findLast(({ after }) => after?.id === id)?.after;
    return !!version && await this.version(path, version);
  }

  /** Whether the steps before `end` made a version from nothing or from the commit `base`, and were all the agent's. */
  async version(path: string, version?: Version, end?: number, base?: string): Promise<boolean> {
    return !version || (await authorship(this.journal, this.isOwn, path, version, end, base)).own;
  }

  /** A file that was made as a person's work left the tree, such as an archive or a patch, may be all that holds it. */
  #tookAwayWork({ step, at }: LoggedChange): Promise<boolean> {
    const find = async () => {
      const moved = new Set(step.changes.map(({ after }) => after?.id));
      for (const change of step.git?.stashes?.made.length || step.git?.commits ? [] : step.changes) {
        const { before, after } = change, path = this.journal.pathOf(step, change);
        const isGone = !fileOnly(after) || await (await this.journal.versions()).isCommitted(path, after!);
        if (!isGone || moved.has(before?.id) || sameContent(before, after) || isToolMade(change.path)) continue;
        if (!await this.version(path, fileOnly(before), at)) return true;
      }
      return false;
    };
    if (!this.#tookAway.has(step)) this.#tookAway.set(step, find());
    return this.#tookAway.get(step)!;
  }

  /** The journal looks at the project's own tree, and beyond it only at the paths that a call names. */
  #isWatched(path: string): boolean {
    const { root } = this.journal.project;
    return path.startsWith(`${root}/`) && (locateRepo(dirname(path))?.root ?? root).length <= root.length;
  }
}

/** A file that is too large to save is let go only if it is plainly a program's output. */
function isBuilt({ path, after, step }: LoggedChange): boolean {
  return !after || !!((lstat(path)?.mode ?? 0) & 0o100) || !!step.call?.includes(basename(path));
}

/** A test runner does not rewrite the test that it is given, so someone else did. */
function isSaveDuringTest({ path, before, step: { call = "", via } }: LoggedChange): boolean {
  const commands = before && !via ? call.split(/[;&|\n]+/).filter((one) => one.includes(basename(path))) : [];
  return commands.length > 0 && commands.every((one) => RUNS_TESTS.test(one) && !UPDATES_TESTS.test(one));
}
