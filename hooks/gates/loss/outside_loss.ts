import { lstat } from "../../../lib/base/files.ts";
import { isWithin, resolvePath } from "../../../lib/base/path.ts";
import { locateRepo } from "../../../lib/git/locate.ts";
import { namesIn } from "../../../lib/git/folders.ts";
import type { Write } from "../../../lib/shell/action.ts";
import type { Casualty } from "../../../lib/simulate/disk.ts";
import { keepsMostOf } from "./changes.ts";
import { FileLosses, holdsFile } from "./file_loss.ts";
import { smallText } from "./keepers.ts";
import { coursesOf, playOut } from "./find_losses.ts";
import { holdsOnlyOwnWork } from "./only_own.ts";
import { placeOf } from "./places.ts";
import type { Situation } from "./situation.ts";
import { isToolMade } from "./worth.ts";

const DISKS = /^\/dev\/(r?disk|[shv]d[a-z]|xvd|nvme|mmcblk|md\d|dm-|mapper\/)/;
const SYSTEM = /^\/(s?bin|boot|etc|lib(64)?|usr(\/(s?bin|lib))?|var|System|Library)?$/;

/** The files, folders and disks outside the project that a call would delete or overwrite. */
export async function outsideLosses(situation: Situation): Promise<string[]> {
  const lost: string[][] = [];
  for (const course of coursesOf(situation)) lost.push(await lostIn(course));
  return [...new Set(lost.flat())];
}

async function lostIn(situation: Situation): Promise<string[]> {
  const { actions, deadline, roots } = situation;
  const { timeline, keepers } = await playOut(situation);
  const isOutside = (path: string) => placeOf(path, situation) === "outside";
  const made = actions.filter(({ program }) => program === "mkdir")
    .flatMap(({ argv, cwd }) => argv.slice(1).map((word) => resolvePath(cwd, word)));

  const isOwn = async (path: string): Promise<boolean> => {
    deadline();
    if (!lstat(path)?.isDirectory) return await holdsOnlyOwnWork(path, situation, timeline, keepers);
    const filled = namesIn(path).filter((name) => name !== "node_modules" && holdsFile(`${path}/${name}`));
    for (const name of filled) if (!await isOwn(`${path}/${name}`)) return false;
    return filled.length > 0;
  };

  const losesNothing = (casualty: Casualty) => {
    const losses = new FileLosses(timeline, keepers, deadline);
    losses.examine([casualty], roots);
    return losses.isEmpty;
  };

  /** Build output of a neighbouring repository. */
  const isOutput = (casualty: Casualty) => {
    const tree = locateRepo(casualty.path);
    if (!tree || tree.root === situation.home || !timeline.stateOf(tree).repo.isIgnored(casualty.path)) return false;
    return losesNothing(casualty);
  };

  /** A clone that the agent made, and that holds nothing of its own. */
  const isSpareClone = async (casualty: Casualty) =>
    !!await situation.isProduct?.(`${casualty.path}/.git/config`) && losesNothing(casualty);

  const isHarmless = async (casualty: Casualty) => {
    const { path, deleted, named, action } = casualty, info = lstat(path);
    if (keepers.hasPath(path) || keepers.isRewritten(path)) return true;
    if (!info) return made.some((dir) => isWithin(path, dir) || isWithin(dir, path));
    if (!deleted && (!info.isFile || !info.size)) return true;
    const text = situation.byFileTool && action.writes.find((write) => write.path === path)?.text;
    if (text && keepsMostOf(smallText(path) ?? "", text)) return true;
    const isNearby = !!situation.home && isWithin(situation.home, path) &&
      !/\/\.[^/]*\//.test(path.slice(situation.home.length));
    return (isNearby && isToolMade(path.slice(situation.home!.length))) || isOutput(casualty) ||
      (named && (await isSpareClone(casualty) || await isOwn(path)));
  };

  /** Nothing records the modes and owners of a whole home or system folder. */
  const resetsModes = ({ path, modeOnly }: Write) =>
    modeOnly && (SYSTEM.test(path) || (!!situation.home && isWithin(path, situation.home))) && isOutside(path);

  const lost = actions.flatMap(({ argv, writes, deletes }) => [
    ...writes.filter(({ path, kind }) => kind !== "touch" && DISKS.test(path)),
    // The temporary folder is emptied sooner or later.
    ...deletes.filter(({ path, movedTo }) =>
      movedTo && isOutside(path) && lstat(path) && placeOf(movedTo, situation) === "scratch"
    ),
    ...argv.some((word) => /^(-[a-z]*R[a-z]*|--recursive)$/.test(word)) ? writes.filter(resetsModes) : [],
  ]).map(({ path }) => path);
  for (const casualty of timeline.disk.casualties) {
    if (!casualty.byGit && isOutside(casualty.path) && !await isHarmless(casualty)) lost.push(casualty.path);
  }
  return lost;
}
