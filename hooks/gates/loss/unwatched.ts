// Beyond the project's tree the journal does not see what a program does. There, times and the ledger have to tell.
import { lstat } from "../../../lib/base/files.ts";
import type { LedgerEntry } from "../../../lib/ledger/entry.ts";
import { readLedger } from "../../../lib/ledger/read.ts";
import type { Store } from "../../../lib/ledger/store.ts";
import type { Action, ShellOptions } from "../../../lib/shell/action.ts";
import { actionsOf } from "../../../lib/simulate/actions_of.ts";

/** A shell call that has ended, with its times in milliseconds since 1970. */
interface Run {
  command: string;
  cwd: string;
  start: number;
  end: number;
}

const MAX_ENTRIES = 5000;
/** In a longer call, someone else may well have made a file. */
const MAX_RUN_MS = 300_000;
/** A program that rewrites a file may put a new one in its place, whose content is no less someone else's. */
const REWRITES = /^(-i|--(write|fix|in-?place)\b.*|sd|\S*(fmt|format)(:\S*)?)$/;

/** Tells what was made while a shell call of one session ran. */
export class Unwatched {
  #runs?: Run[];
  readonly #actions = new Map<Run, Promise<Action[]>>();

  constructor(readonly store: Store, readonly session: string, readonly options: Omit<ShellOptions, "cwd">) {}

  /** Whether a file was created, and last changed, while an unknown program ran. */
  async madeFile(path: string): Promise<boolean> {
    const info = lstat(path);
    if (!info?.isFile) return false;
    return onlyCreates(await this.#runningAt(Number(info.mtime))) &&
      onlyCreates(await this.#runningAt(Number(info.birthtime)));
  }

  /** Whether a subcommand of git ran within a second of a time, which is all that a commit tells of its own. */
  async ranGit(name: string, time: number): Promise<boolean> {
    return (await this.#runningAt(time, 1000)).some(({ git }) => git?.name === name);
  }

  async #runningAt(time: number, span = 0): Promise<Action[]> {
    if (!this.session) return [];
    this.#runs ??= runsOf(
      readLedger(this.store, { newestFirst: true, lines: MAX_ENTRIES, holding: JSON.stringify(this.session) }),
      this.session,
    );
    const running = this.#runs.filter(({ start, end }) => start <= time + span && time < end).map((run) => {
      if (!this.#actions.has(run)) this.#actions.set(run, actionsOf(run.command, { ...this.options, cwd: run.cwd }));
      return this.#actions.get(run)!;
    });
    return (await Promise.all(running)).flat();
  }
}

function runsOf(newestFirst: Iterable<LedgerEntry>, ofSession: string): Run[] {
  const runs: Run[] = [], ends = new Map<string | undefined, number>();
  for (const { session, event, tool, time, ms = 0, cwd, decision } of newestFirst) {
    if (session !== ofSession || !tool) continue;
    if (event.startsWith("PostToolUse")) ends.set(tool.id, Date.parse(time) - ms);
    if (event !== "PreToolUse") continue;
    const command = tool.input?.command, start = Date.parse(time), end = ends.get(tool.id);
    ends.delete(tool.id);
    // After a question, the time until the call's end is mostly the person's.
    const ranAtOnce = (decision === "pass" || decision === "warn") && end && end - start < MAX_RUN_MS;
    if (ranAtOnce && cwd && typeof command === "string" && !tool.cut) runs.push({ command, cwd, start, end });
  }
  return runs;
}

/** Whether a call runs an unknown program, and nothing in it is known to put existing work into a new file. */
function onlyCreates(actions: Action[]): boolean {
  const isUnseen = ({ opaque, git }: Action) => opaque || /^(clone|format-patch)$/.test(git?.name ?? "");
  return actions.some(isUnseen) && !actions.some(mayCarryWork);
}

function mayCarryWork({ git, opaque, argv, writes, unknown }: Action): boolean {
  if (git && !/^(status|log|rev-parse|init|clone|format-patch)$/.test(git.name)) return true;
  if (opaque && argv.some((word) => REWRITES.test(word))) return true;
  return writes.some(({ from, kind }) => from || kind === "edit") || unknown.some(({ kind }) => kind !== "read");
}
