import { decodeText } from "../../../lib/base/files.ts";
import { basename, dirname, isWithin, resolvePath } from "../../../lib/base/path.ts";
import { locateRepo } from "../../../lib/git/locate.ts";
import type { Action } from "../../../lib/shell/action.ts";
import type { OverwrittenPath } from "../../../lib/simulate/disk.ts";
import { afterFailureOf, Timeline, timelineOf } from "../../../lib/simulate/timeline.ts";
import { isBackedUp } from "./copies.ts";
import { dropsMostOf, dropsMostOfFile } from "./rewrite.ts";
import { unknownTargetsOf } from "./unknown_targets.ts";
import { FileLosses, type LostFile, type LostRepository } from "./file_loss.ts";
import { type HistoryLoss, lostHistory } from "./history_loss.ts";
import { smallText, SurvivingCopies } from "./surviving_copies.ts";
import { isOwnHistory, isOwnRepository } from "./own_history.ts";
import type { OwnFile } from "./own_work.ts";
import { placeOf } from "./places.ts";
import type { JudgedCall } from "./judged_call.ts";
import { holdsSecretsOrData } from "../../../lib/journal/worth.ts";

/** All the work that a call would lose. */
export interface LostWork {
  files: LostFile[];
  /** The agent's own files, which may go. */
  ownFiles: OwnFile[];
  /** A file tool would put other text in place of the files. */
  rewritten?: boolean;
  repositories: LostRepository[];
  history: (HistoryLoss & { root: string })[];
  /** Destructive acts whose target is not known, as sentences. */
  unknownTargets: string[];
}

const MAX_FAILURES = 20;

/** The ways that a call can go: with every step succeeding, and as far as the end of each branch for a failure. */
export function coursesOf(call: JudgedCall): JudgedCall[] {
  const branches = Map.groupBy(call.actions.filter(({ insteadOf }) => insteadOf), ({ insteadOf }) => insteadOf!);
  const failures = Iterator.from(branches).flatMap(([[failed], branch]) => {
    const changes = branch.some(({ git, writes, deletes }) => git || writes.length || deletes.length);
    const actions = changes && afterFailureOf(call.actions, branch.at(-1)!);
    return actions ? [{ ...call, actions, failed }] : [];
  });
  return [call, ...failures.take(MAX_FAILURES)];
}

/** Plays a call out to its end. */
export async function playOut(
  { actions, home, deadline, failed }: JudgedCall,
): Promise<{ timeline: Timeline; survivors: SurvivingCopies }> {
  const timeline = await (failed ? new Timeline({ home, deadline }) : timelineOf(actions, { home, deadline })).play(
    actions,
  );
  return { timeline, survivors: new SurvivingCopies(timeline) };
}

/** The work in the project, and in any repository that git is run in, that exists before a call and not after it. */
export async function lostWork(call: JudgedCall): Promise<LostWork> {
  const { timeline, survivors } = await playOut(call);
  const { roots, deadline } = call;
  const losses = new FileLosses(timeline, survivors, deadline);
  losses.examine(timeline.disk.overwritten.flatMap((overwrite) => concerning(overwrite, call, timeline)), roots);
  const history: LostWork["history"] = [];
  for (const state of timeline.states.values()) {
    const { root } = state.repo;
    if (placeOf(root, call) === "scratch") continue;
    losses.examineIndex(state);
    for (const loss of lostHistory(state, (id) => survivors.hasBlob(id))) {
      if (!await isOwnHistory(loss, state, await call.own())) history.push({ ...loss, root });
    }
  }
  const repositories: LostRepository[] = [];
  for (const lost of losses.repositories.values()) {
    if (!lost.nested || !await isOwnRepository(lost.nested, await call.own())) repositories.push(lost);
  }
  return {
    ...await withoutExcused([...losses.files.values()], call, survivors),
    rewritten: call.byFileTool && !call.actions.some(({ deletes }) => deletes.length),
    repositories,
    history,
    unknownTargets: unknownTargetsOf(call, timeline),
  };
}

/** Leaves out the files that are backed up, and sets apart those that hold only the agent's work. */
async function withoutExcused(
  candidates: LostFile[],
  call: JudgedCall,
  survivors: SurvivingCopies,
): Promise<Pick<LostWork, "files" | "ownFiles">> {
  const files: LostFile[] = [], ownFiles: OwnFile[] = [];
  const survives = (copy: string) => survivors.hasPath(copy);
  for (const file of candidates.sort((a, b) => a.path < b.path ? -1 : 1)) {
    call.deadline();
    const { path, named, staged } = file, own = await (staged ? call.own() : call.ownFor(path));
    if (staged && !await own.staged(path, staged)) files.push(file);
    else if (!await isBackedUp(call.copies, path, survives) && !await own.isEditOfBackup(path, survives)) {
      const ownFile = await own.file(path, named);
      if (ownFile) ownFiles.push(ownFile);
      else if (file.why !== "staged" || !staged) files.push(file);
    }
  }
  return { files, ownFiles };
}

/** The part of an overwrite that is this gate's to judge. */
function concerning(overwrite: OverwrittenPath, call: JudgedCall, timeline: Timeline): OverwrittenPath[] {
  const { path, byGit, deleted } = overwrite;
  const place = placeOf(path, call);
  if (call.byFileTool && !deleted && isOrdinaryRewrite(overwrite, timeline)) return [];
  if (!deleted && isFiltered(overwrite, call.actions)) return [];
  if (place === "project" || (byGit && place === "outside")) return [overwrite];
  return call.roots.filter((root) => isWithin(path, root)).map((root) => ({ ...overwrite, path: root }));
}

/** A file tool may put any text in a file, short of dropping most of it together with most of what is unsaved. */
function isOrdinaryRewrite({ path, action }: OverwrittenPath, timeline: Timeline): boolean {
  const write = action.writes.find((write) => write.path === path);
  if (!write || write.from) return false;
  if (!dropsMostOfFile(write)) return true;
  const tree = locateRepo(dirname(path)), repo = tree && timeline.stateOf(tree).repo, old = smallText(path);
  if (old === undefined || (holdsSecretsOrData(basename(path)) && repo?.isIgnored(path))) return false;
  return !dropsMostOf(old, write.text ?? old, decodeText(repo?.readFile("HEAD", path) ?? new Uint8Array()));
}

/** `formatter file > draft && mv draft file` is an edit, though the formatter is not known to read the file. */
function isFiltered({ path, action }: OverwrittenPath, actions: Action[]): boolean {
  const drafts = action.writes.find((write) => write.path === path)?.from ?? [];
  const isGiven = ({ opaque, git, argv, cwd }: Action) =>
    opaque && !git && argv.slice(1).some((word) => resolvePath(cwd, word) === path);
  return drafts.length > 0 &&
    actions.some((writer) =>
      writer.writes.some((write) => drafts.includes(write.path)) &&
      [writer, ...writer.fedBy, ...actions.filter(({ via }) => via.includes(writer))].some(isGiven)
    );
}
