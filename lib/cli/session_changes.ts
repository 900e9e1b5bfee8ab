// What a session did, by turn and by call, as plain data for `changes` and the report.
import { relativeTo } from "../base/path.ts";
import { counted } from "../base/words.ts";
import type { Journal } from "../journal/journal.ts";
import { fileOnly, type GitMoves, type PathChange, sameContent, sameVersion, type Step } from "../journal/step.ts";
import { redact } from "../ledger/redact.ts";
import { isOfSession } from "./journals.ts";

/** What one call did to one file. */
export interface ChangedFile {
  /** From the root of the call's worktree, or absolute for a file outside it. */
  path: string;
  change: "added" | "modified" | "deleted" | "mode";
  /** The call said that it would change this file. */
  predicted: boolean;
  /** It may be someone else's change. A rewind of the turn or the session leaves it. */
  uncertain?: boolean;
  via?: Step["via"];
  /** The journal could not save what was there before. */
  unsaved?: boolean;
  /** A unified diff without secrets, if that was asked for. */
  diff?: string;
}

/** What one call did. */
export interface ChangedByCall {
  /** What `rewind` takes. */
  id: string;
  time: string;
  call: string;
  agent?: string;
  /** The root of its worktree. */
  root: string;
  files: ChangedFile[];
  git: GitMoves[];
  /** The id of the rewind that took it back. */
  takenBackBy?: string;
}

/** The calls of one turn that changed something, oldest first. */
export interface ChangedInTurn {
  turn: number;
  calls: ChangedByCall[];
}

/** What a session changed in any of these journals. */
export async function sessionChanges(
  journals: Journal[],
  session: string,
  { diffs = false } = {},
): Promise<ChangedInTurn[]> {
  const calls: (ChangedByCall & { turn: number })[] = [];
  for (const journal of journals) {
    const own = journal.steps().filter((step) => isOfSession(step) && step.session === session);
    const rewinds = takenBack(journal.steps());
    for (const [id, steps] of Map.groupBy(own, ({ id }) => id)) {
      const [{ time, call = "", agent, turn = 0, tree: root = journal.project.root }] = steps;
      const files = await filesOf(journal, steps, diffs),
        git = steps.flatMap(({ git }) => git ? withoutSecrets(git) : []);
      const when = new Date(time).toISOString();
      if (files.length || git.length) {
        calls.push({ turn, id, time: when, call, agent, root, files, git, takenBackBy: rewinds.get(id) });
      }
    }
  }
  calls.sort((a, b) => a.turn - b.turn || a.time.localeCompare(b.time));
  return [...Map.groupBy(calls, ({ turn }) => turn)].map(([turn, some]) => ({
    turn,
    calls: some.map(({ turn: _, ...call }) => call),
  }));
}

/** For each step that is taken back, the rewind that did it, unless that was taken back in turn. */
function takenBack(steps: Step[]): Map<string, string> {
  const rewinds = new Map<string, string>();
  for (const { id, takesBack = [] } of steps.toReversed()) {
    if (!rewinds.has(id)) { for (const other of takesBack) rewinds.set(other, id); }
  }
  return rewinds;
}

async function filesOf(journal: Journal, steps: Step[], diffs: boolean): Promise<ChangedFile[]> {
  const files: ChangedFile[] = [];
  for (const some of Map.groupBy(steps, ({ by, via }) => `${by} ${via}`).values()) {
    const [step] = some, net = new Map<string, PathChange>();
    for (const change of some.flatMap(({ changes }) => changes)) {
      net.set(change.path, { ...net.get(change.path) ?? change, after: change.after });
    }
    for (const [path, change] of net) {
      const [before, after] = [fileOnly(change.before), fileOnly(change.after)];
      if (sameVersion(before, after)) continue;
      const file = journal.pathOf(step, change), isSame = sameContent(before, after);
      const diff = diffs && !isSame
        ? await (await import("./file_diff.ts")).fileDiff(
          journal,
          step.tree ?? journal.project.root,
          file,
          before,
          after,
        )
        : undefined;
      files.push({
        path,
        change: !before ? "added" : !after ? "deleted" : isSame ? "mode" : "modified",
        predicted: !!change.predicted,
        ...step.by !== "agent" && { uncertain: true },
        ...step.via && { via: step.via },
        ...before?.size && !before.held && !isSame && { unsaved: true },
        ...diff !== undefined && { diff },
      });
    }
  }
  return files;
}

function withoutSecrets(git: GitMoves): GitMoves {
  return { ...git, commits: git.commits?.map(({ id, subject }) => ({ id, subject: redact(subject) })) };
}

/** What a reader should know of a file's change, in a few words each. */
export function marksOf({ predicted, uncertain, via, unsaved }: ChangedFile): string[] {
  const how = via === "formatter" ? "by a formatter" : via === "background" && "in the background";
  return [!predicted && "unpredicted", how, uncertain && "may be someone else's", unsaved && "no copy"]
    .filter((mark) => mark !== undefined && mark !== false);
}

/** What moved in git, in a few words each. */
export function describeGit(
  { head, branches = {}, commits = [], stashes, worktrees, staged = {} }: GitMoves,
  root: string,
): string[] {
  const short = (name: string | null) => name?.startsWith("refs/") ? name.slice(11) : name?.slice(0, 7) ?? "nothing";
  const count = Object.values(staged).filter(([, after]) => after !== null).length;
  const unstaged = commits.length ? 0 : Object.keys(staged).length - count;
  return [
    ...commits.toReversed().map(({ id, subject }) => `committed ${short(id)} ${subject}`),
    ...Object.entries(branches).filter(([, [from, to]]) => !from || !commits.some(({ id }) => id === to)).map((
      [name, [from, to]],
    ) =>
      !from
        ? `made branch ${name}`
        : !to
        ? `deleted branch ${name} at ${short(from)}`
        : `moved ${name} from ${short(from)} to ${short(to)}`
    ),
    ...head ? [`switched from ${short(head[0])} to ${short(head[1])}`] : [],
    ...stashes?.made.map((id) => `made stash ${short(id)}`) ?? [],
    ...stashes?.dropped.map((id) => `dropped stash ${short(id)}`) ?? [],
    ...worktrees?.made.map((path) => `made worktree ${relativeTo(root, path)}`) ?? [],
    ...worktrees?.removed.map((path) => `removed worktree ${relativeTo(root, path)}`) ?? [],
    ...count ? [`staged ${counted(count, "file")}`] : [],
    ...unstaged ? [`unstaged ${counted(unstaged, "file")}`] : [],
  ];
}
