// What has changed by a commit, a push or a stop, for the rules whose demands fall due then.
import type { FileChange } from "../../../lib/base/change.ts";
import { infoOf } from "../../../lib/base/files.ts";
import { isWithin } from "../../../lib/base/path.ts";
import { keepsJournal } from "../../../lib/engine/checkpoints.ts";
import type { Finding } from "../../../lib/engine/gate.ts";
import { defaultBranches } from "../../../lib/git/remotes.ts";
import { diffTrees } from "../../../lib/git/trees.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { predictedChanges } from "../../../lib/simulate/changes.ts";
import { changesBetween, takenBy } from "../../../lib/simulate/git/staging.ts";
import { Timeline } from "../../../lib/simulate/timeline.ts";
import type { Call } from "./call.ts";
import { causesIn, changedOnDisk, isDueAt, unmetBy } from "./due.ts";
import { placePaths } from "./paths.ts";
import { pushBy } from "./pushes.ts";

const MAX_FINDINGS = 3;

/** A rule with a demand that is due, and the paths that were noted for it. */
export interface DueRule {
  rule: Rule;
  noted: string[];
  /** Only the noted paths can be causes, since the rule selects by the call. */
  onlyNoted: boolean;
}

/** Judges the commits and pushes of a call. */
export async function dueInCall(due: DueRule, call: Call): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const action of call.actions) {
    const { git } = action;
    if (!git || !isWithin(call.root, git.dir) || "--dry-run" in git.options) continue;
    if (git.name === "commit" && isDueAt("commit", due.rule)) findings.push(...await atCommit(due, action, call));
    if (git.name === "push" && isDueAt("push", due.rule)) findings.push(...await atPush(due, action, call));
  }
  return findings.slice(0, MAX_FINDINGS);
}

/** Judges what the session changed and has not put back, whether or not it is committed. */
export async function dueAtStop(due: DueRule, call: Call): Promise<Finding[]> {
  const { rule, noted, onlyNoted } = due;
  if (!isDueAt("stop", rule)) return [];
  const own = await changesOfSession(call);
  const sets = [rule.writes, rule.creates, rule.deletes].flatMap((set) => set ? placePaths(set, call) : []);
  const notes = noted.filter((path) => sets.some(({ has }) => has(path)) && (rule.require!.change || infoOf(path)));
  const candidates = [...new Set([...onlyNoted ? [] : await causesIn(rule, own, call), ...notes])];
  if (!candidates.length) return [];
  const unsaved = await uncommitted(rule, call), committed = await committedBySession(call);
  // What a pull or a switch of branches brought is not the session's work.
  const work = unsaved && new Set([...unsaved.map(({ path }) => path), ...committed]);
  const causes = candidates.filter((path) => work?.has(path) ?? true);
  const changes = [...own, ...unsaved ?? [], ...noted.map(changedOnDisk)].map(({ path }) => changedOnDisk(path));
  return unmetBy(rule, causes, changes, call).slice(0, MAX_FINDINGS).map(({ finding }) => finding);
}

async function atCommit({ rule, noted, onlyNoted }: DueRule, commit: Action, call: Call): Promise<Finding[]> {
  const { actions, context: { project: { home }, deadline } } = call;
  const taken = await takenBy(actions, commit, new Timeline({ home, deadline }));
  const causes = (await causesIn(rule, taken, call)).filter((path) => !onlyNoted || noted.includes(path));
  if (!causes.length) return [];
  const earlier = [...await changesOfSession(call), ...await uncommitted(rule, call) ?? []].map(({ path }) => path);
  const changes = [...taken, ...predictedChanges(actions, deadline), ...[...earlier, ...noted].map(changedOnDisk)];
  return unmetBy(rule, causes, changes, call).map(({ finding }) => finding);
}

/** A branch is judged by all that it changes since it left the default branch, so one entry serves every push. */
async function atPush({ rule, noted, onlyNoted }: DueRule, action: Action, call: Call): Promise<Finding[]> {
  const push = await pushBy(action, call), findings: Finding[] = [];
  for (const { remote, ref, commit, previous } of push?.updates ?? []) {
    if (!commit || !ref.startsWith("refs/heads/")) continue;
    const { graph, repo } = push!.state, [tip] = graph.reach([commit]).stored;
    const trunk = defaultBranches(repo, remote).map((name) => graph.get(`refs/remotes/${remote}/${name}`)).find(
      Boolean,
    );
    const base = (trunk && tip && repo.history.mergeBase(tip, trunk)) || previous;
    const changes = changesBetween(push!.state, graph.filesOf(base), graph.filesOf(commit));
    const causes = (await causesIn(rule, changes, call)).filter((path) => !onlyNoted || noted.includes(path));
    findings.push(...unmetBy(rule, causes, changes, call).map(({ finding }) => finding));
  }
  return findings;
}

async function changesOfSession({ context }: Call): Promise<FileChange[]> {
  return keepsJournal(context.inForce) ? (await context.journal()).changes({ session: context.event.session }) : [];
}

/** What git sees as changed among the rule's paths. Undefined outside git. */
async function uncommitted({ writes, creates, deletes, require }: Rule, call: Call): Promise<FileChange[] | undefined> {
  const bases = [writes, creates, deletes, require!.change].flatMap((set) => set?.bases ?? []);
  const entries = (await call.context.repo(call.root))?.status(bases.includes("") ? undefined : bases);
  return entries?.map(({ path }) => changedOnDisk(`${call.root}/${path}`));
}

/** The paths that the session's own commits change. A merge changes none. */
async function committedBySession({ context, root }: Call): Promise<string[]> {
  const repo = await context.repo(root), ids = (await context.journal()).made(context.event.session).commits;
  if (!repo) return [];
  return [...ids].filter((id) => repo.objects.startingWith(id).length).flatMap((id) => {
    const { tree, parents } = repo.history.commit(id);
    const changes = parents.length > 1 ? [] : diffTrees(repo.objects, parents[0] && repo.tree(parents[0]), tree);
    return changes.map(({ path }) => `${root}/${path}`);
  });
}
