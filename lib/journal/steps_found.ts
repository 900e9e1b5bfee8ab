import type { Project } from "../ledger/project.ts";
import { attribute, type Attribution, type Circumstances } from "./attribution.ts";
import { FLAG, versionOf } from "./entry.ts";
import { isChange, type Look } from "./look.ts";
import { newId } from "./sessions.ts";
import type { State, TreeState } from "./state.ts";
import { type Author, FILE, fileOnly, FOLDER, type GitMoves, kindOf, type PathChange, type Step } from "./step.ts";

/** A file that is rewritten later than this after its last change was not rewritten by a hook. */
const REFORMAT_MS = 60_000;
const MAX_REFORMATTED = 50;
const MAX_JOB_PATHS = 500;

/** Sorts what a look found into one step for each author. It notes in each call that it has steps. */
export async function stepsFound(
  look: Look,
  git: GitMoves | undefined,
  given: Circumstances & { project: Project; state: State; treeState: TreeState },
): Promise<Step[]> {
  const { project, state, treeState: tree } = given, steps = new Map<string, Step>();
  const hasEarlySteps = given.ending?.recorded;
  const person: Author = { by: "person", id: newId() };
  function stepOf(author: Author, found?: Attribution): Step {
    const key = [author.id, author.by, author.via].join();
    if (!steps.has(key)) steps.set(key, { ...author, time: given.now, tree: tree.root, changes: [] });
    if (found) found.call.recorded = true;
    if (found && found.call !== given.ending && !found.call.ended) steps.get(key)!.early = true;
    return steps.get(key)!;
  }

  const { restoring } = state, restored = new Set(restoring?.tree === tree.root ? restoring?.paths : []);
  let reformatted = 0;
  for (const [path, sighting] of look.seen) {
    if (!path || !isChange(sighting)) continue;
    const { before, after } = sighting, [old, now] = [before, after].map(versionOf);
    const change: PathChange = { path, before: old, after: now };
    if ((after ?? before)!.flags & FLAG.ignored) change.ignored = true;
    if (restored.has(path)) {
      stepOf(restoring!.author).changes.push(change);
      continue;
    }
    const found = attribute(given, path, kindOf(now ?? old) === FOLDER);

    const isSoon = kindOf(old) === FILE && kindOf(now) === FILE && after!.modified - before!.modified < REFORMAT_MS;
    if (isSoon && found?.author.by !== "agent" && before!.flags & FLAG.stored && reformatted++ < MAX_REFORMATTED) {
      const { formatterOf } = await import("./formatter.ts");
      const [author, isLayout] = await formatterOf(change, { project, state, tree, modified: after!.modified }) ?? [];
      if (author) {
        stepOf(author).changes.push(isLayout ? { ...change, layout: true } : change);
        continue;
      }
    }
    stepOf(found?.author ?? person, found).changes.push(found ? withCallFacts(change, found, look) : change);
  }
  if (git) {
    const found = attribute(given);
    stepOf(found?.author ?? person, found).git = git;
  }
  // Even with no change of its own, this step shows that the call did run.
  if (hasEarlySteps) stepOf(given.ending!.author);
  for (const { changes } of steps.values()) changes.sort((a, b) => a.path < b.path ? -1 : 1);
  return [...steps.values()];
}

function withCallFacts(change: PathChange, { call, author, predicted }: Attribution, look: Look): PathChange {
  const { path } = change;
  // What a job has written within its turn stays its own afterwards.
  const isJobsFile = call.background && author.by === "agent" && kindOf(change.after) === FILE;
  if (isJobsFile && !call.paths.includes(path) && (call.wrote ??= []).length < MAX_JOB_PATHS) {
    if (!call.wrote.includes(path)) call.wrote.push(path);
  }
  const sources = call.copies.filter(([to]) => to === path).flatMap(([, from]) => from).flatMap((source) => {
    const version = fileOnly(versionOf(look.list.get(source)));
    return version && source !== path ? { path: source, version } : [];
  });
  return {
    ...change,
    ...predicted && { predicted },
    ...sources.length && { sources },
    ...call.restores && { restored: true },
  };
}
