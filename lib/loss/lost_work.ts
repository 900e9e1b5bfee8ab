import { lstat } from "../base/files.ts";
import { basename, dirname, isWithin, resolvePath } from "../base/path.ts";
import { namesIn } from "../git/folders.ts";
import { locateRepo } from "../git/locate.ts";
import type { Action } from "../shell/action.ts";
import type { Casualty } from "../shell/git/model/disk.ts";
import { Timeline, timelineOf } from "../shell/git/model/timeline.ts";
import { keepsMostOf } from "./changes.ts";
import { FileLosses, type LostFile, type LostRepository } from "./file_loss.ts";
import { type HistoryLoss, lostHistory } from "./history_loss.ts";
import { Keepers, smallText } from "./keepers.ts";
import { holdsOnlyOwnWork, isBackedUp } from "./only_own.ts";
import { placeOf } from "./places.ts";
import type { Situation } from "./situation.ts";
import { holdsSecretsOrData, isLockFile } from "./worth.ts";

/** All the work that a call would lose. */
export interface LostWork {
  /** `own` marks a file that could go if the call named it. */
  files: (LostFile & { own: boolean })[];
  repositories: LostRepository[];
  history: (HistoryLoss & { root: string })[];
  /** Destructive acts whose target is not known, as sentences. */
  doubts: string[];
}

/** Plays a call out to its end. */
export async function playOut(
  { actions, home, deadline }: Situation,
): Promise<{ timeline: Timeline; keepers: Keepers }> {
  const timeline = await timelineOf(actions, { home, deadline }).play(actions);
  return { timeline, keepers: new Keepers(timeline) };
}

/** The work in the project, and in any repository that git is run in, that exists before a call and not after it. */
export async function lostWork(situation: Situation): Promise<LostWork> {
  const { timeline, keepers } = await playOut(situation);
  const { roots, own, deadline } = situation;
  const losses = new FileLosses(timeline, keepers, deadline);
  losses.examine(timeline.disk.casualties.flatMap((casualty) => concerning(casualty, situation, timeline)), roots);
  const history: LostWork["history"] = [];
  for (const state of timeline.states.values()) {
    const { root } = state.repo;
    if (placeOf(root, situation) === "scratch") continue;
    losses.examineIndex(state);
    history.push(...lostHistory(state, (id) => keepers.hasBlob(id)).map((loss) => ({ ...loss, root })));
  }
  const files: LostWork["files"] = [];
  for (const file of losses.files.values()) {
    if (await isBackedUp(file.path, own, keepers)) continue;
    const isOwn = await holdsOnlyOwnWork(file.path, situation, timeline, keepers);
    if (!isOwn || !(file.named || isLockFile(basename(file.path)))) files.push({ ...file, own: isOwn });
  }
  files.sort((a, b) => a.path < b.path ? -1 : 1);
  return { files, repositories: [...losses.repositories.values()], history, doubts: doubtsOf(situation, timeline) };
}

/** The part of a casualty that is this gate's to judge. */
function concerning(casualty: Casualty, situation: Situation, timeline: Timeline): Casualty[] {
  const { path, byGit, deleted } = casualty;
  const place = placeOf(path, situation);
  if (situation.byFileTool && !deleted && isOrdinaryRewrite(casualty, timeline)) return [];
  if (!deleted && isFiltered(casualty, situation.actions)) return [];
  if (place === "project" || (byGit && place === "outside")) return [casualty];
  return situation.roots.filter((root) => isWithin(path, root)).map((root) => ({ ...casualty, path: root }));
}

/** A file tool may put any text in a file, short of wiping a file of keys that git ignores. */
function isOrdinaryRewrite({ path, action }: Casualty, timeline: Timeline): boolean {
  const write = action.writes.find((write) => write.path === path);
  if (!write || write.from) return false;
  const tree = holdsSecretsOrData(basename(path)) && locateRepo(dirname(path));
  if (!tree || !timeline.stateOf(tree).repo.isIgnored(path)) return true;
  return keepsMostOf(smallText(path) ?? "", write.text ?? "");
}

/** `formatter file > draft && mv draft file` is an edit, though the formatter is not known to read the file. */
function isFiltered({ path, action }: Casualty, actions: Action[]): boolean {
  const drafts = action.writes.find((write) => write.path === path)?.from ?? [];
  const isGiven = ({ opaque, git, argv, cwd }: Action) =>
    opaque && !git && argv.slice(1).some((word) => resolvePath(cwd, word) === path);
  return drafts.length > 0 &&
    actions.some((writer) =>
      writer.writes.some((write) => drafts.includes(write.path)) &&
      [writer, ...writer.fedBy, ...actions.filter(({ via }) => via.includes(writer))].some(isGiven)
    );
}

function doubtsOf(situation: Situation, timeline: Timeline): string[] {
  const { actions, roots, deadline } = situation;
  const holdsNothing = (dir: string) => {
    if (placeOf(`${dir}/x`, situation) === "scratch") return true;
    if (placeOf(dir, situation) !== "project") return false;
    const untouched = new Timeline({ home: situation.home, deadline });
    untouched.disk.set(dir, { kind: "gone" }, { action: actions[0], named: false });
    const losses = new FileLosses(untouched, new Keepers(untouched), deadline);
    if (lstat(dir)) losses.examine(untouched.disk.casualties, roots);
    return !losses.files.size && !losses.repositories.size;
  };
  const unknown = actions.filter((action) => !keepsToTemporary(action)).flatMap(({ unknown, program }) =>
    unknown.filter(({ kind }) => kind === "delete" || (kind === "write" && /^(dd|shred|truncate)$/.test(program)))
  ).filter(({ beneath }) => !beneath || !holdsNothing(beneath));
  return [...new Set([...unknown, ...timeline.doubts].map(({ reason }) => reason))];
}

/** `$TMPDIR/job` is in the temporary folder or, with the variable unset, is `/job`, which is harmless if not there. */
function keepsToTemporary({ argv, unresolved, unknown }: Action): boolean {
  return unresolved.length === unknown.length && unresolved.every((at) => {
    const [, start, rest] =
      /^\$(?:TMPDIR|\{TMPDIR(?::\?[^}]*)?\})\/([\w-][\w.-]*)([\w./*-]*)$/.exec(argv[at].slice(0, 500)) ?? [];
    return start && !argv[at].includes("..") &&
      !namesIn("/").some((name) => rest[0] === "*" ? name.startsWith(start) : name === start);
  });
}
