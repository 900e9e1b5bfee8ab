// The unfinished files of another session that a call would stage, commit, stash or revert.
import { relativeTo } from "../../../lib/base/path.ts";
import { shellWords } from "../../../lib/base/quote.ts";
import { listed } from "../../../lib/base/words.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { UnreadableRepo } from "../../../lib/git/unreadable.ts";
import { fileOnly } from "../../../lib/journal/step.ts";
import { Disk } from "../../../lib/simulate/disk.ts";
import { takenBy } from "../../../lib/simulate/git/staging.ts";
import { Timeline } from "../../../lib/simulate/timeline.ts";
import { type JudgedCall, judgedCallOf } from "./judged_call.ts";
import { asOperand, type Objection } from "./messages.ts";
import type { OwnWork } from "./own_work.ts";

const MAX_NAMED = 20;

/** One objection for each session in the middle of a turn whose files the call takes. */
export async function* takenFromOthers(context: EventContext): AsyncGenerator<Objection> {
  const { event: { session, cwd } } = context, call = await judgedCallOf(context), own = await call.own();
  const busy = own.journal.busySessions(session).filter(({ files }) => files.length);
  const taken = busy.length ? await takenFiles(call) : new Map<string, string>();
  for (const other of busy) {
    const theirs: string[] = [];
    for (const path of other.files.filter((path) => taken.has(path))) {
      if ((await authorsOf(path, own)).has(other.session)) theirs.push(path);
    }
    if (!theirs.length) continue;
    const yours: string[] = [];
    for (const { path } of own.journal.changes({ session })) {
      const authors = await authorsOf(path, own);
      if (authors.has(session) && !busy.some((one) => authors.has(one.session))) yours.push(path);
    }
    const verb = taken.get(theirs[0])!,
      names = yours.slice(0, MAX_NAMED).map((path) => asOperand(relativeTo(cwd, path)));
    yield {
      cause: `This would ${verb} ${listed(theirs.map((path) => relativeTo(cwd, path)), 5)}, which another agent ` +
        `(${other.host}, session ${other.session.slice(0, 8)}) has changed and is still working on.`,
      next: yours.length
        ? `Name only your own files, as in \`${remedy(verb, shellWords(names))}\`.`
        : "Name only other files, or wait until that session has finished its turn.",
      curable: true,
    };
  }
}

/** The other session may have staged its files, so a commit names its own too. */
function remedy(verb: string, files: string): string {
  if (verb === "stash") return `git stash push -u -- ${files}`;
  return verb === "revert" ? `git restore -- ${files}` : `git add -- ${files} && git commit -m MESSAGE -- ${files}`;
}

/** What git would do to each file that it takes or overwrites. */
async function takenFiles({ actions, home, deadline }: JudgedCall): Promise<Map<string, string>> {
  const timeline = new Timeline({ home, deadline }), taken = new Map<string, string>();
  try {
    for (const action of actions) {
      for (const { path } of await takenBy(actions, action, timeline)) {
        taken.set(path, action.git!.name === "add" ? "stage" : "commit");
      }
    }
    await timeline.play(actions);
  } catch (error) {
    if (!(error instanceof UnreadableRepo)) throw error;
  }
  const before = new Disk(deadline);
  for (const { path, action } of timeline.disk.overwritten.filter(({ byGit }) => byGit)) {
    for (const file of before.filesAt(path)) {
      if (!taken.has(file)) taken.set(file, action.git?.name === "stash" ? "stash" : "revert");
    }
  }
  return taken;
}

/** The sessions whose changes to a file no commit holds yet. */
async function authorsOf(path: string, own: OwnWork): Promise<Set<string | undefined>> {
  const versions = await own.journal.versions(), authors = new Set<string | undefined>();
  for (const { after, step } of own.changesTo(path).toReversed()) {
    const left = fileOnly(after);
    if (left ? left.held === "git" || await versions.isCommitted(path, left) : !versions.committed(path)) break;
    if (step.by === "agent") authors.add(step.session);
  }
  return authors;
}
