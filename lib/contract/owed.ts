// What a session has changed since it last stopped, and so which checks it owes. The journal knows the changes.
import { lstat } from "../base/files.ts";
import { dirname, isWithin, relativeTo } from "../base/path.ts";
import type { Journal } from "../journal/journal.ts";
import { fileOnly, sameContent, type Step } from "../journal/step.ts";
import type { Project } from "../ledger/project.ts";
import { readSession } from "../ledger/session.ts";
import { changedSince, isAffected, neededFor } from "./affected.ts";
import { type Content, isMountPoint } from "./content.ts";
import { differingPaths } from "./inputs.ts";
import type { Act, Contract, Requirement } from "./policy.ts";
import { journalOf, treeRootOf } from "./trees.ts";

/** What `stop-evidence` keeps of a session. */
export interface StopState {
  /** The time of the last step that a stop has answered for. */
  since?: number;
  /** `.gatekit/` was deleted during the session, so it may have changed anything. */
  forgotten?: boolean;
  /** What the first release noted in place of a journal. It is read until the session's next stop. */
  work?: { files: Record<string, string>; spans: { from: number }[] }[];
}

/** A session's steps after a time. One that may be its call's counts too, unless only a background job was running. */
export function stepsSince(journal: Journal, session: string, since = 0): Step[] {
  return journal.stepsAfter(since).filter((step) =>
    step.session === session && (step.by === "agent" || (step.by === "unknown" && step.via !== "background"))
  );
}

/** The files that some steps left changed, by the root of their working tree and as paths from it. */
export function changedByTree(journal: Journal, steps: Step[]): Map<string, string[]> {
  const kept = steps.filter(({ tree }) => !tree || lstat(tree));
  const modes = kept.flatMap((step) =>
    step.changes.filter(({ before, after, ignored }) =>
      !ignored && fileOnly(after) && sameContent(before, after) && (before!.mode ^ after!.mode) & 0o100
    ).map((change) => journal.pathOf(step, change))
  );
  const files = journal.changesOf(kept).filter(({ ignored, versions: { before, after } }) =>
    !ignored && ![before, after].every((version) => !version || isMountPoint(version))
  );
  const roots = new Map<string, string | undefined>(), trees = new Map<string, string[]>();
  for (const path of [...files.map(({ path }) => path), ...modes]) {
    const dir = dirname(path);
    if (!roots.has(dir)) roots.set(dir, treeRootOf(journal.project, dir));
    const root = roots.get(dir);
    if (root) (trees.get(root) ?? trees.set(root, []).get(root)!).push(relativeTo(root, path));
  }
  return trees;
}

/** The uncommitted files that were written after a time, or are gone. It stands in where the journal has not looked. */
export function touchedSince(time: number, root: string, content: Content): string[] {
  const paths = content.commit ? changedSince(content.commit, content) : differingPaths([], content.files([""]));
  // A file that is gone leaves its time on the folder that held it.
  const timeOf = (path: string): number => lstat(path)?.mtime?.getTime() ?? timeOf(dirname(path));
  return paths.filter((path) => timeOf(`${root}/${path}`) > time);
}

/** The paths that a session owes by the notes of the first release. */
export function notedByRelease({ work = [] }: StopState, root: string, content: Content): string[] {
  const named = work.flatMap(({ files }) => Object.keys(files)).filter((path) => isWithin(root, path));
  const starts = work.flatMap(({ spans }) => spans.map(({ from }) => from));
  return [
    ...named.map((path) => relativeTo(root, path)).filter((path) => !content.repo?.isIgnored(path)),
    ...starts.length ? touchedSince(Math.min(...starts), root, content) : [],
  ];
}

/** The checks of `require.stop` that changes to these paths call for. */
export async function owedFor(
  project: Project,
  policy: Contract,
  content: Content,
  paths: string[],
): Promise<Requirement[]> {
  const owed: Requirement[] = [];
  for (const one of policy.require.stop ?? []) {
    if (await isAffected(project, policy, one.check, content, paths)) owed.push(one);
  }
  return owed;
}

/** What the gate of an act would ask for now, as the command line can tell. In CI, `base` is where the branch forked. */
export async function requiredNow(
  act: Act,
  project: Project,
  policy: Contract,
  content: Content,
  base?: Content,
): Promise<Requirement[]> {
  const required = policy.require[act] ?? [];
  // The remote already has the branch that CI judges.
  if (base) return neededFor("commit", project, policy, { ...content, commit: base.commit }, { required });
  if (act !== "stop") return await neededFor(act, project, policy, content);
  if (!required.length) return required;

  const journal = journalOf(project, content.repo), { root } = project;
  const sessions = journal.sessions().filter(({ busy }) => busy).map(({ session, lastSeen }) => {
    const state: StopState = readSession(journal.project.store, session).gates["stop-evidence"] ?? {};
    return { session, lastSeen, state };
  });
  if (sessions.some(({ state }) => state.forgotten)) return required;
  const paths = sessions.flatMap(({ session, lastSeen, state }) => [
    ...changedByTree(journal, stepsSince(journal, session, state.since)).get(root) ?? [],
    ...notedByRelease(state, root, content),
    // The call that runs `verify` may have changed files first.
    ...touchedSince(lastSeen, root, content),
  ]);
  if (sessions.length) return owedFor(project, policy, content, paths);
  // With no agent at work, what is not committed stands for a session's changes.
  const uncommitted = touchedSince(0, root, content);
  return uncommitted.length
    ? owedFor(project, policy, content, uncommitted)
    : required.filter(({ check }) => !policy.checks[check].covers);
}
